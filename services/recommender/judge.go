package recommender

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// keepPrevious is how long models that are no longer in use stay in memory.
const keepPrevious = time.Minute

// judge notes unlikely winners.
type judge struct {
	*Advisor
	mu       sync.Mutex
	previous *registry.Cache[*recommend.Model] // nil while none is held
}

func (j *judge) note(ctx context.Context, e *kafka.Event[tender.Award], out *kafka.Outbox) error {
	if e.Value.Cancelled() { // any note on it must go, and the worker does not remember them
		return out.Derive(ctx, e.Record, wire.UnlikelyWinners, &tender.UnlikelyWinner{
			Award: e.Value, Rank: math.NaN(), Reasons: []string{"withdrawn: the award was cancelled"}, Version: tender.Version{Revision: e.Record.Position},
		})
	}
	m, activation, err := j.current(ctx, e.Value.Market)
	if err == nil && m.Saw(&e.Value) { // the trainer got there first
		m, err = j.previousModels().Previous(ctx, e.Value.Market)
	}
	if err != nil {
		return err
	}
	note := m.Judge(&e.Value)
	if note == nil {
		return nil
	}
	note.Version = tender.Version{Revision: e.Record.Position, Activation: activation}
	return out.Derive(ctx, e.Record, wire.UnlikelyWinners, note)
}

func (j *judge) previousModels() *registry.Cache[*recommend.Model] {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.previous == nil {
		j.previous = j.registry.Recommenders()
		time.AfterFunc(keepPrevious, func() {
			j.mu.Lock()
			defer j.mu.Unlock()
			j.previous = nil
		})
	}
	return j.previous
}
