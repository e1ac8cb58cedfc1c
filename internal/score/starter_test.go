package score_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// scattered is an honest market whose bids are log-normal with this deviation.
func scattered(tenders, bids int, deviation float64) (m market) {
	random := rand.New(rand.NewPCG(uint64(bids), 1))
	for range tenders {
		amounts := make([]float64, bids)
		for i := range amounts {
			amounts[i] = math.Exp(deviation * random.NormFloat64())
		}
		m = append(m, bidding(amounts...))
	}
	return m
}

func TestACleanMarketStaysWithinTheBudget(t *testing.T) {
	share := flaggedShare(simulated(t, simulate.Config{Seed: 1}).screen(score.Starter()))
	t.Logf("simulated: %.3f", share)
	if share > score.DefaultBudget {
		t.Errorf("%.3f of a clean market is flagged", share)
	}
	for _, deviation := range []float64{0.02, 0.05, 0.1, 0.3} {
		for _, bids := range []int{3, 4, 6, 12} {
			share := flaggedShare(scattered(500, bids, deviation).screen(score.Starter()))
			t.Logf("%d bids that scatter by %v: %.3f", bids, deviation, share)
			// Were flags a quota, large honest tenders would have their 5%.
			if share > 0.1 || bids == 12 && share > 0.01 {
				t.Errorf("%.3f of honest tenders with %d bids that scatter by %v are flagged", share, bids, deviation)
			}
		}
	}
}

func TestAWhollyRiggedMarketIsNotMissed(t *testing.T) {
	for cover, least := range map[simulate.Cover]float64{simulate.SpacedCover: 0.4, simulate.TiedCover: 0.5, simulate.CloseCover: 0.9} {
		m := simulated(t, simulate.Config{Seed: 2, Tenders: 500, AllRigged: true, Styles: []simulate.Style{{Complete: true, Cover: cover}}})
		out := m.screen(score.Starter())
		share := flaggedShare(out)
		t.Logf("cover %d: %.3f", cover, share)
		if !mentions(out[0].Notes, "rigged throughout") {
			t.Errorf("cover %d: the notes are %q", cover, out[0].Notes)
		}
		if share < least {
			t.Errorf("only %.3f of a wholly rigged market is flagged (cover %d)", share, cover)
		}
	}
}

func TestAStarterCarriesOverToAMarketItNeverSaw(t *testing.T) {
	seen := withCartels(t, "seen", 3)
	unseen := withCartels(t, "unseen", 4)
	lowCV := unseen.aucOf(func(i int) float64 { return -unseen[i].Predictors[screens.CV] })
	for _, starter := range []*score.Model{score.Starter(), must(t)(score.FitStarter(seen.examples(), seen.baselines()))} {
		auc := unseen.auc(unseen.screen(starter))
		alarms := flaggedShare(unseen.where(competitive).assess(starter, unseen, score.DefaultBudget))
		caught := flaggedShare(unseen.where(collusive).assess(starter, unseen, score.DefaultBudget))
		t.Logf("AUC %.3f (low CV %.3f), false alarms %.3f, caught %.3f", auc, lowCV, alarms, caught)
		if !(auc > lowCV && alarms <= 0.1 && caught >= 0.15) {
			t.Errorf("%s falls short", starter.ID())
		}
	}
}

func TestWildTendersDoNotMakeTheRestLookClose(t *testing.T) {
	honest := scattered(500, 5, 0.09)
	with := slices.Concat(honest, scattered(60, 5, 2))
	if share := flaggedShare(honest.assess(score.Starter(), with, score.DefaultBudget)); share > score.DefaultBudget {
		t.Errorf("%.3f of the honest tenders are flagged", share)
	}
}

