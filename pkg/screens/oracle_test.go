package screens

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// textbook computes the nine screens of ascending bids from their definitions, sharing nothing with the package.
func textbook(bids []float64) (s nine) {
	for i := range s {
		s[i] = math.NaN()
	}
	if len(bids) < 2 {
		return s
	}
	n, low, second, high := float64(len(bids)), bids[0], bids[1], bids[len(bids)-1]
	s[CV], s[SPD], s[DIFFP] = 0, min((high-low)/low, MaxSpread), min((second-low)/low, MaxSpread)
	if high == low {
		return s
	}
	// Means and deviations are in widths above the lowest bid.
	describe := func(bids []float64) (mean, deviation float64) {
		n, width := float64(len(bids)), high-bids[0]
		for _, bid := range bids {
			mean += (bid - bids[0]) / width / n
		}
		for _, bid := range bids {
			d := (bid-bids[0])/width - mean
			deviation += d * d / (n - 1)
		}
		return mean, math.Sqrt(deviation)
	}
	width := high - low
	mean, deviation := describe(bids)
	var cubes, fourths, ks float64
	for i, bid := range bids {
		z := ((bid-low)/width - mean) / deviation
		cubes, fourths = cubes+z*z*z, fourths+z*z*z*z
		ks = max(ks, math.Abs(bid/width/deviation-float64(i+1)/(n+1)))
	}
	s[CV], s[KS] = deviation/(low/width+mean), ks
	if n >= 3 {
		s[RDNOR], s[SKEW] = (second-low)/width*(n-1), n/((n-1)*(n-2))*cubes
	}
	if n >= 3 && high > second {
		_, losers := describe(bids[1:])
		s[RD], s[RDALT] = (second-low)/(high-second)/losers, (second-low)/(high-second)*(n-2)
	}
	if n >= 4 {
		s[KURTO] = n*(n+1)/((n-1)*(n-2)*(n-3))*fourths - 3*(n-1)*(n-1)/((n-2)*(n-3))
	}
	return s
}

// eachSubgroup calls visit with the screens of every subgroup of ascending bids.
func eachSubgroup(bids, chosen []float64, size int, visit func(nine)) {
	for i, bid := range bids {
		if chosen := append(chosen, bid); len(chosen) < size {
			eachSubgroup(bids[i+1:], chosen, size, visit)
		} else {
			visit(textbook(chosen))
		}
	}
}

const tolerance = 1e-9

func near(got, want, tolerance float64) bool {
	return math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

// witness checks one screen's summaries against every subgroup, in constant memory. A median m is right if, to within
// the tolerance, it is the mean of the two middle values: counting shows whether these are m itself or its neighbours.
type witness struct {
	median, sum, low, high float64
	before, after          float64 // the nearest values on each side of the median
	n, under, over         int
}

func (w *witness) see(x float64) {
	if math.IsNaN(x) {
		return
	}
	w.n++
	w.sum, w.low, w.high = w.sum+x, min(w.low, x), max(w.high, x)
	switch {
	case near(x, w.median, tolerance/1000):
	case x < w.median:
		w.under, w.before = w.under+1, max(w.before, x)
	default:
		w.over, w.after = w.over+1, min(w.after, x)
	}
}

func (w *witness) summaries() [4]float64 {
	if w.n == 0 {
		return [4]float64{math.NaN(), math.NaN(), math.NaN(), math.NaN()}
	}
	at := func(rank int) float64 {
		switch {
		case rank < w.under-1 || rank > w.n-w.over:
			return math.Inf(1) // the median is wrong by more than a rank
		case rank < w.under:
			return w.before
		case rank >= w.n-w.over:
			return w.after
		}
		return w.median
	}
	return [4]float64{w.sum / float64(w.n), (at((w.n-1)/2) + at(w.n/2)) / 2, w.low, w.high}
}

// checkByBruteForce holds the 77 screens and summaries of at most MaxExactBids bids to their definitions.
func checkByBruteForce(t *testing.T, amounts []float64, got *Predictors) {
	t.Helper()
	bids := slices.Sorted(slices.Values(amounts))
	whole := textbook(bids)
	want := whole[:]
	for size := 3; size <= 4; size++ {
		var witnesses [KS + 1]witness
		for screen := range witnesses {
			inf := math.Inf(1)
			witnesses[screen] = witness{median: got[firstSummary[size][screen]+1], low: inf, high: -inf, before: -inf, after: inf}
		}
		eachSubgroup(bids, make([]float64, 0, 4), size, func(s nine) {
			for screen, x := range s {
				witnesses[screen].see(x)
			}
		})
		for screen := range witnesses {
			if summaries := witnesses[screen].summaries(); size == 4 || screen != KURTO {
				want = append(want, summaries[:]...)
			}
		}
	}
	for i := range want {
		if math.IsInf(want[i], 0) || !near(got[i], want[i], tolerance) {
			t.Fatalf("%s = %v, want %v, for the %d bids %v", Name(i), got[i], want[i], len(bids), bids)
		}
	}
}

// shapes draws single bids for simulated tenders that strain the arithmetic or the search for medians.
var shapes = map[string]func(*rand.Rand) float64{
	"ordinary":       func(r *rand.Rand) float64 { return math.Round(1e7*math.Exp(0.1*r.NormFloat64())) / 100 },
	"round figures":  func(r *rand.Rand) float64 { return float64(1000 * (100 + r.IntN(25))) },
	"three prices":   func(r *rand.Rand) float64 { return float64(100 + 10*r.IntN(3)) },
	"mostly tied":    func(r *rand.Rand) float64 { return 100 + float64(r.IntN(12)/11)*r.NormFloat64() },
	"all tied":       func(*rand.Rand) float64 { return 0.1 },
	"huge near ties": func(r *rand.Rand) float64 { return 1e300 * (1 + float64(r.IntN(50))*0x1p-52) },
	"largest":        func(r *rand.Rand) float64 { return math.MaxFloat64 * (1 - r.Float64()/2) },
	"tiny":           func(r *rand.Rand) float64 { return 1e-300 * (1 + r.Float64()) },
	"subnormal":      func(r *rand.Rand) float64 { return math.SmallestNonzeroFloat64 * float64(1+r.IntN(1000)) },
	"any magnitude":  func(r *rand.Rand) float64 { return math.Pow(10, 600*r.Float64()-300) },
	"far clusters":   func(r *rand.Rand) float64 { return math.Pow(1e300, float64(r.IntN(3)-1)) * (1 + r.Float64()/100) },
}

func simulate(shape string, n, seed int) []float64 {
	r := rand.New(rand.NewPCG(uint64(n), uint64(seed)))
	amounts := make([]float64, n)
	for i := range amounts {
		amounts[i] = shapes[shape](r)
	}
	return amounts
}

func scaled(amounts []float64, rate float64) []float64 {
	converted := make([]float64, len(amounts))
	for i, amount := range amounts {
		converted[i] = amount * rate
	}
	return converted
}

func compute(tb testing.TB, c *Calculator, amounts []float64) *Predictors {
	tb.Helper()
	var p Predictors
	testenv.Must(tb, c.Compute(amounts, &p))
	return &p
}

func checkSameBits(t *testing.T, got, want *Predictors, amounts []float64) {
	t.Helper()
	for i := range got {
		if math.Float64bits(got[i]) != math.Float64bits(want[i]) {
			t.Fatalf("%s = %v, want exactly %v, for %v", Name(i), got[i], want[i], amounts)
		}
	}
}
