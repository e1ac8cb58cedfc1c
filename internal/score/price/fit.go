package price

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/stats"
)

const (
	// MinTenders is the fewest comparable tenders that describe a market's prices. It is also the weight of the market
	// in the allowance for a trade, a year or a size, so that a few tenders do not set their own yardstick.
	MinTenders = 30
	// leastScale is the error that even a good estimate has. Prices that a floor holds together understate it.
	leastScale = 0.04
	// mostAmountScale is how far bare amounts may differ and still be prices of one thing, as those of milk are.
	mostAmountScale = 0.25
	// mostSizeAllowance is in deviations. Few bids raise an honest price, but a ring also keeps its tenders' bids few.
	mostSizeAllowance = 0.5
	// lowestTenth is the normal deviate below which a tenth lies, less its sign.
	lowestTenth = 1.2816
)

// priced is an observation with its level, net of the allowances made so far.
type priced struct {
	Observation
	net       float64
	contested bool // it has at least the median number of bids
}

// fit describes comparable tenders, or returns nil where they are too few or too unlike.
//
// Cartels only raise prices, and seldom hold the tenders that draw most bids. So the centre is the median of the better
// contested half, and the scale comes from the prices below it.
func fit(observations []Observation) *Norm {
	if len(observations) < MinTenders {
		return nil
	}
	n := new(Norm)
	basis := observations[0].Basis
	usualSize := median(observations, func(o Observation) float64 { return float64(o.size) })
	all := make([]priced, len(observations))
	for i, o := range observations {
		all[i] = priced{o, float64(o.Level), float64(o.size) >= usualSize}
	}
	if basis == Estimate || basis == Ceiling {
		n.Pile = evidentFloor(ascending(all, netLevel))
	}
	n.Bound = n.floorBinds(all)
	if n.Bound {
		n.allowForFloors(all)
	} else {
		n.Trades = allowFor(all, func(o Observation) uint32 { return o.trade }, median(all, netLevel), math.Inf(1))
		n.Years = allowFor(all, func(o Observation) int16 { return o.year }, median(all, netLevel), math.Inf(1))
	}
	n.measure(all)
	for size, allowance := range allowFor(all, Observation.Size, n.Centre, mostSizeAllowance*n.Scale) {
		n.Sizes[size] = allowance
	}
	n.measure(all)
	if basis == Amount && !homogeneous(ascending(all, netLevel)) {
		return nil
	}
	return n
}

func netLevel(p priced) float64 { return p.net }

func (n *Norm) measure(all []priced) {
	var levels []float64
	for _, p := range all {
		if p.contested {
			levels = append(levels, p.net)
		}
	}
	slices.Sort(levels)
	n.Centre = stats.Quantile(levels, 0.5)
	n.Scale = max((n.Centre-stats.Quantile(levels, 0.1))/lowestTenth, leastScale)
}

func homogeneous(levels []float64) bool {
	return stats.Quantile(levels, 0.9)-stats.Quantile(levels, 0.1) <= 2*lowestTenth*mostAmountScale
}

// allowFor takes out of each price how far its class's median lies from centre, and returns that for each class.
func allowFor[Class comparable](all []priced, classOf func(Observation) Class, centre, most float64) map[Class]float64 {
	// Smaller classes would get next to nothing, and there can be thousands.
	const leastClass = 5
	classes := map[Class][]priced{}
	for _, p := range all {
		class := classOf(p.Observation)
		classes[class] = append(classes[class], p)
	}
	allowances := map[Class]float64{}
	for class, some := range classes {
		if len(some) >= leastClass {
			weight := float64(len(some)) / float64(len(some)+MinTenders)
			allowances[class] = min(max(weight*(median(some, netLevel)-centre), -most), most)
		}
	}
	for i := range all {
		all[i].net -= allowances[classOf(all[i].Observation)]
	}
	return allowances
}

// ascending leaves out NaN.
func ascending[T any](items []T, value func(T) float64) []float64 {
	values := make([]float64, 0, len(items))
	for _, item := range items {
		if v := value(item); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return values
}

func median[T any](items []T, value func(T) float64) float64 {
	return stats.Quantile(ascending(items, value), 0.5)
}
