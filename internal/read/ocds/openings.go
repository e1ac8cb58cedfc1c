package ocds

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// lotJoin parts the ids of lots that were bid for as one.
const lotJoin = "+"

// maxStatuses bounds how many of a publisher's statuses the account lists.
const maxStatuses = 100

// Openings gives a normalized opening for each lot that has bids or was cancelled. A process without lots is
// one lot with no id.
func (p *Process) Openings() []tender.Opening {
	var openings []tender.Opening
	var lotsOf [][]string // each opening
	places := map[string]int{}
	date, buyer := p.openingDate(), p.buyerParty()
	opening := func(lots []string) *tender.Opening {
		id := strings.Join(lots, lotJoin)
		place, ok := places[id]
		if !ok {
			place, openings = len(openings), append(openings, p.opening(lots, date, &buyer))
			places[id], lotsOf = place, append(lotsOf, lots)
			if len(p.lots.items) <= 1 && place == 0 {
				openings[0].Bids = make([]tender.Bid, 0, len(p.bids.items))
			}
		}
		return &openings[place]
	}
	plan, winners := p.plan(), p.winners()
	for i := range p.bids.items {
		b := &p.bids.items[i]
		made, lots := p.bid(b), p.lotsOf(b.lots)
		if !plan.apart(lots) {
			made.Winner = winners.include(b, &made, lots, plan)
			o := opening(lots)
			o.Bids = append(o.Bids, made)
			continue
		}
		made.Amount, made.Fault = math.NaN(), p.fault(b, fmt.Sprintf("it has one amount for %d lots, which others bid for separately", len(lots)))
		for j := range lots {
			o := opening(lots[j : j+1])
			o.Bids = append(o.Bids, made)
		}
	}
	if len(p.bids.items) == 0 && len(p.call.tenderers) > 0 {
		p.addTenderers(opening(p.lotsOf(nil)), winners, plan)
	}
	for _, l := range p.lots.items {
		if l.id != "" && (cancelled(l.status) || cancelled(p.call.status)) {
			opening([]string{l.id})
		}
	}
	if len(openings) == 0 && cancelled(p.call.status) {
		opening(nil)
	}
	counts := p.bidCounts()
	for i := range openings {
		o := &openings[i]
		p.finish(o, plan)
		if plan.doubt == "" {
			p.addBounds(o, lotsOf[i], counts)
		}
	}
	return openings
}

func cancelled(status string) bool {
	standing, _ := tender.ParseStanding(status)
	return standing == tender.Cancelled
}

// lotsOf puts what names no lot in the only lot, if there is just one.
func (p *Process) lotsOf(named []string) []string {
	if len(named) == 0 && len(p.lots.items) == 1 && p.lots.items[0].id != "" {
		return []string{p.lots.items[0].id}
	}
	return named
}

func (p *Process) openingDate() tender.Date {
	var latest tender.Date
	date := day(p.call.opened, p.call.end)
	for i := 0; !date.Known() && i < len(p.bids.items); i++ {
		latest = max(latest, day(p.bids.items[i].date))
	}
	date = cmp.Or(date, latest)
	if date.Known() {
		return date
	}
	return day(p.begun)
}

func (p *Process) opening(lots []string, date tender.Date, buyer *party) tender.Opening {
	l := p.lot(lots)
	o := tender.Opening{Key: p.key(lots), Date: date, Buyer: buyer.name, Region: buyer.region, Title: l.title,
		Category: cmp.Or(l.class, p.call.category), AwardRule: l.criteria}
	if l.criteria == "costOnly" {
		o.AwardRule = tender.LowestPrice
	}
	o.Estimate, o.Currency, _ = l.value.read()
	if cancelled(l.status) || cancelled(p.call.status) {
		o.Standing = tender.Cancelled
	}
	return o
}

