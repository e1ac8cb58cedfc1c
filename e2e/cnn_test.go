package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// huddledMarket returns bids in which a cartel of half the firms bids just above the winner, but for one, and the true
// label of each tender.
func huddledMarket(tenders int) (bids string, labels []string) {
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	file.WriteString("tender_id,bidder_id,amount\n")
	for i := range tenders {
		label := []string{"collusive", "competitive"}[i%2]
		labels = append(labels, label)
		for place, firm := range random.Perm(20)[:5] {
			width := 0.2
			if label == "collusive" && place > 0 {
				width = 0.01
			}
			fmt.Fprintf(&file, "t%d,%s%d,%.2f\n", i, label, firm, 1e5*(1+width*random.Float64()))
		}
	}
	return file.String(), labels
}

func TestVerdictsPromoteACNNThatThenScoresTheFirms(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	s := newSite(t)
	s.run("--retrain-every", "0", "--trees", "20")
	bids, labels := huddledMarket(500)
	s.do("publish", s.write("bids.csv", bids), "--market", "m")

	scrambled := slices.Clone(labels)
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(scrambled), func(i, j int) { scrambled[i], scrambled[j] = scrambled[j], scrambled[i] })
	s.publishVerdicts(scrambled)
	if step := s.retrainCNN(); step["promoted"] != false || !strings.Contains(step.text("summary"), "no better than chance") {
		t.Fatalf("scrambled verdicts: %v", step)
	}
	s.publishVerdicts(labels)
	step := s.retrainCNN()
	if step["promoted"] != true {
		t.Fatalf("good verdicts: %v", step)
	}

	// No tender is scored again, so it is the promotion alone that renews the profiles.
	firms := map[string]row{}
	kafkatest.Eventually(t, "every firm's profile names the new CNN", func() bool {
		for _, p := range s.tail("profiles") {
			if p["kind"] == "firm" && strings.Contains(p.text("model"), step.text("model")) {
				firms[p.text("bidder_id")] = p
			}
		}
		return len(firms) == 40
	})
	s.do("models", "export", step.text("model"), "--out", "m.cnn")
	for _, r := range s.rows("firms", "bids.csv", "--market", "m", "--cnn", "m.cnn", "--format", "jsonl") {
		id := r.text("bidder_id")
		part := firms[id]["firm"].(map[string]any)["parts"].([]any)[1].(map[string]any)["score"]
		if part != r["cnn_part"] || part.(float64) > 0.5 != strings.HasPrefix(id, "collusive") {
			t.Errorf("%s: the CNN gives %v on the stream, and %v on the file", id, part, r["cnn_part"])
		}
	}
}

// retrainCNN retrains, and returns the report's outcome on the CNN.
func (s *site) retrainCNN() (step row) {
	s.t.Helper()
	s.do("retrain", "--market", "m")
	for _, report := range s.tail("retraining") {
		outcomes, _ := report["outcomes"].([]any)
		for _, o := range outcomes {
			if o := o.(map[string]any); o["step"] == "cnn" {
				step = o
			}
		}
	}
	return step
}
