package overcharge

import (
	"cmp"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// priceRise is the deviation of the half-normal prior on the overcharge, as a logarithm. It only weighs the periods.
	priceRise = 0.15
	// widest is the greatest standard error that still says anything: an interval of about ±50%.
	widest = 0.25
	// A group with over one in this many of the yardstick's tenders gets one that is fitted without them.
	largeGroup = 20
	// usualNoise stands in where the market has no yardstick: prices typically lie a tenth from their estimates.
	usualNoise = 0.1 * 0.1
)

// Estimate is when a group's conduct took place and what it cost, if there was any.
type Estimate struct {
	// Began and Ended have no Day where the conduct cannot be dated.
	Began, Ended Bound
	// Overcharge is a share of the competitive price, in the shared tenders that members won in that period. Low and High
	// bound its 90% interval. All are NaN where it cannot be estimated.
	Overcharge, Low, High float64

	firms     []uint32
	yearsOnly bool
	undated   string // why there are no dates
	unpriced  string // why there is no overcharge
	basis     price.Basis
	// These count the wins in the period, those outside it, and the market's tenders that they were compared with.
	wins, otherWins, others int
	tainted                 []int
	paid                    []tender.Money // for the wins in the period
}

// Bound is the beginning or the end of the conduct.
type Bound struct {
	Day tender.Date
	// Open is true where the conduct seems to reach beyond the data. Day is then that of the first or last shared tender.
	Open bool
	// Earliest and Latest bound its 90% interval. Either is unknown where the interval reaches beyond the data.
	Earliest, Latest tender.Date
}

// Known reports whether the overcharge could be estimated.
func (e *Estimate) Known() bool { return !math.IsNaN(e.Overcharge) }

// Estimator makes the estimates of one market. It is not for concurrent use.
type Estimator struct {
	network    *groups.Network
	examiner   *groups.Examiner
	suspect    []bool // by place: the tender is shared by the members of a flagged group
	yardsticks map[price.Basis]*yardstick
}

// NewEstimator takes the groups that were found in a market. The tenders of the flagged ones are no yardstick for any.
func NewEstimator(n *groups.Network, found []*groups.Group) *Estimator {
	x := &Estimator{network: n, examiner: groups.NewExaminer(n), suspect: make([]bool, n.Len()), yardsticks: map[price.Basis]*yardstick{}}
	for _, g := range found {
		if !g.Flagged {
			continue
		}
		for _, e := range x.examiner.Encounters(g.Firms) {
			x.suspect[e.At] = x.suspect[e.At] || e.Shared
		}
	}
	return x
}

// Estimate examines some firms as one group, which may be flagged.
func (x *Estimator) Estimate(firms []uint32, flagged bool) *Estimate {
	encounters := x.examiner.Encounters(firms)
	line := newTimeline(x.network.Market, encounters)
	e := &Estimate{Overcharge: math.NaN(), Low: math.NaN(), High: math.NaN(), firms: firms}
	if shared := line.shared(line.whole()); shared < leastTenders {
		e.undated = tooFewShared(shared)
		e.unpriced = e.undated
		return e
	}
	signals := []*signal{line.cover()}
	wins, prices := x.prices(e, line, encounters)
	if prices != nil {
		signals = append(signals, prices)
	}
	periods, supported := line.weigh(signals)
	if supported || flagged { // how often they meet helps to date conduct, but is no sign that there was any
		periods, supported = line.weigh(append(signals, line.meetings()))
	}
	likely := line.quantile(periods, 0.5)
	if line.shared(period{likely.first, max(likely.first, likely.last)}) < leastTenders { // the two medians are of different periods
		likely = slices.MaxFunc(periods, func(a, b weighed) int { return cmp.Compare(a.weight, b.weight) }).period
	}
	e.date(line, periods, likely, supported)
	if prices != nil {
		e.price(prices, periods, likely)
		e.paid = x.paid(wins, likely)
	}
	return e
}

func (e *Estimate) date(line *timeline, periods []weighed, likely period, supported bool) {
	switch {
	case !line.steps[0].from.Known():
		e.undated = withoutDates
	case len(line.steps) == 1:
		e.undated = ofOneDate
	case !supported:
		e.undated = noPeriod
	default:
		e.Began, e.Ended = line.bounds(line.quantile(periods, tail), likely, line.quantile(periods, 1-tail))
		e.yearsOnly = line.byYearsOnly()
	}
}

