package interaction

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/simulate"
)

func TestTheStarterGoesByShapeWhicheverLabelHasMoreDots(t *testing.T) {
	// scores are of plots from a simulated market that the starter has not seen.
	scores := func(class, tenders, bids int) (scores []float64) {
		m, err := simulate.New(simulate.Config{Seed: 1, Tenders: 300, MeanBids: bids, AllRigged: class == labelled.Collusive})
		testenv.Must(t, err)
		var h History
		for s := range m.Tenders() {
			h.Add(&s.Opening, s.Label())
		}
		d := labelled.NewSampler(h.kept, rand.New(rand.NewPCG(1, 0)))
		for range 200 {
			score, _ := Starter().Score(d.Mix(nil, class, tenders).View())
			scores = append(scores, score)
		}
		return scores
	}
	type size struct{ tenders, bids int }
	sizes := []size{{5, 5}, {5, 20}, {40, 5}, {40, 20}}
	var of [2][][]float64
	for class := range of {
		for _, s := range sizes {
			of[class] = append(of[class], scores(class, s.tenders, s.bids))
		}
	}
	labels := make([]bool, 400)
	for i := range 200 {
		labels[i] = true
	}
	for i, rigged := range of[labelled.Collusive] {
		for j, honest := range of[labelled.Competitive] {
			auc := stats.AUC(slices.Concat(rigged, honest), labels)
			t.Logf("AUC %.3f: collusive %+v, competitive %+v", auc, sizes[i], sizes[j])
			if !(auc >= 0.965) {
				t.Error("docs/results.md claims at least 0.97")
			}
		}
	}
}
