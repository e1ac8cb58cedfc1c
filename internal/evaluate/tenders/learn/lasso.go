package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	lassoFolds     = 10
	lassoPenalties = 20
	lassoRange     = 100  // the largest penalty over the smallest
	lassoTolerance = 1e-4 // of the optimality conditions, for each row
	mostNewton     = 50
	mostSweeps     = 1000
)

// Lasso is logistic regression with an L1 penalty, the one that gives the least deviance in cross-validation.
func Lasso(ctx context.Context, d Data, _ uint64) (Model, error) {
	scaling := newScaling(d)
	x, y := scaling.apply(d.Rows), d.targets()
	penalties := penaltyPath(x, y)
	losses := make([]float64, len(penalties))
	for _, f := range d.folds(lassoFolds) {
		kept, held, keptY, heldY := x.only(f.kept), x.only(f.held), pick(y, f.kept), pick(y, f.held)
		weights := make([]float64, len(x))
		for p, penalty := range penalties {
			if err := ctx.Err(); err != nil {
				return Model{}, err
			}
			solveLasso(kept, keptY, penalty, weights)
			losses[p] += logLoss(held.times(weights), heldY)
		}
	}
	weights := make([]float64, len(x))
	for _, penalty := range penalties[:floats.MinIdx(losses)+1] {
		solveLasso(x, y, penalty, weights)
	}
	return Model{Score: func(rows []float32) []float64 { return chances(scaling.apply(rows).times(weights)) }}, nil
}

// penaltyPath falls from the smallest penalty that leaves only the intercept.
func penaltyPath(x inputs, y []float64) []float64 {
	largest, mean := lassoTolerance, stat.Mean(y, nil)
	for _, column := range x[1:] {
		largest = max(largest, math.Abs(floats.Dot(column, y)-mean*floats.Sum(column))/float64(len(y)))
	}
	return floats.LogSpan(make([]float64, lassoPenalties), largest, largest/lassoRange)
}

// solveLasso moves the weights to the minimum of the mean log loss plus penalty times their absolute sum, the
// intercept aside. It takes Newton steps, each solved by coordinate descent (Friedman, Hastie and Tibshirani, 2010).
func solveLasso(x inputs, y []float64, penalty float64, weights []float64) {
	n := float64(len(y))
	objective := func(w []float64) float64 { return logLoss(x.times(w), y)/n + penalty*floats.Norm(w[1:], 1) }
	for range mostNewton {
		q := expand(x, y, penalty, weights)
		if q.violation() < lassoTolerance {
			return
		}
		q.curve(x)
		q.descend()
		// Far from the minimum a whole step can overshoot.
		next := make([]float64, len(weights))
		for k, j := range q.active {
			next[j] = q.weights[k]
		}
		before := objective(weights)
		for halved := 0; halved < 30 && objective(next) > before; halved++ {
			floats.Add(next, weights)
			floats.Scale(0.5, next)
		}
		copy(weights, next)
	}
}

// quadratic is the loss near some weights, in the inputs that are in use or would gain by it. The intercept is first.
type quadratic struct {
	active                     []int
	weights, slopes, penalties []float64
	chances                    []float64
	hessian                    [][]float64
}

func expand(x inputs, y []float64, penalty float64, weights []float64) *quadratic {
	q := &quadratic{chances: chances(x.times(weights))}
	residuals := floats.SubTo(make([]float64, len(y)), q.chances, y)
	for j, w := range weights {
		if slope := floats.Dot(x[j], residuals) / float64(len(y)); j == 0 || w != 0 || math.Abs(slope) > penalty {
			q.active = append(q.active, j)
			q.weights = append(q.weights, w)
			q.slopes = append(q.slopes, slope)
			q.penalties = append(q.penalties, penalty)
		}
	}
	q.penalties[0] = 0
	return q
}

// violation is the steepest slope that the penalty does not balance. It is 0 at the minimum.
func (q *quadratic) violation() (worst float64) {
	for k, w := range q.weights {
		if w == 0 {
			worst = max(worst, math.Abs(q.slopes[k])-q.penalties[k])
		} else {
			worst = max(worst, math.Abs(q.slopes[k]+math.Copysign(q.penalties[k], w)))
		}
	}
	return worst
}

func (q *quadratic) curve(x inputs) {
	variances, weighted := make([]float64, len(q.chances)), make([]float64, len(q.chances))
	for i, p := range q.chances {
		variances[i] = max(p*(1-p), 1e-5) / float64(len(q.chances))
	}
	for k, j := range q.active {
		q.hessian = append(q.hessian, make([]float64, len(q.active)))
		floats.MulTo(weighted, variances, x[j])
		for l := range k + 1 {
			q.hessian[k][l] = floats.Dot(weighted, x[q.active[l]])
			q.hessian[l][k] = q.hessian[k][l]
		}
	}
}

func (q *quadratic) descend() {
	for sweep := 0; sweep < mostSweeps && q.violation() > lassoTolerance/2; sweep++ {
		for k, w := range q.weights {
			free := q.hessian[k][k]*w - q.slopes[k]
			q.weights[k] = 0
			if math.Abs(free) > q.penalties[k] {
				q.weights[k] = (free - math.Copysign(q.penalties[k], free)) / q.hessian[k][k]
			}
			floats.AddScaled(q.slopes, q.weights[k]-w, q.hessian[k])
		}
	}
}
