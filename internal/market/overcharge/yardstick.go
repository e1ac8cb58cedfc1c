package overcharge

import (
	"maps"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/score/price"
)

// A price is explained by the class that its tender has in each of these factors.
const (
	byTrade = iota
	bySize
	byYear
	byQuarter
	factors
)

const (
	// classWeight is how many tenders at the market's mean are added to each class. That takes classes to differ by 0.4
	// deviations, as trades do. Bare amounts may differ by anything between trades and years, so those get freeWeight.
	classWeight, freeWeight = 6, 0.01
	// sweeps is how often each factor is fitted to what the others leave.
	sweeps = 12
	// leastOthers is the fewest tenders that make a yardstick.
	leastOthers = 15
	// leastNoise is a variance. Even prices that a floor holds together are not known to better than 1%.
	leastNoise = 0.01 * 0.01
)

func classOf(t *history.Tender, factor int) uint32 {
	switch {
	case factor == byTrade:
		return t.Price.Trade()
	case factor == bySize:
		return uint32(t.Price.Size())
	case factor == byYear || !t.Date.Known():
		return uint32(t.Year)
	}
	return uint32(t.Year)*4 + uint32(t.Date.Time().Month()-1)/3
}

// class holds the sum of its tenders' levels, net of the other factors.
type class struct{ sum, tenders float64 }

// yardstick says what price competition gives. Its figures are logarithms, or the variances of logarithms.
type yardstick struct {
	basis   price.Basis
	places  []int // of the tenders that it rests on, ascending
	tainted []int // the years that were left out, since most of their tenders are flagged
	centre  float64
	classes [factors]map[uint32]*class
	// Honest prices differ from it by what lasts for a winner, what lasts for a winner's year, and noise.
	lasting, yearly, noise float64
}

// newYardstick fits the tenders at some ascending places, which have one basis. It rests on none where they are too few.
func newYardstick(m *history.Market, basis price.Basis, places []int) *yardstick {
	y := &yardstick{basis: basis, places: places, noise: leastNoise}
	if basis != price.Amount {
		y.dropTaintedYears(m)
	}
	if len(y.places) < leastOthers {
		y.places = nil
		return y
	}
	y.measureSpread(m, y.fit(m))
	return y
}

// dropTaintedYears leaves out the years in which the whole market looks rigged, whose allowance would hide the
// overcharge. A ratio can do without its year's allowance, as the estimate follows costs, but a bare amount cannot.
func (y *yardstick) dropTaintedYears(m *history.Market) {
	const leastJudged = 5
	type tally struct{ tenders, flagged int }
	years := map[int]tally{}
	for _, at := range y.places {
		t := m.Tender(at)
		year := years[int(t.Year)]
		year.tenders++
		if t.Flagged {
			year.flagged++
		}
		years[int(t.Year)] = year
	}
	for _, year := range slices.Sorted(maps.Keys(years)) {
		if n := years[year]; year != 0 && n.tenders >= leastJudged && 2*n.flagged > n.tenders {
			y.tainted = append(y.tainted, year)
		}
	}
	y.places = slices.DeleteFunc(y.places, func(at int) bool { return slices.Contains(y.tainted, int(m.Tender(at).Year)) })
}

// fit is a ridge regression by backfitting. It returns the residuals.
func (y *yardstick) fit(m *history.Market) []float64 {
	residuals := make([]float64, len(y.places))
	for i, at := range y.places {
		residuals[i] = float64(m.Tender(at).Price.Level)
	}
	var members [factors][]*class
	for factor := range factors {
		y.classes[factor] = map[uint32]*class{}
		members[factor] = make([]*class, len(y.places))
		for i, at := range y.places {
			key := classOf(m.Tender(at), factor)
			if y.classes[factor][key] == nil {
				y.classes[factor][key] = new(class)
			}
			members[factor][i] = y.classes[factor][key]
			members[factor][i].tenders++
		}
	}
	for range sweeps {
		y.recentre(residuals)
		for factor := range factors {
			y.refit(factor, members[factor], residuals)
		}
	}
	return residuals
}

func (y *yardstick) recentre(residuals []float64) {
	var mean float64
	for _, r := range residuals {
		mean += r / float64(len(residuals))
	}
	y.centre += mean
	for i := range residuals {
		residuals[i] -= mean
	}
}

func (y *yardstick) refit(factor int, classes []*class, residuals []float64) {
	for i, c := range classes {
		residuals[i] += y.allowance(factor, *c)
	}
	for _, c := range y.classes[factor] {
		c.sum = 0
	}
	for i, c := range classes {
		c.sum += residuals[i]
	}
	for i, c := range classes {
		residuals[i] -= y.allowance(factor, *c)
	}
}

func (y *yardstick) weight(factor int) float64 {
	if y.basis == price.Amount && (factor == byTrade || factor == byYear) {
		return freeWeight
	}
	return classWeight
}

func (y *yardstick) allowance(factor int, c class) float64 {
	return c.sum / (c.tenders + y.weight(factor))
}

func (y *yardstick) class(factor int, t *history.Tender) class {
	if c := y.classes[factor][classOf(t, factor)]; c != nil {
		return *c
	}
	return class{}
}

// excess is how far a tender's level lies above the yardstick.
func (y *yardstick) excess(t *history.Tender) float64 {
	excess := float64(t.Price.Level) - y.centre
	for factor := range factors {
		excess -= y.allowance(factor, y.class(factor, t))
	}
	return excess
}

// has reports whether the yardstick rests on the tender at a place.
func (y *yardstick) has(at int) bool {
	_, found := slices.BinarySearch(y.places, at)
	return found
}

// without takes a few tenders out of the allowances for their trades, which even a small group can make up. The other
// classes span the market, and are left as they are.
func (y *yardstick) without(m *history.Market, places []int) *yardstick {
	less := *y
	less.classes[byTrade] = map[uint32]*class{}
	for _, at := range places {
		t := m.Tender(at)
		trade := classOf(t, byTrade)
		if less.classes[byTrade][trade] == nil {
			less.classes[byTrade][trade] = new(y.class(byTrade, t))
		}
		if y.has(at) {
			less.classes[byTrade][trade].sum -= y.excess(t) + y.allowance(byTrade, y.class(byTrade, t))
			less.classes[byTrade][trade].tenders--
		}
	}
	return &less
}

// covers reports whether a tender can be judged. A bare amount needs others of its trade and of its year.
func (y *yardstick) covers(t *history.Tender) bool {
	const leastAlike = 3
	return y.basis != price.Amount || min(y.class(byTrade, t).tenders, y.class(byYear, t).tenders) >= leastAlike
}

// doubt is the variance that the error of one factor's allowances gives to the mean excess of some tenders.
func (y *yardstick) doubt(factor int, tenders []*history.Tender) (variance float64) {
	counts := map[uint32]float64{}
	for _, t := range tenders {
		counts[classOf(t, factor)]++
	}
	for _, t := range tenders {
		variance += counts[classOf(t, factor)] * y.noise / (y.class(factor, t).tenders + y.weight(factor))
	}
	return variance / math.Pow(float64(len(tenders)), 2)
}
