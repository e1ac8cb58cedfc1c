package score

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// mostDeviate keeps a score short of 1, where scores could not be told apart.
const mostDeviate = 8

// normal is the logistic distribution that has the standard normal one's quartiles. Real prices have its longer tails.
var normal = distribution{Scale: 0.614}

// starter is all that the starter learns. A tender's pattern is its closeness plus GapWeight times its gap.
type starter struct {
	GapWeight   float64 `json:"gap_weight"`
	PriceWeight float64 `json:"price_weight"` // against the pattern's 1
	// These are the patterns of competitive tenders. Three bids understate their spread, and are often close by chance.
	ThreeBids distribution `json:"three_bids"`
	MoreBids  distribution `json:"more_bids"`
}

// distribution is a logistic one.
type distribution struct {
	Centre float64 `json:"centre"`
	Scale  float64 `json:"scale"`
}

// logOdds is the logit of the share that lies below x.
func (d distribution) logOdds(x float64) float64 { return (x - d.Centre) / d.Scale }

func (d distribution) valid() bool {
	return math.Abs(d.Centre) < 100 && d.Scale >= leastScale && d.Scale < 100
}

func (s *starter) valid() bool {
	return s.GapWeight >= 0 && s.GapWeight <= 1 && s.PriceWeight > 0 && s.PriceWeight < 100 && s.ThreeBids.valid() && s.MoreBids.valid()
}

func (s *starter) rivals(e *evidence) distribution {
	if e.bids == 3 {
		return s.ThreeBids
	}
	return s.MoreBids
}

// pattern is NaN where the tender shows none.
func (s *starter) pattern(e *evidence) float64 { return e.closeness + float64(s.GapWeight*e.gap) }

// priceOdds is NaN where the price was not judged.
func priceOdds(e *evidence) float64 {
	return normal.logOdds(min(max(e.price.Deviate, -mostDeviate), mostDeviate))
}

// score is about the share of competitive tenders that are less suspicious. It is NaN without evidence.
func (s *starter) score(e *evidence) float64 {
	pattern := s.rivals(e).logOdds(s.pattern(e))
	price := priceOdds(e)
	switch {
	case math.IsNaN(price):
		return stats.Logistic(pattern)
	case math.IsNaN(pattern):
		return stats.Logistic(price)
	}
	both := fisher(stats.Softplus(pattern), stats.Softplus(price), s.PriceWeight)
	if e.riggedMarket { // its usual price is then the cartel's, and clears nobody
		return max(both, stats.Logistic(pattern))
	}
	return both
}

// fisher combines two chances, given as minus their logarithms, by Fisher's rule with a weight on the second. It is the
// distribution function of E + weight E' at a + weight b, for independent standard exponential E and E'. Either kind of
// evidence can carry a flag by it, as it must: a cartel may spread its bids, or be held to an ordinary price by outsiders.
func fisher(a, b, weight float64) float64 {
	x := a + float64(weight*b)
	if math.Abs(weight-1) < 1e-6 {
		return 1 - math.Exp(-x)*(1+x)
	}
	return max(1-(math.Exp(-x)-weight*math.Exp(-x/weight))/(1-weight), 0)
}
