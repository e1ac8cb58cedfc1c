package redflags

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// Record is how a firm fared as a contender.
type Record struct{ Bids, Wins int }

// Fences are the points beyond which a market's tenders and firms stand out: one and a half interquartile ranges past
// a quartile, after Tukey. One that is NaN lets none stand out.
type Fences struct {
	Close, Discount float64 // of the gap
	Busy, Losing    float64 // a serial loser has at least Busy bids, and wins at most the share Losing
}

// NewFences takes the gaps of a market's tenders, which it reorders, and the records of its firms.
func NewFences(gaps []float64, records []Record) Fences {
	var bids, shares []float64
	for _, r := range records {
		if r.Bids > 0 {
			bids = append(bids, float64(r.Bids))
			shares = append(shares, float64(r.Wins)/float64(r.Bids))
		}
	}
	var f Fences
	f.Close, f.Discount = tukey(slices.DeleteFunc(gaps, math.IsNaN))
	f.Losing, _ = tukey(shares)
	slices.Sort(bids)
	f.Busy = stats.Quantile(bids, 0.75)
	return f
}

// tukey drops a fence that is not above zero, which the values can never go below.
func tukey(values []float64) (lower, upper float64) {
	slices.Sort(values)
	q1, q3 := stats.Quantile(values, 0.25), stats.Quantile(values, 0.75)
	above := func(fence float64) float64 {
		if fence > 0 {
			return fence
		}
		return math.NaN()
	}
	return above(math.FMA(q3-q1, -1.5, q1)), above(math.FMA(q3-q1, 1.5, q3))
}
