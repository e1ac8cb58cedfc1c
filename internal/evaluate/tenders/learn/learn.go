package learn

import (
	"context"
	"slices"
)

// Data is a training set. It must hold at least two rows of each label.
type Data struct {
	Rows      []float32 // row after row; NaN is undefined
	Width     int
	Collusive []bool
}

// Model is what a learner learned.
type Model struct {
	// Score rates each row from 0 to 1. Above a half is collusive.
	Score func(rows []float32) []float64
	// Importances are the predictors' shares of the fall in Gini impurity. Only Forest gives them.
	Importances []float64
}

// Learner fits a model. The same data and seed give the same model.
type Learner func(ctx context.Context, d Data, seed uint64) (Model, error)

func (d Data) row(i int) []float32 { return d.Rows[i*d.Width : (i+1)*d.Width] }

// fold is one round of cross-validation.
type fold struct{ kept, held []int }

// folds deals the rows of each label in turn into at most k folds.
func (d Data) folds(k int) []fold {
	folds := make([]fold, min(k, len(d.Collusive)))
	dealt := 0
	for _, label := range []bool{true, false} {
		for i, collusive := range d.Collusive {
			if collusive != label {
				continue
			}
			for f := range folds {
				if f == dealt%len(folds) {
					folds[f].held = append(folds[f].held, i)
				} else {
					folds[f].kept = append(folds[f].kept, i)
				}
			}
			dealt++
		}
	}
	return folds
}

func (d Data) only(rows []int) Data {
	part := Data{Width: d.Width, Rows: make([]float32, 0, len(rows)*d.Width), Collusive: pick(d.Collusive, rows)}
	for _, i := range rows {
		part.Rows = append(part.Rows, d.row(i)...)
	}
	return part
}

// targets are the labels as 1 and 0.
func (d Data) targets() []float64 {
	y := make([]float64, len(d.Collusive))
	for i, collusive := range d.Collusive {
		if collusive {
			y[i] = 1
		}
	}
	return y
}

func pick[T any](all []T, places []int) []T {
	some := make([]T, len(places))
	for k, i := range places {
		some[k] = all[i]
	}
	return some
}

func pickColumns(rows []float32, width int, columns []int) []float32 {
	narrow := make([]float32, 0, len(rows)/width*len(columns))
	for row := range slices.Chunk(rows, width) {
		for _, c := range columns {
			narrow = append(narrow, row[c])
		}
	}
	return narrow
}
