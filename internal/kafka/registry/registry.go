package registry

import (
	"context"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// AllMarkets stands for every market that has no model of its own.
const AllMarkets = ""

// Stored is a model that was published.
type Stored struct {
	wire.Manifest
	Market string // the one it was published for
	At     time.Time
}

// Change is an activation that took effect.
type Change struct {
	wire.Activation
	Market string
	At     time.Time
	Number int64
}

// Pinned reports whether the change holds off promotions.
func (c Change) Pinned() bool { return c.Cause == wire.Pin || c.Cause == wire.Rollback }

// MarketBaseline is a market's latest baseline. The zero value stands for none.
type MarketBaseline struct {
	*score.Baseline
	Number int64
}

type slot struct{ kind, market string }

// Registry is a view of the models topic. It is safe for concurrent use.
type Registry struct {
	bus     *kafka.Bus
	screens *Cache[*score.Model]

	mu           sync.RWMutex
	cursor       kafka.Cursor
	stored       []Stored
	changes      map[slot][]Change
	baselines    map[string]MarketBaseline
	budget       float64
	budgetNumber int64
	inForce      inForce
}

// New returns a view that is empty until Sync.
func New(bus *kafka.Bus) *Registry {
	r := &Registry{
		bus: bus, cursor: kafka.Cursor{Bus: bus, Topic: wire.Models.Spec},
		changes: map[slot][]Change{}, baselines: map[string]MarketBaseline{}, budget: score.DefaultBudget,
	}
	r.screens = NewCache(r, Screen, score.Load, score.Starter)
	return r
}

// Sync brings the view up to all that was written before the call.
func (r *Registry) Sync(ctx context.Context) error {
	ends, err := r.bus.Ends(ctx, wire.Models.Spec)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cursor.Next == nil {
		if err := r.startFromSummary(ctx, ends[0]); err != nil {
			return err
		}
	}
	return r.cursor.ReadTo(ctx, ends, r.bus.Decoded(ctx, wire.Models, func(e *kafka.Event[wire.ModelEvent]) error {
		r.take(numbered{e.Record.Offset + 1, e.Value})
		return nil
	}))
}

func (r *Registry) take(e numbered) {
	if isSummary(&e.Event) {
		r.inForce.replacedBytes = 0
		return
	}
	if err := r.apply(&e.Event, e.Number); err != nil {
		r.bus.Log.Error("passing over an event on the models topic", zap.Int64("offset", e.Number-1), zap.Error(err))
		return
	}
	r.inForce.add(e)
}

func (r *Registry) apply(e *wire.ModelEvent, number int64) error {
	switch {
	case e.Manifest != nil:
		r.stored = append(r.stored, Stored{*e.Manifest, e.Market, e.At})
	case e.Activation != nil:
		s := slot{e.Activation.Kind, e.Market}
		// A promotion can race with a pin. Deciding here gives every worker the same answer.
		if e.Activation.Cause != wire.Promotion || !last(r.changes[s]).Pinned() {
			r.changes[s] = append(r.changes[s], Change{*e.Activation, e.Market, e.At, number})
		}
	case e.Baseline != nil:
		baseline, err := score.LoadBaseline(e.Baseline.Data)
		if err != nil {
			return err
		}
		r.baselines[e.Market] = MarketBaseline{baseline, number}
	case e.Budget != nil:
		if err := score.CheckBudget(*e.Budget); err != nil {
			return err
		}
		r.budget, r.budgetNumber = *e.Budget, number
	}
	return nil
}

func last(changes []Change) Change {
	if len(changes) == 0 {
		return Change{}
	}
	return changes[len(changes)-1]
}

// Models lists the published models, oldest first.
func (r *Registry) Models() []Stored {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Clone(r.stored)
}

// Find returns the latest manifest of a model.
func (r *Registry) Find(name string) (Stored, bool) {
	return r.newest(func(s *Stored) bool { return s.Model == name })
}

// Newest returns the model of a kind that was last published for a market, whether or not it is in use.
func (r *Registry) Newest(kind, market string) (Stored, bool) {
	return r.newest(func(s *Stored) bool { return s.Kind == kind && s.Market == market })
}

func (r *Registry) newest(wanted func(*Stored) bool) (Stored, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for i := range slices.Backward(r.stored) {
		if wanted(&r.stored[i]) {
			return r.stored[i], true
		}
	}
	return Stored{}, false
}

// History lists every activation that took effect, oldest first.
func (r *Registry) History() (all []Change) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, changes := range r.changes {
		all = append(all, changes...)
	}
	slices.SortFunc(all, func(a, b Change) int { return int(a.Number - b.Number) })
	return all
}

// Current is the latest activation of a kind of model in one market. It is zero where there was none.
func (r *Registry) Current(kind, market string) Change {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return last(r.changes[slot{kind, market}])
}

// Previous names the model of a kind that a market had before the one in use. It is empty where it had none.
func (r *Registry) Previous(kind, market string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	models := stack(r.changes[slot{kind, market}])
	return top(models[:max(len(models)-1, 0)])
}

// Baseline returns a market's latest baseline.
func (r *Registry) Baseline(market string) MarketBaseline {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.baselines[market]
}

// Budget returns the false-alarm budget in force.
func (r *Registry) Budget() float64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.budget
}

// Activation numbers the last change to what a market is scored with.
func (r *Registry) Activation(market string) int64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.activation(market)
}

func (r *Registry) activation(market string) int64 {
	own, general := last(r.changes[slot{Screen, market}]), last(r.changes[slot{Screen, AllMarkets}])
	return max(own.Number, general.Number, r.baselines[market].Number, r.budgetNumber)
}

// Scorer returns what a market is scored with now.
func (r *Registry) Scorer(ctx context.Context, market string) (score.Scorer, error) {
	r.mu.RLock()
	baseline := r.baselines[market]
	choices, _ := r.choices(Screen, market)
	s := score.Scorer{
		BaselineOf: func(string) *score.Baseline { return baseline.Baseline },
		Budget:     r.budget,
		Activation: r.activation(market),
	}
	r.mu.RUnlock()
	var err error
	s.Model, err = r.screens.first(ctx, market, choices)
	return s, err
}
