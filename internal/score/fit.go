package score

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const leastScale = 0.05

// prior is the starter before any labels. Its scale is about that of Michigan's tenders, which have none.
var prior = starter{GapWeight: 0.25, PriceWeight: 1, MoreBids: distribution{Scale: 0.4}}

// reviewed is the evidence of a tender with its label.
type reviewed struct {
	evidence
	collusive bool
}

// FitStarter fits a starter to the lowest-price tenders of one market or more, leaving out the held-back quarter. It
// fails with a *LabelsError where no market has labels enough.
func FitStarter(examples []Example, baselineOf func(market string) *Baseline) (*Model, error) {
	markets, leftOut, err := sufficient(byMarket(slices.DeleteFunc(slices.Clone(examples), func(e Example) bool {
		return !e.Record.LowestPriceWins()
	})))
	if err != nil {
		return nil, fmt.Errorf("a starter learns from lowest-price tenders: %w", err)
	}
	card := Card{
		Kind:       KindStarter,
		Predictors: []string{predictorName(priceDeviate), screens.Name(screens.CV), screens.Name(screens.Median3CV), screens.Name(screens.RDALT)},
		LeftOut:    leftOut,
	}
	seen := make([][]reviewed, len(markets))
	for i, l := range markets {
		card.Markets = append(card.Markets, MarketCard{Market: l.market, AwardRules: []string{tender.LowestPrice}})
		baseline := lookUp(baselineOf, l.market)
		for _, e := range l.training {
			seen[i] = append(seen[i], reviewed{gather(e.Record, baseline), e.Collusive})
		}
	}
	s := prior
	s.fitPatterns(seen)
	s.GapWeight = s.fitWeight(&s.GapWeight, []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1}, seen)
	s.fitPatterns(seen)
	s.PriceWeight = s.fitWeight(&s.PriceWeight, []float64{0.25, 0.5, 0.75, 1, 1.5, 2}, seen)
	return (&Model{content: content{Starter: s, Card: card}}).finish(markets, baselineOf)
}

func (s *starter) fitPatterns(markets [][]reviewed) {
	var three, more []float64
	for _, r := range slices.Concat(markets...) {
		switch pattern := s.pattern(&r.evidence); {
		case r.collusive || math.IsNaN(pattern):
		case r.bids == 3:
			three = append(three, pattern)
		default:
			more = append(more, pattern)
		}
	}
	fitted := fitDistribution(more, prior.MoreBids)
	s.MoreBids = distribution{halfway(prior.MoreBids.Centre, fitted.Centre), halfway(prior.MoreBids.Scale, fitted.Scale)}
	s.ThreeBids = fitDistribution(three, s.MoreBids)
}

// fitDistribution goes by quartiles, because the far tail of "competitive" tenders holds the rigging that nobody found.
func fitDistribution(values []float64, otherwise distribution) distribution {
	if len(values) < MinBaselineTenders {
		return otherwise
	}
	slices.Sort(values)
	quartiles := stats.Quantile(values, 0.75) - stats.Quantile(values, 0.25)
	return distribution{tidy(stats.Quantile(values, 0.5)), max(tidy(quartiles/(2*math.Log(3))), leastScale)}
}

// fitWeight tries some values for one of the starter's weights. The best ranks best within the markets, each of which
// counts the same.
func (s *starter) fitWeight(weight *float64, values []float64, markets [][]reviewed) float64 {
	start := *weight
	best, bestAUCs := start, s.sumOfAUCs(markets)
	for _, value := range values {
		*weight = value
		if aucs := s.sumOfAUCs(markets); aucs > bestAUCs {
			best, bestAUCs = value, aucs
		}
	}
	return halfway(start, best)
}

func (s *starter) sumOfAUCs(markets [][]reviewed) (sum float64) {
	for _, market := range markets {
		scores := make([]float64, len(market))
		collusive := make([]bool, len(market))
		for i := range market {
			scores[i] = s.score(&market[i].evidence)
			collusive[i] = market[i].collusive
		}
		sum += tidy(stats.AUC(scores, collusive))
	}
	return sum
}

// halfway is how far labels move a figure from its prior, since a handful of cartels is little to go by.
func halfway(prior, fitted float64) float64 { return tidy((prior + fitted) / 2) }

// tidy keeps four decimals, so that the last bits of one processor's logarithm do not reach a model's file.
func tidy(x float64) float64 { return math.Round(x*1e4) / 1e4 }
