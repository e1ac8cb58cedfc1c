package ocds

import (
	"cmp"
	"math"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func (p *Process) key(lots []string) tender.Key {
	return tender.Key{Market: p.last.file.market, TenderID: p.ocid, LotID: shorten(strings.Join(lots, lotJoin))}
}

// lot is the terms of one lot, with the tender's where it has none. Several lots, or none, have the tender's.
// Its estimate and its bounds are never those of more than the lots named.
func (p *Process) lot(lots []string) lot {
	terms := p.call.lot
	if !p.isWhole(lots) {
		terms.value, terms.bounds = money{}, bounds{}
	}
	if len(lots) == 1 {
		if own := p.lots.find(lots[0]); own != nil {
			terms.revise(own)
		}
	}
	return terms
}

// isWhole reports whether the lots are all of the tender.
func (p *Process) isWhole(lots []string) bool {
	return len(lots) == 0 || len(lots) == len(p.lots.items)
}

func (p *Process) buyerParty() party {
	o := p.buyer[0]
	if !o.stated() {
		o = p.buyer[1]
	}
	buyer := party{org: o}
	buyer.contact = nil // only a party has a place
	if y := p.directory.find(&o); y != nil {
		buyer = *y
	}
	buyer.name = cmp.Or(buyer.name, o.name, o.global)
	return buyer
}

// day is the first of the texts that is a date, as its day was written.
func day(texts ...string) tender.Date {
	for _, text := range texts {
		if text == "" {
			continue
		}
		if t, ok := spelling.ParseDate(text).Certain(); ok {
			return tender.NewDate(t.Date())
		}
	}
	return 0
}

func number(text string) float64 {
	x, _ := spelling.ParseExact(text).In("")
	return x
}

func (y *party) place() tender.Place {
	return tender.Place{Province: y.contact.at(region), Municipality: y.contact.at(locality), Latitude: math.NaN(), Longitude: math.NaN()}
}

func (p *Process) notice(lots []string) tender.Notice {
	l, buyer := p.lot(lots), p.buyerParty()
	estimate, _, _ := l.value.read()
	return tender.Notice{Key: p.key(lots), Date: day(p.call.published, p.call.start, p.begun), Buyer: buyer.name, Title: l.title,
		Procedure: p.call.method, Type: p.call.category, Subtype: p.call.methodDetails, Category: l.class,
		Region: buyer.contact.at(region), Place: buyer.place(), Estimate: estimate, DurationDays: number(l.days)}
}

// onlyPlanned reports whether nothing is known of the tender.
func (c *call) onlyPlanned() bool {
	return cmp.Or(c.id, c.status, c.title, c.criteria, c.class, c.days, c.value.amount, c.value.currency, c.method) == ""
}

// Notices gives a notice for each lot that is not cancelled. A process that is only planned has none.
func (p *Process) Notices() (notices []tender.Notice) {
	c := &p.call
	if cancelled(c.status) || c.onlyPlanned() && len(p.lots.items) == 0 {
		return nil
	}
	if !p.lots.named {
		return append(notices, p.notice(nil))
	}
	for _, l := range p.lots.items {
		if !cancelled(l.status) {
			notices = append(notices, p.notice([]string{l.id}))
		}
	}
	return notices
}

// Awards gives an award for each supplier and lot of the awards that stand. An amount that covers several
// lots is unknown for each.
func (p *Process) Awards() []tender.Award { return p.awardsThat((*award).stands) }

// CancelledAwards takes back the awards that were undone, unless another gives the same lot to the same supplier.
func (p *Process) CancelledAwards() []tender.Award {
	undone := p.awardsThat(func(a *award) bool { return cancelled(a.status) || spelling.Fold(a.status) == "unsuccessful" })
	if len(undone) == 0 {
		return nil
	}
	return TakeBack(undone, p.Awards())
}

// TakeBack returns a cancellation of each earlier award whose tender and winner no present one has.
func TakeBack(earlier, present []tender.Award) (cancellations []tender.Award) {
	win := func(a *tender.Award) string { return tender.Join(a.Market, a.TenderID, a.LotID, a.WinnerID) }
	taken := map[string]bool{}
	for i := range present {
		taken[win(&present[i])] = true
	}
	for _, a := range earlier {
		if !taken[win(&a)] && a.WinnerID != "" {
			taken[win(&a)] = true
			a.Standing = tender.Cancelled
			cancellations = append(cancellations, a)
		}
	}
	return cancellations
}

// Whole reports whether the releases tell of the tender itself, and do not only add to others that are missing.
func (p *Process) Whole() bool { return p.last.compiled || p.call.title != "" }

func (p *Process) awardsThat(wanted func(*award) bool) (awards []tender.Award) {
	offers, lent := map[string]float64{}, map[*bid]bool{}
	for i := range p.bids.items {
		b := &p.bids.items[i]
		if b.counts() && !b.isFurther() {
			offers[strings.Join(p.lotsOf(b.lots), lotJoin)]++
		}
	}
	for i := range p.awards.items {
		a := &p.awards.items[i]
		if !wanted(a) {
			continue
		}
		suppliers, lots := p.awarded(a, lent)
		amount, _, _ := a.value.read()
		if len(lots) > 1 {
			amount = math.NaN()
		}
		for j := range max(len(lots), 1) {
			made := tender.Award{Notice: p.notice(lots[j:min(j+1, len(lots))]), AwardAmount: amount}
			made.Date = cmp.Or(day(p.call.published, p.call.start, a.date), made.Date)
			made.Offers = offers[made.LotID]
			if made.Offers == 0 && len(p.lots.items) <= 1 {
				made.Offers = number(p.call.offers)
			} else if made.Offers == 0 {
				made.Offers = math.NaN()
			}
			for _, supplier := range suppliers {
				made.WinnerID, _ = p.firmID(supplier)
				made.WinnerName = supplier.name
				awards = append(awards, made)
			}
		}
	}
	return awards
}

// awarded gives an award's suppliers and lots, which it may leave to the bid that it names. A bid
// lends them once.
func (p *Process) awarded(a *award, lent map[*bid]bool) (suppliers []org, lots []string) {
	suppliers, lots = a.suppliers.items, a.lots
	if bids := a.relatedBids.ids(); len(bids) == 1 {
		if named := p.bids.find(bids[0]); named != nil && !lent[named] {
			lent[named] = true
			if len(suppliers) == 0 {
				suppliers = named.tenderers.items
			}
			if len(lots) == 0 {
				lots = named.lots
			}
		}
	}
	return suppliers, p.lotsWon(suppliers, lots)
}

// Companies gives the tenderers and suppliers that can be known again in another process, each time that
// they are named.
func (p *Process) Companies() (companies []tender.Company) {
	add := func(y party) {
		if id, lasting := p.firmID(y.org); lasting {
			companies = append(companies, tender.Company{Market: p.last.file.market, CompanyID: id, Name: y.name, Active: true,
				Employees: math.NaN(), SizeClass: y.scale, Place: y.place()})
		}
	}
	for _, y := range p.directory.parties {
		if y.role == supplierRole {
			add(y)
		}
	}
	for o := range p.references() {
		y := party{}
		if listed := p.directory.partyOf(o); listed != nil {
			y = *listed
		}
		y.local, y.name, y.global, y.numbering = o.local, o.name, o.global, o.numbering
		add(y)
	}
	return companies
}
