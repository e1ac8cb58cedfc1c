package recommender

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Desk answers with each market's current model, which it fetches when first needed. It is safe for
// concurrent use. Keep one: it holds the models in memory.
type Desk struct {
	bus      *kafka.Bus
	registry *registry.Registry
	shelf    *registry.Shelf[*recommend.Model]
}

// NewDesk returns a desk that has fetched nothing yet.
func NewDesk(bus *kafka.Bus) *Desk {
	r := registry.New(bus)
	return &Desk{bus, r, newShelf(r)}
}

func newShelf(r *registry.Registry) *registry.Shelf[*recommend.Model] {
	return registry.NewShelf(r, recommend.Kind, loadModel, func() *recommend.Model { return nil })
}

// A file of largeModel bytes takes about four times that in memory. By default Go would let as much garbage
// gather again, and twice as much while two models are held. Collecting sooner is cheap, as a model has few pointers.
const largeModel, largeGCPercent = 32 << 20, 25

func loadModel(file []byte) (*recommend.Model, error) {
	if len(file) >= largeModel && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(largeGCPercent)
	}
	return recommend.Load(file)
}

// load fetches every model in use, so that a worker that says it is ready can answer at once.
func (d *Desk) load(ctx context.Context) error {
	err := d.registry.Sync(ctx)
	for _, change := range d.registry.History() {
		if err == nil && change.Kind == recommend.Kind {
			_, _, err = d.current(ctx, change.Market)
		}
	}
	return err
}

// current is the model in use in a market, or nil where there is none. A nil model answers too.
func (d *Desk) current(ctx context.Context, market string) (m *recommend.Model, activation int64, err error) {
	if m, activation, err = d.shelf.For(ctx, market); m != nil {
		d.bus.Monitor.Using(recommend.Kind, market, m.ID())
	}
	return m, activation, err
}

// Recommend ranks up to top companies for a normalized notice, and publishes nothing. It fails only where
// Kafka does: a market with no model gives a recommendation whose status says so.
func (d *Desk) Recommend(ctx context.Context, n *tender.Notice, top int) (tender.Recommendation, error) {
	if err := d.registry.Sync(ctx); err != nil {
		return tender.Recommendation{}, err
	}
	m, activation, err := d.current(ctx, n.Market)
	if err != nil {
		return tender.Recommendation{}, err
	}
	r := m.Recommend(n, top)
	r.Version.Activation = activation
	return r, nil
}
