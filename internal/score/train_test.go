package score_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var quick = score.Options{Trees: 50}

func train(t *testing.T, m market) *score.Model {
	t.Helper()
	return must(t)(score.Train(t.Context(), m.examples(), m.baselines(), quick))
}

func scores(out []tender.Assessment) (all []float64) {
	for _, a := range out {
		all = append(all, a.Score)
	}
	return all
}

func TestTrainingGivesTheSameFileInAnyOrderAndOnAnyThreads(t *testing.T) {
	m := withCartels(t, "a", 1)
	want, done := train(t, m), 0
	o := score.Options{Trees: quick.Trees, Threads: 3, Progress: func(d, total int) { done = d * 100 / total }}
	got := must(t)(score.Train(t.Context(), m.shuffled(1).examples(), m.baselines(), o))
	if !bytes.Equal(got.Bytes(), want.Bytes()) || done != 100 || !regexp.MustCompile(`^forest-[0-9a-f]{12}$`).MatchString(got.ID()) {
		t.Errorf("got %s at %d%%, want %s", got.ID(), done, want.ID())
	}
	o.Seed = 1
	if other := must(t)(score.Train(t.Context(), m.examples(), m.baselines(), o)); other.ID() == want.ID() {
		t.Error("the seed changes nothing")
	}
}

func TestAForestHasNotSeenTheHeldBackQuarter(t *testing.T) {
	m := withCartels(t, "a", 1)
	want := train(t, m).Card().Markets[0]
	got := must(t)(score.Train(t.Context(), flipHeldBack(m.examples()), m.baselines(), quick)).Card().Markets[0]
	if !slices.Equal(got.Importances, want.Importances) || got.HeldBack.AUC > 0.3 || want.HeldBack.AUC < 0.7 {
		t.Errorf("with the held-back labels flipped, %+v becomes %+v", want, got)
	}
}

func TestEverySetOfPredictorsTrainsAndExplains(t *testing.T) {
	m := withCartels(t, "a", 1)
	for set := screens.M1; set <= screens.M5; set++ {
		trained := must(t)(score.Train(t.Context(), m.examples(), m.baselines(), score.Options{Trees: 20, Predictors: set}))
		card := trained.Card()
		if _, err := json.Marshal(card); err != nil || len(card.Predictors) != len(set.Columns()) || !strings.Contains(card.String(), "unverified") {
			t.Errorf("%v: %v\n%v", set, err, card)
		}
		for _, a := range m.screen(trained) {
			if a.Status == tender.Flagged && (mentions(a.Reasons, "NaN") || mentions(a.Reasons, "  ") || mentions(a.Reasons, "%!")) {
				t.Fatalf("%v: %q", set, a.Reasons)
			}
		}
	}
}

