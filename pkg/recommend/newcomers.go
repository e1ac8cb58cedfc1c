package recommend

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
)

// A newcomer has a trade that fits the notice. It is like an example, which is a candidate of that trade: at least a
// quarter of its size, and not much further away. Profits are not asked of it.
var newcomerFactors = register.Factors{OperatingIncome: 0.25, EBIT: math.NaN(), EBITDA: math.NaN(), Employees: 0.25, Distance: 1.5}

const (
	maxExamples = 3
	// An example is called a likely winner from this chance up.
	likelyChance = 0.05
	// In kilometres: a newcomer may always be this far, and this far where its example has no place.
	leastReach, usualReach = 25, 100
)

// Each winner of a similar tender gives the square of its title's likeness, in equal parts, to its activity codes. A code
// fits if it gets leastEvidence, and leastShare of all. So one firm with one code can show a trade, and a conglomerate cannot.
const leastEvidence, leastShare = 0.2, 0.15

// leastFocus is the part of a newcomer's codes that must fit, since a firm with dozens has one for nearly any notice.
const leastFocus = 0.25

// fittingTrades returns the activity codes that fit the notice.
func (r *ranking) fittingTrades() map[int32]bool {
	evidence, total := map[int32]float64{}, 0.0
	for company, likeness := range r.SimilarWinners {
		if r.rows[company] < 0 {
			continue
		}
		codes := r.register.CodesOf(r.rows[company])
		for _, code := range codes {
			part := float64(likeness*likeness) / float64(len(codes))
			evidence[code] += part
			total += part
		}
	}
	fitting := map[int32]bool{}
	for code, sum := range evidence {
		if sum >= max(leastEvidence, leastShare*total) {
			fitting[code] = true
		}
	}
	return fitting
}

// findExamples takes the first candidates that have won a similar tender and have a trade that fits.
func (r *ranking) findExamples() (examples []example) {
	fitting := r.fittingTrades()
	for _, c := range r.ranked {
		if len(fitting) == 0 || len(examples) == maxExamples {
			break
		}
		if r.rows[c.company] < 0 || !r.WonSimilar(c.company) {
			continue
		}
		trades := slices.DeleteFunc(slices.Clone(r.register.CodesOf(r.rows[c.company])), func(code int32) bool { return !fitting[code] })
		if len(trades) == 0 {
			continue
		}
		e := r.example(&r.query, c.company, len(examples), newcomerFactors)
		e.InTrade(trades)
		e.Within(max(e.Kilometres, leastReach))
		if math.IsNaN(e.Kilometres) {
			e.Within(usualReach)
		}
		if c.chance < likelyChance {
			e.standing = "which has won similar work"
		}
		examples = append(examples, e)
	}
	return examples
}

// suitability is 0 for a company that has won, that does mostly other work, or whose seat is out of reach.
func (r *ranking) suitability(l lookalike) float64 {
	focus := float64(l.like.Shared(l.row)) / float64(len(r.register.CodesOf(l.row)))
	if _, won := r.numbers[r.register.IDs.At(l.row)]; won || focus < leastFocus || !r.seatedInReach(l) {
		return 0
	}
	return math.Sqrt(focus)
}

// seatedInReach judges by the province where the work is local and the filter had no distance to go by.
func (r *ranking) seatedInReach(l lookalike) bool {
	province := r.register.Province(l.row)
	if !r.Local() || province == "" || !math.IsNaN(l.like.Distance(l.row)) {
		return true
	}
	if town, named := r.register.Near(l.row, r.query.Facets[ledger.Municipality], r.query.Facets[ledger.Province]); town || named {
		return true
	}
	return r.homeProvinces()[province]
}

// newcomers are the k most suitable companies that never won.
func (r *ranking) newcomers(k int) []lookalike {
	return r.bestLookalikes(&r.query, r.examples(), k, r.suitability)
}
