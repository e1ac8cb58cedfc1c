package raster

import (
	"math"
	"math/bits"

	"github.com/bidscreen/bidscreen/pkg/interaction/cnn"
)

// MaxSize is the side of the largest tensor.
const MaxSize = cnn.MaxSize

// Canvas turns views into tensors. The zero value is ready. It is not for concurrent use.
type Canvas struct {
	weights [MaxSize * MaxSize]uint64 // whole numbers, so that the order of the dots cannot matter
	inked   [MaxSize]uint64           // a bit for each pixel of a row
}

// Tensor appends, row by row, the pixels of a view on a grid of size by size, from 3 to MaxSize. The first and last
// row and column hold only a tender's lowest and highest bid. X goes by the firm's bid, and Y by the rival's.
//
// A pixel is the square root of its share of the dots, where every tender weighs the same however many firms bid.
// So the squares sum to 1, and ink says nothing of how busy a firm is. Tenders with one rival are left out.
func (c *Canvas) Tensor(pixels []cnn.Pixel, v *View, size int) []cnn.Pixel {
	const tenderWeight = 1 << 30
	var total uint64
	for _, d := range v.Dots {
		if d.Rivals > 1 {
			x, y := cell(d.Own, size), cell(d.Rival, size)
			weight := uint64(tenderWeight / uint32(d.Rivals))
			c.weights[y*MaxSize+x] += weight
			c.inked[y] |= 1 << x
			total += weight
		}
	}
	for y, row := range c.inked[:size] {
		for ; row != 0; row &= row - 1 {
			x := bits.TrailingZeros64(row)
			weight := &c.weights[y*MaxSize+x]
			pixels = append(pixels, cnn.Pixel{X: uint8(x), Y: uint8(y), Value: float32(math.Sqrt(float64(*weight) / float64(total)))})
			*weight = 0
		}
		c.inked[y] = 0
	}
	return pixels
}

func cell(place uint8, size int) uint {
	if place == 0 {
		return 0
	}
	return 1 + uint(place-1)*uint(size-2)/(Highest-1)
}
