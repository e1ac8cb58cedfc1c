package score_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// reviews scores a market, and gives its assessable tenders in the order of the draw, each with its true label.
func (m market) reviews(with *score.Model) (reviews []score.Review) {
	for i, s := range (score.Scorer{Model: with, BaselineOf: m.baselines(), Budget: score.DefaultBudget}).Append(nil, m.records()...) {
		if s.Status != tender.NotAssessable {
			reviews = append(reviews, score.ReviewOf(&s, m[i].label))
		}
	}
	return inOrderOfDraw(reviews)
}

func inOrderOfDraw(reviews []score.Review) []score.Review {
	slices.SortFunc(reviews, func(a, b score.Review) int { return cmp.Compare(score.AuditRank(a.Key), score.AuditRank(b.Key)) })
	return reviews
}

// audit keeps the verdicts that reviewed picks, by a tender's place in the draw and whether it is flagged.
func audit(with *score.Model, reviews []score.Review, reviewed func(place int, flagged bool) bool) *score.Audit {
	var sample score.Sample
	for place, r := range reviews {
		if !reviewed(place, r.Score > r.Threshold) {
			r.Label = ""
		}
		if !sample.Add(r) {
			break
		}
	}
	return score.Scorer{Model: with, Budget: score.DefaultBudget}.Audit(reviews[0].Market, &sample)
}

func first(n int) func(int, bool) bool { return func(place int, _ bool) bool { return place < n } }

func falseAlarms(reviews []score.Review) score.Flags {
	return falseAlarmsAbove(reviews, reviews[0].Threshold)
}

func falseAlarmsAbove(reviews []score.Review, threshold float64) (f score.Flags) {
	for _, r := range reviews {
		if r.Label == tender.Competitive {
			f.Tenders++
			if r.Score > threshold {
				f.Flagged++
			}
		}
	}
	return f
}

func share(f score.Flags) float64 { return float64(f.Flagged) / float64(f.Tenders) }

func honestMarket(t *testing.T) market {
	return simulated(t, simulate.Config{Market: "a", Seed: 1, Tenders: 1000, Regions: 2, Trades: 2}).where(competitive)
}

func words(a *score.Audit) string { return strings.Join(a.Sentences(), "\n") }

func TestAnAuditOfAnHonestMarketGivesTheStartersRate(t *testing.T) {
	reviews := honestMarket(t).reviews(score.Starter())
	want := falseAlarms(reviews[:100])
	low, high := stats.ShareInterval(want.Flagged, 100, 0.95)
	got := audit(score.Starter(), reviews, first(100))
	if want.Flagged == 0 || got.Size != 100 || got.Competitive != want || *got.Rate != (score.Rate{Share: share(want), Low: low, High: high}) {
		t.Errorf("of %v it says:\n%s", want, words(got))
	}
	testenv.Contains(t, words(got), fmt.Sprintf("flags %d of the 100 competitive tenders", want.Flagged))
	if few := audit(score.Starter(), reviews, first(19)); few.Rate != nil {
		t.Errorf("19 tenders give %v", few.Rate)
	}
}

func TestPickedReviewsDoNotPassForASample(t *testing.T) {
	reviews := honestMarket(t).reviews(score.Starter())
	whole := audit(score.Starter(), reviews, first(200))
	if got := audit(score.Starter(), reviews, func(_ int, flagged bool) bool { return flagged }); got.Rate != nil {
		t.Errorf("reviews of the flags give %v", got.Rate)
	}
	if got := audit(score.Starter(), reviews, func(place int, _ bool) bool { return place >= 100 }); got.Rate != nil {
		t.Errorf("reviews of all but the sample give %v", got.Rate)
	}
	got := audit(score.Starter(), reviews, func(place int, flagged bool) bool { return place < 200 || flagged && place > 200 })
	if *got.Rate != *whole.Rate {
		t.Errorf("reviews of the flags beyond the sample move %v to %v", whole.Rate, got.Rate)
	}

	got = audit(score.Starter(), reviews, func(place int, flagged bool) bool { return place < 200 && !flagged })
	if got.Rate.Share != 0 || got.Rate.High < whole.Rate.High-0.01 {
		t.Errorf("with the flags passed over, %v becomes %v", whole.Rate, got.Rate)
	}
	testenv.Contains(t, words(got), "unreviewed", "the interval allows for any verdicts")
	if _, err := got.Propose(); !errors.As(err, new(*score.CalibrationError)) {
		t.Errorf("a sample with gaps may set the threshold: %v", err)
	}
}

func calibrate(t *testing.T, a *score.Audit) (*score.Proposal, *score.Model) {
	t.Helper()
	proposal, err := a.Propose()
	testenv.Must(t, err)
	return proposal, must(t)(score.Load(must(t)(proposal.Model()).Bytes()))
}

