package markets

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// desk holds the history of one partition's markets, and publishes what follows from it.
type desk struct {
	models *registry.Registry
	cnns   *registry.Shelf[*interaction.Model]
	book   market.Book
	press  *press
	out    *kafka.Outbox

	recalled bool
	changed  map[string]bool   // the markets with scores that no review has seen
	judgedBy map[string]string // the CNN of each market's last review
}

func newDesk(bus *kafka.Bus, models *registry.Registry, cnns *registry.Shelf[*interaction.Model]) *desk {
	return &desk{
		models: models, cnns: cnns, press: newPress(bus), out: bus.NewOutbox(Name), changed: map[string]bool{}, judgedBy: map[string]string{},
		book: market.Book{Cores: max(1, runtime.GOMAXPROCS(0)/2)}, // the rest are for tenders' flags
	}
}

func (d *desk) add(s *tender.Score) *tender.Flag {
	flag, latest := d.book.Add(s)
	if latest {
		d.changed[s.Market] = true
	}
	return flag
}

// review publishes on every market that has new scores or a new CNN, and returns how long that took. sent are the flags
// that have gone out since the last review began.
func (d *desk) review(ctx context.Context, sent []*tender.Flag) (cost time.Duration, err error) {
	for _, flag := range sent {
		d.press.flags.note(flag)
	}
	if !d.recalled {
		if err := d.press.recall(ctx, d.book.Markets()); err != nil {
			return 0, err
		}
		d.recalled = true
	}
	if err := d.lookForNewCNNs(ctx); err != nil || len(d.changed) == 0 {
		return 0, err
	}
	start := time.Now()
	for _, name := range slices.Sorted(maps.Keys(d.changed)) {
		cnn, _, err := d.cnns.For(ctx, name)
		if err != nil {
			return 0, err
		}
		if err := d.press.publish(ctx, d.out, name, func(visit market.Visit) error { return d.book.Review(name).All(ctx, cnn, visit) }); err != nil {
			return 0, err
		}
		d.judgedBy[name] = cnn.ID()
		d.press.bus.Monitor.Using(interaction.Kind, name, cnn.ID())
	}
	clear(d.changed)
	err = d.out.Flush(ctx)
	return time.Since(start), err
}

func (d *desk) lookForNewCNNs(ctx context.Context) error {
	if err := d.models.Sync(ctx); err != nil {
		return err
	}
	for market, before := range d.judgedBy {
		cnn, _, err := d.cnns.For(ctx, market)
		if err != nil {
			return err
		}
		if cnn.ID() != before {
			d.changed[market] = true
		}
	}
	return nil
}
