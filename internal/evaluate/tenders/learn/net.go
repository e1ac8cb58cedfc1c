package learn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

const (
	hiddenUnits = 4
	weightDecay = 10 // the loss gains half this times each squared weight
	netSteps    = 60
)

// net has one hidden layer of tanh units and a logistic output. Its weights are each unit's in turn, then the output's.
type net struct {
	x inputs
	y []float64
}

func fitNet(ctx context.Context, d Data, seed uint64) (Model, error) {
	scaling := newScaling(d)
	n := net{scaling.apply(d.Rows), d.targets()}
	dice := rand.New(rand.NewPCG(seed, 0))
	start := make([]float64, n.size())
	for i := range start {
		start[i] = dice.NormFloat64() / math.Sqrt(float64(len(n.x)))
	}
	problem := optimize.Problem{Func: n.loss, Grad: n.gradient, Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() }}
	result, err := optimize.Minimize(problem, start, &optimize.Settings{MajorIterations: netSteps, GradientThreshold: 1e-3}, &optimize.LBFGS{})
	// A line search that can gain no more has still found the best point so far.
	if err != nil && !errors.Is(err, optimize.ErrLinesearcherFailure) && !errors.Is(err, optimize.ErrNoProgress) {
		return Model{}, fmt.Errorf("fitting the neural net: %w", err)
	}
	return Model{Score: func(rows []float32) []float64 {
		_, odds := net{x: scaling.apply(rows)}.forward(result.X)
		return chances(odds)
	}}, nil
}

func (n net) size() int { return hiddenUnits*len(n.x) + 1 + hiddenUnits }

// layers parts the weights, or their gradient. Each part starts with its bias.
func (n net) layers(weights []float64) (units [][]float64, output []float64) {
	end := hiddenUnits * len(n.x)
	return slices.Collect(slices.Chunk(weights[:end], len(n.x))), weights[end:]
}

func (n net) forward(weights []float64) (hidden inputs, odds []float64) {
	units, output := n.layers(weights)
	hidden = inputs{n.x[0]}
	for _, unit := range units {
		sums := n.x.times(unit)
		for i, sum := range sums {
			sums[i] = math.Tanh(sum)
		}
		hidden = append(hidden, sums)
	}
	return hidden, hidden.times(output)
}

func (n net) loss(weights []float64) float64 {
	_, odds := n.forward(weights)
	return logLoss(odds, n.y) + weightDecay/2*floats.Dot(weights, weights)
}

func (n net) gradient(gradient, weights []float64) {
	hidden, odds := n.forward(weights)
	residuals := chances(odds)
	floats.Sub(residuals, n.y)
	floats.ScaleTo(gradient, weightDecay, weights)
	_, output := n.layers(weights)
	ofUnits, ofOutput := n.layers(gradient)
	for u := range hidden {
		ofOutput[u] += floats.Dot(hidden[u], residuals)
	}
	blame := make([]float64, len(residuals))
	for u, ofUnit := range ofUnits {
		for i, h := range hidden[u+1] {
			blame[i] = residuals[i] * output[u+1] * (1 - h*h)
		}
		for j := range n.x {
			ofUnit[j] += floats.Dot(n.x[j], blame)
		}
	}
}
