package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// oddMarket returns bids in which a cartel's losers bid far above the winner, which no starter expects, and
// the true label of each tender.
func oddMarket(tenders int) (bids string, labels []string) {
	random := rand.New(rand.NewPCG(1, 2))
	bids = "tender_id,amount\n"
	for i := range tenders {
		label, width := "competitive", 0.1
		if i%2 == 0 {
			label, width = "collusive", 0.5
		}
		labels = append(labels, label)
		for range 5 {
			bids += fmt.Sprintf("t%d,%.2f\n", i, 1e5*(1+width*random.Float64()))
		}
	}
	return bids, labels
}

func (s *site) publishVerdicts(labels []string) {
	file := "tender_id,label\n"
	for i, label := range labels {
		file += fmt.Sprintf("t%d,%s\n", i, label)
	}
	s.do("publish", s.write("verdicts.csv", file), "--kind", "verdicts", "--market", "m")
}

// scoredBy retrains, has history scored again, and returns the report and the one model that the scores name.
func (s *site) scoredBy() (model, report string) {
	s.t.Helper()
	report = s.do("retrain", "--rescore", "--market", "m")
	for id, score := range latest(s.tail("scores"), "m") {
		if model != "" && score["model"] != model {
			s.t.Fatalf("tender %s is scored by %v, others by %s", id, score["model"], model)
		}
		model = score.text("model")
	}
	return model, report
}

func TestVerdictsPromoteScrambledOnesDoNotAndARollbackHolds(t *testing.T) {
	s := newSite(t)
	s.run("--retrain-every", "0", "--trees", "100")
	bids, labels := oddMarket(400)
	file := s.write("bids.csv", bids)
	s.do("publish", file, "--market", "m")
	starter, report := s.scoredBy()
	if !strings.HasPrefix(starter, "starter") {
		t.Fatalf("with no verdicts the model is %s\n%s", starter, report)
	}

	scrambled := slices.Clone(labels)
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(scrambled), func(i, j int) { scrambled[i], scrambled[j] = scrambled[j], scrambled[i] })
	for name, verdicts := range map[string][]string{"one class": slices.Repeat([]string{"collusive"}, 400), "scrambled": scrambled} {
		s.publishVerdicts(verdicts)
		if model, report := s.scoredBy(); model != starter {
			t.Fatalf("%s verdicts promoted %s\n%s", name, model, report)
		}
	}

	s.publishVerdicts(labels) // the latest verdicts win
	trained, report := s.scoredBy()
	if trained == starter || !strings.Contains(s.do("models"), trained) || !strings.Contains(s.do("models", "show", trained), "promotion") {
		t.Fatalf("good verdicts left %s in use\n%s", trained, report)
	}
	s.do("train", s.write("labelled.csv", withLabels(bids, labels)), "--market", "m", "--trees", "100", "--out", "m.model")
	s.sameAsScreen("m", file, "--model", "m.model") // so the trainer and the command train alike

	s.publishVerdicts(scrambled)
	if model, report := s.scoredBy(); model != trained {
		t.Fatalf("scrambled verdicts replaced %s by %s\n%s", trained, model, report)
	}

	s.publishVerdicts(labels)
	s.do("models", "rollback")
	if model, report := s.scoredBy(); model != starter || !strings.Contains(report, "pinned") {
		t.Fatalf("after a rollback the model is %s\n%s", model, report)
	}
	s.sameAsScreen("m", file)

	s.do("models", "unpin")
	if model, _ := s.scoredBy(); model != trained {
		t.Fatalf("after an unpin the model is %s, want %s", model, trained)
	}
	chunks := 0
	for _, chunk := range kafkatest.All(t, s.bus(), wire.ModelChunks) {
		if chunk.Model == trained && chunk.Index == 0 {
			chunks++
		}
	}
	if chunks != 1 {
		t.Errorf("the model was sent %d times", chunks)
	}
}

func withLabels(bids string, labels []string) string {
	lines := strings.Split(strings.TrimSpace(bids), "\n")
	lines[0] += ",label"
	for i := range lines[1:] {
		lines[i+1] += "," + labels[i/5]
	}
	return strings.Join(lines, "\n")
}

