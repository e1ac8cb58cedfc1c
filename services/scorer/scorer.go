// Package scorer is the stateless service that turns features into scores, with the model and the baseline
// that the models topic names for each market.
package scorer

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Name is the service's name, and that of its consumer group.
const Name = "scorer"

// Run serves until ctx ends.
func Run(ctx context.Context, bus *kafka.Bus) error {
	s := scorer{registry.New(bus), bus.Monitor}
	return kafka.Service[tender.Features]{
		Name:  Name,
		Input: wire.Features,
		Batch: 512,
		Open: func(ctx context.Context, _ int) (kafka.Handler[tender.Features], error) {
			return kafka.Handler[tender.Features]{Handle: s.handle}, s.load(ctx)
		},
	}.Run(ctx, bus)
}

type scorer struct {
	models  *registry.Registry
	monitor *serve.Monitor
}

// load fetches every model in use, so that a worker that says it is ready can score at once.
func (s scorer) load(ctx context.Context) error {
	if err := s.models.Sync(ctx); err != nil {
		return err
	}
	markets := map[string]bool{registry.AllMarkets: true}
	for _, change := range s.models.History() {
		markets[change.Market] = true
	}
	for market := range markets {
		if _, err := s.scoring(ctx, market); err != nil {
			return err
		}
	}
	return nil
}

func (s scorer) scoring(ctx context.Context, market string) (registry.Scoring, error) {
	scoring, err := s.models.Scoring(ctx, market)
	if err == nil {
		s.monitor.Using(registry.Screen, market, scoring.Model.ID())
	}
	return scoring, err
}

type event = kafka.Event[tender.Features]

func (s scorer) handle(ctx context.Context, events []event, out *kafka.Outbox) error {
	// Looking at the models after the fetch means that whatever was activated before a record was written
	// scores it. So no tender slips between an activation and the rescoring that follows.
	if err := s.models.Sync(ctx); err != nil {
		return err
	}
	byMarket := map[string][]*event{}
	for i := range events {
		byMarket[events[i].Value.Market] = append(byMarket[events[i].Value.Market], &events[i])
	}
	for market, events := range byMarket {
		if err := s.score(ctx, market, events, out); err != nil {
			return err
		}
	}
	return nil
}

func (s scorer) score(ctx context.Context, market string, events []*event, out *kafka.Outbox) error {
	with, err := s.scoring(ctx, market)
	if err != nil {
		return err
	}
	records, assessments := make([]*tender.Features, len(events)), make([]tender.Assessment, len(events))
	for i, e := range events {
		records[i] = &e.Value
	}
	with.Model.Assess(records, func(string) *score.Baseline { return with.Baseline }, with.Budget, assessments)
	arrived := assessments[:0] // those not sent again by the trainer
	for i, e := range events {
		if wanted := e.Value.Version.Activation; wanted > with.Activation {
			err = out.Reject(ctx, e.Record, fmt.Errorf("it asks for activation %d, but this scorer can read the models topic only up to %d", wanted, with.Activation))
		} else {
			score := tender.Score{Opening: e.Value.Opening, Assessment: assessments[i], Version: e.Value.Version}
			score.Version.Activation = with.Activation
			err = kafka.Derive(ctx, out, e.Record, wire.Scores, &score)
		}
		if err != nil {
			return err
		}
		if e.Value.Version.Activation == 0 {
			arrived = append(arrived, assessments[i])
		}
	}
	s.monitor.Scored(market, arrived)
	return nil
}
