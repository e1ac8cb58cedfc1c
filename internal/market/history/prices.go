package history

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/internal/market/unitprices"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// comparePrices keeps the counts of matching unit prices of a tender whose lineup has been set.
func (t *Timeline) comparePrices(at int, o *tender.Opening) {
	compared := unitprices.Compare(o, &t.lineup, t.biddersOf(uint32(at)))
	if compared == nil {
		delete(t.itemized, at)
		return
	}
	if t.itemized == nil {
		t.itemized = map[int]*unitprices.Tender{}
	}
	t.itemized[at] = compared
}

// TieFinder finds the ties of all kinds in a market's tenders, which it knows by their places in the timeline.
type TieFinder struct {
	known   Identities
	mayLink func(at int) bool
	prices  map[int][]unitprices.Finding
	firms   *dictionary.Dictionary // set only with prices, as it keeps the timeline from being freed
}

// TieFinder judges the market's unit prices. The timeline must have the ids as the bids give them.
func (t *Timeline) TieFinder(known Identities) *TieFinder {
	f := &TieFinder{known: known, mayLink: t.mayHaveLinks(known.Ties)}
	if len(t.itemized) > 0 {
		f.prices = unitprices.Judge(t.itemized, t.renumbering(known.Identity))
		f.firms = &t.firms
	}
	return f
}

// MayHave is a quick test of whether the tender at a place can have a tie.
func (f *TieFinder) MayHave(at int) bool { return f.mayLink(at) || len(f.prices[at]) > 0 }

// On finds the ties of the tender at a place. Its bidders must be in the order of their bids.
func (f *TieFinder) On(at int, key tender.Key, bidders []ties.Bidder) []ties.Tie {
	byPrices := ties.ByPrices(key, f.prices[at], func(number uint32) ties.Party {
		id := f.firms.Text(number)
		seat := slices.IndexFunc(bidders, func(b ties.Bidder) bool { return b.ID == id })
		return ties.Party{Firm: f.known.Identity.ID(id), ID: id, Name: bidders[seat].Name}
	})
	return append(f.known.Ties.Among(bidders), byPrices...)
}
