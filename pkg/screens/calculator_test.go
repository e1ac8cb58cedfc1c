package screens

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// eachSize covers both sides of every change of method, with more tenders where they are cheap.
func eachSize(try func(n, seed int)) {
	for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16, 20, 21, 25, 32, 33} {
		seeds := 1 + 20000/(100+n*n*n)
		if testing.Short() {
			seeds = 1 + seeds/10
		}
		for seed := range seeds {
			try(n, seed)
		}
	}
}

func TestPredictorsMatchBruteForce(t *testing.T) {
	var c Calculator
	for shape := range shapes {
		t.Run(shape, func(t *testing.T) {
			eachSize(func(n, seed int) {
				amounts := simulate(shape, n, seed)
				checkByBruteForce(t, amounts, compute(t, &c, amounts))
			})
		})
	}
}

func checkValues(t *testing.T, amounts []float64, want map[int]float64) {
	t.Helper()
	got := compute(t, new(Calculator), amounts)
	for i, x := range want {
		if !near(got[i], x, 1e-12) || math.Abs(got[i]-x) > 1e-12*math.Abs(x) {
			t.Errorf("%v: %s = %v, want %v", amounts, Name(i), got[i], x)
		}
	}
}

func TestValuesWorkedByHand(t *testing.T) {
	// The mean is 4 and the deviations are -3, -1, 0, 4: their squares sum to 26, cubes to 36, fourth powers to 338.
	// The losers have the variance 7. The triples are 1 3 4, 1 3 8, 1 4 8 and 3 4 8.
	sd := math.Sqrt(26.0 / 3)
	checkValues(t, []float64{4, 8, 1, 3}, map[int]float64{
		MeanBids: 4, StdBids: sd, D: 2, NbrBids: 4,
		CV: sd / 4, SPD: 7, DIFFP: 2, RD: 2 / math.Sqrt(7), RDNOR: 6.0 / 7, RDALT: 0.8,
		SKEW: 4.0 / 6 * 36 / (sd * sd * sd), KURTO: 1.5, KS: 8/sd - 0.8,
		Min3SPD: 5.0 / 3, Median3SPD: 5, Max3SPD: 7, Mean3SPD: 14.0 / 3,
		Min3RDALT: 0.25, Median3RDALT: 0.575, Max3RDALT: 2, Mean3RDALT: 0.85,
		Mean4KURTO: 1.5, Median4RDALT: 0.8,
	})
}

func TestUndefinedScreensAreNaNAndSummariesSkipThem(t *testing.T) {
	nan := math.NaN()
	checkValues(t, []float64{7}, map[int]float64{MeanBids: 7, NbrBids: 1, CV: nan, StdBids: nan, D: nan, Mean3CV: nan})
	checkValues(t, []float64{4, 5}, map[int]float64{SPD: 0.25, D: 1, RD: nan, SKEW: nan, Min3SPD: nan})
	checkValues(t, []float64{4, 5, 7}, map[int]float64{Median3RDALT: 0.5, KURTO: nan, Mean4CV: nan})
	checkValues(t, []float64{0.1, 0.1, 0.1, 0.1, 0.1},
		map[int]float64{MeanBids: 0.1, StdBids: 0, CV: 0, KS: nan, Max3CV: 0, Max4SPD: 0, Mean3KS: nan, Max4KURTO: nan})
	// Perfect cover bidding. Of the four triples, 110 110 110 has only CV, SPD and DIFFP.
	checkValues(t, []float64{100, 110, 110, 110}, map[int]float64{
		RD: nan, RDALT: nan, RDNOR: 3, SKEW: -2, KURTO: 4,
		Max3RD: nan, Mean3RDNOR: 2, Mean3SKEW: -math.Sqrt(3), Min3CV: 0, Mean3SPD: 0.075,
	})
}

func TestHugeBidsOneStepApartKeepTheirDigits(t *testing.T) {
	const base, step = 0x1p1000, 0x1p948
	checkValues(t, []float64{base, base + step, base + 2*step, base + 3*step, base + 4*step}, map[int]float64{
		StdBids: math.Sqrt(2.5) * step, CV: math.Sqrt(2.5) * 0x1p-52, KURTO: -1.2, SKEW: 0,
		Min3CV: 0x1p-52, Min4KURTO: -3.3, Max4RD: 2, Max3SPD: 0x1p-50,
	})
}

