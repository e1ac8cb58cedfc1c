package score

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/screens"
)

// A bin is a float32 rounded to 8 significant bits: within 0.4%, and exact for whole numbers up to 256. Sizes up to
// 2⁻²⁰ share the bin of zero and sizes from 2²⁰ share the last, which bounds a histogram at 10,241 bins.
const (
	droppedBits = 16
	zeroBin     = (127 - 20) << 7
	lastBin     = 40 << 7
)

// histogram counts values on a fixed grid, so that it does not depend on their order. It holds only the bins from
// its least value to its greatest. The zero value is ready.
type histogram struct {
	first  int
	counts []uint32
	total  int
}

// add ignores NaN.
func (h *histogram) add(x float64) {
	if math.IsNaN(x) {
		return
	}
	size := math.Float32bits(screens.Round(math.Abs(x)))
	bin := min(max(int((size+1<<(droppedBits-1))>>droppedBits)-zeroBin, 0), lastBin)
	if x < 0 {
		bin = -bin
	}
	if h.total == 0 {
		h.first = bin
	}
	if bin < h.first {
		h.counts = slices.Insert(h.counts, 0, make([]uint32, h.first-bin)...)
		h.first = bin
	}
	if missing := bin - h.first + 1 - len(h.counts); missing > 0 {
		h.counts = append(h.counts, make([]uint32, missing)...)
	}
	h.counts[bin-h.first]++
	h.total++
}

// quantile interpolates between the two nearest ranks. It is NaN without values.
func (h *histogram) quantile(p float64) float32 {
	if h.total == 0 {
		return float32(math.NaN())
	}
	rank, part := math.Modf(float64(p * float64(h.total-1)))
	low, high := h.at(int(rank)), h.at(min(int(rank)+1, h.total-1))
	return float32(low + float64(part*(high-low)))
}

// at is the value of a rank, counted from 0.
func (h *histogram) at(rank int) float64 {
	bin := h.first
	for _, count := range h.counts {
		rank -= int(count)
		if rank < 0 {
			break
		}
		bin++
	}
	if bin == 0 {
		return 0
	}
	size := math.Float32frombits(uint32(max(bin, -bin)+zeroBin) << droppedBits)
	return math.Copysign(float64(size), float64(bin))
}
