package stats_test

import (
	"math"
	"testing"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// Odds of 3 to 1 are a chance of 3/4, and log(1 + 3) is log 4. At 1000, e^x overflows.
func TestLogisticAndSoftplusHoldFromEndToEnd(t *testing.T) {
	for _, c := range []struct{ x, logistic, softplus float64 }{
		{-1000, 0, 0},
		{-math.Log(3), 0.25, math.Log(4.0 / 3)},
		{0, 0.5, math.Ln2},
		{math.Log(3), 0.75, math.Log(4)},
		{1000, 1, 1000},
	} {
		if got := stats.Logistic(c.x); !(math.Abs(got-c.logistic) < 1e-12) {
			t.Errorf("Logistic(%v) is %v; want %v", c.x, got, c.logistic)
		}
		if got := stats.Softplus(c.x); !(math.Abs(got-c.softplus) < 1e-12) {
			t.Errorf("Softplus(%v) is %v; want %v", c.x, got, c.softplus)
		}
	}
}
