package registry

import (
	"context"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Events lists what another store must be given to choose the same models: each model's manifest, every activation
// that took effect, each market's baseline, and the budget if one was set. They refer to no offset.
func (r *Registry) Events() (events []wire.ModelEvent) {
	for _, s := range r.Models() {
		s.Chunks = nil
		events = append(events, wire.ModelEvent{At: s.At, Market: s.Market, Manifest: &s.Manifest})
	}
	for _, c := range r.History() {
		events = append(events, wire.ModelEvent{At: c.At, Market: c.Market, Activation: &c.Activation})
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, market := range slices.Sorted(maps.Keys(r.inForce.baselines)) {
		events = append(events, r.inForce.baselines[market].Event)
	}
	if r.budgetNumber > 0 {
		events = append(events, wire.ModelEvent{Budget: new(r.budget)})
	}
	return events
}

// Restore writes one of another store's Events, with its time. A manifest needs the model's file. A model or an
// activation that the view has already is not written again.
func (r *Registry) Restore(ctx context.Context, e wire.ModelEvent, file []byte) error {
	switch {
	case r.has(&e):
		return nil
	case e.Manifest != nil:
		return r.store(ctx, e.Market, File{e.Manifest.Kind, e.Manifest.Model, e.Manifest.Card, file}, e.At)
	}
	return r.write(ctx, e)
}

func (r *Registry) has(e *wire.ModelEvent) bool {
	if e.Manifest != nil {
		stored, ok := r.Find(e.Manifest.Model)
		return ok && stored.SHA256 == e.Manifest.SHA256
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	return e.Activation != nil && slices.ContainsFunc(r.changes[slot{e.Activation.Kind, e.Market}], func(c Change) bool {
		return c.Activation == *e.Activation && c.At.Equal(e.At)
	})
}
