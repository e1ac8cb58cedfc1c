package groups

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// Honest groups differ in the fall in price that an outsider brings, by these shares of how far their prices differ.
const (
	honestOutsiders = 0.2
	honestOtherWork = 0.5 // where a member bids without the others, which may be for another kind of work
)

// outsiderPrices asks whether prices fall when an outsider comes, beyond what one more bid does in their market. The same
// firms are on both sides, so a trade's biased estimates cancel out. The best comparison is with the members' other
// shared tenders, but a small ring has few of those, so it is also compared with all in which a member met an outsider.
func (e *Examiner) outsiderPrices(leastComparisons float64) finding {
	var alone, shared, open []int
	for _, r := range e.rounds {
		switch {
		case !e.prices.tenders[r.at].known():
		case r.alone:
			alone = append(alone, r.at)
		default:
			shared = append(shared, r.at)
		}
	}
	for _, at := range e.tenders {
		if _, closed := slices.BinarySearch(alone, at); !closed && e.prices.tenders[at].known() {
			open = append(open, at)
		}
	}
	if min(len(alone), len(open)) < leastPriced {
		return finding{}
	}
	f, excess := e.compare(alone, open, honestOtherWork, "a member met an outsider")
	if len(shared) >= leastPriced {
		like, likeExcess := e.compare(alone, shared, honestOutsiders, "an outsider joined two members or more")
		if like.own <= f.own {
			f, excess = like, likeExcess
		}
		f.own *= 2
	}
	f.own = min(f.own, 1)
	f.Evidence = chance.Evidence("outsider-prices", excess, 0, chance.Among(max(e.comparisons, leastComparisons), f.own), f.seen)
	return f
}

// compare tests the prices at some places against those at others.
func (e *Examiner) compare(alone, open []int, honest float64, where string) (f finding, excess float64) {
	high, low := e.sample(alone), e.sample(open)
	lasting := honest * float64(e.prices.tenders[alone[0]].lasting)
	f = finding{to: lastDay, strength: high.mean - low.mean, bearing: map[int]float64{}}
	f.own = chance.Beyond(f.strength / math.Sqrt(high.noise+low.noise+lasting*lasting))
	for i, at := range alone {
		f.bearing[at] = high.deviates[i] - (high.mean+low.mean)/2
	}
	excess = math.Expm1(high.excess - low.excess)
	f.seen = fmt.Sprintf("in the %s where only members bid, the price was typically %s that in the %s where %s",
		wording.Plural(len(alone), "tender"), aboveOrBelow(excess), wording.Count(len(open)), where)
	return f, excess
}

// sample is the prices of some tenders.
type sample struct {
	deviates    []float64 // net of the market's mean for their size
	mean, noise float64   // the deviates' mean, and its variance
	excess      float64   // the mean
}

func (n *Network) sample(places []int) sample {
	// Cartels inflate the market's variance, so a smaller one within the sample counts, against so many tenders of that.
	const marketWeight = 10
	var s sample
	var usual float64
	count := float64(len(places))
	for _, at := range places {
		size := n.Tender(at).Price.Size()
		s.deviates = append(s.deviates, float64(n.prices.tenders[at].deviate)-n.prices.means[size])
		s.excess += float64(n.prices.tenders[at].excess) / count
		usual += n.prices.variances[size] / count
	}
	mean, own := stat.MeanVariance(s.deviates, nil)
	s.mean = mean
	s.noise = min((own*count+usual*marketWeight)/(count+marketWeight), usual) / count
	return s
}
