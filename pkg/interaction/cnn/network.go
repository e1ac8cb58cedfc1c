package cnn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

const (
	// MaxSize is the side of the largest picture. A row of it fits in one word of bits.
	MaxSize = 64

	hidden     = 32  // units of the dense layer
	lanes      = 8   // filters in the narrowest block
	taps       = 9   // weights of one 3x3 filter on one channel
	maxFilters = 256 // in one convolution
	maxWeight  = 1e3 // far above what training gives, and low enough that no sum overflows
)

// Pixel is one value of a picture. Those not listed are zero.
type Pixel struct {
	X, Y  uint8
	Value float32
}

// Shape is a network's architecture.
type Shape struct {
	Size    int   `json:"size"`    // the side of a picture: at most MaxSize, and even before each pooling
	Filters []int `json:"filters"` // of each convolution, in multiples of 8
}

func (s Shape) check() error {
	if len(s.Filters) < 1 || len(s.Filters) > 4 {
		return fmt.Errorf("cnn: %d convolutions: there must be 1 to 4", len(s.Filters))
	}
	if step := 1 << len(s.Filters); s.Size < step || s.Size > MaxSize || s.Size%step != 0 {
		return fmt.Errorf("cnn: the size is %d: it must be a multiple of %d, and at most %d", s.Size, step, MaxSize)
	}
	for _, filters := range s.Filters {
		if filters < lanes || filters > maxFilters || filters%lanes != 0 {
			return fmt.Errorf("cnn: %d filters: there must be a multiple of %d, and at most %d", filters, lanes, maxFilters)
		}
	}
	return nil
}

// layer is the geometry of one convolution: its input is side by side by channels.
type layer struct{ side, channels, filters int }

func (s Shape) layers() []layer {
	layers, channels := make([]layer, len(s.Filters)), 1
	for i, filters := range s.Filters {
		layers[i], channels = layer{s.Size >> i, channels, filters}, filters
	}
	return layers
}

// parameters are a network's weights, or their gradients, as parts of one slice.
type parameters struct {
	all          []float32
	convolutions [][]float32 // [filter][row][column][channel]
	dense        []float32   // [row][column][channel][unit]
	denseBias    *[hidden]float32
	output       *[hidden]float32
	outputBias   *float32
}

func newParameters(layers []layer) parameters {
	last := layers[len(layers)-1]
	denseSize := last.side / 2 * last.side / 2 * last.filters * hidden
	size := denseSize + 2*hidden + 1
	for _, l := range layers {
		size += l.filters * taps * l.channels
	}
	p := parameters{all: make([]float32, size)}
	rest := p.all
	take := func(n int) (part []float32) {
		part, rest = rest[:n:n], rest[n:]
		return part
	}
	for _, l := range layers {
		p.convolutions = append(p.convolutions, take(l.filters*taps*l.channels))
	}
	p.dense, p.denseBias, p.output = take(denseSize), (*[hidden]float32)(take(hidden)), (*[hidden]float32)(take(hidden))
	p.outputBias = &rest[0]
	return p
}

// Network never changes once made, so any number of goroutines may use it at once.
type Network struct {
	layers  []layer
	weights parameters
	// stamps say, for each convolution, what an input adds to the 3x3 sums around it, as [block][channel][tap][filter].
	// A block is as many filters as the processor computes together.
	stamps [][]float32
	blocks []int
	passes sync.Pool
}

// New makes a network from weights in this order: each convolution as [filter][row][column][channel], the dense layer
// as [row][column][channel][unit], its biases, the output's weights, and its bias.
func New(shape Shape, weights []float32) (*Network, error) {
	n, err := blank(shape)
	if err != nil {
		return nil, err
	}
	if len(weights) != len(n.weights.all) {
		return nil, fmt.Errorf("cnn: %d weights, where the shape needs %d", len(weights), len(n.weights.all))
	}
	if i := slices.IndexFunc(weights, func(w float32) bool { return !(w >= -maxWeight && w <= maxWeight) }); i >= 0 {
		return nil, fmt.Errorf("cnn: weight %d is %v: it must lie within ±%v", i, weights[i], maxWeight)
	}
	copy(n.weights.all, weights)
	n.cutStamps()
	return n, nil
}

func blank(shape Shape) (*Network, error) {
	if err := shape.check(); err != nil {
		return nil, err
	}
	n := &Network{layers: shape.layers()}
	n.weights = newParameters(n.layers)
	for _, l := range n.layers {
		n.stamps = append(n.stamps, make([]float32, l.filters*taps*l.channels))
		n.blocks = append(n.blocks, blockOf(l.filters))
	}
	n.passes.New = func() any { return newPass(n) }
	return n, nil
}

// Weights returns a copy of the weights, in the order that New takes.
func (n *Network) Weights() []float32 { return slices.Clone(n.weights.all) }

// randomize draws uniform weights with the variance that He et al. give for ReLU.
func (n *Network) randomize(dice *rand.Rand) {
	draw := func(weights []float32, inputs int) {
		for i := range weights {
			weights[i] = float32((2*dice.Float64() - 1) * math.Sqrt(6/float64(inputs)))
		}
	}
	for i, l := range n.layers {
		draw(n.weights.convolutions[i], taps*l.channels)
	}
	draw(n.weights.dense, len(n.weights.dense)/hidden)
	draw(n.weights.output[:], hidden)
	n.cutStamps()
}

// cutStamps turns the filters round: a filter says what a sum reads, and a stamp what an input writes.
func (n *Network) cutStamps() {
	for i, l := range n.layers {
		weights, block := n.weights.convolutions[i], n.blocks[i]
		for filter := range l.filters {
			stamps := n.stamps[i][filter/block*l.channels*taps*block+filter%block:]
			for tap := range taps {
				for channel, w := range weights[(filter*taps+tap)*l.channels:][:l.channels] {
					stamps[(channel*taps+taps-1-tap)*block] = w
				}
			}
		}
	}
}

// Logit is the network's output, above zero for the positive class. It panics on a pixel outside the picture.
func (n *Network) Logit(pixels []Pixel) float32 {
	p := n.passes.Get().(*pass)
	p.convolve(pixels)
	logit := p.decide()
	n.passes.Put(p)
	return logit
}
