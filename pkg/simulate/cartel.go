package simulate

import (
	"math"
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
	// SpreadCover has each member work out its honest bid, and raises them all alike: by 20-40% in a complete cartel.
	// They lie as far apart as honest bids do, so only the price shows the cartel.
	SpreadCover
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
	// AtRandom allots each tender by lot, in place of turns or quotas.
	AtRandom bool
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
		switch {
		case c.AllRigged:
			r.Complete, r.reach, r.firms, r.From = true, 1, s.firms, m.firstDay
		case c.Reach > 0:
			r.reach, r.firms, r.From = c.Reach, s.recruit(d, c.CartelSize), m.firstDay
		default:
			days = int(d.between(0.4, 0.7) * float64(m.days))
			r.From = m.firstDay + tender.Date(m.days/20+d.IntN(m.days*9/10-days))
			r.reach, r.firms = d.between(0.7, 0.9), s.recruit(d, c.CartelSize)
		}
		r.To = r.From + tender.Date(days-1)
		r.gap, r.overcharge = d.between(0.01, 0.035), d.between(1.1, 1.25)
		r.Complete = r.Complete && !c.AverageBid
		if r.Cover == SpreadCover {
			r.overcharge = d.between(1.2, 1.4)
		}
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
func (r *activeCartel) allot(d dice, book allotments, cost float64) *firm {
	if r.AtRandom {
		return pick(d, r.firms)
	}
	next := slices.Index(book, slices.Min(book))
	if r.ByQuota {
		book[next] += cost / r.firms[next].size
	} else {
		book[next]++
	}
	return r.firms[next]
}

// rig enters the cartel's bids: the chosen winner's, then cover from others, up to the given number in all.
func (a *auction) rig(r *activeCartel, winner *firm, bids int) {
	if r.Cover == SpreadCover {
		a.rigSpread(r, winner, max(bids, 2))
		return
	}
	bids = max(bids, 3) // cover costs little, and makes the contest look real
	// Members can subcontract to each other, so the price starts from the lowest of their costs.
	lowest := a.factor(a.spread)
	for range min(bids, len(r.firms)) - 1 {
		lowest = min(lowest, a.factor(a.spread))
	}
	price := a.cartelPrice(r, a.cost*lowest*a.margin)
	a.enter(winner, price)
	passedRound := price * (1 + float64(r.gap*a.factor(0.5)))
	width := float64(coverWidth * a.factor(0.8))
	for _, f := range a.losers(r, winner, bids-1) {
		var cover float64
		switch {
		case r.Cover == CloseCover:
			cover = price * a.between(1.002, 1+closeWidth)
		case r.Cover == TiedCover && a.chance(tiedShare):
			cover = passedRound
		default:
			cover = passedRound * a.between(1, 1+width)
		}
		a.cover(f, cover)
	}
}

// rigSpread raises the members' honest prices by one factor, and hands the lowest to the chosen winner.
func (a *auction) rigSpread(r *activeCartel, winner *firm, bids int) {
	losers := a.losers(r, winner, bids-1)
	prices := []float64{a.price(winner)}
	for _, f := range losers {
		prices = append(prices, a.price(f))
	}
	slices.Sort(prices)
	price := a.cartelPrice(r, prices[0])
	a.enter(winner, price)
	for i, f := range losers {
		a.cover(f, price*prices[i+1]/prices[0])
	}
}

// cartelPrice is the chosen winner's bid, given the best price that competing members would ask.
func (a *auction) cartelPrice(r *activeCartel, competitive float64) float64 {
	a.forgone = competitive
	switch {
	case a.floor == 0:
		return a.round(competitive * r.overcharge)
	case r.Complete:
		return a.round(a.estimate * a.between(nearEstimate, 1))
	}
	return a.mindFloor(competitive * r.overcharge)
}

// competitivePrice is what would have won a rigged auction, had its bidders competed. It may roll the dice, so it must
// come after all else that is drawn for the tender.
func (a *auction) competitivePrice(r *activeCartel) float64 {
	if a.market.config.AverageBid {
		return math.NaN()
	}
	best := math.Inf(1)
	for _, e := range a.entries {
		bid := e.amount
		switch {
		case e.firm.cartel != r:
		case a.floor > 0:
			bid = max(a.mindFloor(a.forgone), a.floor)
		default:
			bid = a.round(a.forgone)
		}
		if bid >= a.floor {
			best = min(best, bid)
		}
	}
	return best
}

// losers draws so many of the other members, or all of them where they are fewer.
func (a *auction) losers(r *activeCartel, winner *firm, count int) (losers []*firm) {
	for _, i := range a.Perm(len(r.firms)) {
		if f := r.firms[i]; f != winner && len(losers) < count {
			losers = append(losers, f)
		}
	}
	return losers
}

// cover enters a bid that is sure to lose to the chosen winner's, which came first.
func (a *auction) cover(f *firm, amount float64) {
	a.enter(f, max(a.round(amount), a.round(a.entries[0].amount+a.step)))
}
