package ocds

import (
	"cmp"
	"slices"
)

// settle works out what fields mean together. It waits for the last release, since each field is revised by itself.
func (p *Process) settle() {
	p.chooseBids()
	p.directory.identify()
	for o := range p.references() {
		p.directory.complete(o)
	}
	for i := range p.buyer {
		p.directory.complete(&p.buyer[i])
	}
	p.classify()
	for i := range p.bids.items {
		b := &p.bids.items[i]
		b.lots, b.part = p.lotsNamed(&b.relatedLots, b.items.items), itemPart{}
		p.itemized = p.itemized || len(b.items.items) > 0
	}
	for i := range p.awards.items {
		a := &p.awards.items[i]
		a.lots = p.lotsNamed(&a.relatedLots, a.items.items)
	}
	if p.itemized {
		p.arrangeItems()
	}
}

// chooseBids drops the expressions of interest, and takes the bids of auctions where there are no others.
func (p *Process) chooseBids() {
	account := &p.collection.Account
	isInterest := func(b bid) bool { return b.submission == interest }
	if entries := p.bids.items; slices.ContainsFunc(entries, isInterest) {
		// The release may be filled again, so its entries must stay as they are.
		bids := slices.DeleteFunc(slices.Clone(entries), isInterest)
		p.bids = list[bid, *bid]{items: bids, named: p.bids.named}
		account.Interests += len(entries) - len(bids)
		account.passOver(len(entries) - len(bids))
	}
	if len(p.bids.items) > 0 {
		account.passOver(len(p.auctioned.items))
		return
	}
	p.bids, p.isAuction = p.auctioned, len(p.auctioned.items) > 0
}

// passOver takes entries that turn out to be no bids out of the count.
func (a *Account) passOver(entries int) {
	a.Bids -= entries
	a.Revised -= entries
}

// classify gives the tender and each lot that has no classification that of its first item.
func (p *Process) classify() {
	for i := range p.items.items {
		it := &p.items.items[i]
		p.call.class = cmp.Or(p.call.class, it.class)
		for _, id := range it.lots.ids() {
			if l := p.lots.find(id); l != nil {
				l.class = cmp.Or(l.class, it.class)
			}
		}
	}
}

// lotsNamed gives the lots that a bid or an award names, or else those of its items.
func (p *Process) lotsNamed(named *related, own []item) (lots []string) {
	if ids := named.ids(); len(ids) > 0 {
		return ids
	}
	for i := range own {
		ids := own[i].lots.ids()
		if listed := p.items.find(own[i].name()); len(ids) == 0 && listed != nil && len(listed.lots.ids()) == 1 {
			ids = listed.lots.ids()
		}
		lots = append(lots, ids...)
	}
	return sortedSet(lots)
}
