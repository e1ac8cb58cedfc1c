package simulate

import (
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Cover is how a cartel's losers set their bids.
type Cover int

const (
	// SpacedCover keeps a safe gap above the winner, and each loser adds a little of its own.
	SpacedCover Cover = iota
	// TiedCover has most losers hand in the one price that the winner passed round.
	TiedCover
	// CloseCover puts all bids within about 2% of each other, as where the buyer's ceiling has leaked.
	CloseCover
)

const (
	coverWidth = 0.05 // how far cover bids usually range beyond the gap, as a share of the price
	closeWidth = 0.02
	tiedShare  = 0.75 // of a TiedCover's losers
)

// Style is how a cartel works.
type Style struct {
	// Complete is true where only members bid in its tenders. Otherwise outsiders bid too, and may win.
	Complete bool
	Cover    Cover
	// ByQuota gives each tender to the member that is furthest behind its share of the money, shares going
	// by size. Otherwise members take strict turns.
	ByQuota bool
}

var mixedStyles = []Style{
	{Complete: true, Cover: SpacedCover},
	{Cover: SpacedCover, ByQuota: true},
	{Complete: true, Cover: TiedCover, ByQuota: true},
	{Cover: TiedCover},
	{Complete: true, Cover: CloseCover},
	{Cover: CloseCover, ByQuota: true},
}

// Cartel is a group of firms that rigs most tenders of one trade in one region, for a period.
type Cartel struct {
	ID       int         // from 1
	Members  []string    // company ids, ascending
	From, To tender.Date // both days included
	Region   string
	Trade    string
	Style
}

// Cartels lists the market's cartels, in the order of their ids.
func (m *Market) Cartels() []Cartel {
	cartels := make([]Cartel, len(m.cartels))
	for i, r := range m.cartels {
		cartels[i] = r.Cartel
		cartels[i].Members = slices.Clone(r.Members)
	}
	return cartels
}

// An activeCartel is a cartel with what it takes to act.
type activeCartel struct {
	Cartel
	firms      []*firm
	reach      float64 // the share of its segment's tenders that it rigs
	overcharge float64 // the winner's price over the best bid that competing members would make
	gap        float64 // the usual step from the winner to the cover bids
}

func (r *activeCartel) activeOn(day tender.Date) bool {
	return r != nil && r.From <= day && day <= r.To
}

func (m *Market) formRings(d dice) {
	c := &m.config
	d.start(cartelStream, 0)
	held := d.Perm(len(m.segments))
	if !c.AllRigged {
		held = held[:c.Cartels]
	}
	for i, at := range held {
		d.start(cartelStream, i+1)
		s := &m.segments[at]
		r := &activeCartel{ID: i + 1, Region: s.region.name, Trade: trades[s.trade].name, Style: c.Styles[i%len(c.Styles)]}
		days := m.days
		if c.AllRigged {
			r.Complete, r.reach, r.firms, r.From = true, 1, s.firms, m.firstDay
		} else {
			days = int(d.between(0.4, 0.7) * float64(m.days))
			r.From = m.firstDay + tender.Date(m.days/20+d.IntN(m.days*9/10-days))
			r.reach, r.firms = d.between(0.7, 0.9), s.recruit(d, c.CartelSize)
		}
		r.To = r.From + tender.Date(days-1)
		r.gap, r.overcharge = d.between(0.01, 0.035), d.between(1.1, 1.25)
		if !r.Complete {
			r.overcharge = d.between(1, 1.05) // any more, and outsiders would usually undercut it
		}
		for _, f := range r.firms {
			f.cartel = r
			r.Members = append(r.Members, f.id)
		}
		slices.Sort(r.Members)
		s.cartel = r
		m.cartels = append(m.cartels, r)
	}
}

// recruit picks a cartel's members. Larger firms are likelier to be asked, since they are the ones to fear.
func (s *segment) recruit(d dice, count int) []*firm {
	var members []*firm
	for len(members) < count {
		if f := s.draw(d); !slices.Contains(members, f) {
			members = append(members, f)
		}
	}
	return members
}

// allotments hold what each member of a cartel has been given so far.
type allotments []float64

// allot names the member that is to win a tender of the given cost, and allotted it.
func (r *activeCartel) allot(book allotments, cost float64) *firm {
	next := slices.Index(book, slices.Min(book))
	if r.ByQuota {
		book[next] += cost / r.firms[next].size
	} else {
		book[next]++
	}
	return r.firms[next]
}

// rig enters the cartel's bids: the chosen winner's, then cover from others, up to the given number in all.
func (a *auction) rig(r *activeCartel, book allotments, bids int) {
	winner := r.allot(book, a.cost)
	// Members can subcontract to each other, so the price starts from the lowest of their costs.
	lowest := a.factor(a.spread)
	for range min(bids, len(r.firms)) - 1 {
		lowest = min(lowest, a.factor(a.spread))
	}
	price := a.round(a.cost * lowest * a.margin * r.overcharge)
	a.enter(winner, price)
	passedRound := price * (1 + float64(r.gap*a.factor(0.5)))
	width := float64(coverWidth * a.factor(0.8))
	for _, i := range a.Perm(len(r.firms)) {
		f := r.firms[i]
		if f == winner || len(a.entries) >= bids {
			continue
		}
		var cover float64
		switch {
		case r.Cover == CloseCover:
			cover = price * a.between(1.002, 1+closeWidth)
		case r.Cover == TiedCover && a.chance(tiedShare):
			cover = passedRound
		default:
			cover = passedRound * a.between(1, 1+width)
		}
		a.enter(f, max(a.round(cover), a.round(price+a.step)))
	}
}
