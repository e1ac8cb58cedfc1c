package registry

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// write appends an event, and returns once the view shows it.
func (r *Registry) write(ctx context.Context, e wire.ModelEvent) error {
	if e.At.IsZero() {
		e.At = time.Now().UTC()
	}
	if _, err := r.bus.Append(ctx, wire.Models, &e); err != nil {
		return err
	}
	return r.Sync(ctx)
}

func (r *Registry) activate(ctx context.Context, market string, a wire.Activation) error {
	return r.write(ctx, wire.ModelEvent{Market: market, Activation: &a})
}

// Promote publishes a model and puts it to use. It reports false where the market is pinned to another.
func (r *Registry) Promote(ctx context.Context, market string, f File, reason string) (bool, error) {
	if err := r.Publish(ctx, market, f); err != nil || r.Current(f.Kind, market).Pinned() {
		return false, err
	}
	err := r.activate(ctx, market, wire.Activation{Kind: f.Kind, Model: f.Name, Cause: wire.Promotion, Reason: reason, By: "trainer"})
	return r.Current(f.Kind, market).Model == f.Name, err
}

// Pin holds a market to a published model, or to the starter where name is empty.
func (r *Registry) Pin(ctx context.Context, kind, market, name, by string) error {
	if stored, ok := r.Find(name); name != "" && (!ok || stored.Kind != kind) {
		return fmt.Errorf("no %s model is named %q", kind, name)
	}
	return r.activate(ctx, market, wire.Activation{Kind: kind, Model: name, Cause: wire.Pin, By: by})
}

// Unpin lets the trainer promote again. The model in use stays until it does.
func (r *Registry) Unpin(ctx context.Context, kind, market, by string) error {
	current := r.Current(kind, market)
	if !current.Pinned() {
		return fmt.Errorf("the %s model of %s is not pinned", kind, Describe(market))
	}
	return r.activate(ctx, market, wire.Activation{Kind: kind, Model: current.Model, Cause: wire.Unpin, By: by})
}

// Rollback goes back to the model before the one in use. It pins that model, or the next retraining would
// promote the rejected one again.
func (r *Registry) Rollback(ctx context.Context, kind, market, by string) error {
	if _, err := r.AfterRollback(kind, market); err != nil {
		return err
	}
	return r.activate(ctx, market, wire.Activation{Kind: kind, Model: r.Previous(kind, market), Cause: wire.Rollback, By: by})
}

// Describe words a market for a message.
func Describe(market string) string {
	if market == AllMarkets {
		return "all markets"
	}
	return fmt.Sprintf("market %q", market)
}

// SetBaseline publishes a market's baseline. Rescored tells the topic's readers that some of its history is about to be
// scored again.
func (r *Registry) SetBaseline(ctx context.Context, market string, b *score.Baseline, rescored bool) error {
	data, err := b.MarshalBinary()
	if err != nil {
		return err
	}
	baseline := wire.Baseline{Tenders: b.Tenders(), Rescored: rescored, Data: data}
	if err := r.write(ctx, wire.ModelEvent{Market: market, Baseline: &baseline}); err != nil {
		return err
	}
	return r.summarizeIfDue(ctx)
}

// SetBudget changes the false-alarm budget of every market, if it differs.
func (r *Registry) SetBudget(ctx context.Context, budget float64) error {
	if err := score.CheckBudget(budget); err != nil {
		return err
	}
	if err := r.Sync(ctx); err != nil || r.Budget() == budget {
		return err
	}
	return r.write(ctx, wire.ModelEvent{Budget: &budget})
}

// stack replays activations into the models that a rollback would go back through, the one in use last.
func stack(changes []Change) (models []string) {
	for _, c := range changes {
		if c.Cause == wire.Rollback && len(models) > 0 {
			models = models[:len(models)-1]
		}
		if c.Model != top(models) {
			models = append(models, c.Model)
		}
	}
	return models
}

func top(models []string) string {
	if len(models) == 0 {
		return ""
	}
	return models[len(models)-1]
}

// choices lists a market's model, then those to fall back on if it is corrupt, and gives the number of the
// activation that decided this. The caller holds the lock.
func (r *Registry) choices(kind, market string) (models []string, number int64) {
	for _, m := range []string{market, AllMarkets} {
		changes := r.changes[slot{kind, m}]
		for _, name := range slices.Backward(stack(changes)) {
			if name == "" {
				break
			}
			models = append(models, name)
		}
		number = max(number, last(changes).Number)
		if m == AllMarkets {
			break
		}
	}
	return models, number
}