func TestBadAmountsAreRefusedAndLeaveNoPredictor(t *testing.T) {
	var c Calculator
	refuse := func(amounts []float64) error {
		p := compute(t, &c, []float64{1, 2, 3, 5})
		err := c.Compute(amounts, p)
		checkSameBits(t, p, &undefined, amounts)
		return err
	}
	if err := refuse(nil); !errors.Is(err, ErrNoBids) {
		t.Errorf("no bids: got %v", err)
	}
	var tooMany *TooManyBidsError
	if err := refuse(simulate("ordinary", MaxBids+1, 0)); !errors.As(err, &tooMany) || tooMany.Bids != MaxBids+1 {
		t.Errorf("too many bids: got %v", err)
	}
	for _, bad := range []float64{0, math.Copysign(0, -1), -1, math.NaN(), math.Inf(1), math.Inf(-1)} {
		var amount *AmountError
		if err := refuse([]float64{5, 4, bad, 3}); !errors.As(err, &amount) || amount.Index != 2 {
			t.Errorf("%v: got %v", bad, err)
		}
	}
}

func TestResultDependsOnNeitherOrderNorEarlierTenders(t *testing.T) {
	var used Calculator
	for shape := range shapes {
		for _, n := range []int{40, 5, 21, 12, 2, 9, 34, 4} {
			amounts := simulate(shape, n, 0)
			got := compute(t, &used, amounts)
			if !slices.Equal(amounts, simulate(shape, n, 0)) {
				t.Fatal("Compute changed its input")
			}
			slices.Reverse(amounts)
			checkSameBits(t, got, compute(t, new(Calculator), amounts), amounts)
		}
	}
}

func TestScreensDoNotDependOnTheCurrency(t *testing.T) {
	var c Calculator
	for _, shape := range []string{"ordinary", "round figures", "three prices"} {
		for _, n := range []int{3, 6, 12, 30} {
			amounts := simulate(shape, n, 0)
			want := compute(t, &c, amounts)
			for _, rate := range []float64{1e-300, 0.0061, 1.0837, 1e300} {
				for i, x := range compute(t, &c, scaled(amounts, rate))[:MeanBids] {
					if !near(x, want[i], tolerance) {
						t.Fatalf("%v times %v: %s = %v, want %v", amounts, rate, Name(i), x, want[i])
					}
				}
			}
		}
	}
}

func TestAWarmCalculatorDoesNotAllocate(t *testing.T) {
	for _, n := range []int{1, 3, 5, 12, 25, 40} {
		var c Calculator
		var p Predictors
		amounts := simulate("round figures", n, 0)
		if allocations := testing.AllocsPerRun(5, func() { _ = c.Compute(amounts, &p) }); allocations > 0 {
			t.Errorf("%d bids: %v allocations", n, allocations)
		}
	}
}

func TestTheLargestTendersTakeUnder20MB(t *testing.T) {
	testenv.Slow(t, "screens 300 million subgroups")
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heap()
	var c Calculator
	for _, shape := range []string{"ordinary", "round figures", "three prices", "mostly tied"} {
		compute(t, &c, simulate(shape, MaxExactBids, 0))
	}
	compute(t, &c, simulate("ordinary", MaxBids, 0))
	if grown := heap() - before; grown > 20e6 {
		t.Errorf("the calculator holds %d bytes", grown)
	}
	runtime.KeepAlive(&c)
}

func TestDrawKeepsTheLowestTwoAndTheHighestEvenlySpaced(t *testing.T) {
	for n := MaxExactBids + 1; n <= MaxBids; n++ {
		ranks := make([]float64, n)
		for i := range ranks {
			ranks[i] = float64(i)
		}
		drawn := draw(ranks)
		if len(drawn) != MaxExactBids || drawn[0] != 0 {
			t.Fatalf("%d bids: drew %v", n, drawn)
		}
		for i, rank := range drawn[1:] {
			if want := math.Round(1 + float64(i*(n-2))/198); rank != want {
				t.Fatalf("%d bids: draw %d has the rank %v, want %v", n, i+1, rank, want)
			}
		}
	}
}

func TestOnlySubgroupsComeFromTheDraw(t *testing.T) {
	testenv.Slow(t, "screens 130 million subgroups")
	var c Calculator
	amounts := simulate("ordinary", 777, 0)
	bids := slices.Sorted(slices.Values(amounts))
	whole := textbook(bids)
	want := compute(t, &c, draw(bids))
	copy(want[:], whole[:])
	got := compute(t, &c, amounts)
	for i := range MeanBids {
		if !near(got[i], want[i], tolerance) {
			t.Errorf("%s = %v, want %v", Name(i), got[i], want[i])
		}
	}
	if got[NbrBids] != 777 {
		t.Errorf("nbrbids = %v", got[NbrBids])
	}
}

func BenchmarkCompute(b *testing.B) {
	for _, n := range []int{3, 5, 9, 12, 20, 30, 70, 200} {
		tenders := make([][]float64, 1024) // too many for the branch predictor to learn
		for seed := range tenders {
			tenders[seed] = simulate("ordinary", n, seed)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var c Calculator
			var p Predictors
			for i := 0; b.Loop(); i++ {
				if err := c.Compute(tenders[i%len(tenders)], &p); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
