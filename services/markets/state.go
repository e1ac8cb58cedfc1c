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
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// marketState holds the history of one partition's markets, and publishes what follows from it.
type marketState struct {
	models    *registry.Registry
	cnns      *registry.Cache[*interaction.Model]
	book      market.Book
	links     kafka.Cursor // how far the book has them
	publisher *publisher
	out       *kafka.Outbox

	recalled bool
	changed  map[string]bool   // the markets with scores that no review has seen
	judgedBy map[string]string // the CNN of each market's last review
	linkedBy map[string]int    // the edition of its links
}

func newMarketState(bus *kafka.Bus, models *registry.Registry, cnns *registry.Cache[*interaction.Model]) *marketState {
	return &marketState{
		models: models, cnns: cnns, publisher: newPublisher(bus), out: bus.NewOutbox(Name), changed: map[string]bool{}, judgedBy: map[string]string{},
		links: kafka.Cursor{Bus: bus, Topic: wire.Links.Spec}, linkedBy: map[string]int{},
		book: market.Book{Links: new(tender.Links), Cores: max(1, runtime.GOMAXPROCS(0)/2)}, // the rest are for tenders' flags
	}
}

func (s *marketState) add(score *tender.Score) *tender.Flag {
	flag, latest := s.book.Add(score)
	if latest {
		s.changed[score.Market] = true
	}
	return flag
}

// review publishes on every market that has new scores, new links or a new CNN, and returns how long that took. sent are the flags
// that have gone out since the last review began.
func (s *marketState) review(ctx context.Context, sent []*tender.Flag) (cost time.Duration, err error) {
	for _, flag := range sent {
		s.publisher.flags.note(flag)
	}
	if !s.recalled {
		if err := s.publisher.recall(ctx, s.book.Markets()); err != nil {
			return 0, err
		}
		s.recalled = true
	}
	if err := s.lookForNewLinks(ctx); err != nil {
		return 0, err
	}
	if err := s.lookForNewCNNs(ctx); err != nil || len(s.changed) == 0 {
		return 0, err
	}
	start := time.Now()
	for _, name := range slices.Sorted(maps.Keys(s.changed)) {
		cnn, _, err := s.cnns.For(ctx, name)
		if err != nil {
			return 0, err
		}
		if err := s.publisher.publish(ctx, s.out, s.book.Review(name), cnn); err != nil {
			return 0, err
		}
		s.judgedBy[name] = cnn.ID()
		s.linkedBy[name] = s.book.Links.Edition(name)
		s.publisher.bus.Monitor.Using(interaction.Kind, name, cnn.ID())
	}
	clear(s.changed)
	err = s.out.Flush(ctx)
	return time.Since(start), err
}

func (s *marketState) lookForNewLinks(ctx context.Context) error {
	err := s.links.CatchUp(ctx, s.links.Bus.Decoded(ctx, wire.Links, func(e *kafka.Event[tender.Link]) error {
		s.book.Links.Add(e.Value)
		return nil
	}))
	for market, before := range s.linkedBy {
		if s.book.Links.Edition(market) != before {
			s.changed[market] = true
		}
	}
	return err
}

func (s *marketState) lookForNewCNNs(ctx context.Context) error {
	if err := s.models.Sync(ctx); err != nil {
		return err
	}
	for market, before := range s.judgedBy {
		cnn, _, err := s.cnns.For(ctx, market)
		if err != nil {
			return err
		}
		if cnn.ID() != before {
			s.changed[market] = true
		}
	}
	return nil
}
