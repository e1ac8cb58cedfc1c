package stats_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// The ends are defined as the shares at which the count seen lies just in a binomial tail.
func TestAShareIntervalEndsWhereTheCountBecomesUnlikely(t *testing.T) {
	const n, tail = 94, 0.025
	for _, count := range []int{0, 1, 5, 93, n} {
		low, high := stats.ShareInterval(count, n, 1-2*tail)
		atLeast := 1 - distuv.Binomial{N: n, P: low}.CDF(float64(count-1))
		atMost := distuv.Binomial{N: n, P: high}.CDF(float64(count))
		if count == 0 && low != 0 || count > 0 && math.Abs(atLeast-tail) > 1e-9 {
			t.Errorf("%d of %d: the low end %v leaves %v", count, n, low, atLeast)
		}
		if count == n && high != 1 || count < n && math.Abs(atMost-tail) > 1e-9 {
			t.Errorf("%d of %d: the high end %v leaves %v", count, n, high, atMost)
		}
	}
}
