package cnn

import (
	"fmt"
	"math/bits"
	"slices"
)

// spot says where a value lies. Its x and y are those before pooling, which the gradient goes back to, so the next
// layer halves them. The assembly relies on this layout.
type spot uint32

func spotAt(x, y, channel int) spot { return spot(y<<24 | x<<16 | channel) }

func (s spot) x() int       { return int(uint8(s >> 16)) }
func (s spot) y() int       { return int(s >> 24) }
func (s spot) channel() int { return int(uint16(s)) }

// sparse lists a layer's values that are not zero, those of one cell together.
type sparse struct {
	spots  []spot
	values []float32
}

// pass is the room for running a network on one picture after another.
type pass struct {
	*Network
	inputs []sparse    // to each convolution, and then to the dense layer
	sums   [][]float32 // for each convolution, [row][column][filter], with a border that is never read
	cells  []spot
	units  [hidden]float32
}

func newPass(n *Network) *pass {
	p := &pass{Network: n, inputs: make([]sparse, 1), cells: make([]spot, MaxSize*MaxSize/4)}
	for _, l := range n.layers {
		most := l.side / 2 * l.side / 2 * l.filters
		p.inputs = append(p.inputs, sparse{make([]spot, most), make([]float32, most)})
		p.sums = append(p.sums, make([]float32, l.plane()*l.filters))
	}
	return p
}

// stride and plane measure a layer's grid with its border.
func (l layer) stride() int { return l.side + 2 }
func (l layer) plane() int  { return l.stride() * l.stride() }

// features are the inputs of the dense layer.
func (p *pass) features() *sparse { return &p.inputs[len(p.layers)] }

// convolve runs the convolutions and their pooling.
func (p *pass) convolve(pixels []Pixel) {
	var occupied cellSet
	p.inputs[0].read(pixels, p.layers[0].side, &occupied)
	for i, l := range p.layers {
		for first := 0; first < l.filters; first += p.blocks[i] {
			spread(p.sums[i][first:], l, p.blocks[i], p.stamps[i][first*l.channels*taps:], &p.inputs[i])
		}
		pool(p.sums[i], l, occupied.pool(p.cells, l.side), &p.inputs[i+1])
	}
}

// read lists a picture's pixels as the first layer's input, and marks them on the map.
func (in *sparse) read(pixels []Pixel, size int, occupied *cellSet) {
	spots, values := slices.Grow(in.spots[:0], len(pixels))[:len(pixels)], slices.Grow(in.values[:0], len(pixels))[:len(pixels)]
	in.spots, in.values = spots, values
	for i, pixel := range pixels {
		x, y := int(pixel.X), int(pixel.Y)
		if x >= size || y >= size {
			panic(outside(pixels[i], size))
		}
		spots[i], values[i] = spotAt(2*x, 2*y, 0), pixel.Value
		occupied[y%MaxSize+1] |= 1 << (x % MaxSize) // the remainders spare two checks
	}
}

func outside(p Pixel, size int) string {
	return fmt.Sprintf("cnn: the pixel (%d, %d) lies outside a picture of size %d", p.X, p.Y, size)
}

// cellSet has a bit for each cell that may hold a value, and a blank row above and below.
type cellSet [MaxSize + 2]uint64

// pool advances the map through a convolution and its pooling, and lists in cells the corner of each 2x2 that is reached.
func (m *cellSet) pool(cells []spot, side int) []spot {
	const evens = 0x5555555555555555
	var next cellSet
	n := 0
	for y := 0; y < side; y += 2 {
		row := m[y] | m[y+1] | m[y+2] | m[y+3]
		row = (row<<1 | row | row>>1 | row>>2) & (evens >> (MaxSize - side))
		next[y/2+1] = packEvens(row)
		for ; row != 0; row &= row - 1 {
			cells[n] = spotAt(bits.TrailingZeros64(row), y, 0)
			n++
		}
	}
	*m = next
	return cells[:n]
}

// packEvens moves bit 2i to bit i. The odd bits must be clear.
func packEvens(x uint64) uint64 {
	x = (x | x>>1) & 0x3333333333333333
	x = (x | x>>2) & 0x0f0f0f0f0f0f0f0f
	x = (x | x>>4) & 0x00ff00ff00ff00ff
	x = (x | x>>8) & 0x0000ffff0000ffff
	return (x | x>>16) & 0xffffffff
}

// decide runs the dense layers on the features.
func (p *pass) decide() float32 {
	p.units = *p.weights.denseBias
	weigh(&p.units, p.weights.dense, p.layers[len(p.layers)-1], p.features())
	logit := *p.weights.outputBias
	for i, unit := range p.units {
		p.units[i] = max(unit, 0)
		logit += float32(p.units[i] * p.weights.output[i])
	}
	return logit
}

// feature is the place of a spot among the pooled outputs of a layer.
func (l layer) feature(s spot) int {
	return (s.y()/2*(l.side/2)+s.x()/2)*l.filters + s.channel()
}
