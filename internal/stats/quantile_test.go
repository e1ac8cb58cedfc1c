package stats_test

import (
	"math"
	"testing"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// The values are worked out by hand from Hyndman and Fan's eighth definition, where the place among n values, counted
// from 1, is (n + 1/3) share + 1/3. So the first quartile of four values lies 5/12 of the way from the first to the second.
func TestQuantileInterpolatesAndStopsAtTheEnds(t *testing.T) {
	four := []float64{0, 12, 24, 48}
	for _, c := range []struct {
		sorted      []float64
		share, want float64
	}{
		{four, 0, 0}, {four, 0.1, 0}, {four, 0.25, 5}, {four, 0.5, 18}, {four, 0.75, 38}, {four, 0.9, 48}, {four, 1, 48},
		{[]float64{1, 2, 100}, 0.5, 2},
		{[]float64{7}, 0.5, 7},
	} {
		if got := stats.Quantile(c.sorted, c.share); !(math.Abs(got-c.want) < 1e-12) {
			t.Errorf("quantile %v of %v is %v; want %v", c.share, c.sorted, got, c.want)
		}
	}
}

func TestQuantileOfNothingIsNaN(t *testing.T) {
	if got := stats.Quantile(nil, 0.5); !math.IsNaN(got) {
		t.Errorf("got %v", got)
	}
}
