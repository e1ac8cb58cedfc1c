package score_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// with is a copy of the tender, changed.
func (k known) with(change func(*tender.Opening)) known { return market{k}.changed(change)[0] }

func estimated(estimate float64) func(*tender.Opening) {
	return func(o *tender.Opening) { o.Estimate = estimate }
}

func TestAHigherPriceScoresHigherAndAnIncredibleOneCountsForNothing(t *testing.T) {
	k, previous := bidding(100, 104, 111, 120), 0.0
	for _, estimate := range []float64{150, 110, 100, 80, 50} {
		a := k.with(estimated(estimate)).alone(score.Starter())
		if !(a.Score > previous) {
			t.Errorf("with an estimate of %v the score is %v, after %v", estimate, a.Score, previous)
		}
		previous = a.Score
	}
	for _, estimate := range []float64{1, 1000} {
		if a := k.with(estimated(estimate)).alone(score.Starter()); a.Score != k.alone(score.Starter()).Score || !mentions(a.Notes, "a slip or another unit") {
			t.Errorf("an estimate of %v gives %+v", estimate, a)
		}
	}
}

func TestTwoBidsAreFlaggedOnTheirPrice(t *testing.T) {
	honest := simulated(t, simulate.Config{Market: tender.DefaultMarket, Seed: 1})
	a := market{bidding(100, 112).with(estimated(60))}.assess(score.Starter(), honest, score.DefaultBudget)[0]
	if a.Status != tender.Flagged || !a.OnPriceAlone() || !strings.HasPrefix(a.Reasons[0], "the winning bid is 167% of the estimate, where this market's") ||
		!slices.Equal(a.Subgroup, []int{0, 1}) || mentions(a.Reasons, "within") {
		t.Errorf("got %+v", a)
	}
}

func TestBidsThatMustLieCloseAreNoEvidence(t *testing.T) {
	bunched := bidding(100, 100.1, 100.15, 100.2, 100.3)
	if a := bunched.alone(score.Starter()); a.Status != tender.Flagged {
		t.Fatalf("with nothing to explain them, close bids give %+v", a)
	}
	for name, c := range map[string]struct {
		change func(*tender.Opening)
		status tender.Status
		says   string
	}{
		"a floor":                  {func(o *tender.Opening) { o.Floor = 99 }, tender.Clear, "rivals bunch there"},
		"a floor far below":        {func(o *tender.Opening) { o.Floor = 80 }, tender.Flagged, "lie within"},
		"five of 300":              {func(o *tender.Opening) { o.Offers, o.Estimate = 300, 110 }, tender.Clear, "not listed"},
		"five of 300, and no more": {func(o *tender.Opening) { o.Offers = 300 }, tender.NotAssessable, "not listed"},
		"five of six":              {func(o *tender.Opening) { o.Offers = 6 }, tender.Flagged, "lie within"},
	} {
		if a := bunched.with(c.change).alone(score.Starter()); a.Status != c.status || !mentions(slices.Concat(a.Reasons, a.Notes), c.says) {
			t.Errorf("%s: %+v", name, a)
		}
	}
}

func TestALowestBidThatWasPassedOverIsNotSaidToBeCovered(t *testing.T) {
	a := bidding(100, 104, 104.01, 104.02).with(func(o *tender.Opening) { o.Bids[1].Winner = true }).alone(score.Starter())
	if a.Status != tender.Flagged || mentions(a.Reasons, "lowest") {
		t.Errorf("got %+v", a)
	}
}

// In a market that is mostly rigged, a flagged tender's bids are often further apart than the median's.
func TestEveryComparisonInAReasonSupportsItsFlag(t *testing.T) {
	rigged := simulated(t, simulate.Config{Seed: 2, Tenders: 500, AllRigged: true, Styles: []simulate.Style{{Complete: true, Cover: simulate.CloseCover}}})
	for _, m := range []market{rigged, withCartels(t, "a", 1)} {
		baseline := m.baselines()(m[0].Market)
		for i, a := range m.screen(score.Starter()) {
			p := &m[i].Predictors
			if mentions(a.Reasons, "of each other; this market's median") && p[screens.SPD] >= baseline.Median(screens.SPD) ||
				mentions(a.Reasons, "losing bids; this market's median") && p[screens.RDALT] <= baseline.Median(screens.RDALT) ||
				slices.ContainsFunc(a.Drivers, func(d tender.Driver) bool { return d.Predictor == tender.PricePredictor && d.Value <= d.MarketMedian }) {
				t.Fatalf("got %+v", a)
			}
		}
	}
}

func TestTheDefaultForestLearnsPricesAndThePapersSetsDoNot(t *testing.T) {
	m := simulated(t, simulate.Config{Seed: 1, Tenders: 1000, Regions: 2, Trades: 2, Cartels: 4, Styles: []simulate.Style{{Complete: true, Cover: simulate.SpreadCover}}})
	priced := train(t, m)
	plain := must(t)(score.Train(t.Context(), m.examples(), m.baselines(), score.Options{Trees: quick.Trees, Predictors: screens.M4}))
	with, without := priced.Card().Markets[0].HeldBack.AUC, plain.Card().Markets[0].HeldBack.AUC
	if !(with > without+0.1) || len(plain.Card().Predictors) != len(screens.M4.Columns()) {
		t.Errorf("the held-back AUC is %.3f by default, and %.3f on M4", with, without)
	}
	for _, a := range m.screen(priced) {
		if slices.ContainsFunc(a.Drivers, func(d tender.Driver) bool { return math.IsNaN(d.Value) }) {
			t.Fatalf("an undefined predictor is cited: %+v", a)
		}
	}
}
