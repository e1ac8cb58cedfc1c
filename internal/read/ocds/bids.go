package ocds

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// maxStatuses bounds how many of a publisher's statuses the account lists.
const maxStatuses = 100

func (p *Process) bid(b *bid) (made tender.Bid) {
	account := &p.collection.Account
	p.bidder(b.tenderers.items, &made)
	if statuses := p.collection.statuses; len(statuses) < maxStatuses || statuses[b.status] > 0 {
		statuses[b.status]++
	}
	made.Status, _ = bidStatus(b.status)
	made.Amount, made.Currency = p.price(b.value, "bids.details.value.amount", &made)
	made.Basis = b.value.basis()
	if b.isVariant() {
		made.Variant = cmp.Or(b.id, "variant")
	}
	p.addItems(b, &made)
	switch {
	case p.isAuction:
		made.Fault = tender.AuctionFault
	case len(b.tenderers.items) > MaxRelated:
		made.Members, made.Fault = nil, p.fault(b, fmt.Sprintf("its releases name over %d firms", MaxRelated))
	}
	account.Kept++
	if math.IsNaN(made.Amount) && !slices.ContainsFunc(made.Items, func(i tender.Item) bool { return !math.IsNaN(i.UnitPrice) }) {
		account.Unpriced++
	}
	return made
}

// price reads an amount of a bid, and gives the bid a fault where it cannot.
func (p *Process) price(m money, field string, made *tender.Bid) (amount float64, currency string) {
	amount, currency, flaw := m.read()
	if flaw == "" || !made.Counts() {
		return amount, currency
	}
	if made.Fault == "" {
		problem := m.from.problem(field, flaw)
		p.collection.Reject(problem, true)
		made.Fault = problem.Error()
	}
	return math.NaN(), currency
}

func (b *bid) isVariant() bool {
	if b.variant == "" {
		return false
	}
	variant, _ := spelling.Truth(b.variant)
	return variant
}

// isFurther reports whether an entry is only a variant or a part of its firm's offer.
func (b *bid) isFurther() bool { return b.isVariant() || b.part.further }

// bidStatus takes a bid of a status that it does not know as made, and pending.
func bidStatus(word string) (status tender.BidStatus, known bool) {
	if word == "" {
		return tender.BidValid, true
	}
	status, known = tender.ParseBidStatus(word)
	return cmp.Or(status, tender.BidPending), known
}

func (b *bid) counts() bool {
	status, _ := bidStatus(b.status)
	return status.Made()
}

func (p *Process) fault(b *bid, cause string) string {
	return b.value.from.problem("", "bid "+input.Quote(b.id)+": "+cause).Error()
}
