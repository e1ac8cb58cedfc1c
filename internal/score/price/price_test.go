package price_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// won is a tender of 2020 with an estimate of 100, won at some price against so many bids in all.
func won(at float64, bids int) tender.Opening {
	o := tender.Opening{Date: tender.NewDate(2020, 1, 1), Estimate: 100}
	for i := range bids {
		o.Bids = append(o.Bids, tender.Bid{Amount: at * (1 + 0.05*float64(i))})
	}
	return o
}

// market has tenders of four bids, won at about 90 with a deviation of a tenth, and then edited.
func market(tenders int, edit func(i int, o *tender.Opening)) (openings []tender.Opening) {
	random := rand.New(rand.NewPCG(1, 0))
	for i := range tenders {
		o := won(90*math.Exp(0.1*random.NormFloat64()), 4)
		edit(i, &o)
		o.TenderID = fmt.Sprint(i)
		openings = append(openings, o)
	}
	return openings
}

func asItIs(int, *tender.Opening) {}

func normsOf(openings []tender.Opening) price.Norms {
	var survey price.Survey
	for _, o := range openings {
		survey.Add(price.Ticket(o.Key), price.Observe(&o))
	}
	return survey.Norms()
}

func judge(norms price.Norms, o tender.Opening) price.Judgement {
	return norms.Judge(price.Observe(&o))
}

// deviates gives the mean deviate of every fifth tender, and of the others.
func deviates(openings []tender.Opening) (fifth, others float64) {
	norms := normsOf(openings)
	for i, o := range openings {
		share := judge(norms, o).Deviate / float64(len(openings))
		if i%5 == 0 {
			fifth += 5 * share
		} else {
			others += 1.25 * share
		}
	}
	return fifth, others
}

func Example() {
	j := judge(normsOf(market(2000, asItIs)), won(110, 4))
	fmt.Printf("%.0f deviations, or %.0f%%, above comparable tenders\n", j.Deviate, 100*math.Expm1(j.Excess))
	// Output: 2 deviations, or 23%, above comparable tenders
}

// An estimate that is a fifth too low is worth 2.2 deviations.
func TestABiasedTradeOrYearIsAllowedFor(t *testing.T) {
	for name, mark := range map[string]func(*tender.Opening){
		"a trade": func(o *tender.Opening) { o.Category = "bridges" },
		"a year":  func(o *tender.Opening) { o.Date = tender.NewDate(2022, 6, 1) },
		"nothing": func(*tender.Opening) {},
	} {
		fifth, others := deviates(market(2000, func(i int, o *tender.Opening) {
			if i%5 == 0 {
				o.Estimate = 80
				mark(o)
			}
		}))
		if allowed := fifth-others < 0.3; allowed == (name == "nothing") {
			t.Errorf("marked by %s, the dear tenders lie %.2f deviations above the others", name, fifth-others)
		}
	}
}

func TestFewBidsExcuseHalfADeviationAtMost(t *testing.T) {
	for estimate, want := range map[float64]float64{97: 0, 80: 1.7} {
		fifth, others := deviates(market(5000, func(i int, o *tender.Opening) {
			if i%5 == 0 {
				o.Estimate = estimate
				o.Bids = o.Bids[:2]
			}
		}))
		if math.Abs(fifth-others-want) > 0.15 {
			t.Errorf("with an estimate of %v, two bids lie %.2f deviations above four; want %v", estimate, fifth-others, want)
		}
	}
}

func TestACeilingServesAsAnEstimateDoesButHasNoUsualLevel(t *testing.T) {
	capped := func(_ int, o *tender.Opening) { o.Ceiling, o.Estimate = 1.5*o.Estimate, 0 }
	dear := won(110, 4)
	want := judge(normsOf(market(500, asItIs)), dear).Deviate
	capped(0, &dear)
	if got := judge(normsOf(market(500, capped)), dear).Deviate; !(math.Abs(got-want) < 1e-3) {
		t.Errorf("the deviate is %v under a ceiling, and %v against an estimate", got, want)
	}
	if j := judge(nil, dear); !math.IsNaN(j.Deviate) {
		t.Errorf("with no market, a ceiling gives %+v", j)
	}
}

func TestBareAmountsAreComparedOnlyWhereTheyArePricesOfOneThing(t *testing.T) {
	bare := func(_ int, o *tender.Opening) { o.Estimate = 0 }
	dear := won(110, 4)
	bare(0, &dear)
	milk := normsOf(market(500, bare))
	if j := judge(milk, dear); !(math.Abs(j.Deviate-2) < 0.3) {
		t.Errorf("among like amounts: %+v", j)
	}
	works := normsOf(market(500, func(i int, o *tender.Opening) {
		*o = won(float64(20+i), 4)
		bare(i, o)
	}))
	inYen, buses := dear, dear
	inYen.Currency, buses.Category = "JPY", "buses"
	for name, j := range map[string]price.Judgement{"unlike amounts": judge(works, dear), "another currency": judge(milk, inYen), "another trade": judge(milk, buses)} {
		if !math.IsNaN(j.Deviate) || j.Incredible {
			t.Errorf("%s: %+v", name, j)
		}
	}
}

func TestAFloorIsEvidentFromALowPileOnly(t *testing.T) {
	for pile, evident := range map[float64]bool{80: true, 97: false} {
		norms := normsOf(market(500, func(i int, o *tender.Opening) {
			*o = won(pile+0.001*float64(i), 4)
			if i%3 == 0 {
				*o = won(pile+0.04*float64(i), 4)
			}
		}))
		if judge(norms, won(pile+0.3, 4)).AtFloor != evident || judge(norms, won(pile+5, 4)).AtFloor {
			t.Errorf("a pile at %v is taken for a floor: want %v", pile, evident)
		}
	}
	if norms := normsOf(market(500, asItIs)); judge(norms, won(75, 4)).AtFloor {
		t.Error("scattered prices show a floor")
	}
}

func TestAPriceAtItsFloorIsNeverHigh(t *testing.T) {
	norms := normsOf(market(500, asItIs))
	for floor, atFloor := range map[float64]bool{110: true, 110 / 1.02: true, 107: false} {
		o := won(110, 4)
		o.Floor = floor
		if j := judge(norms, o); j.AtFloor != atFloor || (j.Deviate <= 0) != atFloor {
			t.Errorf("over a floor of %v: %+v", floor, j)
		}
	}
}

func TestWhatSaysNothingOfRivalryIsNotJudged(t *testing.T) {
	norms := normsOf(market(500, asItIs))
	averaged := won(110, 4)
	averaged.AwardRule = "average-bid"
	for name, o := range map[string]tender.Opening{"one bid": won(110, 1), "another award rule": averaged, "a slip": won(11000, 4), "another unit": won(0.11, 4)} {
		if j := judge(norms, o); !math.IsNaN(j.Deviate) {
			t.Errorf("%s: %+v", name, j)
		}
	}
}

func TestALargeMarketsSampleDoesNotDependOnTheOrder(t *testing.T) {
	openings := market(80_000, asItIs)
	want := normsOf(openings)
	slices.Reverse(openings)
	if got := normsOf(openings); !reflect.DeepEqual(got, want) || math.Abs(judge(got, won(90, 4)).Deviate) > 0.03 {
		t.Errorf("reversed, the usual price has the deviate %v", judge(got, won(90, 4)).Deviate)
	}
}
