package stats

import "math"

// Quantile is the value below which the given share of some ascending values lie. It is Hyndman and Fan's eighth
// definition, as in Cardinal, so its median is the usual one. It is NaN without values.
func Quantile(sorted []float64, share float64) float64 {
	n := len(sorted)
	// The conversions forbid a fused multiply-add, so that every processor gives the same value.
	place := float64((float64(n)+1.0/3)*share) + 1.0/3
	below := int(place)
	switch {
	case n == 0:
		return math.NaN()
	case below < 1:
		return sorted[0]
	case below >= n:
		return sorted[n-1]
	}
	return sorted[below-1] + float64((place-float64(below))*(sorted[below]-sorted[below-1]))
}
