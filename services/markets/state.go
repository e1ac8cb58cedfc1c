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
	bus       *kafka.Bus
	models    *registry.Registry
	cnns      *registry.Cache[*interaction.Model]
	book      market.Book
	links     kafka.Cursor // how far the book has them
	publisher *publisher
	out       *kafka.Outbox
	requests  requests
	snapshots kafka.Snapshots
	saved     kafka.Snapshot // the one in force

	recalled bool
	changed  map[string]bool   // the markets with scores that no review has seen
	judgedBy map[string]string // the CNN of each market's last review
	linkedBy map[string]int    // the edition of its links
}

// openMarketState returns the state that the partition's snapshot holds, and the offset of the first score that it lacks.
func openMarketState(ctx context.Context, snapshots kafka.Snapshots, models *registry.Registry, cnns *registry.Cache[*interaction.Model]) (*marketState, int64, error) {
	bus := snapshots.Bus
	partitionOf, err := bus.Placing(ctx, wire.Scores.Spec)
	if err != nil {
		return nil, 0, err
	}
	s := &marketState{
		bus: bus, models: models, cnns: cnns, out: bus.NewOutbox(Name), snapshots: snapshots,
		publisher: newPublisher(bus, func(market []byte) bool { return partitionOf(market) == snapshots.Partition }),
		book:      market.Book{Links: new(tender.Links), Cores: max(1, runtime.GOMAXPROCS(0)/2)}, // the rest are for tenders' flags
		links:     kafka.Cursor{Bus: bus, Topic: wire.Links.Spec},
		requests:  requests{cursor: kafka.Cursor{Bus: bus, Topic: wire.Retrainings.Spec}},
		changed:   map[string]bool{}, judgedBy: map[string]string{}, linkedBy: map[string]int{},
	}
	next, err := s.load(ctx)
	return s, next, err
}

func (s *marketState) add(score *tender.Score) *tender.Flag {
	flag, latest := s.book.Add(score)
	if latest {
		s.changed[score.Market] = true
	}
	return flag
}

// review publishes on every market that has new scores, new links or a new CNN, and returns how long that took. The book
// holds the scores before covers, and sent are the flags that have gone out since the last review began.
func (s *marketState) review(ctx context.Context, covers int64, sent []*tender.Flag) (cost time.Duration, err error) {
	for _, flag := range sent {
		s.publisher.flags.note(flag)
	}
	if !s.recalled { // the last worker's final writes may have landed since this one was opened
		if err := s.recall(ctx); err != nil {
			return 0, err
		}
		s.recalled = true
	}
	if err := s.lookForNewLinks(ctx); err != nil {
		return 0, err
	}
	if err := s.lookForNewCNNs(ctx); err != nil {
		return 0, err
	}
	exact, err := s.takeRescored(ctx, covers)
	if err != nil {
		return 0, err
	}
	maps.Copy(s.changed, exact)
	if len(s.changed) > 0 {
		start := time.Now()
		if err := s.publishChanged(ctx, exact); err != nil {
			return 0, err
		}
		cost = time.Since(start)
	}
	return cost, s.saveIfDue(ctx, covers)
}

func (s *marketState) publishChanged(ctx context.Context, exact map[string]bool) error {
	for _, name := range slices.Sorted(maps.Keys(s.changed)) {
		cnn, _, err := s.cnns.For(ctx, name)
		if err != nil {
			return err
		}
		least := changed
		if exact[name] {
			least = drifted
		}
		if err := s.publisher.publish(ctx, s.out, s.book.Review(name), cnn, least); err != nil {
			return err
		}
		s.judgedBy[name] = cnn.ID()
		s.linkedBy[name] = s.book.Links.Edition(name)
		s.bus.Monitor.Using(interaction.Kind, name, cnn.ID())
	}
	clear(s.changed)
	return s.out.Flush(ctx)
}

// recall has a market reviewed again where the topics hold something that this worker did not expect.
func (s *marketState) recall(ctx context.Context) error {
	markets, err := s.publisher.recall(ctx)
	for name := range markets {
		if _, reviewed := s.judgedBy[name]; reviewed {
			s.changed[name] = true
		}
	}
	return err
}

func (s *marketState) lookForNewLinks(ctx context.Context) error {
	err := s.links.CatchUp(ctx, s.bus.Decoded(ctx, wire.Links, func(e *kafka.Event[tender.Link]) error {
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
