package score_test

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// These tests log the figures of docs/results.md: go test ./internal/score -run Public -v

var update = flag.Bool("update", false, "rewrite starter.model from the public data")

func fitOn(t *testing.T, names ...string) *score.Model {
	t.Helper()
	var all market
	for _, name := range names {
		all = append(all, public(t, name)...)
	}
	return must(t)(score.FitStarter(all.examples(), all.baselines()))
}

// sample keeps the tenders on which markets are compared: labelled, with four bids or more, and on Swiss a collusive
// one only where all bidders or at least four are members.
func sample(k known) bool {
	bids := int(k.Predictors[screens.NbrBids])
	return k.Assessable() && bids >= 4 && (competitive(k) || collusive(k) && (k.Market != "swiss" || k.members == bids || k.members >= 4))
}

func TestPublicDataGivesTheEmbeddedStarter(t *testing.T) {
	fitted := fitOn(t, "korea", "okinawa", "swiss")
	if *update {
		if err := os.WriteFile("starter.model", fitted.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if !bytes.Equal(fitted.Bytes(), score.Starter().Bytes()) {
		t.Errorf("the embedded starter is %s, but the data gives %s", score.Starter().ID(), fitted.ID())
	}
	t.Log("\n", score.Starter().Card())
}

// without is the starter that is fitted on the other labelled markets.
func without(t *testing.T, name string) *score.Model {
	t.Helper()
	return fitOn(t, slices.DeleteFunc([]string{"korea", "okinawa", "swiss"}, func(other string) bool { return other == name })...)
}

// fewAlarmsAlone holds the false alarms in a file of only competitive tenders to a tenth. That is 14.7 of Okinawa's 147,
// of which 15 are both dear and close, so prices may round the bound up to a whole tender.
func fewAlarmsAlone(clean market, with *score.Model) bool {
	byPattern := flaggedShare(clean.changed(estimated(0)).screen(with))
	return byPattern <= 0.10 && flaggedShare(clean.screen(with)) <= 0.10+0.5/float64(len(clean))
}

func TestPublicKoreaLeftOut(t *testing.T) {
	starter, all := without(t, "korea"), public(t, "korea")
	judge := func(m market) []tender.Assessment { return m.assess(starter, all, score.DefaultBudget) }
	overlap := all.where(func(k known) bool { return k.Date >= tender.NewDate(2014, 1, 1) && k.Date < tender.NewDate(2020, 1, 1) })
	auc, overlapAUC := all.auc(judge(all)), overlap.auc(judge(overlap))
	caught, alarms := flaggedShare(judge(all.where(collusive))), flaggedShare(judge(all.where(competitive)))
	t.Logf("AUC %.3f, and %.3f in 2014-19; caught %.3f, false alarms %.3f", auc, overlapAUC, caught, alarms)
	if !(auc >= 0.83 && overlapAUC >= 0.91 && caught >= 0.6 && alarms <= 0.08) {
		t.Error("want AUCs of 0.83 and 0.91, 60% caught and at most 8% of false alarms")
	}
	pairs := all.where(func(k known) bool { return k.OffersMade() == 2 })
	t.Logf("of two bids: caught %.3f, false alarms %.3f", flaggedShare(judge(pairs.where(collusive))), flaggedShare(judge(pairs.where(competitive))))

	unstated := all.changed(func(o *tender.Opening) { o.Floor = 0 })
	alarms = flaggedShare(unstated.where(competitive).assess(starter, unstated, score.DefaultBudget))
	t.Logf("with no floor stated: AUC %.3f, false alarms %.3f", unstated.auc(unstated.screen(starter)), alarms)
	if alarms > 0.1 {
		t.Error("a floor that is only evident does not spare the rivals who bunch at it")
	}
}

func TestPublicTsuchiuraIsNotFlaggedAtItsFloor(t *testing.T) {
	all := public(t, "tsuchiura").where(assessable)
	atFloor := all.where(func(k known) bool { return k.Stake() <= 1.02*k.Floor })
	share := flaggedShare(atFloor.assess(score.Starter(), all, score.DefaultBudget))
	t.Logf("flagged %.3f of all %d tenders, and %.3f of the %d at the floor", flaggedShare(all.screen(score.Starter())), len(all), share, len(atFloor))
	if share != 0 || len(atFloor) < 90 {
		t.Error("want none of the 95")
	}
}

func TestPublicMarketLeftOut(t *testing.T) {
	for _, c := range []struct {
		name string
		auc  float64
	}{{"swiss", 0.745}, {"okinawa", 0.905}} {
		t.Run(c.name, func(t *testing.T) {
			starter := without(t, c.name)
			all := public(t, c.name).where(assessable)
			compared := all.where(sample)
			auc := compared.auc(compared.assess(starter, all, score.DefaultBudget))
			lowCV := compared.aucOf(func(i int) float64 { return -compared[i].Predictors[screens.CV] })
			t.Logf("AUC %.3f, low CV %.3f, on %d tenders", auc, lowCV, len(compared))
			if !(auc >= c.auc && auc > lowCV) {
				t.Errorf("AUC is %.3f; want at least %.2f, and above low CV's %.3f", auc, c.auc, lowCV)
			}
			for name, tenders := range map[string]market{"the sample": compared, "all labelled": all} {
				clean, rigged := tenders.where(competitive), tenders.where(collusive)
				alarms := flaggedShare(clean.assess(starter, all, score.DefaultBudget))
				alone := flaggedShare(clean.screen(starter))
				caught := flaggedShare(rigged.assess(starter, all, score.DefaultBudget))
				wholly := flaggedShare(rigged.screen(starter))
				t.Logf("%s: false alarms %.3f, given alone %.3f; caught %.3f, given alone %.3f", name, alarms, alone, caught, wholly)
				if !(alarms <= 0.10 && fewAlarmsAlone(clean, starter) && caught >= 0.15 && wholly >= 0.10) {
					t.Errorf("%s: want at most 10%% of false alarms and at least 15%% caught", name)
				}
			}
			previous := 0.0
			for _, budget := range []float64{0.01, 0.02, 0.05, 0.1, 0.2} {
				caught := flaggedShare(compared.where(collusive).assess(starter, all, budget))
				t.Logf("budget %.2f: caught %.3f, false alarms %.3f", budget, caught, flaggedShare(compared.where(competitive).assess(starter, all, budget)))
				if caught < previous {
					t.Errorf("a budget of %v catches fewer than a smaller one", budget)
				}
				previous = caught
			}
		})
	}
}

func TestPublicMichiganIsFlaggedSparingly(t *testing.T) {
	all := public(t, "michigan").where(assessable)
	share := flaggedShare(all.screen(score.Starter()))
	t.Logf("flagged %.4f of %d assessable tenders", share, len(all))
	if !(share >= 0.005 && share <= 0.05) {
		t.Errorf("want between 0.5%% and 5%%")
	}
	for bids := 2; bids <= 4; bids++ {
		some := all.where(func(k known) bool { return min(len(k.Bids), 4) == bids })
		share := flaggedShare(some.assess(score.Starter(), all, score.DefaultBudget))
		t.Logf("%d bids (4 stands for more too): flagged %.4f of %d", bids, share, len(some))
		if share > 0.05 {
			t.Errorf("too many tenders of %d bids are flagged", bids)
		}
	}
}

func TestPublicOhioIsALimitButStaysWithinTheBudget(t *testing.T) {
	all := public(t, "ohio").where(assessable)
	compared := all.where(sample)
	alarms := flaggedShare(all.where(competitive).assess(score.Starter(), all, score.DefaultBudget))
	t.Logf("AUC %.3f on %d tenders of four bids or more, %.3f on all; false alarms %.3f, caught %.3f",
		compared.auc(compared.assess(score.Starter(), all, score.DefaultBudget)), len(compared), all.auc(all.screen(score.Starter())),
		alarms, flaggedShare(all.where(collusive).assess(score.Starter(), all, score.DefaultBudget)))
	if alarms > score.DefaultBudget {
		t.Error("the false alarms exceed the budget")
	}
}

func TestPublicTurinIsDeclinedUntilTrainedOn(t *testing.T) {
	if testing.Short() {
		t.Skip("Turin has 1.2 billion subgroups")
	}
	turin := public(t, "turin")
	for _, a := range turin.screen(score.Starter()) {
		if a.Status != tender.NotAssessable || !strings.Contains(a.Reasons[0], "average-bid") {
			t.Fatalf("the starter says %+v", a)
		}
	}
	d := challenge(t, score.Starter(), turin)
	t.Logf("low CV has AUC %.3f; promoted %v: %s", turin.aucOf(func(i int) float64 { return -turin[i].Predictors[screens.CV] }), d.Promote, d.Why)
	declined := slices.DeleteFunc(turin.screen(d.Candidate), func(a tender.Assessment) bool { return a.Status != tender.NotAssessable })
	if len(declined) > len(turin)/50 {
		t.Errorf("the trained model declines %d tenders, one because %v", len(declined), declined[0].Reasons)
	}
}

func TestPublicVerdictsPassTheGate(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on three whole markets")
	}
	for _, name := range []string{"okinawa", "swiss", "ohio"} {
		d := challenge(t, score.Starter(), public(t, name))
		t.Log(name, d.Promote, d.Why)
		if name == "okinawa" && !d.Promote {
			t.Errorf("%s is not promoted", name)
		}
	}
}

func TestPublicScrambledVerdictsFailTheGate(t *testing.T) {
	scrambledFail(t, public(t, "okinawa"))
}

func TestPublicScoresAreInvariant(t *testing.T) {
	if testing.Short() {
		t.Skip("screens three whole markets three times")
	}
	for _, name := range []string{"swiss", "okinawa", "michigan"} {
		invariant(t, public(t, name))
	}
}

func TestPublicShippedStarter(t *testing.T) {
	for _, name := range []string{"swiss", "okinawa"} {
		all := public(t, name).where(assessable)
		compared := all.where(sample)
		out := compared.assess(score.Starter(), all, score.DefaultBudget)
		var tally stats.Tally
		for i, k := range compared {
			tally.Add(collusive(k), out[i].Status == tender.Flagged)
		}
		alone := flaggedShare(all.where(competitive).screen(score.Starter()))
		wholly := flaggedShare(all.where(collusive).screen(score.Starter()))
		t.Logf("%s: AUC %.3f, false alarms %.3f, caught %.3f, precision at 2%% %.3f; all labelled, given alone: false alarms %.3f, caught %.3f",
			name, compared.auc(out), tally.FalseAlarmRate(), tally.CatchRate(), tally.Precision(0.02), alone, wholly)
		if !(tally.FalseAlarmRate() <= 0.10 && fewAlarmsAlone(all.where(competitive), score.Starter()) && min(tally.CatchRate(), wholly) >= 0.15) {
			t.Errorf("%s: want at most 10%% of false alarms and at least 15%% caught", name)
		}
	}
}
