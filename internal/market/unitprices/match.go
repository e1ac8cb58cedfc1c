package unitprices

import (
	"cmp"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
)

// Likeness is a way in which two bids' prices can match.
type Likeness int

// The likenesses. Proportional is looked for among the items whose prices are not equal.
const (
	Equal Likeness = iota
	Proportional
	likenesses
)

// Count is how many items match, of those compared. A tender has fewer than 10,000: see tender.MaxItemBytes.
type Count struct{ Matched, Of uint16 }

func (c *Count) add(matches bool) {
	c.Of++
	if matches {
		c.Matched++
	}
}

func (c *Count) share() float64 { return float64(c.Matched) / float64(c.Of) }

func (c *Count) plus(o Count) Count { return Count{c.Matched + o.Matched, c.Of + o.Of} }

// Match is how far two bids have one likeness.
type Match struct {
	// Count is of the items that both price and that the buyer does not fix.
	Count
	// telling counts only those that the test can rest on: see Row.tells.
	telling Count
}

// Row is an item that two bids both price.
type Row struct {
	*Line
	A, B    float64
	Matches bool

	round     bool    // both prices are
	low, high float64 // the ratios of B to A that rounding allows
}

const (
	halfCent = 0.005 * (1 + 1e-9) // with room for the error of binary arithmetic
	// leastRounded is the price from which two sheets with no fractions may have been rounded to whole units, as yen are.
	// Below it that would let too much pass.
	leastRounded = 100
	// mostToken is the highest price that is a mere token, as "a penny" is.
	mostToken = 0.05
	// leastForRatio is the price under which a cent is over 2%, so that many ratios fit.
	leastForRatio = 0.5
)

func rounding(price float64, whole bool) float64 {
	if whole && price >= leastRounded {
		return 100 * halfCent
	}
	return min(halfCent, price/2)
}

// isRound reports whether a price is 4% or more from the next that is as round, as 7, 15, 250 and 3,000 are. Firms that
// estimate alike and round so far reach one figure by themselves.
func isRound(price float64) bool {
	const mostSteps = 25
	if price <= 0 || chance.Digits(price, 2) != price {
		return false
	}
	steps := math.Round(price / math.Pow10(int(math.Floor(math.Log10(price)))-1))
	return steps <= mostSteps || int(steps)%10 == 0
}

// tells reports whether a match on the row would be evidence. An equal lump sum may be an allowance or a cap that is not
// named as one.
func (r *Row) tells(l Likeness) bool {
	if l == Proportional {
		return min(r.A, r.B) >= leastForRatio
	}
	return !r.lumpSum && !r.round && min(r.A, r.B) > mostToken
}

// Rows lists the items on which two sheets are compared for a likeness, in the schedule's order, and gives the ratio of
// the second's prices to the first's at which most match.
func (s *Schedule) Rows(a, b int, l Likeness) (rows []Row, ratio float64) {
	c := comparer{Schedule: s}
	ratio = c.set(a, b, l)
	return c.rows, ratio
}

// comparer reuses its room from one pair to the next.
type comparer struct {
	*Schedule
	rows        []Row
	lows, highs []float64
}

func (c *comparer) set(a, b int, l Likeness) (ratio float64) {
	first, second := &c.Sheets[a], &c.Sheets[b]
	c.rows = c.rows[:0]
	for at := range c.Lines {
		r := Row{Line: &c.Lines[at], A: first.Prices[at], B: second.Prices[at], round: first.round[at] && second.round[at]}
		r.Matches = r.A == r.B
		if r.A > 0 && r.B > 0 && !r.fixed() && (l == Equal || !r.Matches) {
			c.rows = append(c.rows, r)
		}
	}
	if l == Equal || len(c.rows) == 0 {
		return 1
	}
	low, high := c.commonestRatios(first.whole && second.whole)
	for i := range c.rows {
		r := &c.rows[i]
		r.Matches = r.low <= low && high <= r.high
	}
	return plainest(low, high)
}

// commonestRatios finds the range of ratios that the most rows allow.
func (c *comparer) commonestRatios(whole bool) (low, high float64) {
	c.lows, c.highs = c.lows[:0], c.highs[:0]
	for i := range c.rows {
		r := &c.rows[i]
		a, b := rounding(r.A, whole), rounding(r.B, whole)
		r.low, r.high = (r.B-b)/(r.A+a), (r.B+b)/(r.A-a)
		c.lows = append(c.lows, r.low)
		c.highs = append(c.highs, r.high)
	}
	slices.Sort(c.lows)
	slices.Sort(c.highs)
	most, ended := 0, 0
	for begun, start := range c.lows {
		for c.highs[ended] < start {
			ended++
		}
		if open := begun + 1 - ended; open > most {
			most, low, high = open, start, c.highs[ended]
		}
	}
	return low, high
}

// plainest is the number in a range that has the fewest digits, or as near as six digits come.
func plainest(low, high float64) float64 {
	const mostDigits = 6
	ratio := math.NaN()
	for digits := 1; digits <= mostDigits && !(low <= ratio && ratio <= high); digits++ {
		ratio = chance.Digits((low+high)/2, digits)
	}
	return ratio
}

// count sums up the rows, and reorders them. A price that recurs, as for several sizes of one sign, was chosen once, and
// so tells once.
func (c *comparer) count(l Likeness) (m Match) {
	for i := range c.rows {
		m.add(c.rows[i].Matches)
	}
	telling := slices.DeleteFunc(c.rows, func(r Row) bool { return !r.tells(l) })
	slices.SortFunc(telling, func(x, y Row) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) })
	for i := range telling {
		if r := &telling[i]; i == 0 || r.A != telling[i-1].A || r.B != telling[i-1].B {
			m.telling.add(r.Matches)
		}
	}
	return m
}
