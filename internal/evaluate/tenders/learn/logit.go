package learn

import (
	"gonum.org/v1/gonum/floats"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// times returns the sum of the columns, each times its weight.
func (x inputs) times(weights []float64) []float64 {
	sums := make([]float64, len(x[0]))
	for j, w := range weights {
		if w != 0 {
			floats.AddScaled(sums, w, x[j])
		}
	}
	return sums
}

// chances turns log odds into probabilities.
func chances(odds []float64) []float64 {
	p := make([]float64, len(odds))
	for i, z := range odds {
		p[i] = stats.Logistic(z)
	}
	return p
}

// logLoss is the negative log likelihood of the targets, given their log odds.
func logLoss(odds, y []float64) (loss float64) {
	for i, z := range odds {
		loss += stats.Softplus(z) - y[i]*z
	}
	return loss
}
