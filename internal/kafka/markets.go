package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// SpellingError refuses a market whose name differs from another's only in how it is typed.
type SpellingError struct{ Market, Held string }

func (e *SpellingError) Error() string {
	return fmt.Sprintf("%v: the market %q differs from %q only in how it is typed; spell them alike or plainly apart, or withdraw the market %[3]q",
		tender.ErrConflict, e.Market, e.Held)
}

func (e *SpellingError) Unwrap() error { return tender.ErrConflict }

// MarketNames knows which names are in use, so that no market is split by a slip of typing. It is safe for concurrent use.
type MarketNames struct {
	bus     *Bus
	turn    *semaphore.Weighted // a lock whose wait ends with the context, for the cursor and for adopted
	cursor  Cursor
	adopted bool

	mu        sync.RWMutex
	held      map[string]bool
	spellings map[string][]string // by tender.PlainMarket; only an earlier release let in more than one
}

// MarketNames returns a view that has not yet read anything.
func (b *Bus) MarketNames() *MarketNames {
	return &MarketNames{
		bus: b, turn: semaphore.NewWeighted(1), cursor: Cursor{Bus: b, Topic: wire.MarketNames.Spec},
		held: map[string]bool{}, spellings: map[string][]string{},
	}
}

// Sync reads the claims that are new. The first use of a store adopts the markets that it has already.
func (n *MarketNames) Sync(ctx context.Context) error {
	if err := n.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer n.turn.Release(1)
	take := n.bus.Decoded(ctx, wire.MarketNames, n.take)
	if err := n.cursor.CatchUp(ctx, take); err != nil || n.adopted {
		return err
	}
	stored, err := n.bus.StoredMarkets(ctx)
	if err != nil {
		return err
	}
	// The empty name comes last, and says that all are there.
	if err := n.write(ctx, append(stored, ""), wire.MarketName{Adopted: true}); err != nil {
		return err
	}
	return n.cursor.CatchUp(ctx, take)
}

func (n *MarketNames) take(e *Event[wire.MarketName]) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	name, plain := e.Value.Market, tender.PlainMarket(e.Value.Market)
	switch {
	case name == "":
		n.adopted = true
	case e.Value.Released:
		delete(n.held, name)
		n.spellings[plain] = slices.DeleteFunc(n.spellings[plain], func(other string) bool { return other == name })
	case !n.held[name] && (e.Value.Adopted || len(n.spellings[plain]) == 0):
		n.held[name] = true
		n.spellings[plain] = append(n.spellings[plain], name)
	}
	return nil
}

func (n *MarketNames) write(ctx context.Context, names []string, like wire.MarketName) error {
	events := make([]wire.MarketName, len(names))
	for i, name := range names {
		events[i] = like
		events[i].Market = name
	}
	return n.bus.Send(ctx, wire.MarketNames, events...)
}

// Holds reports whether a name is in use, as far as the claims have been read.
func (n *MarketNames) Holds(name string) bool {
	n.mu.RLock()
	defer n.mu.RUnlock()
	return n.held[name]
}

// Claim puts names to use. If any is another spelling of one in use, it fails with a SpellingError. It asks Kafka only
// where a name is new.
func (n *MarketNames) Claim(ctx context.Context, names ...string) error {
	if !slices.ContainsFunc(names, func(name string) bool { return !n.Holds(name) }) {
		return nil
	}
	for { // until the claims are read back, since another process may be first
		if err := n.Sync(ctx); err != nil {
			return err
		}
		fresh, err := n.unclaimed(names)
		if err != nil || len(fresh) == 0 {
			return err
		}
		if err := n.write(ctx, fresh, wire.MarketName{}); err != nil {
			return err
		}
	}
}

func (n *MarketNames) unclaimed(names []string) ([]string, error) {
	n.mu.RLock()
	defer n.mu.RUnlock()
	fresh := map[string]string{}
	for _, name := range names {
		if n.held[name] {
			continue
		}
		plain := tender.PlainMarket(name)
		if held := n.spellings[plain]; len(held) > 0 {
			return nil, &SpellingError{name, held[0]}
		}
		if other, taken := fresh[plain]; taken && other != name {
			return nil, &SpellingError{name, other}
		}
		fresh[plain] = name
	}
	return slices.Sorted(maps.Values(fresh)), nil
}

// StoredMarkets names the markets that have features, notices or awards.
func (b *Bus) StoredMarkets(ctx context.Context) ([]string, error) {
	found := map[string]bool{}
	features := &input[tender.Features]{topic: wire.Features, market: func(r *tender.Features) string { return r.Market }}
	err := features.addMarkets(ctx, b, found, func(r *Record) bool {
		return !found[string(tender.IDInKey(r.Key, 0))]
	})
	if err == nil {
		err = noticesInput.addMarkets(ctx, b, found, nil)
	}
	if err == nil {
		err = awardsInput.addMarkets(ctx, b, found, nil)
	}
	return slices.Sorted(maps.Keys(found)), err
}

func (in *input[T]) addMarkets(ctx context.Context, b *Bus, found map[string]bool, wanted func(*Record) bool) error {
	return in.replay(ctx, b, wanted, func(e *Event[T]) error {
		found[in.market(&e.Value)] = true
		return nil
	}, nil)
}
