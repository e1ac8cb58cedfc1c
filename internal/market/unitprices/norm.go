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

// poll has the pairs' votes on the prices that tell, and on all that a finding counts.
type poll struct{ telling, all []vote }

func (p *poll) add(m Match, weight float64) {
	if m.telling.Of >= leastItems {
		p.telling = append(p.telling, vote{m.telling.share(), weight})
		p.all = append(p.all, vote{m.share(), weight})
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
func (p *poll) norm(cautious float64) norm {
	tenders := sortVotes(p.telling)
	shown := min(2*shareAt(p.telling, tenders*3/4)-shareAt(p.telling, tenders/2), 1)
	belief := tenders / (tenders + toLower)
	if shown > cautious {
		belief = min(max(tenders-1, 0)/(toRaise-1), 1)
	}
	n := norm{median: math.NaN(), ordinary: max(cautious+belief*(shown-cautious), leastOrdinary)}
	if tenders >= toRaise {
		n.median = shareAt(p.all, sortVotes(p.all)/2)
	}
	return n
}

// sortVotes returns their weight, which it sums in an order that does not depend on their arrival.
func sortVotes(votes []vote) (weight float64) {
	slices.SortFunc(votes, func(a, b vote) int { return cmp.Or(cmp.Compare(a.share, b.share), cmp.Compare(a.weight, b.weight)) })
	for _, each := range votes {
		weight += each.weight
	}
	return weight
}

// shareAt is the share of the sorted vote at which so much weight is reached.
func shareAt(votes []vote, weight float64) (share float64) {
	for _, each := range votes {
		share = each.share
		weight -= each.weight
		if weight <= 0 {
			break
		}
	}
	return share
}
