package score

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

// The starter's design. A stored model relies on these figures, so a change needs a new format version.
const (
	leastCV   = 0.001 // bids closer than this are no more suspicious for it
	leastGap  = 0.1   // nor does a narrower gap show more rivalry
	widestGap = 100   // the gap of tied losers above the winner

	// A usual market of public works has these spreads. It stands in where there is no baseline.
	usualWideSpread    = 0.2
	usualTypicalSpread = 0.09

	// No market is taken to compete more than 4 times as closely as the usual one, or less than half as closely.
	mostTightness  = 2 * math.Ln2
	leastTightness = -math.Ln2
	// A cartel narrows even a market's widest tenders somewhat, so a tightness counts in full only from this, which is
	// about 2.5 times as close as usual.
	plainTightness = 0.9
	// Where even the widest tenders are closer than this, a cartel is likelier than rivalry. The tightness then fades,
	// and is gone at half this spread.
	closestWideSpread = 0.025

	// Where bids scatter at random, a market's typical gap is about 1, or less. From firstCoverGap to fullCoverGap it
	// shows ever more plainly that cover bids are the rule, and its typical tender is then rated as one of
	// riggedSpread would be in a usual market.
	firstCoverGap = 1.1
	fullCoverGap  = 1.3
	riggedSpread  = 0.03

	// Few bids understate their spread, and are often close by chance. These move and widen the yardstick.
	threeBidsOffset, threeBidsWidening = 0.15, 1.25
	twoBidsOffset, twoBidsWidening     = 0.4, 2
	twoBidsReach                       = 0.3 // two bids score no further than this from 0.5
)

// starter is all that the starter learns. Suspicion is closeness, less the market's tightness, plus GapWeight times
// the gap. Among competitive tenders it follows a logistic distribution of this Centre and Scale.
type starter struct {
	GapWeight float64 `json:"gap_weight"`
	Centre    float64 `json:"centre"`
	Scale     float64 `json:"scale"`
}

func (s starter) valid() bool {
	return s.GapWeight >= 0 && s.GapWeight <= 1 && math.Abs(s.Centre) < 100 && s.Scale >= leastScale && s.Scale < 100
}

func rounded(x float64) float64 { return float64(screens.Round(x)) }

// spreadOf is the geometric mean of the whole tender's CV and its typical trio's. The trio sees a cartel past an
// outsider's bid; the whole tender keeps rivals who bunch at a price floor from looking like one.
func spreadOf(p *screens.Predictors) float64 {
	whole := rounded(p[screens.CV]) + leastCV
	if math.IsNaN(p[screens.Median3CV]) {
		return whole
	}
	return math.Sqrt(whole * (rounded(p[screens.Median3CV]) + leastCV))
}

// gapOf is the logarithm of the gap above the lowest bid, in mean gaps between the losing bids. Cover bids keep a safe
// distance from the chosen winner, whereas a near tie for the lowest is the mark of rivalry.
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

// tightnessOf is the logarithm of how much closer than usual a market's bids lie when its firms compete. It goes by the
// widest tenders, which a cartel is least likely to have made, so the share of flags is no quota.
func tightnessOf(b *Baseline) float64 {
	if !b.compares() {
		return 0
	}
	typical := float64(b.figures.TypicalSpread)
	tightness := min(math.Log(usualWideSpread/float64(b.figures.WideSpread)), mostTightness)
	if tightness < 0 {
		// A few wild tenders, such as slips of the decimal point, must not make all others look close.
		return max(tightness, min(math.Log(usualTypicalSpread/typical), 0), leastTightness)
	}
	fade := 1 + math.Log2(float64(b.figures.WideSpread)/closestWideSpread)
	tightness *= max(min(tightness/plainTightness, fade, 1), 0)
	if gap := float64(b.figures.TypicalGap); gap > firstCoverGap {
		doubt := min((gap-firstCoverGap)/(fullCoverGap-firstCoverGap), 1)
		ifRigged := max(math.Log(riggedSpread/typical), 0)
		tightness -= doubt * max(tightness-ifRigged, 0)
	}
	return tightness
}

func (s starter) suspicion(p *screens.Predictors, tightness float64) float64 {
	return -math.Log(spreadOf(p)) - tightness + float64(s.GapWeight*gapOf(p))
}

// score is the share of competitive tenders that are less suspicious. From four bids on, their number plays no part.
func (s starter) score(p *screens.Predictors, tightness float64) float64 {
	excess := s.suspicion(p, tightness) - s.Centre
	switch p[screens.NbrBids] {
	case 2:
		return 0.5 + twoBidsReach*(2*stats.Logistic((excess-twoBidsOffset)/(s.Scale*twoBidsWidening))-1)
	case 3:
		return stats.Logistic((excess - threeBidsOffset) / (s.Scale * threeBidsWidening))
	}
	return stats.Logistic(excess / s.Scale)
}
