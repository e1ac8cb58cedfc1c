package unitprices

import (
	"cmp"
	"math"
	"slices"
)

// The shares of matches that are taken for ordinary where a market cannot tell. Michigan's road builders, who share
// subcontractors widely, set them: one pair in ten has two thirds of its prices equal, and hardly any has over a third
// in one ratio.
const (
	cautiousEqual        = 2.0 / 3
	cautiousProportional = 1.0 / 3
)

const (
	// leastOrdinary holds however seldom a market's prices match, as one subcontract or a taste for round figures can give
	// two firms that much.
	leastOrdinary = 0.25
	// A market of toRaise tenders is believed where it shows more matches than the cautious share, which is the safe side.
	// One that shows fewer is half believed at toLower.
	toRaise, toLower = 5, 10
)

// vote is one pair's share of matches, and its say in what is usual.
type vote struct{ share, weight float64 }

type votes []vote

func (v *votes) add(c Count, weight float64) {
	if c.Of >= leastItems {
		*v = append(*v, vote{float64(c.Matched) / float64(c.Of), weight})
	}
}

// norm is what is usual between a market's rivals.
type norm struct {
	// median is the share of matches of the middle pair. It is NaN in a market too small to have one.
	median float64
	// ordinary is the share that a pair must be shown to exceed.
	ordinary float64
}

// norm takes as ordinary the share that lies as far above the upper quartile as that does above the median, which about
// one pair in ten exceeds. The mean would not do: matches come in blocks, so honest pairs differ far more than coins do.
// Quartiles also keep the pairs that copy from setting the standard.
func (v votes) norm(cautious float64) norm {
	slices.SortFunc(v, func(a, b vote) int { return cmp.Or(cmp.Compare(a.share, b.share), cmp.Compare(a.weight, b.weight)) })
	var tenders float64
	for _, each := range v {
		tenders += each.weight
	}
	median, quartile := v.shareAt(tenders/2), v.shareAt(tenders*3/4)
	shown := min(2*quartile-median, 1)
	belief := tenders / (tenders + toLower)
	if shown > cautious {
		belief = min(max(tenders-1, 0)/(toRaise-1), 1)
	}
	if tenders < toRaise {
		median = math.NaN()
	}
	return norm{median, max(cautious+belief*(shown-cautious), leastOrdinary)}
}

// shareAt is the share of the sorted vote at which so much weight is reached.
func (v votes) shareAt(weight float64) (share float64) {
	for _, each := range v {
		share = each.share
		weight -= each.weight
		if weight <= 0 {
			break
		}
	}
	return share
}
