package score

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The ends of the measures' ranges. A stored model relies on them, so a change needs a new format version.
const (
	leastCV   = 0.001 // bids closer than this are no more suspicious for it
	leastGap  = 0.1   // nor does a narrower gap show more rivalry
	widestGap = 100   // the gap of tied losers above the winner
)

// evidence is what one tender shows, before any weighing.
type evidence struct {
	// A cartel exists to raise the price.
	observed price.Observation
	price    price.Judgement
	// Cover bids derive from the winner's price, and not from each firm's costs. closeness is the logarithm of how many
	// times closer than rivals' the bids lie. It is NaN where they show no pattern.
	closeness float64
	// Cover bids keep a safe distance from the winner, whereas a near tie for the lowest is the mark of rivalry. gap is
	// the logarithm of that distance, in mean gaps between the losing bids. It is 0 where it says nothing.
	gap float64

	bids         int
	riggedMarket bool
}

// gather reads an assessable tender of the market that a baseline, which may be nil, describes.
func gather(r *tender.Features, baseline *Baseline) evidence {
	p := &r.Predictors
	e := evidence{observed: price.Observe(&r.Opening), closeness: math.NaN(), bids: int(p[screens.NbrBids])}
	e.price = baseline.priceNorms().Judge(e.observed)
	if !showsPattern(r, e.price) {
		return e
	}
	e.riggedMarket = baseline.looksRigged()
	e.closeness = math.Log(baseline.rivalSpread() / spreadOf(p))
	e.gap = gapOf(p)
	if !lowestWon(&r.Opening) {
		e.gap = min(e.gap, 0)
	}
	return e
}

// showsPattern reports whether the way that a tender's bids lie says anything. Two bids have no pattern, rivals bunch
// at a floor, and the lowest few of many bids are close anyhow.
func showsPattern(r *tender.Features, j price.Judgement) bool {
	return r.Predictors[screens.NbrBids] >= 3 && !j.AtFloor && !r.PartlyListed()
}

// lowestWon is false where the lowest bid was passed over, so that no cover can have been meant for it.
func lowestWon(o *tender.Opening) bool {
	for i := range o.Bids {
		if o.Bids[i].Counts() {
			return !(o.Bids[i].Amount < o.Stake())
		}
	}
	return false
}

func rounded(x float64) float64 { return float64(screens.Round(x)) }

// spreadOf is the geometric mean of the whole tender's CV and its typical trio's. The trio sees a cartel past an
// outsider's bid, and the whole tender keeps three bids that are close by chance from looking like one.
func spreadOf(p *screens.Predictors) float64 {
	whole := rounded(p[screens.CV]) + leastCV
	if math.IsNaN(p[screens.Median3CV]) {
		return whole
	}
	return math.Sqrt(whole * (rounded(p[screens.Median3CV]) + leastCV))
}

func gapOf(p *screens.Predictors) float64 {
	switch {
	case !math.IsNaN(p[screens.RDALT]):
		return math.Log(min(rounded(p[screens.RDALT]), widestGap) + leastGap)
	case losersTie(p):
		return math.Log(widestGap + leastGap)
	}
	return 0
}

// losersTie reports whether two losing bids or more are all equal, and above the lowest.
func losersTie(p *screens.Predictors) bool {
	return p[screens.NbrBids] >= 3 && math.IsNaN(p[screens.RDALT]) && p[screens.SPD] > 0
}
