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
	noBin       = math.MinInt16 // stands for NaN
)

// bin is a value's place on a fixed grid, so that what is counted there does not depend on the values' order.
type bin int16

func binOf(x float64) bin {
	if math.IsNaN(x) {
		return noBin
	}
	size := math.Float32bits(screens.Round(math.Abs(x)))
	b := bin(min(max(int((size+1<<(droppedBits-1))>>droppedBits)-zeroBin, 0), lastBin))
	if x < 0 {
		return -b
	}
	return b
}

func (b bin) value() float64 {
	if b == 0 {
		return 0
	}
	size := math.Float32frombits((uint32(max(b, -b)) + zeroBin) << droppedBits)
	return math.Copysign(float64(size), float64(b))
}

// histogram counts bins. It holds only those from its least to its greatest. The zero value is ready.
type histogram struct {
	first  bin
	counts []uint32
	total  int
}

// addBeyond counts a bin that it has no room for yet.
func (h *histogram) addBeyond(b bin) {
	if h.total == 0 {
		h.first = b
	}
	if b < h.first {
		h.counts = slices.Insert(h.counts, 0, make([]uint32, h.first-b)...)
		h.first = b
	}
	if missing := int(b-h.first) + 1 - len(h.counts); missing > 0 {
		h.counts = append(h.counts, make([]uint32, missing)...)
	}
	h.counts[b-h.first]++
	h.total++
}

// at is the bin of a rank, counted from 0.
func (h *histogram) at(rank int) bin {
	b := h.first
	for _, count := range h.counts {
		rank -= int(count)
		if rank < 0 {
			break
		}
		b++
	}
	return b
}

// ranking is some values in ascending order.
type ranking struct {
	total int
	at    func(rank int) bin
}

// quantile interpolates between the two nearest ranks. It is NaN without values.
func (r ranking) quantile(p float64) float32 {
	if r.total == 0 {
		return float32(math.NaN())
	}
	rank, part := math.Modf(float64(p * float64(r.total-1)))
	low := r.at(int(rank)).value()
	high := r.at(min(int(rank)+1, r.total-1)).value()
	return float32(low + float64(part*(high-low)))
}

// A tally has a column for each predictor, and these.
const (
	spreadColumn = screens.Count + iota
	gapColumn
	tallyColumns
)

// mostListed is about where histograms become smaller than a list. They take half a megabyte or more even for five
// tenders, and a file may hold thousands of markets.
const mostListed = 2048

// tallyRow is what one tender adds to a tally.
type tallyRow [tallyColumns]bin

// tally gathers a market's tenders: in a list while they are few, and then in a histogram for each column. The zero
// value is ready.
type tally struct {
	listed     []tallyRow
	histograms *[tallyColumns]histogram
}

func (t *tally) add(row *tallyRow) {
	if t.histograms != nil {
		t.count(row)
		return
	}
	t.listed = append(t.listed, *row)
	if len(t.listed) < mostListed {
		return
	}
	t.histograms = new([tallyColumns]histogram)
	for i := range t.listed {
		t.count(&t.listed[i])
	}
	t.listed = nil
}

func (t *tally) count(row *tallyRow) {
	for column, b := range row {
		h := &t.histograms[column]
		if at := uint(int(b) - int(h.first)); at < uint(len(h.counts)) {
			h.counts[at]++
			h.total++
		} else if b != noBin {
			h.addBeyond(b)
		}
	}
}

func (t *tally) ranking(column int) ranking {
	if t.histograms != nil {
		h := &t.histograms[column]
		return ranking{h.total, h.at}
	}
	bins := make([]bin, 0, len(t.listed))
	for i := range t.listed {
		if b := t.listed[i][column]; b != noBin {
			bins = append(bins, b)
		}
	}
	slices.Sort(bins)
	return ranking{len(bins), func(rank int) bin { return bins[rank] }}
}
