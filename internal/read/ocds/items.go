package ocds

import (
	"cmp"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// itemPart says what the items of an entry in bids.details make of it. Some publishers give a firm an entry for each item.
type itemPart struct {
	lot       string // the item, where each is screened as a lot
	further   bool   // an earlier entry has other items of the same firm
	unmatched bool   // its items have ids of their own, by which they cannot be matched with rivals'
}

// itemGroup is the entries with items, of those that are for the same lots.
type itemGroup struct {
	entries []*bid
	firms   map[string]bool
	bidders map[string]int // of each item
	offered map[[2]string]bool
	winners map[string]bool
	several bool // some entry has several items
	repeats bool // some firm has several entries
	common  bool // some item is the tender's, or is in the bids of two firms
}

// arrangeItems leaves a firm's entries to be summed where all firms priced the same items and at most one of them won.
// Otherwise the items were let one by one, and each is a lot.
func (p *Process) arrangeItems() {
	groups, won := map[string]*itemGroup{}, p.winners()
	for i := range p.bids.items {
		b := &p.bids.items[i]
		if len(b.items.items) == 0 {
			continue
		}
		key := strings.Join(p.lotsOf(b.lots), lotJoin)
		if groups[key] == nil {
			groups[key] = &itemGroup{firms: map[string]bool{}, bidders: map[string]int{}, offered: map[[2]string]bool{}, winners: map[string]bool{}}
		}
		groups[key].entries = append(groups[key].entries, b)
		if b.counts() {
			groups[key].add(p, b, won)
		}
	}
	for _, g := range groups {
		byItem := g.letByItem()
		for _, b := range g.entries {
			b.part.unmatched = !g.common && !g.repeats
			if byItem {
				b.part.lot = b.items.items[0].name()
			}
		}
	}
}

func (g *itemGroup) add(p *Process, b *bid, won *winners) {
	var made tender.Bid
	p.bidder(b.tenderers.items, &made)
	firm := made.BidderID
	b.part.further = g.firms[firm]
	g.firms[firm] = true
	g.repeats = g.repeats || b.part.further && !b.isVariant()
	g.several = g.several || len(b.items.items) > 1
	if won.Has(win{bid: b.id}) || won.Has(win{firm: firm, anywhere: true}) {
		g.winners[firm] = true
	}
	for i := range b.items.items {
		name := b.items.items[i].name()
		if offer := [2]string{firm, name}; !g.offered[offer] {
			g.offered[offer] = true
			g.bidders[name]++
		}
		g.common = g.common || name != "" && (g.bidders[name] > 1 || p.items.find(name) != nil)
	}
}

func (g *itemGroup) letByItem() bool {
	if g.several || !g.common || len(g.bidders) < 2 {
		return false
	}
	return len(g.winners) > 1 || len(g.offered) < len(g.firms)*len(g.bidders)
}

// addItems gives a bid its unit prices, which Normalize sums where it has no amount.
func (p *Process) addItems(b *bid, made *tender.Bid) {
	if b.part.unmatched && !math.IsNaN(made.Amount) {
		return
	}
	for i := range b.items.items {
		it := &b.items.items[i]
		quantity := it.quantity
		if listed := p.items.find(it.name()); listed != nil {
			quantity = cmp.Or(quantity, listed.quantity)
		}
		price, currency := p.price(it.price, "bids.details.items.unit.value.amount", made)
		if math.IsNaN(made.Amount) {
			p.takeTerms(b, made, currency, it.price.basis())
		}
		made.Items = append(made.Items, tender.Item{Name: it.name(), Unit: it.unit, Quantity: number(quantity), UnitPrice: price, Amount: math.NaN()})
	}
}

// takeTerms gives a bid that is priced only by item the currency and the VAT of its items.
func (p *Process) takeTerms(b *bid, made *tender.Bid, currency string, basis tender.Basis) {
	made.Currency, made.Basis = cmp.Or(made.Currency, currency), cmp.Or(made.Basis, basis)
	if made.Fault == "" && (currency != "" && currency != made.Currency || basis != "" && basis != made.Basis) {
		made.Fault = p.fault(b, "its items differ in currency or in VAT")
	}
}

// narrow makes the opening of some lots that of one of their items.
func (p *Process) narrow(o *tender.Opening, s scope) {
	o.LotID, o.Estimate = shorten(lotID(s.lots, s.item)), math.NaN()
	if listed := p.items.find(s.item); listed != nil {
		o.Category = cmp.Or(listed.class, o.Category)
	}
}
