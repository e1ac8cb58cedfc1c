package redflags

import (
	"math"
	"slices"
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
			bids, shares = append(bids, float64(r.Bids)), append(shares, float64(r.Wins)/float64(r.Bids))
		}
	}
	var f Fences
	f.Close, f.Discount = tukey(slices.DeleteFunc(gaps, math.IsNaN))
	f.Losing, _ = tukey(shares)
	slices.Sort(bids)
	f.Busy = quantile(bids, 0.75)
	return f
}

// tukey drops a fence that is not above zero, which the values can never go below.
func tukey(values []float64) (lower, upper float64) {
	slices.Sort(values)
	q1, q3 := quantile(values, 0.25), quantile(values, 0.75)
	above := func(fence float64) float64 {
		if fence > 0 {
			return fence
		}
		return math.NaN()
	}
	return above(math.FMA(q3-q1, -1.5, q1)), above(math.FMA(q3-q1, 1.5, q3))
}

// quantile is Hyndman and Fan's eighth definition, as in Cardinal.
func quantile(sorted []float64, share float64) float64 {
	n := len(sorted)
	place := float64((float64(n)+1.0/3)*share) + 1.0/3
	switch below := int(place); {
	case n == 0:
		return math.NaN()
	case below < 1:
		return sorted[0]
	case below >= n:
		return sorted[n-1]
	default:
		return sorted[below-1] + float64((place-float64(below))*(sorted[below]-sorted[below-1]))
	}
}
