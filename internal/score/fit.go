package score

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	priorGapWeight = 0.25
	leastScale     = 0.05
)

// FitStarter fits a starter to the lowest-price tenders of one market or more, leaving out the held-back quarter. It
// learns from those of four bids or more. It fails with a *LabelsError where no market has labels enough.
func FitStarter(examples []Example, baselineOf func(market string) *Baseline) (*Model, error) {
	markets, leftOut, err := sufficient(byMarket(slices.DeleteFunc(slices.Clone(examples), func(e Example) bool {
		return awardRule(e.Record) != tender.LowestPrice || e.Record.Predictors[screens.NbrBids] < 4
	})))
	if err != nil {
		return nil, fmt.Errorf("a starter learns from lowest-price tenders of four bids or more: %w", err)
	}
	// A handful of cartels is little to go by, so they move the weight only half way from its prior.
	s := starter{GapWeight: tidy((priorGapWeight + bestGapWeight(markets)) / 2)}

	var competitive []float64
	for _, l := range markets {
		tightness := tightnessOf(lookUp(baselineOf, l.market))
		for _, e := range l.training {
			if !e.Collusive {
				competitive = append(competitive, s.suspicion(&e.Record.Predictors, tightness))
			}
		}
	}
	// Quartiles, because the far tail of "competitive" tenders holds the rigging that nobody found.
	slices.Sort(competitive)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, competitive, nil) }
	s.Centre = tidy(quantile(0.5))
	s.Scale = max(tidy((quantile(0.75)-quantile(0.25))/(2*math.Log(3))), leastScale)

	m := &Model{content: content{Starter: s, Card: Card{
		Kind:       KindStarter,
		Predictors: []string{screens.Name(screens.CV), screens.Name(screens.Median3CV), screens.Name(screens.RDALT)},
		LeftOut:    leftOut,
	}}}
	for _, l := range markets {
		m.content.Card.Markets = append(m.content.Card.Markets, MarketCard{Market: l.market, AwardRules: []string{tender.LowestPrice}})
	}
	return m.finish(markets, baselineOf)
}

// bestGapWeight is the weight, in twentieths up to 1, that ranks best within the markets. Each market counts the same.
func bestGapWeight(markets []labelled) (best float64) {
	var bestAUCs float64
	for step := range 21 {
		s, aucs := starter{GapWeight: float64(step) / 20}, 0.0
		for _, l := range markets {
			scores := make([]float64, len(l.training))
			for i, e := range l.training {
				scores[i] = s.suspicion(&e.Record.Predictors, 0)
			}
			aucs += stats.AUC(scores, labels(l.training))
		}
		if aucs > bestAUCs {
			best, bestAUCs = s.GapWeight, aucs
		}
	}
	return best
}

// tidy keeps four decimals, so that the last bits of one processor's logarithm do not reach a model's file.
func tidy(x float64) float64 { return math.Round(x*1e4) / 1e4 }
