package register

import (
	"iter"
	"math"
	"slices"
	"sync"
)

// block is how many rows are filtered at a time.
const block = 1 << 12

// codeCounter is the room for that. Its counts are 0 between blocks.
type codeCounter struct {
	counts [block]int32 // of shared codes
	rows   [block + 1]int32
	lists  [][]int32 // for each of the example's codes, the companies that are still ahead
}

var codeCounters = sync.Pool{New: func() any { return new(codeCounter) }}

// All yields the row of each company that passes, once.
func (f *Filter) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rows := range f.blocks {
			for _, row := range rows {
				if !yield(int(row)) {
					return
				}
			}
		}
	}
}

func (f *Filter) blocks(yield func([]int32) bool) {
	s := codeCounters.Get().(*codeCounter)
	defer func() {
		clear(s.lists) // or the pool would keep a register alive
		codeCounters.Put(s)
	}()
	s.lists = s.lists[:0]
	for _, code := range f.codes {
		s.lists = append(s.lists, f.r.byCode.At(int(code)))
	}
	uncoded := f.r.byCode.At(0)
	for run := range f.runs {
		for from := run.from; from < run.to; from += block {
			to, found := min(run.to, from+block), s.rows[:0]
			if f.shared == 0 {
				for row := from; row < to; row++ {
					found = f.appendIfPasses(found, row)
				}
			} else {
				found = f.fitting(s.sharing(from, to, f.shared))
			}
			if f.shared != 0 && !f.CodesRequired {
				for _, row := range take(&uncoded, from, to) {
					found = f.appendIfPasses(found, row)
				}
			}
			if !yield(found) {
				return
			}
		}
	}
}

func (f *Filter) appendIfPasses(rows []int32, row int32) []int32 {
	if f.Passes(int(row)) {
		return append(rows, row)
	}
	return rows
}

// take returns a range of a rising list, and leaves what follows it.
func take(list *[]int32, from, to int32) []int32 {
	rows := (*list)[gallop(*list, from):]
	end := gallop(rows, to)
	*list = rows[end:]
	return rows[:end]
}

// gallop is a binary search that is quickest near the start.
func gallop(rows []int32, row int32) int {
	end := 1
	for end < len(rows) && rows[end-1] < row {
		end *= 8
	}
	at, _ := slices.BinarySearch(rows[end/8:min(end, len(rows))], row)
	return end/8 + at
}

// sharing returns the rows of a block that are in enough of the lists.
func (s *codeCounter) sharing(from, to int32, enough int) []int32 {
	n, touched := 0, false
	for i := range s.lists {
		rows := take(&s.lists[i], from, to)
		touched = touched || len(rows) > 0
		for _, row := range rows {
			count := &s.counts[uint32(row-from)%block]
			*count++
			s.rows[n] = row
			n += one(int(*count) == enough)
		}
	}
	if touched {
		clear(s.counts[:to-from])
	}
	return s.rows[:n]
}

// fitting keeps the rows that are large and near enough.
func (f *Filter) fitting(rows []int32) []int32 {
	n, summaries := 0, f.r.summaries
	for _, row := range rows {
		b := &summaries[row]
		if int(b.year) > f.site.Year {
			earlier := f.r.summaryAt(int(row), f.site.Year)
			b = &earlier
		}
		rows[n] = row
		n += 1 - (f.small(&b.sizes) | f.far(&b.point))
	}
	return rows[:n]
}

type run struct{ from, to int32 }

// runs yields the rising ranges of rows that hold every company in reach, and those with no place.
func (f *Filter) runs(yield func(run) bool) {
	cells, starts, rows := f.r.cells, f.r.starts, int32(f.r.Len())
	if math.IsNaN(f.Kilometres) || !f.point.Known() {
		yield(run{0, rows})
		return
	}
	const margin = 0.01 // kilometres, for rounding
	latitude, longitude := float64(f.site.Latitude), float64(f.site.Longitude)
	north, east := reachInDegrees(latitude, f.Kilometres*(1+1e-5)+margin)
	first, last := uint32(0), uint32(steps-1)
	if math.Abs(longitude)+east <= 180 { // a box across the date line takes whole bands
		first, last = stepOf(longitude-east), stepOf(longitude+east)
	}
	at := 0
	seek := func(cell uint32) int32 {
		ahead, _ := slices.BinarySearch(cells[at:], cell)
		at += ahead
		return starts[at]
	}
	for band, end := bandOf(latitude-north), bandOf(latitude+north); band <= end && at < len(cells); band++ {
		band = max(band, cells[at]/steps)
		if band > end {
			break
		}
		if from, to := seek(band*steps+first), seek(band*steps+last+1); from < to && !yield(run{from, to}) {
			return
		}
	}
	yield(run{seek(nowhere), rows})
}
