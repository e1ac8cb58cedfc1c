package score

import "math"

// How far apart rivals' bids lie differs from market to market, and must be learned without labels from a market that
// may be rigged. A stored model relies on these figures, so a change needs a new format version.
const (
	// A usual market of public works has this median spread, and one tender in twenty exceeds usualWideSpread.
	usualSpread     = 0.09
	usualWideSpread = 0.2
	// A cartel narrows even a market's widest tenders somewhat, so they count in full only where they are e to this power
	// times as close as usual, which is about 2.5.
	plainTightness = 0.9
	// Where even a market's widest tenders are closer than this, a cartel is likelier than rivalry.
	closestWideSpread = 0.02
	// Where bids scatter at random, a market's median gap is 1 or less. Above coverGap, cover bids are the rule, and rivals
	// would bid about rivalOverCover times as far apart.
	coverGap       = 1.1
	rivalOverCover = 4
)

// rivalSpread is the median spread that competition gives in a market. It goes by the widest tenders, which a cartel is
// least likely to have made, so that the share of flags is no quota. Only the median can take it past usualSpread, since
// a few wild tenders must not make all others look close.
func (b *Baseline) rivalSpread() float64 {
	if !b.compares() || b.figures.WideSpread < closestWideSpread {
		return usualSpread
	}
	typical := float64(b.figures.TypicalSpread)
	if typical > usualSpread {
		return typical
	}
	tightness := max(math.Log(usualWideSpread/float64(b.figures.WideSpread)), 0)
	inferred := usualSpread * math.Exp(-tightness*min(tightness/plainTightness, 1))
	if b.looksRigged() {
		inferred = max(inferred, min(typical*rivalOverCover, usualSpread))
	}
	return inferred
}

// looksRigged reports whether the market's typical tender looks like a cartel's.
func (b *Baseline) looksRigged() bool {
	return b.compares() && (b.figures.WideSpread < closestWideSpread || b.figures.TypicalGap > coverGap)
}
