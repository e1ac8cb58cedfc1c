package learn

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bidscreen/bidscreen/pkg/forest"
)

// Forest grows full trees on bootstrap samples, trying the square root of the predictors at each split.
func Forest(trees int) Learner {
	return func(ctx context.Context, d Data, seed uint64) (Model, error) {
		f, report, err := grow(ctx, d, forest.Config{Trees: trees, Seed: seed})
		if err != nil {
			return Model{}, err
		}
		return Model{Score: scorer(f), Importances: report.Importances}, nil
	}
}

// WithoutBest is Forest without the predictors that a first forest, on the same rows, found most important. It must
// leave at least one.
func WithoutBest(trees, dropped int) Learner {
	return func(ctx context.Context, d Data, seed uint64) (Model, error) {
		first, err := Forest(trees)(ctx, d, seed)
		if err != nil {
			return Model{}, err
		}
		rising := make([]int, d.Width)
		floats.ArgsortStable(first.Importances, rising)
		kept := slices.Sorted(slices.Values(rising[:d.Width-dropped]))
		second, err := Forest(trees)(ctx, Data{pickColumns(d.Rows, d.Width, kept), len(kept), d.Collusive}, seed)
		return Model{Score: func(rows []float32) []float64 { return second.Score(pickColumns(rows, d.Width, kept)) }}, err
	}
}

func grow(ctx context.Context, d Data, config forest.Config) (*forest.Forest, *forest.Report, error) {
	labels := make([]int32, len(d.Collusive))
	for i, y := range d.targets() {
		labels[i] = int32(y)
	}
	return forest.Train(ctx, forest.Data{Rows: d.Rows, Width: d.Width, Labels: labels, Classes: 2}, config)
}

func scorer(f *forest.Forest) func(rows []float32) []float64 {
	return func(rows []float32) []float64 {
		scores := make([]float64, len(rows)/f.Width())
		f.ScoreBatch(rows, scores)
		return scores
	}
}
