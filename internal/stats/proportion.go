package stats

import "gonum.org/v1/gonum/stat/distuv"

// ShareInterval is Clopper and Pearson's interval for a share of which count of n were seen. It covers the true share
// with a chance of at least level, however small n is.
func ShareInterval(count, n int, level float64) (low, high float64) {
	high = 1
	if count > 0 {
		low, _ = TailInterval(count, n, level)
	}
	if count < n {
		_, high = TailInterval(count+1, n, level)
	}
	return low, high
}

// TailInterval is the interval for the share of a continuous population that lies above the place-th highest of n draws.
// That share has the distribution Beta(place, n+1-place). The place is from 1 to n.
func TailInterval(place, n int, level float64) (low, high float64) {
	share := distuv.Beta{Alpha: float64(place), Beta: float64(n + 1 - place)}
	return share.Quantile((1 - level) / 2), share.Quantile((1 + level) / 2)
}
