package simulate

import (
	"cmp"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	singleBidShare  = 0.04
	visitorShare    = 0.15   // of bidders, who come from a neighbouring region
	consortiumShare = 0.01   // of honest bids
	roundedShare    = 0.1    // of tenders, which are priced as a round lump sum
	offSpecialty    = 0.5    // how likely a firm is to bid for a job that is not its specialty
	specialistCost  = 0.97   // a specialist's cost against another firm's
	haulagePerKm    = 0.0006 // as a share of the cost
)

type entry struct {
	firm    *firm
	partner *firm // the other member, where the bidder is a consortium
	amount  float64
}

// An auction is the bidding for one tender. Its slice is reused from one tender to the next.
type auction struct {
	dice
	market  *Market
	segment *segment
	town    *town
	job     int
	day     tender.Date
	cost    float64 // to the median firm
	spread  float64 // how much the firms' own costs differ for this work
	margin  float64
	step    float64 // bids are multiples of it
	entries []entry

	estimate float64
	floor    float64 // 0 where there is none
	expected int     // how many bids the firms expect
	forgone  float64 // the best price that a cartel's members would have asked, had they competed
}

// hold runs the auction, and returns the cartel that rigged it, if any.
func (a *auction) hold(allotted []allotments) *activeCartel {
	a.entries = a.entries[:0]
	a.spread = 0.088 * a.factor(0.5)
	a.step = 0.01
	if a.chance(roundedShare) {
		for a.step = 1; a.step*1000 < a.cost; {
			a.step *= 10
		}
	}
	bids := 1
	if !a.chance(singleBidShare) {
		bids = max(2, int(math.Round(0.92*float64(a.market.config.MeanBids)*a.factor(0.45))))
	}
	a.expected = bids
	a.margin = 1.04 + 0.16/float64(bids+1)

	r := a.segment.cartel
	if !r.activeOn(a.day) || !a.chance(r.reach) {
		a.compete(bids)
		return nil
	}
	winner := r.allot(a.dice, allotted[r.ID-1], a.cost)
	switch {
	case a.market.config.AverageBid:
		a.pullMean(r, winner)
		a.compete(max(a.expected, len(a.entries)+minOutsiders))
	case r.Complete:
		a.rig(r, winner, bids)
	default:
		outsiders := 1 + a.IntN(2)
		a.rig(r, winner, bids-1)
		a.compete(len(a.entries) + outsiders)
	}
	return r
}

// compete adds honest bids up to the given number in all, or until no more firms nearby come forward.
func (a *auction) compete(bids int) {
	for tries := 0; len(a.entries) < bids && (tries < 20*bids || len(a.entries) == 0); tries++ {
		f := a.candidate()
		if f.specialty != a.job && !a.chance(offSpecialty) || !a.mayBid(f) {
			continue
		}
		a.enter(f, a.honestBid(f))
		if a.chance(consortiumShare) {
			if partner := a.candidate(); a.mayBid(partner) {
				a.entries[len(a.entries)-1].partner = partner
			}
		}
	}
}

func (a *auction) honestBid(f *firm) float64 {
	switch {
	case a.market.config.AverageBid:
		return a.guessMean(f)
	case a.floor > 0:
		return a.mindFloor(a.price(f))
	}
	return a.round(a.price(f))
}

// price is what a firm asks when it competes: its cost, and the margin that its rivals leave it.
func (a *auction) price(f *firm) float64 {
	cost := a.cost * f.cost * (1 + float64(haulagePerKm*kilometres(&f.town.Place, &a.town.Place))) * a.factor(a.spread)
	if f.specialty == a.job {
		cost *= specialistCost
	}
	return cost * a.margin
}

func (a *auction) candidate() *firm {
	s := a.segment
	if near := s.region.neighbours; len(near) > 0 && a.chance(visitorShare) {
		s = &a.market.segments[pick(a.dice, near)*a.market.config.Trades+s.trade]
	}
	return s.draw(a.dice)
}

// mayBid is false for a firm that has bid already, and for one that would compete with its own cartel.
func (a *auction) mayBid(f *firm) bool {
	bound := f.cartel.activeOn(a.day)
	clashes := func(g *firm) bool { return g == f || bound && g != nil && g.cartel == f.cartel }
	return !slices.ContainsFunc(a.entries, func(e entry) bool { return clashes(e.firm) || clashes(e.partner) })
}

func (a *auction) enter(f *firm, amount float64) {
	a.entries = append(a.entries, entry{firm: f, amount: amount})
}

// round gives the multiple of the auction's step that is nearest to an amount, as an exact number of cents.
func (a *auction) round(amount float64) float64 {
	return math.Round(max(1, math.Round(amount/a.step))*a.step*100) / 100
}

// rank puts the bids in the buyer's order, the winner first: the lowest, unless it is beneath the floor or the mean
// decides. Of tied bids the first to arrive wins.
func (a *auction) rank() {
	slices.SortStableFunc(a.entries, func(x, y entry) int { return cmp.Compare(x.amount, y.amount) })
	winner := slices.IndexFunc(a.entries, func(e entry) bool { return e.amount >= a.floor })
	if a.market.config.AverageBid {
		winner = a.underMean()
	}
	a.entries = append(a.entries, a.entries[:winner]...)
	a.entries = slices.Delete(a.entries, 0, winner)
}
