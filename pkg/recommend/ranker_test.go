package recommend

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The row with the higher feature is always chosen, though its fixed score is the lower.
func Example_trainRanker() {
	lists := make([]choice, 400)
	for i := range lists {
		lists[i] = choice{Rows: []float32{100, 300}, Scores: []float32{1, 0}, Chosen: []float32{0, 1}}
	}
	network, _ := trainRanker(context.Background(), lists, 1)
	scores := []float32{1, 0}
	network.Correct([]float32{100, 300}, scores)
	softmax(scores)
	fmt.Printf("%.1f\n", scores)
	// Output: [0.0 1.0]
}

func TestTheGradientMatchesFiniteDifferences(t *testing.T) {
	const width, step = 3, 1e-3
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(n int) (values []float32) {
		for range n {
			values = append(values, float32(random.NormFloat64()/2))
		}
		return values
	}
	l := choice{Rows: draw(4 * width), Scores: draw(4), Chosen: []float32{0, 1, 0.5, 0}}
	tr := rankerTrainer{ranker: ranker{draw((width + 2) * hiddenUnits)}, gradient: make([]float32, (width+2)*hiddenUnits)}
	lossAt := func(i int, shift float32) (loss float64) {
		n, chances := ranker{slices.Clone(tr.weights)}, slices.Clone(l.Scores)
		n.weights[i] += shift
		n.Correct(l.Rows, chances)
		softmax(chances)
		for row, chosen := range l.Chosen {
			loss -= float64(chosen) * math.Log(float64(chances[row]))
		}
		return loss
	}
	tr.backward(&l)
	for i, got := range tr.gradient {
		if want := (lossAt(i, step) - lossAt(i, -step)) / (2 * step); math.Abs(float64(got)-want) > 2e-3 {
			t.Errorf("weight %d has the slope %g, want %g", i, got, want)
		}
	}
}

// A ranker of an earlier file is widened to today's features.
func TestAWidenedRankerIgnoresTheNewFeatures(t *testing.T) {
	n := ranker{make([]float32, (2+2)*hiddenUnits)}
	for i := range n.weights {
		n.weights[i] = float32(i%7-2) / 8
	}
	want, got := []float32{0}, []float32{0}
	n.Correct([]float32{1, 2}, want)
	n.widen(4)
	n.Correct([]float32{1, 2, 30, 40}, got)
	if got[0] != want[0] || want[0] == 0 {
		t.Errorf("the correction was %v, and is %v", want, got)
	}
}