func TestAnAuditSetsTheThresholdAndThenCannotTestIt(t *testing.T) {
	m := honestMarket(t)
	before := m.reviews(score.Starter())
	proposal, model := calibrate(t, audit(score.Starter(), before, first(99)))
	after := m.reviews(model)
	// Of 99, the fifth highest is the threshold, and a further tender lies above it with a chance of 5 in 100.
	if got := falseAlarms(after[:99]); got.Flagged != 4 || proposal.Rate.Share != 0.05 {
		t.Errorf("it flags %v, and expects %v", got, proposal.Rate)
	}
	for i, r := range after {
		if r.Score != before[i].Score || r.Threshold != proposal.Threshold {
			t.Fatalf("%+v becomes %+v", before[i], r)
		}
	}
	for _, a := range m.screen(model) {
		if mentions(a.Notes, "unverified") || a.FalseAlarmRate() != score.DefaultBudget {
			t.Fatalf("got %+v", a)
		}
	}
	testenv.Contains(t, model.Card().String(), "set on 99 competitive tenders", score.Starter().ID())

	if stale := audit(model, before, first(99)); stale.Rate != nil {
		t.Errorf("the earlier model's scores give %v", stale.Rate)
	}
	same := audit(model, after, first(99))
	if _, err := same.Propose(); !same.Expected || *same.Rate != *proposal.Rate || err == nil {
		t.Errorf("the same sample gives %v and:\n%s", err, words(same))
	}
	testenv.Contains(t, words(same), "no measurement")
	if longer := audit(model, after, first(300)); longer.Expected || longer.Rate.Share != share(falseAlarms(after[99:300])) {
		t.Errorf("a longer sample gives:\n%s", words(longer))
	}
}

func TestAnAuditsThresholdHoldsInItsMarketAndForItsBudgets(t *testing.T) {
	m := honestMarket(t)
	proposal, model := calibrate(t, audit(score.Starter(), m.reviews(score.Starter()), first(99)))
	one := m[:1]
	for name, want := range map[string]float64{"a": proposal.Threshold, tender.DefaultMarket: proposal.Threshold, "b": 1 - score.DefaultBudget} {
		if got := one.renamed(name).screen(model)[0].Threshold; got != want {
			t.Errorf("in the market %s it is %v, want %v", name, got, want)
		}
	}
	last := 0.0
	for _, budget := range []float64{0.5, 0.1, 0.05, 0.01, 0.009, 0.0001} {
		threshold := one.assess(model, m, budget)[0].Threshold
		if threshold < last || threshold < 0.5 {
			t.Errorf("at a budget of %v it falls from %v to %v", budget, last, threshold)
		}
		last = threshold
	}
}

func TestAForestIsAuditedByTreesThatHadNotSeenTheTender(t *testing.T) {
	m := withCartels(t, "a", 1)
	forest := train(t, m)
	reviews := m.reviews(forest)
	got := audit(forest, reviews, first(len(reviews)))
	// Its threshold is a vote for a tender that it had not seen, which about 5% of such votes exceed.
	if seen := share(falseAlarms(reviews)); got.Rate.Share <= seen || math.Abs(got.Rate.Share-score.DefaultBudget) > 0.035 {
		t.Errorf("it flags %v of the competitive tenders that it was taught, and:\n%s", seen, words(got))
	}

	payload, _, err := envelope.Open(forest.Bytes(), score.FileKind, score.FileVersion)
	testenv.Must(t, err)
	payload = regexp.MustCompile(`,"out_of_bag":\{[^}]*\}`).ReplaceAll(bytes.Clone(payload), nil)
	earlier := must(t)(score.Load(envelope.Seal(score.FileKind, score.FileVersion, payload)))
	reviews = m.reviews(earlier)
	got = audit(earlier, reviews, first(len(reviews)))
	heldBack := falseAlarms(slices.DeleteFunc(reviews, func(r score.Review) bool { return !score.HeldBack(r.Key) }))
	if got.Rate.Share != share(heldBack) {
		t.Errorf("an earlier release's forest flags %v of those held back, and:\n%s", heldBack, words(got))
	}
}

// The true rate of a threshold is the share of all the market's competitive tenders that lie above it.
func TestAnAuditsIntervalsCoverTheTrueRate(t *testing.T) {
	const draws, size = 400, 100
	const leastCovered = 0.917 // three standard errors under the level
	for _, name := range []string{"swiss", "ohio", "korea"} {
		t.Run(name, func(t *testing.T) {
			all := slices.DeleteFunc(public(t, name).reviews(score.Starter()), func(r score.Review) bool { return r.Label == "" })
			truth := share(falseAlarms(all))
			random := rand.New(rand.NewPCG(1, 0))
			var measured, proposed, expected, rates float64
			for range draws {
				random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
				a := audit(score.Starter(), all, first(size))
				if a.Rate.Low <= truth && truth <= a.Rate.High {
					measured++
				}
				if a.Competitive.Tenders < score.MinAudited {
					continue
				}
				proposal, err := a.Propose()
				testenv.Must(t, err)
				proposed++
				rate := share(falseAlarmsAbove(all, proposal.Threshold))
				rates += rate
				if proposal.Rate.Low <= rate && rate <= proposal.Rate.High {
					expected++
				}
			}
			t.Logf("the rate of %.3f is covered in %v of %d; with the audit's threshold it averages %.3f, and is covered in %v of %v",
				truth, measured, draws, rates/proposed, expected, proposed)
			if measured < leastCovered*draws || expected < leastCovered*proposed || !(rates/proposed <= score.DefaultBudget) {
				t.Error("too few are covered, or the budget is overspent")
			}
		})
	}
}
