package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/bidscreen/bidscreen/pkg/forest"
)

const (
	mostBagged  = 100 // each tries every predictor at every split, and so costs many of a forest's trees
	netFolds    = 5
	weightSteps = 20
)

// Ensemble averages bagged trees, a forest and a neural net. Its weights give the least squared error on the training
// rows, each scored by trees and by a net that had not seen it.
func Ensemble(trees int) Learner {
	return func(ctx context.Context, d Data, seed uint64) (Model, error) {
		var members []func([]float32) []float64
		var unseen inputs
		for _, config := range []forest.Config{{Trees: min(trees, mostBagged), Candidates: d.Width}, {Trees: trees}} {
			config.Seed, config.OutOfBag = seed, true
			f, report, err := grow(ctx, d, config)
			if err != nil {
				return Model{}, err
			}
			for i, score := range report.Scores {
				if math.IsNaN(score) { // every tree drew the row
					report.Scores[i] = 0.5
				}
			}
			members = append(members, scorer(f))
			unseen = append(unseen, report.Scores)
		}
		net, err := fitNet(ctx, d, seed)
		if err != nil {
			return Model{}, err
		}
		scores, err := crossScores(ctx, fitNet, d, seed)
		if err != nil {
			return Model{}, err
		}
		members = append(members, net.Score)
		weights := bestMix(append(unseen, scores), d.targets())
		return Model{Score: func(rows []float32) []float64 {
			var each inputs
			for _, score := range members {
				each = append(each, score(rows))
			}
			return each.times(weights)
		}}, nil
	}
}

// crossScores scores each row by a model of the other folds.
func crossScores(ctx context.Context, fit Learner, d Data, seed uint64) ([]float64, error) {
	scores := make([]float64, len(d.Collusive))
	for _, f := range d.folds(netFolds) {
		m, err := fit(ctx, d.only(f.kept), seed)
		if err != nil {
			return nil, err
		}
		for k, score := range m.Score(d.only(f.held).Rows) {
			scores[f.held[k]] = score
		}
	}
	return scores, nil
}

// bestMix returns three weights that sum to 1, none negative, whose mix of the columns is nearest to y.
func bestMix(scores inputs, y []float64) (best []float64) {
	least := math.Inf(1)
	for a := range weightSteps + 1 {
		for b := range weightSteps + 1 - a {
			weights := []float64{float64(a) / weightSteps, float64(b) / weightSteps, float64(weightSteps-a-b) / weightSteps}
			if distance := floats.Distance(scores.times(weights), y, 2); distance < least {
				best, least = weights, distance
			}
		}
	}
	return best
}
