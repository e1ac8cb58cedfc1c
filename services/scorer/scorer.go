// Package scorer is the stateless service that turns features into scores, with the model and the baseline
// that the models topic names for each market.
package scorer

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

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
	s := &service{models: registry.New(bus), monitor: bus.Monitor}
	return kafka.Service[tender.Features]{
		Name:     Name,
		Input:    wire.Features,
		Batch:    512,
		Handover: kafka.Ahead,
		Open: func(ctx context.Context, _ int) (kafka.Handler[tender.Features], error) {
			return kafka.Handler[tender.Features]{Handle: s.handle}, s.load(ctx)
		},
	}.Run(ctx, bus)
}

type service struct {
	models  *registry.Registry
	monitor *serve.Monitor
	synced  atomic.Int64 // an end of the models topic that models has been read to
}

// load fetches every model in use, so that a worker that says it is ready can score at once.
func (s *service) load(ctx context.Context) error {
	if err := s.models.Sync(ctx); err != nil {
		return err
	}
	markets := map[string]bool{registry.AllMarkets: true}
	for _, change := range s.models.History() {
		markets[change.Market] = true
	}
	for market := range markets {
		if _, err := s.scorer(ctx, market); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) scorer(ctx context.Context, market string) (score.Scorer, error) {
	scorer, err := s.models.Scorer(ctx, market)
	if err != nil {
		return scorer, err
	}
	s.monitor.Using(registry.Screen, market, scorer.Model.ID())
	return scorer, nil
}

type event = kafka.Event[tender.Features]

// sync takes up whatever was activated before the events in hand were written, or the openings that they come from.
func (s *service) sync(ctx context.Context, out *kafka.Outbox) error {
	end, err := out.End(ctx, wire.Models.Spec)
	if err != nil || end == s.synced.Load() {
		return err
	}
	if err := s.models.Sync(ctx); err != nil {
		return err
	}
	s.synced.Store(end)
	return nil
}

func (s *service) handle(ctx context.Context, events []event, out *kafka.Outbox) error {
	if err := s.sync(ctx, out); err != nil {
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

// spareScores holds room for a batch's scores, which the outbox copies.
var spareScores = sync.Pool{New: func() any { return new([]tender.Score) }}

func (s *service) score(ctx context.Context, market string, events []*event, out *kafka.Outbox) error {
	scorer, err := s.scorer(ctx, market)
	if err != nil {
		return err
	}
	records := make([]*tender.Features, len(events))
	for i, e := range events {
		records[i] = &e.Value
	}
	room := spareScores.Get().(*[]tender.Score)
	defer spareScores.Put(room)
	scores := scorer.Append((*room)[:0], records...)
	*room = scores
	arrived := make([]tender.Assessment, 0, len(events)) // those not replaced by the trainer
	for i, e := range events {
		wanted := e.Value.Version.Activation
		if wanted > scorer.Activation {
			err = out.Reject(ctx, e.Record, fmt.Errorf("it asks for activation %d, but this scorer can read the models topic only up to %d", wanted, scorer.Activation))
		} else {
			err = out.Derive(ctx, e.Record, wire.Scores, &scores[i])
		}
		if err != nil {
			return err
		}
		if wanted == 0 {
			arrived = append(arrived, scores[i].Assessment)
		}
	}
	s.monitor.Scored(market, arrived)
	return nil
}
