// Package featurizer is the stateless service that turns tenders.opened into features.
//
// Large tenders are computed beside the others, so that they delay no other tender's flag. Features may therefore be
// written out of order, which their versions make harmless.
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

// A tender's cost grows with the fourth power of its bids: mostQuickBids take about a millisecond, and 200 up to a second.
const mostQuickBids = 40

// Run serves until ctx ends.
func Run(ctx context.Context, bus *kafka.Bus) error {
	return kafka.Service[tender.Opening]{
		Name:  Name,
		Input: wire.Openings,
		Batch: 1, // a call may wait for a large tender
		Open: func(context.Context, int) (kafka.Handler[tender.Opening], error) {
			w := new(worker)
			return kafka.Handler[tender.Opening]{Handle: w.handle, Settle: w.settle, Settled: w.large.first, Release: w.release}, nil
		},
	}.Run(ctx, bus)
}

// worker serves one partition.
type worker struct {
	extractor score.Extractor
	record    tender.Features
	large     backlog
}

func (w *worker) handle(ctx context.Context, openings []kafka.Event[tender.Opening], out *kafka.Outbox) error {
	for i := range openings {
		e := &openings[i]
		if len(e.Value.Bids) > mostQuickBids {
			w.large.add(*e)
			continue
		}
		w.extractor.Extract(&e.Value, e.Record.Position, &w.record)
		if err := out.Derive(ctx, e.Record, wire.Features, &w.record); err != nil {
			return err
		}
	}
	for w.large.full() {
		w.large.wait()
		if err := w.large.advance(ctx, out); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) settle(ctx context.Context, _ bool, out *kafka.Outbox) (settled bool, err error) {
	err = w.large.advance(ctx, out)
	return w.large.empty(), err
}

func (w *worker) release() (intact bool) {
	w.large.wait()
	return true
}