// invariant holds that another currency, other names, other days of the year and another order leave every score as it was.
func invariant(t *testing.T, m market) {
	t.Helper()
	want := map[tender.Key]tender.Assessment{}
	for i, a := range m.screen(score.Starter()) {
		want[m[i].Key] = a
	}
	for _, rate := range []float64{0.0073, 131.7} {
		other := m.changed(func(o *tender.Opening) {
			o.Date = tender.NewDate(o.Date.Time().Year(), 1, 1)
			convert(o, rate)
			renamed := map[string]string{} // a firm with two bids stays one firm
			for i := range o.Bids {
				b := &o.Bids[i]
				if b.BidderID == "" || renamed[b.BidderID] == "" {
					renamed[b.BidderID] = fmt.Sprint(len(o.Bids) - i)
				}
				b.BidderID, b.BidderName = renamed[b.BidderID], ""
			}
		}).shuffled(5)
		for i, got := range other.screen(score.Starter()) {
			if was := want[other[i].Key]; got.Status != was.Status || math.Abs(got.Score-was.Score) > 1e-9 || len(got.Subgroup) != len(was.Subgroup) {
				t.Fatalf("at a rate of %v, %v goes from %+v to %+v", rate, other[i].Key, was, got)
			}
		}
	}
}

func TestScoresAreInvariant(t *testing.T) { invariant(t, withCartels(t, "a", 6)) }

func TestTiedLosersAreTheWidestGap(t *testing.T) {
	tied := bidding(100, 110, 110, 110).alone(score.Starter())
	if tied.Status != tender.Flagged || !mentions(tied.Reasons[:1], "the 3 losing bids are identical and 10% above the lowest") {
		t.Errorf("perfect cover bids give %+v", tied)
	}
	for _, k := range []known{bidding(100, 110, 110, 110.01), bidding(100, 109, 110, 111), bidding(100, 103, 107, 110), bidding(100, 100, 100, 110)} {
		if a := k.alone(score.Starter()); a.Score > tied.Score {
			t.Errorf("%s scores %v, above the tie's %v", k.TenderID, a.Score, tied.Score)
		}
	}
}

func TestIdenticalBidsAreFlagged(t *testing.T) {
	if a := bidding(7, 7, 7, 7).alone(score.Starter()); a.Status != tender.Flagged || !mentions(a.Reasons, "4 bids are identical") {
		t.Errorf("got %+v", a)
	}
}

func TestTwoBidsAreRankedButNotFlaggedForCloseness(t *testing.T) {
	near := bidding(100, 100.01).alone(score.Starter())
	far := bidding(100, 130).alone(score.Starter())
	if near.Status != tender.Clear || !(near.Score > far.Score) || !mentions(near.Notes, "only two bids") {
		t.Errorf("near: %+v; far: %+v", near, far)
	}
}

func TestFromFourBidsOnTheirNumberPlaysNoPart(t *testing.T) {
	k := bidding(100, 103, 104, 106)
	want := k.alone(score.Starter()).Score
	k.Predictors[screens.NbrBids] = 20
	if got := k.alone(score.Starter()).Score; got != want {
		t.Errorf("the score moves from %v to %v", want, got)
	}
}

func TestAFittedStarterHasNotSeenTheHeldBackQuarter(t *testing.T) {
	m := withCartels(t, "a", 7)
	probe := bidding(100, 103, 104, 106)
	want := must(t)(score.FitStarter(m.examples(), m.baselines()))
	if got := must(t)(score.FitStarter(m.shuffled(1).examples(), m.baselines())); !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Error("the order of the examples changes the file")
	}
	if got := must(t)(score.FitStarter(flipHeldBack(m.examples()), m.baselines())); probe.alone(got).Score != probe.alone(want).Score {
		t.Error("held-back labels change the scores")
	}
	if len(want.Bytes()) > 1000 || want.Card().Credit != "" {
		t.Errorf("a starter should hold a few figures, and owe no credit for data it never saw: %s", want.Bytes())
	}
}

func TestAStarterIsNotFittedOnOtherAwardRules(t *testing.T) {
	m := withCartels(t, "a", 7).changed(averageBid)
	_, err := score.FitStarter(m.examples(), m.baselines())
	if _, ok := errors.AsType[*score.LabelsError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func averageBid(o *tender.Opening) { o.AwardRule = "average-bid" }

func flipHeldBack(examples []score.Example) []score.Example {
	for i, e := range examples {
		examples[i].Collusive = e.Collusive != score.HeldBack(e.Record.Key)
	}
	return examples
}
