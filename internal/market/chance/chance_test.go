package chance_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func Example() {
	// Two firms met 12 times where once was expected, in a market of 5,000 pairs.
	p := chance.Among(5000, chance.Poisson(12, 1))
	fmt.Println(chance.Evidence("co-bidding", 12, 1, p, "they met 12 times").Text)
	// Four times would be rare for one pair, but not for the luckiest of 5,000.
	p = chance.Among(5000, chance.Poisson(4, 1))
	fmt.Println(chance.Evidence("co-bidding", 4, 1, p, "they met 4 times").Text)
	// Output:
	// they met 12 times (chance: 1 in 200,000)
	// they met 4 times (within chance)
}

func TestTailsAreTheSumsOfTheirTerms(t *testing.T) {
	for name, c := range map[string][2]float64{
		"3 or more where 2 are expected": {chance.Poisson(3, 2), 1 - math.Exp(-2)*(1+2+2)},
		"none or more":                   {chance.Poisson(0, 2), 1},
		"one where none is expected":     {chance.Poisson(1, 0), 0},
		"8 heads or more of 10":          {chance.Binomial(8, 10, 0.5), (45 + 10 + 1) / 1024.0},
		"all 5 at a tenth":               {chance.Binomial(5, 5, 0.1), 1e-5},
		"the normal 97.5th percentile":   {chance.Deviate(0.975), 1.959963984540054},
		"and back":                       {chance.Score(1.959963984540054), 0.975},
	} {
		if !(math.Abs(c[0]-c[1]) < 1e-12) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestARunIsTheBestStretchOfWholeDays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		var run chance.Run
		var days [12]float64
		for day := range days {
			for range 1 + random.IntN(3) {
				gain := float64(random.IntN(9) - 5)
				run.Add(tender.Date(day), gain)
				days[day] += gain
			}
		}
		total := func(from, to int) (sum float64) {
			for _, gain := range days[from : to+1] {
				sum += gain
			}
			return sum
		}
		want := 0.0
		for to := range days {
			for from := range to + 1 {
				want = max(want, total(from, to))
			}
		}
		if got, from, to := run.Best(); got != want || want > 0 && total(int(from), int(to)) != want {
			t.Fatalf("of %v the best is %v, not %v from day %d to %d", days, want, got, from, to)
		}
	}
}
