package market

import (
	"context"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/firms"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Book holds the history of some markets. What it says depends on neither the order of the scores nor on duplicates.
// The zero value is ready. It is not for concurrent use.
type Book struct {
	// Cores bounds those that a review uses. Zero means all.
	Cores int
	// Links say who the bidders are and what they share. They may be nil, and may change between reviews.
	Links *tender.Links

	markets map[string]*marketState
}

type marketState struct {
	ledger history.Ledger
	board  Board
	plots  firms.Plots
}

// Add takes a score, and keeps nothing of its bids. It reports whether the score is its tender's latest, and returns the
// flag or withdrawal that the tender needs at once, if any.
func (b *Book) Add(s *tender.Score) (flag *tender.Flag, latest bool) {
	m := b.markets[s.Market]
	if m == nil {
		m = new(marketState)
		if b.markets == nil {
			b.markets = map[string]*marketState{}
		}
		b.markets[s.Market] = m
	}
	if !m.ledger.Add(s) {
		return nil, false
	}
	return m.board.Apply(s), true
}

// Markets lists the markets by name.
func (b *Book) Markets() []string { return slices.Sorted(maps.Keys(b.markets)) }

// Tenders counts those of all markets, the cancelled ones too.
func (b *Book) Tenders() (count int) {
	for _, m := range b.markets {
		count += m.ledger.Size()
	}
	return count
}

// Version returns that of a tender's latest score, and whether there is one.
func (b *Book) Version(k tender.Key) (v tender.Version, known bool) {
	if m := b.markets[k.Market]; m != nil {
		return m.ledger.Version(k)
	}
	return v, false
}

// HasFirms reports whether any readable bid has named its bidder.
func (b *Book) HasFirms() bool {
	for _, m := range b.markets {
		if m.ledger.HasFirms() {
			return true
		}
	}
	return false
}

// Visit is given a profile, with its flag if one stands. Both are its to keep.
type Visit func(*tender.Profile, *tender.Flag) error

// All visits every tender, firm and group of every market. A cancelled tender's profile is withdrawn.
func (b *Book) All(ctx context.Context, cnn *interaction.Model, visit Visit) error {
	for _, name := range b.Markets() {
		if err := b.Review(name).All(ctx, cnn, visit); err != nil {
			return err
		}
	}
	return nil
}
