// Package featurizer is the stateless service that turns tenders.opened into features.
package featurizer

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Name is the service's name, and that of its consumer group.
const Name = "featurizer"

// Run serves until ctx ends.
func Run(ctx context.Context, bus *kafka.Bus) error {
	return kafka.Service[tender.Opening]{
		Name:  Name,
		Input: wire.Openings,
		Batch: 1, // one tender of 200 bids can take a second
		Open:  open,
	}.Run(ctx, bus)
}

func open(context.Context, int) (kafka.Handler[tender.Opening], error) {
	var extractor score.Extractor
	var record tender.Features
	return kafka.Handler[tender.Opening]{
		Handle: func(ctx context.Context, openings []kafka.Event[tender.Opening], out *kafka.Outbox) error {
			for i := range openings {
				e := &openings[i]
				extractor.Extract(&e.Value, e.Record.Position, &record)
				if err := out.Derive(ctx, e.Record, wire.Features, &record); err != nil {
					return err
				}
			}
			return nil
		},
	}, nil
}
