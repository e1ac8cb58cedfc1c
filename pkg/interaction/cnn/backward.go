package cnn

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// gradientPass is the room for finding gradients. Only a value that won its pooling and is above zero has one, so the
// backward pass goes through the same lists as the forward pass.
type gradientPass struct {
	*pass
	gradient parameters
	// A convolution's input and its gradient as [row][column][channel], with a border. Both are zero between uses.
	grid, gridSlopes []float32
	slopes           []float32 // of the loss, by each value in one layer's list
	moves            []move
}

func newLesson(n *Network) *gradientPass {
	room := hidden
	for _, l := range n.layers {
		room = max(room, l.plane()*l.channels)
	}
	return &gradientPass{pass: newPass(n), gradient: newParameters(n.layers), grid: make([]float32, room), gridSlopes: make([]float32, room)}
}

// crossEntropy is the loss of one sample, in a form that cannot overflow.
func crossEntropy(logit float32, positive bool) float64 {
	x := float64(logit)
	if positive {
		x = -x
	}
	return stats.Softplus(x)
}

// learn adds the gradient of one sample's loss, and returns that loss.
func (s *gradientPass) learn(sample Sample, dropout float64, dice *rand.Rand) float64 {
	s.convolve(sample.Pixels)
	boost := s.drop(dropout, dice)
	logit := s.decide()
	slope := stats.Logistic(float64(logit))
	if sample.Positive {
		slope--
	}
	s.backDense(float32(slope), boost)
	for i := range slices.Backward(s.layers) {
		s.backConvolution(i)
	}
	return crossEntropy(logit, sample.Positive)
}

// drop takes a random share of the features off their list, and boosts the rest to make up for it.
func (s *gradientPass) drop(share float64, dice *rand.Rand) (boost float32) {
	if share == 0 {
		return 1
	}
	f, kept, bar := s.features(), 0, uint32(share*(1<<32))
	boost = float32(1 / (1 - share))
	for i := range f.spots {
		f.spots[kept], f.values[kept] = f.spots[i], f.values[i]*boost
		if dice.Uint32() >= bar {
			kept++
		}
	}
	f.spots, f.values = f.spots[:kept], f.values[:kept]
	return boost
}

func (s *gradientPass) backDense(slope, boost float32) {
	unitSlopes := s.gridSlopes[:hidden]
	*s.gradient.outputBias += slope
	for i, unit := range s.units {
		if unit > 0 {
			unitSlopes[i] = slope * s.weights.output[i]
			s.gradient.output[i] += slope * unit
			s.gradient.denseBias[i] += unitSlopes[i]
		}
	}
	f, last, blas := s.features(), s.layers[len(s.layers)-1], blas32.Implementation()
	s.moves, s.slopes = s.moves[:0], s.slopes[:0]
	for i, at := range f.spots {
		row := last.feature(at) * hidden
		s.moves = append(s.moves, move{uint32(row), 0, f.values[i]})
		s.slopes = append(s.slopes, boost*blas.Sdot(hidden, s.weights.dense[row:], 1, unitSlopes, 1))
	}
	addPatches(s.gradient.dense, unitSlopes, patch{rows: 1, width: hidden}, s.moves)
	clear(unitSlopes)
}

// backConvolution takes the slopes of a layer's outputs, and leaves those of its inputs.
func (s *gradientPass) backConvolution(i int) {
	l, in := s.layers[i], &s.inputs[i]
	filterRow, gridRow := 3*l.channels, l.stride()*l.channels
	inGrid := func(at spot) int { return (at.y()/2+1)*gridRow + (at.x()/2+1)*l.channels + at.channel() }
	for j, at := range in.spots {
		s.grid[inGrid(at)] += in.values[j]
	}
	outputs := s.inputs[i+1].spots
	moves := slices.Grow(s.moves[:0], len(outputs))[:len(outputs)]
	for j, at := range outputs {
		moves[j] = move{uint32(at.channel() * 3 * filterRow), uint32(at.y()*gridRow + at.x()*l.channels), s.slopes[j]}
	}
	s.moves = moves
	addPatches(s.gradient.convolutions[i], s.grid, patch{3, filterRow, filterRow, gridRow}, moves)
	clear(s.grid[:l.stride()*gridRow])
	if i == 0 {
		return
	}
	for j := range moves {
		moves[j].to, moves[j].from = moves[j].from, moves[j].to
	}
	addPatches(s.gridSlopes, s.weights.convolutions[i], patch{3, filterRow, gridRow, filterRow}, moves)
	slopes := slices.Grow(s.slopes[:0], len(in.spots))[:len(in.spots)]
	for j, at := range in.spots {
		slopes[j] = s.gridSlopes[inGrid(at)]
	}
	s.slopes = slopes
	clear(s.gridSlopes[:l.stride()*gridRow])
}