// awaitLikeScreen waits, asking for nothing, until the simulated market's flags and statuses are those that screen gives on
// a file, and its scores lie within 0.01.
func (s *site) awaitLikeScreen(screen ...string) {
	s.t.Helper()
	const market = "simulated"
	want := latest(s.rows(append([]string{"screen", "--format", "jsonl", "--market", market}, screen...)...), market)
	kafkatest.Eventually(s.t, "the stream is like the file", func() bool {
		scores, flags := latest(s.tail("scores"), market), latest(s.tail("flags"), market)
		for id, w := range want {
			got, _ := scores[id]["score"].(float64)
			wanted, _ := w["score"].(float64)
			if scores[id]["status"] != w["status"] || math.Abs(got-wanted) > 0.01 || (flags[id]["status"] == "flagged") != (w["status"] == "flagged") {
				return false
			}
		}
		return true
	})
}

func TestTheTrainerRescoresByItselfAndKeepsItsSchedule(t *testing.T) {
	s := newSite(t)
	s.run("--retrain-every", "3s", "--budget", "0.2")
	file := s.simulated("bids.csv", "--tenders", "400")
	s.do("publish", file)
	s.awaitLikeScreen(file, "--budget", "0.2")
	kafkatest.Eventually(t, "the schedule has come round", func() bool {
		return slices.ContainsFunc(kafkatest.All(t, s.bus(), wire.Retrainings), func(r wire.Retraining) bool {
			return r.Done && r.Cause == "the schedule"
		})
	})
	s.do("retrain", "--rescore")
	s.sameAsScreen("simulated", file, "--budget", "0.2")
}

func TestAnAuditSampleComesBackAsAuditVerdicts(t *testing.T) {
	s := newSite(t)
	s.run("featurizer")
	bids, _ := oddMarket(60)
	s.do("publish", s.write("bids.csv", bids))
	testenv.Must(t, s.bus().Await(t.Context(), "featurizer", wire.Openings.Spec, nil))
	small, large := s.do("audit", "--size", "5"), s.do("audit", "--size", "10")
	if !strings.HasPrefix(large, small) || strings.Count(large, "\n") != 11 {
		t.Fatalf("a sample of 5:\n%s\nof 10:\n%s", small, large)
	}
	s.do("publish", s.write("audit.csv", strings.ReplaceAll(large, ",,,,audit", ",,competitive,,audit")), "--kind", "verdicts")
	verdicts := s.tail("verdicts")
	if len(verdicts) != 10 || verdicts[0]["selection"] != "audit" {
		t.Errorf("verdicts: %v", verdicts)
	}
}

func TestAnAuditFromAFileEndsInARateAndAThreshold(t *testing.T) {
	s := newSite(t)
	s.run("featurizer", "scorer", "markets", "trainer", "--retrain-every", "0")
	file := s.simulated("bids.csv", "--tenders", "300", "--cartels", "0")
	s.do("publish", file)
	s.awaitLikeScreen(file)
	sample := s.do("audit", "--market", "simulated", "--size", "99")
	s.do("publish", s.write("audit.csv", strings.ReplaceAll(sample, ",,,,audit", ",,competitive,,audit")), "--kind", "verdicts")
	flagged := 0
	for id, score := range latest(s.tail("scores"), "simulated") {
		if score["status"] == "flagged" && strings.Contains(sample, ","+id+",") {
			flagged++
		}
	}
	rate := func() row { return s.rows("audit", "--market", "simulated", "--rate", "--format", "jsonl")[0] }
	if got := rate(); got["competitive"] != "99" || got["false_alarms"] != fmt.Sprint(flagged) || got["basis"] != "measured" {
		t.Errorf("%d are flagged, and the rate is %v", flagged, got)
	}

	s.do("audit", "--market", "simulated", "--set-threshold")
	s.do("models", "export", rate().text("model"), "--out", "audited.model")
	s.awaitLikeScreen(file, "--model", "audited.model")
	kafkatest.Eventually(t, "the sample is scored again", func() bool { return rate()["basis"] == "expected" })
	if got := rate(); got["rate"] != "0.05" {
		t.Errorf("the fifth highest of 99 scores gives %v", got)
	}
}
