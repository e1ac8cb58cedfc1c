package screens

import (
	"math"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestLargeTendersMatchBruteForce(t *testing.T) {
	testenv.Slow(t, "visits millions of subgroups slowly")
	try := func(shape string, n int) {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			amounts := simulate(shape, n, 0)
			checkByBruteForce(t, amounts, compute(t, new(Calculator), amounts))
		})
	}
	try("ordinary", 130)
	if *exhaustive {
		try("round figures", MaxExactBids)
	}
	for shape := range shapes {
		try(shape, 61)
	}
}

// With a margin of one standard error, a bracket misses one time in three, and a pass needs six or seven to hold.
func TestBracketsThatMissCostOnlyTime(t *testing.T) {
	var usual, reckless Calculator
	compute(t, &reckless, simulate("ordinary", 12, 0))
	reckless.survey.limits.margin = 1
	for shape := range shapes {
		amounts := simulate(shape, 33, 0)
		checkSameBits(t, compute(t, &reckless, amounts), compute(t, &usual, amounts), amounts)
	}
}

// withPadding returns a copy of values that is followed by NaN, as the kernels require.
func withPadding(values []float64) []float64 {
	return append(slices.Clone(values), slices.Repeat([]float64{math.NaN()}, lanes)...)[:len(values)]
}

func TestABracketCountsTiesAndGivesUpOnTooManyOthers(t *testing.T) {
	const limit, repeats = 5000, 1000
	var b bracket
	b.reset(2, 4)
	column := withPadding(slices.Concat([]float64{1, 3, 5, math.NaN()}, slices.Repeat([]float64{2, 4}, 50)))
	for range repeats {
		b.add(column, limit)
	}
	b.settle()
	for k, want := range map[int][2]float64{1000: {2, 2}, 50999: {2, 3}, 51999: {3, 4}, 101998: {4, 4}} {
		x0, x1 := b.find(new(finder), k, k+1)
		if !b.holds(k, k+1) || [2]float64{x0, x1} != want {
			t.Errorf("ranks %d and next: got %v and %v, want %v", k, x0, x1, want)
		}
	}
	if b.holds(999, 1000) || b.holds(101999, 102000) {
		t.Error("the bracket claims a rank outside it")
	}

	for range repeats {
		b.add(withPadding(slices.Repeat([]float64{3}, 100)), limit)
	}
	b.settle()
	if b.holds(1000, 1001) || cap(b.inside) > limit+2*unsettled {
		t.Errorf("the bracket did not give up, and has room for %d values", cap(b.inside))
	}
}

func TestFinderFindsEveryRank(t *testing.T) {
	var f finder
	for shape := range shapes {
		for _, n := range []int{2, 16, 17, 31, 100, 701} {
			values := withPadding(simulate(shape, n, 0))
			sorted := slices.Sorted(slices.Values(values))
			for k := range n - 1 {
				if x0, x1 := f.find(values, k, k+1); x0 != sorted[k] || x1 != sorted[k+1] {
					t.Fatalf("%d values, %s: ranks %d and next are %v and %v, want %v", n, shape, k, x0, x1, sorted[k:k+2])
				}
			}
		}
	}
}
