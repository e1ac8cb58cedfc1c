package cnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Sample is a picture and its class.
type Sample struct {
	Pixels   []Pixel
	Positive bool
}

// Config says how to train.
type Config struct {
	Epochs  int     // 40 by default
	Batch   int     // 16 by default
	Rate    float64 // Adam's step: 0.001 by default
	Anneal  bool    // the rate falls evenly to nothing, so that the last batches do not decide the weights
	Dropout float64 // the share of the dense layer's inputs that is dropped
	// Validation is how many samples, at the end of the list, are not learned from. The weights of the epoch with the
	// least loss on them are kept. Without any, those of the last epoch are.
	Validation int
	Seed       uint64
}

// Report has the mean loss of each epoch.
type Report struct {
	Training, Validation []float64
	Kept                 int // the epoch whose weights were kept, from 0
}

// Train minimises the cross-entropy with Adam, on one core. It stops early only if ctx ends.
func Train(ctx context.Context, shape Shape, samples []Sample, c Config) (*Network, Report, error) {
	c.Epochs, c.Batch, c.Rate = cmp.Or(c.Epochs, 40), cmp.Or(c.Batch, 16), cmp.Or(c.Rate, 0.001)
	n, err := blank(shape)
	if err != nil {
		return nil, Report{}, err
	}
	if err := c.check(len(samples)); err != nil {
		return nil, Report{}, err
	}
	dice := rand.New(rand.NewPCG(c.Seed, 0))
	n.randomize(dice)
	split := len(samples) - c.Validation
	training, validation := slices.Clone(samples[:split]), samples[split:]
	lesson, optimiser := newLesson(n), newAdam(c.Rate, len(n.weights.all))
	steps := c.Epochs * ((len(training) + c.Batch - 1) / c.Batch)
	var (
		report Report
		kept   []float32
	)
	for epoch := range c.Epochs {
		dice.Shuffle(len(training), func(i, j int) { training[i], training[j] = training[j], training[i] })
		var loss float64
		for batch := range slices.Chunk(training, c.Batch) {
			if err := ctx.Err(); err != nil {
				return nil, Report{}, err
			}
			for _, sample := range batch {
				loss += lesson.learn(sample, c.Dropout, dice)
			}
			if c.Anneal {
				optimiser.rate = c.Rate * (1 - optimiser.steps/float64(steps))
			}
			optimiser.step(n.weights.all, lesson.gradient.all, len(batch))
			n.cutStamps()
		}
		report.Training = append(report.Training, loss/float64(len(training)))
		if len(validation) > 0 {
			report.Validation = append(report.Validation, n.loss(validation))
		}
		if epoch == 0 || len(validation) == 0 || report.Validation[epoch] < report.Validation[report.Kept] {
			report.Kept = epoch
			kept = append(kept[:0], n.weights.all...)
		}
	}
	n, err = New(shape, kept)
	return n, report, err
}

func (c Config) check(samples int) error {
	switch {
	case c.Epochs < 0 || c.Batch < 0 || !(c.Rate > 0):
		return errors.New("cnn: the epochs, the batch and the rate must be above zero")
	case !(c.Dropout >= 0 && c.Dropout < 1):
		return fmt.Errorf("cnn: the dropout is %v: it must be at least 0 and below 1", c.Dropout)
	case c.Validation < 0 || c.Validation >= samples:
		return fmt.Errorf("cnn: %d samples, with %d for validation, leave none to learn from", samples, c.Validation)
	}
	return nil
}

func (n *Network) loss(samples []Sample) (mean float64) {
	for _, s := range samples {
		mean += crossEntropy(n.Logit(s.Pixels), s.Positive)
	}
	return mean / float64(len(samples))
}

// adam is the optimiser of Kingma and Ba, with their constants.
type adam struct {
	rate, steps    float64
	means, squares []float32
}

func newAdam(rate float64, size int) *adam {
	return &adam{rate: rate, means: make([]float32, size), squares: make([]float32, size)}
}

// step moves the weights by a gradient that is summed over a batch, and clears it.
func (a *adam) step(weights, gradient []float32, batch int) {
	const (
		beta1, beta2, epsilon = 0.9, 0.999, 1e-8
		// Most gradients are zero, and their moments would decay into subnormal numbers, which are slow.
		floor = 1e-30
	)
	a.steps++
	unbias := math.Sqrt(1 - math.Pow(beta2, a.steps))
	rate, least, share := float32(a.rate*unbias/(1-math.Pow(beta1, a.steps))), float32(epsilon*unbias), 1/float32(batch)
	gradient, means, squares := gradient[:len(weights)], a.means[:len(weights)], a.squares[:len(weights)]
	for i := range weights {
		g := gradient[i] * share
		mean, square := beta1*means[i]+(1-beta1)*g+floor, beta2*squares[i]+(1-beta2)*g*g+floor
		weights[i] -= rate * mean / (float32(math.Sqrt(float64(square))) + least)
		gradient[i], means[i], squares[i] = 0, mean, square
	}
}
