package recommend

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// choice is one choice to learn from.
type choice struct {
	Rows   []float32 // row after row of features
	Scores []float32 // each row's fixed score
	Chosen []float32 // how many times each row was chosen
}

const (
	epochs       = 4
	batchSize    = 16
	learningRate = 0.01
	weightDecay  = 0.1
)

// trainRanker fits a network by AdamW, with a rate that falls to nothing. It standardizes the lists' rows in place.
func trainRanker(ctx context.Context, lists []choice, width int) (ranker, error) {
	means, scales := standardize(lists, width)
	random := rand.New(rand.NewPCG(1, 2))
	n := ranker{make([]float32, (width+2)*hiddenUnits)}
	for i := range width * hiddenUnits {
		n.weights[i] = float32(random.NormFloat64() / math.Sqrt(float64(width)))
	}
	t := rankerTrainer{ranker: n, gradient: make([]float32, len(n.weights)), mean: make([]float32, len(n.weights)), square: make([]float32, len(n.weights))}
	steps := epochs * ((len(lists) + batchSize - 1) / batchSize)
	for range epochs {
		random.Shuffle(len(lists), func(i, j int) { lists[i], lists[j] = lists[j], lists[i] })
		for some := range slices.Chunk(lists, batchSize) {
			if err := ctx.Err(); err != nil {
				return ranker{}, err
			}
			for i := range some {
				t.backward(&some[i])
			}
			t.step(learningRate * float32(steps-t.steps) / float32(steps))
		}
	}
	// The first layer takes over the standardizing, so that queries need none.
	first, biases, _ := layers(n.weights)
	for i := range first.Data {
		first.Data[i] *= scales[i/hiddenUnits]
		biases[i%hiddenUnits] -= first.Data[i] * means[i/hiddenUnits]
	}
	return n, nil
}

// standardize gives a feature that never varies the scale 0, so that it cannot sway a later query either.
func standardize(lists []choice, width int) (means, scales []float32) {
	sums, squares, rows := make([]float64, width), make([]float64, width), 0.0
	for _, l := range lists {
		for row := range slices.Chunk(l.Rows, width) {
			for j, x := range row {
				sums[j] += float64(x)
				squares[j] += float64(x) * float64(x)
			}
			rows++
		}
	}
	means, scales = make([]float32, width), make([]float32, width)
	for j := range means {
		mean := sums[j] / rows
		if variance := squares[j]/rows - mean*mean; variance > 1e-8 {
			means[j], scales[j] = float32(mean), float32(1/math.Sqrt(variance+1e-3))
		}
	}
	for _, l := range lists {
		for row := range slices.Chunk(l.Rows, width) {
			for j := range row {
				row[j] = (row[j] - means[j]) * scales[j]
			}
		}
	}
	return means, scales
}

type rankerTrainer struct {
	ranker
	gradient, mean, square []float32
	steps                  int
	chances, units         []float32
}

// backward adds the gradient of a list's cross-entropy.
func (t *rankerTrainer) backward(l *choice) {
	t.chances = append(t.chances[:0], l.Scores...)
	t.units = slices.Grow(t.units[:0], len(l.Scores)*hiddenUnits)[:len(l.Scores)*hiddenUnits]
	t.forward(l.Rows, t.chances, t.units)
	softmax(t.chances)
	var choices float32
	for _, chosen := range l.Chosen {
		choices += chosen
	}
	_, _, second := layers(t.weights)
	toFirst, toBiases, toSecond := layers(t.gradient)
	for i, chance := range t.chances {
		slope, units := choices*chance-l.Chosen[i], t.units[i*hiddenUnits:][:hiddenUnits]
		for j, unit := range units {
			toSecond[j] += slope * unit
			active := uint32(-int32(math.Float32bits(unit)) >> 31)
			units[j] = math.Float32frombits(math.Float32bits(slope*second[j]) & active)
			toBiases[j] += units[j]
		}
	}
	blas32.Gemm(blas.Trans, blas.NoTrans, 1, matrix(l.Rows, toFirst.Rows), matrix(t.units, hiddenUnits), 1, toFirst)
}

func (t *rankerTrainer) step(rate float32) {
	const keepMean, keepSquare = 0.9, 0.99
	t.steps++
	unbias := float32(math.Sqrt(1-math.Pow(keepSquare, float64(t.steps))) / (1 - math.Pow(keepMean, float64(t.steps))))
	for i, g := range t.gradient {
		t.mean[i] = keepMean*t.mean[i] + (1-keepMean)*g
		t.square[i] = keepSquare*t.square[i] + (1-keepSquare)*g*g
		t.weights[i] -= rate * (unbias*t.mean[i]/float32(math.Sqrt(float64(t.square[i]))+1e-6) + weightDecay*t.weights[i])
	}
	clear(t.gradient)
}
