package recommender

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Advisor answers with each market's current model, which it fetches when first needed. It is safe for
// concurrent use. Keep one: it holds the models in memory.
type Advisor struct {
	bus      *kafka.Bus
	registry *registry.Registry
	cache    *registry.Cache[*recommend.Model]
}

// NewAdvisor fetches nothing yet.
func NewAdvisor(bus *kafka.Bus) *Advisor {
	r := registry.New(bus)
	return &Advisor{bus, r, r.Recommenders()}
}

// load fetches every model in use, so that a worker that says it is ready can answer at once.
func (a *Advisor) load(ctx context.Context) error {
	err := a.registry.Sync(ctx)
	for _, change := range a.registry.History() {
		if err == nil && change.Kind == recommend.Kind {
			_, _, err = a.current(ctx, change.Market)
		}
	}
	return err
}

// current is the model in use in a market, or nil where there is none. A nil model answers too.
func (a *Advisor) current(ctx context.Context, market string) (m *recommend.Model, activation int64, err error) {
	m, activation, err = a.cache.For(ctx, market)
	if m != nil {
		a.bus.Monitor.Using(recommend.Kind, market, m.ID())
	}
	return m, activation, err
}

// Recommend ranks up to top companies for a normalized notice, and publishes nothing. It fails only where
// Kafka does: a market with no model gives a recommendation whose status says so.
func (a *Advisor) Recommend(ctx context.Context, n *tender.Notice, top int) (tender.Recommendation, error) {
	if err := a.registry.Sync(ctx); err != nil {
		return tender.Recommendation{}, err
	}
	m, activation, err := a.current(ctx, n.Market)
	if err != nil {
		return tender.Recommendation{}, err
	}
	r := m.Recommend(n, top)
	r.Version.Activation = activation
	return r, nil
}