func TestTrainingStopsOnBadOptionsOrWhenCancelled(t *testing.T) {
	m := withCartels(t, "a", 1)
	for _, o := range []score.Options{{Trees: -1}, {Predictors: 9}} {
		if _, err := score.Train(t.Context(), m.examples(), nil, o); err == nil {
			t.Errorf("%+v: no error", o)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := score.Challenge(ctx, score.Starter(), m.examples(), nil, score.DefaultBudget, quick); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOneMarketsLabelsDoNotTouchAnothersScores(t *testing.T) {
	a := withCartels(t, "a", 1)
	b := withCartels(t, "b", 2)
	few := withCartels(t, "few", 3)[:40]
	onlyA := train(t, a)
	all := train(t, slices.Concat(a, scrambled(b, 1), few))
	if !slices.Equal(scores(a.screen(all)), scores(a.screen(onlyA))) {
		t.Error("b's labels change a's scores")
	}
	if leftOut := all.Card().LeftOut; len(leftOut) != 1 || !mentions(leftOut, `"few"`) {
		t.Errorf("left out: %q", leftOut)
	}
	for _, with := range []*score.Model{onlyA, all} {
		if out := few.screen(with); !slices.Equal(scores(out), scores(few.screen(score.Starter()))) || !mentions(out[0].Notes, "trained on another market") {
			t.Errorf("a market without a forest gets %+v", out[0])
		}
	}
}

func TestAnUnnamedMarketMayBeTheOneTrainedOn(t *testing.T) {
	a := withCartels(t, "a", 1)
	trained := train(t, a)
	if out := a.renamed("").screen(trained); !slices.Equal(scores(out), scores(a.screen(trained))) || !mentions(out[0].Notes, "only if this is the same market") {
		t.Errorf("got %+v", out[0])
	}
}

func TestAForestLeavesUnfamiliarTendersToTheStarter(t *testing.T) {
	trained := train(t, withCartels(t, "", 1).renamed("").where(func(k known) bool { return len(k.Bids) >= 4 }))
	for note, k := range map[string]known{"this number of bids": bidding(100, 100.1), "this far apart": bidding(1, 30, 900, 27000)} {
		if a := k.alone(trained); a.Score != k.alone(score.Starter()).Score || !mentions(a.Notes, note) {
			t.Errorf("%s gives %+v", k.TenderID, a)
		}
	}
	k := market{bidding(100, 103, 104, 106)}
	if a := k.assess(trained, nil, 1e-5)[0]; !mentions(a.Notes, "so small a false-alarm budget") {
		t.Errorf("a budget that its evidence cannot keep gives %+v", a)
	}
	if a := k.changed(averageBid)[0].alone(trained); a.Status != tender.NotAssessable {
		t.Errorf("an award rule that it never saw gives %+v", a)
	}
}

func TestAModelTrainedOnAnotherAwardRuleAssessesIt(t *testing.T) {
	m := withCartels(t, "a", 1).changed(averageBid)
	d := challenge(t, score.Starter(), m)
	if auc := m.auc(m.screen(d.Candidate)); !d.Promote || auc < 0.8 {
		t.Errorf("AUC %.3f: %s", auc, d.Why)
	}
}

// With about ten held-back competitive tenders, their plain 95th percentile would let some 9% through.
func TestTheThresholdKeepsTheBudgetOnFewLabels(t *testing.T) {
	if testing.Short() {
		t.Skip("trains 50 forests")
	}
	all := simulated(t, simulate.Config{Seed: 1, Tenders: 4000, Regions: 2, Trades: 2, Cartels: 4})
	for _, labels := range []int{120, 300} {
		var shares []float64
		for seed := range uint64(25) {
			m := all.shuffled(seed)
			if trained, err := score.Train(t.Context(), m[:labels].examples(), all.baselines(), quick); err == nil {
				shares = append(shares, flaggedShare(m[labels:][:800].where(competitive).assess(trained, all, score.DefaultBudget)))
			}
		}
		var mean float64
		for _, share := range shares {
			mean += share / float64(len(shares))
		}
		t.Logf("%d labels: false alarms %.3f over %d models", labels, mean, len(shares))
		if len(shares) < 5 || mean < 0.01 || mean > 0.06 {
			t.Errorf("%d labels: the budget of 5%% is not kept", labels)
		}
	}
}

func TestOnlyAnAuditSampleVerifiesTheRate(t *testing.T) {
	m := withCartels(t, "a", 1)
	for audited, verified := range map[int]bool{0: false, score.MinAudited - 1: false, 200: true} {
		examples := m.shuffled(1).examples()
		for i := range audited {
			examples[i].Audited = true
		}
		trained := must(t)(score.Train(t.Context(), examples, m.baselines(), quick))
		if trained.Card().Markets[0].Verified != verified || mentions(m.screen(trained)[0].Notes, "unverified") == verified {
			t.Errorf("with %d audited:\n%v", audited, trained.Card())
		}
	}
}

func TestLoadRefusesWhatIsNotAModel(t *testing.T) {
	file := train(t, withCartels(t, "a", 1)).Bytes()
	payload, _, _ := envelope.Open(file, score.FileKind, 2)
	bad := map[string][]byte{"empty": nil, "cut": file[:len(file)/2], "later": envelope.Seal(score.FileKind, 3, payload)}
	for _, change := range [][2]string{
		{`"scale":`, `"scale":-`}, {`"kind":"forest"`, `"kind":"starter"`}, {`"M4"`, `"M1"`}, {`"prices":true`, `"prices":false`}, {`"forest":"`, `"forest":"AAAA`},
		{`"forests":[`, `"forests":[null,`}, {`"held_back":[`, `"held_back":[2,`}, {`{`, `[`},
	} {
		bad[fmt.Sprint(change)] = envelope.Seal(score.FileKind, 2, bytes.Replace(payload, []byte(change[0]), []byte(change[1]), 1))
	}
	for name, file := range bad {
		if _, err := score.Load(file); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
