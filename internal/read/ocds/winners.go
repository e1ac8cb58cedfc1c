package ocds

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/smallset"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// stands reports whether an award was made and not undone. A pending one is not yet made.
func (a *award) stands() bool {
	switch spelling.Fold(a.status) {
	case "pending", "unsuccessful", "pendiente", "desierta", "desierto":
		return false
	}
	return !cancelled(a.status)
}

// lotsWon gives an award's lots. Where it names very many firms and very many lots, it cannot mean that each
// won each, and is taken to be of the tender as a whole.
func (p *Process) lotsWon(suppliers []org, named []string) []string {
	if len(suppliers) > 1 && len(named) > 1 && len(suppliers)*len(named) > MaxRelated {
		return nil
	}
	return p.lotsOf(named)
}

// win is a way in which an award points to a bid.
type win struct {
	bid, firm, lot, item string
	amount               float64
	anywhere             bool // the firm won something
}

type winners struct{ smallset.Set[win] }

func (p *Process) winners() *winners {
	w := &p.wins
	w.Reset()
	for i := range p.awards.items {
		a := &p.awards.items[i]
		if !a.stands() {
			continue
		}
		lots, bids := p.lotsWon(a.suppliers.items, a.lots), a.relatedBids.ids()
		if len(lots) == 0 {
			lots = []string{""}
		}
		named := slices.ContainsFunc(bids, func(id string) bool { return p.bids.find(id) != nil })
		if named {
			for _, id := range bids {
				w.Add(win{bid: id})
			}
		}
		amount, _, _ := a.value.read()
		for _, supplier := range a.suppliers.items {
			firm, _ := p.firmID(supplier)
			w.Add(win{firm: firm, anywhere: true})
			for _, lot := range lots {
				if !named {
					w.Add(win{firm: firm, lot: lot})
				}
			}
			if !named && p.itemized && len(a.suppliers.items) == 1 {
				w.addItems(firm, a.items.items)
			}
			if !named && tender.Positive(amount) {
				w.Add(win{firm: firm, lot: lots[0], amount: amount})
			}
		}
	}
	return w
}

func (w *winners) addItems(firm string, won []item) {
	for i := range won {
		if name := won[i].name(); name != "" {
			w.Add(win{firm: firm, item: name})
		}
	}
}

// include reports whether a bid won. An award that names neither bid nor lot goes to its supplier's only
// bid, or else to that of its amount.
func (w *winners) include(b *bid, made *tender.Bid, lots []string, pl plan) bool {
	if !made.Counts() {
		return false
	}
	if b.id != "" && w.Has(win{bid: b.id}) {
		return true
	}
	won := func(firm string) bool {
		if b.part.lot != "" && pl.offers[firm] > 1 { // to win in a lot is not to win each of its items
			byAmount := w.Has(win{firm: firm, amount: made.Amount}) || len(lots) > 0 && w.Has(win{firm: firm, lot: lots[0], amount: made.Amount})
			return w.Has(win{firm: firm, item: b.part.lot}) || tender.Positive(made.Amount) && byAmount
		}
		if len(lots) > 0 && w.Has(win{firm: firm, lot: lots[0]}) || len(lots) == 0 && pl.offers[firm] <= 1 && w.Has(win{firm: firm, anywhere: true}) {
			return true
		}
		return w.Has(win{firm: firm}) && pl.offers[firm] <= 1 || tender.Positive(made.Amount) && w.Has(win{firm: firm, amount: made.Amount})
	}
	return won(made.BidderID) || slices.ContainsFunc(made.Members, won)
}