// price mixes the overcharges of all periods. The variance is that within a period and that between them.
func (e *Estimate) price(prices *signal, periods []weighed, likely period) {
	e.wins = int(prices.count(likely))
	e.otherWins = int(prices.total()) - e.wins
	if e.wins < leastTenders {
		e.unpriced = tooFewWinsInPeriod(e.wins)
		return
	}
	var weight, sum, squares float64
	for _, p := range periods {
		if prices.count(p.period) == 0 {
			continue
		}
		shift, variance := prices.shift(p.period)
		weight += p.weight
		sum += p.weight * shift
		squares += p.weight * (variance + shift*shift)
	}
	mean := sum / weight
	deviation := math.Sqrt(squares/weight - mean*mean)
	if !(deviation <= widest) {
		e.unpriced = nothingToCompare
		return
	}
	reach := chance.Deviate(1-tail) * deviation
	e.Overcharge, e.Low, e.High = math.Expm1(mean), math.Expm1(mean-reach), math.Expm1(mean+reach)
}

func (x *Estimator) paid(wins []visit, p period) []tender.Money {
	var stakes history.Stakes
	for _, v := range wins {
		if p.first <= v.step && v.step <= p.last {
			stakes.Add(v.Tender)
		}
	}
	return x.network.Money(stakes)
}

// prices returns the wins whose prices can be compared, and their excess over the yardstick. Where they are too few it
// returns nil, and gives the estimate the cause.
func (x *Estimator) prices(e *Estimate, line *timeline, encounters []groups.Encounter) ([]visit, *signal) {
	won := slices.DeleteFunc(slices.Clone(line.visits), func(v visit) bool { return !v.Won })
	if len(won) < leastTenders {
		e.unpriced = tooFewWins(len(won))
		return nil, nil
	}
	wins := slices.DeleteFunc(slices.Clone(won), func(v visit) bool { return !x.network.Priced(v.At) })
	e.basis = commonestBasis(wins)
	wins = slices.DeleteFunc(wins, func(v visit) bool { return v.Price.Basis != e.basis })
	if len(wins) < leastTenders {
		e.unpriced = whyUnpriced(commonestBasis(won))
		return nil, nil
	}
	y, others := x.yardstickFor(e.basis, encounters)
	wins = slices.DeleteFunc(wins, func(v visit) bool { return !y.covers(v.Tender) })
	if len(wins) < leastTenders {
		e.unpriced = noneAlike
		return nil, nil
	}
	e.others, e.tainted = others, y.tainted
	return wins, excessOver(y, len(line.steps), wins)
}

func commonestBasis(visits []visit) price.Basis {
	var counts [price.Amount + 1]int
	for _, v := range visits {
		counts[v.Price.Basis]++
	}
	return price.Basis(slices.Index(counts[:], slices.Max(counts[:])))
}

// yardstickFor returns one that does not rest on a group's shared tenders, and counts those that it does rest on.
func (x *Estimator) yardstickFor(basis price.Basis, encounters []groups.Encounter) (y *yardstick, others int) {
	if x.yardsticks[basis] == nil {
		x.yardsticks[basis] = x.fit(basis, nil)
	}
	y = x.yardsticks[basis]
	var shared []int
	own := 0
	for _, e := range encounters {
		if e.Shared {
			shared = append(shared, e.At)
		}
		if e.Shared && !x.suspect[e.At] {
			own++
		}
	}
	if own*largeGroup > len(y.places) {
		y = x.fit(basis, shared)
	}
	others = len(y.places)
	for _, at := range shared {
		if y.has(at) {
			others--
		}
	}
	return y.without(x.network.Market, shared), others
}

// fit makes a yardstick that leaves out the tenders at some ascending places.
func (x *Estimator) fit(basis price.Basis, without []int) *yardstick {
	var places []int
	for at := range x.network.Len() {
		_, omitted := slices.BinarySearch(without, at)
		if !omitted && !x.suspect[at] && x.network.Priced(at) && x.network.Tender(at).Price.Basis == basis {
			places = append(places, at)
		}
	}
	return newYardstick(x.network.Market, basis, places)
}

// excessOver makes the signal of some wins' prices. An error in the allowance for their trades or sizes lasts, like an
// honest firm's own level, and one in that for their dates counts as noise.
func excessOver(y *yardstick, steps int, wins []visit) *signal {
	readings, tenders := make([]reading, len(wins)), make([]*history.Tender, len(wins))
	for i, v := range wins {
		readings[i] = v.reading(y.excess(v.Tender))
		tenders[i] = v.Tender
	}
	if len(y.places) == 0 {
		return newSignal(steps, readings, unknown, scatter(readings, usualNoise), priceRise)
	}
	centre := y.noise / float64(len(y.places)) // each factor's doubt includes it, and it counts once
	level := y.lasting + max(y.doubt(byTrade, tenders)-centre, 0) + max(y.doubt(bySize, tenders)-centre, 0)
	dates := max(y.doubt(byYear, tenders), y.doubt(byQuarter, tenders)) * float64(len(wins))
	// What the tenders would have cost is as uncertain as honest prices are, however evenly a cartel set its own.
	noise := max(scatter(readings, y.noise), y.noise) + y.yearly*perYear(readings) + dates
	return newSignal(steps, readings, level, noise, priceRise)
}