func (p *Process) bid(b *bid) (made tender.Bid) {
	account := &p.collection.Account
	p.bidder(b.tenderers, &made)
	if statuses := p.collection.statuses; len(statuses) < maxStatuses || statuses[b.status] > 0 {
		statuses[b.status]++
	}
	var flaw string
	made.Status, _ = bidStatus(b.status)
	made.Amount, made.Currency, flaw = b.value.read()
	if flaw != "" && made.Counts() {
		problem := b.value.from.problem("bids.details.value.amount", flaw)
		p.collection.Reject(problem, true)
		made.Amount, made.Fault = math.NaN(), problem.Error()
	}
	account.Kept++
	if math.IsNaN(made.Amount) {
		account.Unpriced++
	}
	return made
}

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
	return (&tender.Bid{Status: status}).Counts()
}

func (p *Process) fault(b *bid, cause string) string {
	return b.value.from.problem("", "bid "+input.Quote(b.id)+": "+cause).Error()
}

// addTenderers keeps who took part, where the publisher gives no bids.
func (p *Process) addTenderers(o *tender.Opening, winners winners, plan plan) {
	for i := range p.call.tenderers {
		b, made := bid{tenderers: p.call.tenderers[i : i+1]}, tender.Bid{Amount: math.NaN()}
		p.bidder(b.tenderers, &made)
		made.Winner = winners.include(&b, &made, nil, plan)
		o.Bids = append(o.Bids, made)
		p.collection.Account.Tenderers++
	}
}

// finish takes the currency from the bids, and bars a lot whose bids may not be all, or not only, its own.
func (p *Process) finish(o *tender.Opening, plan plan) {
	estimated := o.Currency
	for i := range o.Bids {
		b := &o.Bids[i]
		if b.Currency != "" && b.Counts() {
			o.Currency = ""
			if estimated != "" && b.Currency != estimated {
				o.Estimate = math.NaN()
			}
		}
		if b.Fault == "" && b.Counts() {
			b.Fault = plan.doubt
		}
	}
	_ = o.Normalize() // cannot fail: the ocid was checked, other ids are shortened and statuses are our own
}

// plan says how the bids of a process fall on its lots.
type plan struct {
	// bundles gives for each lot the set of lots that its bids name, or "" where they name different sets.
	bundles map[string]string
	// offers counts each firm's bids.
	offers map[string]int
	// doubt says why no lot can be trusted to have its own bids. It is nearly always empty.
	doubt string
}

func (p *Process) plan() plan {
	pl := plan{bundles: p.bundles, offers: p.offers}
	clear(pl.bundles)
	clear(pl.offers)
	var loose, repeated *bid
	for i := range p.bids.items {
		b := &p.bids.items[i]
		if !b.counts() {
			continue
		}
		lots := p.lotsOf(b.lots)
		bundle := shorten(strings.Join(lots, lotJoin))
		for _, id := range lots {
			if held, ok := pl.bundles[id]; !ok {
				pl.bundles[id] = bundle
			} else if held != bundle {
				pl.bundles[id] = ""
			}
		}
		if len(lots) == 0 {
			loose = b
		}
		if len(b.tenderers) > 0 {
			id, _ := p.firmID(b.tenderers[0])
			pl.offers[id]++
			if pl.offers[id] > 1 {
				repeated = b
			}
		}
	}
	switch {
	case loose != nil && len(pl.bundles) > 1, loose != nil && len(pl.bundles) == 1 && len(p.lots.items) != 1:
		pl.doubt = p.fault(loose, "it names no lot, while other bids do, so any lot may lack it")
	case loose != nil && repeated != nil && len(p.lots.items) > 1:
		pl.doubt = p.fault(repeated, "the tender has several lots and a firm has several bids, but no bid names its lot")
	}
	return pl
}

// apart reports whether a bid is for several lots that not all their bidders bid for as one.
func (pl plan) apart(lots []string) bool {
	for _, id := range lots {
		if len(lots) > 1 && pl.bundles[id] == "" {
			return true
		}
	}
	return false
}
