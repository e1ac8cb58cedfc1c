package register

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
)

// The figures of a year's accounts.
const (
	operatingIncome = iota
	ebit
	ebitda
	figures
)

// Register has a row for each company. It is safe for concurrent use.
type Register struct {
	IDs, Names columns.Texts
	Active     []bool

	employees, latitudes, longitudes []float32
	provinces, municipalities        []int32              // in words
	codes                            columns.Lists[int32] // in words, rising
	years                            columns.Lists[int16] // rising; 0 is unknown
	accounts                         [figures][]float32   // beside years.Items
	words                            columns.Texts

	summaries []summary
	cells     []uint32             // those that have companies, rising
	starts    []int32              // the first row of each, then the number of rows
	byCode    columns.Lists[int32] // the active companies, rising; under word 0 those with no code
}

// summary is what five of the filters read of a company, in half a line of the cache.
type summary struct {
	point Point
	sizes sizes
	year  int32 // of the accounts among the sizes
}

// sizes are a year's figures, then the employees. NaN is unknown.
type sizes [figures + 1]float32

// summaryAt has a company's latest accounts that are no later than a year.
func (r *Register) summaryAt(row, year int) summary {
	unknown := float32(math.NaN())
	b := summary{point: r.summaries[row].point, sizes: sizes{unknown, unknown, unknown, r.employees[row]}}
	if from, to := r.yearsUntil(row, year); to > from {
		b.year = int32(r.years.Items[to-1])
		for figure := range figures {
			b.sizes[figure] = r.accounts[figure][to-1]
		}
	}
	return b
}

// yearsUntil is the range of a company's accounts that are no later than a year.
func (r *Register) yearsUntil(row, year int) (from, to int) {
	first, end := r.years.Span(row)
	for end > first && int(r.years.Items[end-1]) > year {
		end--
	}
	return int(first), int(end)
}

// Len counts the companies.
func (r *Register) Len() int { return len(r.Active) }

// Code writes or reads the register.
func (r *Register) Code(c *columns.Coder) {
	columns.Numbers(c, &r.Active)
	for _, texts := range []*columns.Texts{&r.IDs, &r.Names, &r.words} {
		c.Texts(texts)
	}
	columns.Rows(c, r.Len(), &r.employees, &r.latitudes, &r.longitudes)
	columns.Rows(c, r.Len(), &r.provinces, &r.municipalities)
	columns.Nested(c, &r.codes)
	columns.Nested(c, &r.years)
	columns.Rows(c, len(r.years.Items), &r.accounts[operatingIncome], &r.accounts[ebit], &r.accounts[ebitda])
	for _, words := range [][]int32{r.provinces, r.municipalities, r.codes.Items, {0}} {
		c.References(words, r.words.Len())
	}
	for _, n := range []int{r.IDs.Len(), r.Names.Len(), r.codes.Len(), r.years.Len()} {
		c.Require(n == r.Len(), "the register")
	}
	if c.Reading() {
		r.index()
		c.Require(slices.IsSorted(r.cells), "the register's order")
	}
}

func (r *Register) index() {
	r.summaries = make([]summary, r.Len())
	for row := range r.summaries {
		r.summaries[row].point = PointAt(r.latitudes[row], r.longitudes[row])
		r.summaries[row] = r.summaryAt(row, math.MaxInt16)
		if cell := cellOf(r.latitudes[row], r.longitudes[row]); row == 0 || cell != r.cells[len(r.cells)-1] {
			r.cells = append(r.cells, cell)
			r.starts = append(r.starts, int32(row))
		}
	}
	r.starts = append(r.starts, int32(r.Len()))
	r.byCode = columns.Group(r.words.Len(), func(yield func(int32, int32) bool) {
		for i, active := range r.Active {
			codes := r.codes.At(i)
			if len(codes) == 0 {
				codes = noCode
			}
			for _, code := range codes {
				if active && !yield(code, int32(i)) {
					return
				}
			}
		}
	})
}

var noCode = []int32{0}

// A cell is a band of latitude, about 4 km high, in the upper bits, and a step of longitude about as wide in the
// lower. So the companies in a box lie in one run of rows for each band.
const (
	bandsPerDegree = 25
	steps          = 1 << 13
	nowhere        = math.MaxUint32
)

func bandOf(latitude float64) uint32 {
	return uint32((min(max(latitude, -90), 90) + 90) * bandsPerDegree)
}
func stepOf(longitude float64) uint32 { return uint32((longitude + 180) / 360 * (steps - 1)) }

func cellOf(latitude, longitude float32) uint32 {
	if math.IsNaN(float64(latitude)) {
		return nowhere
	}
	return bandOf(float64(latitude))*steps + stepOf(float64(longitude))
}

// Find returns the row of a company, or -1. It reads every id.
func (r *Register) Find(id string) int {
	for row := range r.Len() {
		if r.IDs.At(row) == id {
			return row
		}
	}
	return -1
}
