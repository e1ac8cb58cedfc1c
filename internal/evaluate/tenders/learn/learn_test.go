package learn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/forest"
)

func Example() {
	d := Data{Width: 1}
	for i := range 40 {
		d.Rows, d.Collusive = append(d.Rows, float32(i)), append(d.Collusive, i < 20)
	}
	tree, _ := FitTree(context.Background(), d)
	fmt.Println("collusive up to", tree[0].Threshold)
	// Output: collusive up to 19.5
}

var undefined = float32(math.NaN())

// simulated draws rows of standard normal values.
func simulated(seed uint64, rows, width int, label func(row []float32, noise float64) bool) Data {
	dice, d := rand.New(rand.NewPCG(seed, 1)), Data{Width: width}
	for i := range rows {
		for range width {
			d.Rows = append(d.Rows, float32(dice.NormFloat64()))
		}
		d.Collusive = append(d.Collusive, label(d.row(i), dice.NormFloat64()))
	}
	return d
}

func linear(row []float32, noise float64) bool { return float64(row[0]-row[1])+0.3*noise > 0 }

func fitted(t *testing.T, fit Learner, d Data) Model {
	t.Helper()
	m, err := fit(t.Context(), d, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var learners = map[string]Learner{"forest": Forest(30), "tree": PrunedTree, "lasso": Lasso, "net": fitNet, "ensemble": Ensemble(20)}

func TestEveryLearnerFindsASignalAndScoresEachRowOnItsOwn(t *testing.T) {
	training, test := simulated(1, 300, 4, linear), simulated(2, 300, 4, linear)
	for name, fit := range learners {
		m := fitted(t, fit, training)
		scores := m.Score(test.Rows)
		if auc := stats.AUC(scores, test.Collusive); !(auc > 0.85) {
			t.Errorf("%s: AUC is %.3f", name, auc)
		}
		// A scale or an imputed value taken from the rows being scored would move the first score.
		beside := m.Score(append(slices.Clone(test.row(0)), 1e30, undefined, -1e30, 0))
		if math.Abs(beside[0]-scores[0]) > 1e-12 || !(beside[1] >= 0 && beside[1] <= 1) {
			t.Errorf("%s: beside a wild row the scores are %v; among the others the first is %v", name, beside, scores[0])
		}
		if !slices.Equal(fitted(t, fit, training).Score(test.Rows), scores) {
			t.Errorf("%s: the same seed gives another model", name)
		}
	}
}

func TestEveryLearnerUsesThatAValueIsUndefined(t *testing.T) {
	d := simulated(3, 120, 1, func(row []float32, noise float64) bool {
		if noise > 0 {
			row[0] = undefined
		}
		return noise > 0
	})
	for name, fit := range learners {
		if scores := fitted(t, fit, d).Score([]float32{undefined, 0}); !(scores[0] > 0.7 && scores[1] < 0.3) {
			t.Errorf("%s scores undefined and 0 as %v", name, scores)
		}
	}
}

func TestEveryLearnerIsUndecidedWherePredictorsSayNothing(t *testing.T) {
	d := Data{slices.Repeat([]float32{0.1, undefined}, 40), 2, slices.Repeat([]bool{true, false}, 20)}
	for name, fit := range learners {
		if score := fitted(t, fit, d).Score([]float32{5, 5})[0]; !(math.Abs(score-0.5) < 0.1) {
			t.Errorf("%s scores %v", name, score)
		}
	}
}

func TestEveryLearnerStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, fit := range learners {
		if _, err := fit(ctx, simulated(1, 50, 2, linear), 0); !errors.Is(err, context.Canceled) {
			t.Errorf("%s returns %v", name, err)
		}
	}
}

// With an input of ±1 that agrees with 8 labels in 10, the intercept is 0 and the loss has the slope σ(w) - 0.8. So
// σ(w) = 0.8 - penalty, until that reaches a half. The last input is independent of both.
func TestLassoMatchesAClosedForm(t *testing.T) {
	x, y := make(inputs, 3), []float64(nil)
	for i := range 40 {
		sign, label := float64(i%2*2-1), float64(i%2)
		if i >= 32 {
			label = 1 - label
		}
		x[0], x[1], x[2], y = append(x[0], 1), append(x[1], sign), append(x[2], float64(i/2%2*2-1)), append(y, label)
	}
	for penalty, want := range map[float64]float64{0.05: math.Log(3), 0.2: math.Log(1.5), 0.31: 0} {
		weights := []float64{5, -6, 4} // so far off that a whole Newton step overshoots
		solveLasso(x, y, penalty, weights)
		if !floats.EqualApprox(weights, []float64{0, want, 0}, 1e-3) || weights[2] != 0 {
			t.Errorf("at a penalty of %v the weights are %v; want 0, %.4f, 0", penalty, weights, want)
		}
	}
	if largest := penaltyPath(x, y)[0]; math.Abs(largest-0.3) > 1e-12 {
		t.Errorf("the path starts at %v; want 0.3", largest)
	}
}

func TestNoSmallStepImprovesTheLassoOnCorrelatedInputs(t *testing.T) {
	d := simulated(4, 200, 6, func(row []float32, noise float64) bool {
		row[2], row[3] = row[0]+row[2]/10, row[1]+row[3]/10
		return linear(row, 3*noise)
	})
	x, y := newScaling(d).apply(d.Rows), d.targets()
	weights := make([]float64, len(x))
	solveLasso(x, y, 0.02, weights)
	objective := func(w []float64) float64 { return logLoss(x.times(w), y)/200 + 0.02*floats.Norm(w[1:], 1) }
	for j := range weights {
		for _, step := range []float64{-0.01, 0.01} {
			moved := slices.Clone(weights)
			moved[j] += step
			if objective(moved) < objective(weights) {
				t.Errorf("moving weight %d of %v by %v improves it", j, weights, step)
			}
		}
	}
}

func TestNetGradientMatchesFiniteDifferences(t *testing.T) {
	d := simulated(5, 30, 3, linear)
	n, dice := net{newScaling(d).apply(d.Rows), d.targets()}, rand.New(rand.NewPCG(1, 2))
	weights, got := make([]float64, n.size()), make([]float64, n.size())
	for i := range weights {
		weights[i] = dice.NormFloat64()
	}
	n.gradient(got, weights)
	if want := fd.Gradient(nil, n.loss, weights, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestNetLearnsWhatNoLineSeparates(t *testing.T) {
	band := func(row []float32, _ float64) bool { return math.Abs(float64(row[0])) < 0.67 }
	test := simulated(7, 300, 2, band)
	if auc := stats.AUC(fitted(t, fitNet, simulated(6, 800, 2, band)).Score(test.Rows), test.Collusive); !(auc > 0.95) {
		t.Errorf("AUC is %.3f", auc)
	}
}

func leaves(t Tree, at int) int {
	if t[at].IsLeaf() {
		return 1
	}
	return leaves(t, t[at].Left) + leaves(t, t[at].Right)
}

// One leaf makes 50 errors, two make 20, and three make 16: the splits are worth 30 and 4.
func TestPruningKeepsTheSplitsThatAreWorthTheirPrice(t *testing.T) {
	leaf := func(draws, collusive int) forest.Node {
		return forest.Node{Left: -1, Right: -1, Draws: draws, Share: float64(collusive) / float64(draws)}
	}
	tree := Tree{{Left: 1, Right: 2, Draws: 100, Share: 0.5}, leaf(50, 40), {Left: 3, Right: 4, Draws: 50, Share: 0.2}, leaf(10, 7), leaf(40, 3)}
	for price, want := range map[float64]int{3.9: 3, 4: 2, 29.9: 2, 30: 1} {
		if got := leaves(tree.pruned(price), 0); got != want {
			t.Errorf("at %v a leaf, %d are left; want %d", price, got, want)
		}
	}
}

func TestTreeKeepsARealThresholdAndPrunesNoise(t *testing.T) {
	tree, err := FitTree(t.Context(), simulated(8, 1000, 2, func(row []float32, noise float64) bool { return row[1] < 0.3 != (noise > 1.2) }))
	if err != nil || leaves(tree, 0) != 2 || tree[0].Predictor != 1 || math.Abs(float64(tree[0].Threshold)-0.3) > 0.05 {
		t.Errorf("%d leaves under %+v; error %v", leaves(tree, 0), tree[0], err)
	}
}

func TestBestMixRecoversKnownWeights(t *testing.T) {
	scores, want := inputs{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 0}}, []float64{0.25, 0, 0.75}
	if got := bestMix(scores, scores.times(want)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestCrossScoresComeFromModelsThatNeverSawTheRow(t *testing.T) {
	d := simulated(9, 23, 2, linear)
	scores, err := crossScores(t.Context(), func(_ context.Context, seen Data, _ uint64) (Model, error) {
		return Model{Score: func(rows []float32) (scores []float64) {
			for row := range slices.Chunk(rows, 2) {
				if slices.Contains(seen.Rows, row[0]) {
					t.Errorf("%v was learned from", row)
				}
				scores = append(scores, float64(row[0]))
			}
			return scores
		}}, nil
	}, d, 0)
	for i, score := range scores {
		if err != nil || score != float64(d.row(i)[0]) {
			t.Fatalf("row %d has another's score; error %v", i, err)
		}
	}
}

func TestWithoutBestDropsExactlyTheBest(t *testing.T) {
	label := func(row []float32, _ float64) bool { return 2*row[3]+row[1] > 0 }
	training, test := simulated(10, 400, 5, label), simulated(11, 600, 5, label)
	for dropped, want := range [][2]float64{{0.95, 1}, {0.57, 0.78}, {0.42, 0.58}} {
		if auc := stats.AUC(fitted(t, WithoutBest(40, dropped), training).Score(test.Rows), test.Collusive); !(auc > want[0] && auc <= want[1]) {
			t.Errorf("without the best %d, AUC is %.3f; want it within %v", dropped, auc, want)
		}
	}
}
