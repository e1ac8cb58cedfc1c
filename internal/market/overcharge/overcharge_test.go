package overcharge_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/internal/market/overcharge"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const days = 1000

func day(n int) tender.Date { return tender.NewDate(2020, 1, 1) + tender.Date(n) }

// ring is a market with a tender a day. The firms a and b make every fifth, and raise its price by a fifth from the day 300
// to the day 695. Prices lie about 3% from their estimates.
func ring(edit func(day int, s *tender.Score)) (scores []*tender.Score) {
	random := rand.New(rand.NewPCG(1, 0))
	for d := range days {
		price := 100 * math.Exp(0.03*random.NormFloat64())
		winner, loser := fmt.Sprint("honest-", random.IntN(20)), fmt.Sprint("rival-", random.IntN(20))
		if d%5 == 0 {
			winner, loser = []string{"a", "b"}[d%2], []string{"b", "a"}[d%2]
		}
		if d%5 == 0 && d >= 300 && d < 700 {
			price *= 1.2
		}
		s := markettest.New(fmt.Sprint(d), d, 0.5, fmt.Sprintf("%s=%f %s=%f", winner, price, loser, 1.1*price))
		s.Estimate = 100
		edit(d, s)
		scores = append(scores, s)
	}
	return scores
}

func scale(s *tender.Score, factor float64) {
	for i := range s.Bids {
		s.Bids[i].Amount *= factor
	}
}

func estimate(scores []*tender.Score) (*overcharge.Estimator, *overcharge.Estimate) {
	network := markettest.Network(scores)
	a, _ := network.Find("a")
	b, _ := network.Find("b")
	estimator := overcharge.NewEstimator(network, nil)
	return estimator, estimator.Estimate([]uint32{a, b}, false)
}

func TestAKnownOverchargeAndItsDatesAreRecovered(t *testing.T) {
	for name, edit := range map[string]func(int, *tender.Score){
		"against estimates": func(int, *tender.Score) {},
		"with bare amounts that rise": func(d int, s *tender.Score) {
			s.Estimate = math.NaN()
			scale(s, 1+float64(d)/5000)
		},
		"where all prices jump meanwhile": func(d int, s *tender.Score) {
			if d >= 456 {
				scale(s, 1.1)
			}
		},
		"in a trade of their own whose estimates are low": func(d int, s *tender.Score) {
			if d%5 == 0 {
				s.Category = "theirs"
				s.Estimate = 97
			}
		},
		"with no other tenders": func(d int, s *tender.Score) {
			if d%5 != 0 {
				s.Bids = s.Bids[:1]
			}
		},
	} {
		_, e := estimate(ring(edit))
		if math.Abs(e.Overcharge-0.2) > 0.02 || !(e.Low < e.Overcharge && e.Overcharge < e.High && e.High-e.Low < 0.08) {
			t.Errorf("%s: %s", name, e.HowMuch())
		}
		if began, ended := e.Began.Day-day(300), e.Ended.Day-day(695); max(began, -began, ended, -ended) > 10 || e.Began.Open || e.Ended.Open {
			t.Errorf("%s: %s", name, e.When())
		}
	}
}

func TestAMarketThatWasRiggedThroughoutIsNoYardstickForThoseYears(t *testing.T) {
	_, e := estimate(ring(func(d int, s *tender.Score) {
		theirs, dear := d%5 == 0, d < 731
		if theirs && d >= 300 && d < 700 {
			scale(s, 1/1.2)
		}
		if dear {
			scale(s, 1.2)
			s.Status = tender.Flagged
		}
	}))
	if math.Abs(e.Overcharge-0.2) > 0.02 || !e.Began.Open || math.Abs(float64(e.Ended.Day-day(730))) > 10 {
		t.Errorf("got %q", e.Sentences())
	}
	testenv.Contains(t, e.Basis(), "tenders of 2020, 2021 were left out")
}

func TestWhatCannotBeEstimatedIsDeclinedWithItsCause(t *testing.T) {
	for _, c := range []struct {
		edit          func(int, *tender.Score)
		when, howMuch string
	}{
		{func(_ int, s *tender.Score) { s.Date, s.Estimate = 0, math.NaN() }, "too few of their shared tenders have a date", "is estimated at"},
		{func(_ int, s *tender.Score) { s.Date = day(0) }, "all their tenders have one date", "is estimated at"},
		{func(d int, s *tender.Score) {
			s.Estimate = math.NaN()
			scale(s, float64(1+d%7))
		}, "no period stands out", "differ too much in size"},
		{func(d int, s *tender.Score) {
			if d%5 == 0 && d >= 300 && d < 700 {
				scale(s, 1/1.2)
			}
		}, "no period stands out", "the prices do not show that there was one"},
		{func(_ int, s *tender.Score) {
			s.Bids = slices.Insert(s.Bids, 0, tender.Bid{BidderID: "cheap", Amount: 80, Status: tender.BidValid})
		}, "no period stands out", "members won 0 of their shared tenders"},
		{func(d int, s *tender.Score) {
			if d > 10 {
				s.Bids = s.Bids[:1]
			}
		}, "in 3 tenders, and it takes 4", "in 3 tenders, and it takes 4"},
	} {
		_, e := estimate(ring(c.edit))
		testenv.Contains(t, e.When(), c.when)
		testenv.Contains(t, e.HowMuch(), c.howMuch)
		if e.Began.Day.Known() || e.Ended.Day.Known() {
			t.Errorf("%s, yet it has dates", e.When())
		}
	}
}

func TestTheSeriesHasEveryWinAndTheMarketWithoutThem(t *testing.T) {
	estimator, e := estimate(ring(func(int, *tender.Score) {}))
	s := estimator.Series(e)
	others := 0
	for _, quarter := range s.Market {
		others += quarter.Tenders
		if math.Abs(quarter.Value-1) > 0.015 {
			t.Errorf("the market's price is %v", quarter)
		}
	}
	if midway := s.Group[5]; len(s.Wins) != days/5 || others != days-days/5 || !s.ByQuarter || math.Abs(midway.Value-1.2) > 0.03 {
		t.Errorf("got %d wins, %d others, and the members' price of %v", len(s.Wins), others, midway)
	}
}
