package score_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func challenge(t *testing.T, incumbent *score.Model, m market) score.Decision {
	t.Helper()
	d, err := score.Challenge(t.Context(), incumbent, m.examples(), m.baselines(), score.DefaultBudget, score.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// scrambled deals the labels out anew among the labelled tenders.
func scrambled(m market, seed uint64) market {
	m = m.where(labelled)
	for i, k := range m.shuffled(seed) {
		m[i].label = k.label
	}
	return m
}

func scrambledFail(t *testing.T, m market) {
	t.Helper()
	for seed := range uint64(20) {
		d, err := score.Challenge(t.Context(), score.Starter(), scrambled(m, seed).examples(), m.baselines(), score.DefaultBudget, quick)
		if err != nil || d.Promote || d.Candidate == nil || !strings.Contains(d.Why, "no better than chance") {
			t.Errorf("seed %d: promoted %v: %s, %v", seed, d.Promote, d.Why, err)
		}
	}
}

func TestScrambledVerdictsFailTheGate(t *testing.T) { scrambledFail(t, withCartels(t, "a", 1)[:500]) }

func TestGoodVerdictsPromoteAModelOnce(t *testing.T) {
	m := withCartels(t, "a", 1)
	first := challenge(t, score.Starter(), m)
	if !first.Promote || first.CandidateResult.AUC < first.IncumbentResult.AUC {
		t.Fatal(first.Why)
	}
	// More tenders without labels move the baseline, but teach nothing.
	more := simulated(t, simulate.Config{Market: "a", Seed: 9, Tenders: 300})
	for i := range more {
		more[i].label = ""
	}
	if again := challenge(t, must(t)(score.Load(first.Candidate.Bytes())), slices.Concat(m, more)); again.Promote || !strings.Contains(again.Why, "nothing new") {
		t.Error(again.Why)
	}
}

func TestAWorseCandidateIsNotPromoted(t *testing.T) {
	m := withCartels(t, "a", 1)
	incumbent, noisy := train(t, m), slices.Clone(m)
	for i, k := range m.shuffled(1) {
		if !score.HeldBack(m[i].Key) && i%5 < 3 {
			noisy[i].label = k.label
		}
	}
	if d := challenge(t, incumbent, noisy); d.Promote || !strings.Contains(d.Why, "worse than the model in use") {
		t.Error(d.Why)
	}
}

func TestTooFewLabelsOrOneClassKeepTheModel(t *testing.T) {
	m := withCartels(t, "a", 1)
	for _, c := range []struct {
		why     string
		tenders market
	}{
		{"too few labels", nil},
		{"too few labels", m.shuffled(1)[:40]},
		{"too few labels", m.where(func(k known) bool { return !score.HeldBack(k.Key) })},
		{"one class only", m.where(collusive)},
		{"one class only", m.where(competitive)},
	} {
		if d := challenge(t, score.Starter(), c.tenders); d.Promote || d.Candidate != nil || !strings.Contains(d.Why, c.why) {
			t.Errorf("want %q, got %+v", c.why, d)
		}
		_, err := score.Train(t.Context(), c.tenders.examples(), nil, quick)
		if _, ok := errors.AsType[*score.LabelsError](err); !ok {
			t.Errorf("want a LabelsError, got %v", err)
		}
	}
}

func TestAChallengeTakesOneMarket(t *testing.T) {
	m := slices.Concat(withCartels(t, "a", 1), withCartels(t, "b", 2))
	if _, err := score.Challenge(t.Context(), score.Starter(), m.examples(), nil, score.DefaultBudget, quick); err == nil {
		t.Error("no error")
	}
}

func TestAQuarterIsHeldBackWhateverTheMarketAndTheAudit(t *testing.T) {
	var held, audited, both int
	for i := range 40_000 {
		key := tender.Key{Market: "a", TenderID: fmt.Sprint(i / 2), LotID: fmt.Sprint(i % 2)}
		renamed := key
		renamed.Market = "b"
		if score.HeldBack(key) != score.HeldBack(renamed) {
			t.Fatalf("the market's name decides whether %v is held back", key)
		}
		inAudit := score.AuditRank(key) < 1<<61 // an eighth
		if inAudit {
			audited++
		}
		if score.HeldBack(key) {
			held++
			if inAudit {
				both++
			}
		}
	}
	// The counts are near 10,000, 5,000 and 1,250. They are pinned because stored models rely on the hash.
	if got := fmt.Sprint(held, audited, both); got != "9966 5159 1270" {
		t.Errorf("held back, audited and both: %s", got)
	}
}
