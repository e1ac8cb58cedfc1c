package ocds

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// lotJoin parts the ids of lots that were bid for as one.
const lotJoin = "+"

// Openings gives a normalized opening for each lot that has bids or was cancelled. A process without lots is
// one lot with no id.
func (p *Process) Openings() []tender.Opening {
	var openings []tender.Opening
	var scopes []scope // of each opening
	places := map[string]int{}
	date, buyer := p.openingDate(), p.buyerParty()
	opening := func(lots []string, item string) *tender.Opening {
		id := lotID(lots, item)
		place, ok := places[id]
		if !ok {
			place, openings = len(openings), append(openings, p.opening(lots, date, &buyer))
			places[id], scopes = place, append(scopes, scope{lots, item})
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
			o := opening(lots, b.part.lot)
			o.Bids = append(o.Bids, made)
			continue
		}
		made.Items = nil
		made.Amount, made.Fault = math.NaN(), p.fault(b, fmt.Sprintf("it has one amount for %d lots, which others bid for separately", len(lots)))
		for j := range lots {
			o := opening(lots[j:j+1], "")
			o.Bids = append(o.Bids, made)
		}
	}
	if len(p.bids.items) == 0 && len(p.call.tenderers.items) > 0 {
		p.addTenderers(opening(p.lotsOf(nil), ""), winners, plan)
	}
	for _, l := range p.lots.items {
		if l.id != "" && (cancelled(l.status) || cancelled(p.call.status)) {
			opening([]string{l.id}, "")
		}
	}
	if len(openings) == 0 && cancelled(p.call.status) {
		opening(nil, "")
	}
	counts := p.bidCounts()
	for i := range openings {
		o := &openings[i]
		if scopes[i].item != "" {
			p.narrow(o, scopes[i])
		}
		p.finish(o, scopes[i], plan)
		if plan.doubt == "" && scopes[i].item == "" {
			p.addBounds(o, scopes[i].lots, counts)
		}
	}
	return openings
}

// scope is what an opening is of: some lots or none, or one item of them.
type scope struct {
	lots []string
	item string
}

func lotID(lots []string, item string) string {
	id := strings.Join(lots, lotJoin)
	if id == "" || item == "" {
		return id + item
	}
	return id + "/" + item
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
	o := tender.Opening{Key: p.key(lots), Date: date, Buyer: buyer.name, Region: buyer.contact.at(region), Title: l.title,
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

// addTenderers keeps who took part, where the publisher gives no bids.
func (p *Process) addTenderers(o *tender.Opening, winners *winners, plan plan) {
	for i := range p.call.tenderers.items {
		made := tender.Bid{Amount: math.NaN()}
		p.bidder(p.call.tenderers.items[i:i+1], &made)
		made.Winner = winners.include(&bid{}, &made, nil, plan)
		o.Bids = append(o.Bids, made)
		p.collection.Account.Tenderers++
	}
}

// finish takes the currency from the bids, and bars a lot whose bids may not be all, or not only, its own.
func (p *Process) finish(o *tender.Opening, s scope, plan plan) {
	if differsInVAT(p.lot(s.lots).value, o) {
		o.Estimate = math.NaN()
	}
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
