package register

import (
	"fmt"
	"math"
	"slices"
)

// Factors set the six filters, each against the example company. A company passes if each of the first four
// is at least the factor times the example's, if it shares at least that part of the example's activity codes,
// and if it lies within the factor times the example's distance from the tender. A factor of NaN
// turns its filter off.
type Factors struct {
	OperatingIncome, EBIT, EBITDA, Employees, Codes, Distance float64
}

// Preset is a named setting of the filters.
type Preset struct {
	Name string
	Factors
}

// Presets run from very-low, which gives the smallest groups, to very-high.
var Presets = []Preset{
	{"very-low", Factors{1, 1, 1, 1, 1, 0.5}},
	{"low", Factors{0.75, 0.75, 0.75, 0.75, 0.75, 0.75}},
	{"medium", Factors{0.5, 0.5, 0.5, 0.5, 0.5, 1}},
	{"high", Factors{0.25, 0.25, 0.25, 0.25, 0.35, 1.5}},
	{"very-high", Factors{0.1, 0.1, 0.1, 0.1, 0.2, 2}},
}

// UnmarshalText takes the one of Presets that has the given name.
func (p *Preset) UnmarshalText(name []byte) error {
	i := slices.IndexFunc(Presets, func(known Preset) bool { return known.Name == string(name) })
	if i < 0 {
		return fmt.Errorf("%q is not a preset: use very-low, low, medium, high or very-high", name)
	}
	*p = Presets[i]
	return nil
}

// Site is where and when a tender is held.
type Site struct {
	Latitude, Longitude float32 // NaN where unknown
	Year                int     // no later accounts are read; 0 where unknown
}

// accountYears is how many of an example's years set its bar.
const accountYears = 5

// Filter tells the companies that are like an example. A filter that lacks data, on either side, is skipped,
// but a company passes only if at least one of those on codes, accounts and employees could be applied.
type Filter struct {
	// Kilometres is the greatest distance from the tender; NaN for any. Change it with Within.
	Kilometres float64
	// CodesRequired bars the companies that have no activity code.
	CodesRequired bool

	r          *Register
	site       Site
	point      Point
	separation float32
	least      sizes
	codes      []int32
	shared     int // the fewest of those codes to share
}

// Like returns the filter for the example in the given row.
func (r *Register) Like(example int, at Site, by Factors) *Filter {
	if at.Year == 0 {
		at.Year = math.MaxInt16
	}
	f := &Filter{r: r, site: at, point: PointAt(at.Latitude, at.Longitude), codes: r.codes.At(example)}
	if by.Codes > 0 {
		f.shared = int(math.Ceil(min(by.Codes, 2)*float64(len(f.codes)) - 1e-9))
	}
	f.least[figures] = bar(float64(r.employees[example]), by.Employees)
	from, to := r.yearsUntil(example, at.Year)
	for figure, factor := range [figures]float64{by.OperatingIncome, by.EBIT, by.EBITDA} {
		lowest := math.NaN()
		for _, x := range r.accounts[figure][max(from, to-accountYears):to] {
			if math.IsNaN(lowest) || float64(x) < lowest {
				lowest = float64(x)
			}
		}
		f.least[figure] = bar(lowest, factor)
	}
	f.Within(by.Distance * f.Distance(example))
	return f
}

// bar is the factor times x, where x is a profit. A loss moves by as much in the same direction, so that a
// lower factor always lets more companies through.
func bar(x, factor float64) float32 { return float32(x - float64((1-factor)*math.Abs(x))) }

// InTrade asks for one of the given codes, which must be rising, in place of a part of the example's.
func (f *Filter) InTrade(codes []int32) {
	f.codes = codes
	f.shared = 1
	f.CodesRequired = true
}

// Within sets the greatest distance from the tender.
func (f *Filter) Within(kilometres float64) {
	f.Kilometres, f.separation = kilometres, separationOf(kilometres)*(1+1e-6) // so that rounding never bars the example's neighbour
}

// Distance is a company's distance from the tender in kilometres, or NaN.
func (f *Filter) Distance(row int) float64 { return f.point.Kilometres(f.r.summaries[row].point) }

// AtLeast is never more than Distance, and far cheaper.
func (f *Filter) AtLeast(row int) float64 {
	return earthRadius * math.Sqrt(float64(f.point.Separation(&f.r.summaries[row].point)))
}

// Codes counts the example's activity codes.
func (f *Filter) Codes() int { return len(f.codes) }

// Shared counts those that a company has too.
func (f *Filter) Shared(row int) int { return common(f.codes, f.r.codes.At(row)) }

// SharedCodes names them, the rarest first.
func (f *Filter) SharedCodes(row int) (names []string) {
	for _, code := range slices.SortedStableFunc(slices.Values(f.codes), func(a, b int32) int {
		return len(f.r.byCode.At(int(a))) - len(f.r.byCode.At(int(b)))
	}) {
		if slices.Contains(f.r.codes.At(row), code) {
			names = append(names, f.r.words.At(int(code)))
		}
	}
	return names
}

func common(a, b []int32) (n int) {
	for len(a) > 0 && len(b) > 0 {
		x, y := a[0], b[0]
		if x == y {
			n++
		}
		if x <= y {
			a = a[1:]
		}
		if y <= x {
			b = b[1:]
		}
	}
	return n
}

// Passes reports whether a company is active and like the example.
func (f *Filter) Passes(row int) bool {
	b := f.r.summaryAt(row, f.site.Year)
	if !f.r.Active[row] || f.small(&b.sizes)|f.far(&b.point) != 0 {
		return false
	}
	if codes := f.r.codes.At(row); len(codes) > 0 && f.shared > 0 {
		return common(f.codes, codes) >= f.shared
	}
	for i, least := range f.least {
		if b.sizes[i] >= least {
			return !f.CodesRequired
		}
	}
	return false
}

// small and far are 1 or 0, and have no branch, as the outcome cannot be predicted. Every comparison with NaN is
// false, which is how a filter with no data is skipped.
func (f *Filter) small(s *sizes) int {
	return one(s[0] < f.least[0]) | one(s[1] < f.least[1]) | one(s[2] < f.least[2]) | one(s[3] < f.least[3])
}

func (f *Filter) far(p *Point) int { return one(f.point.Separation(p) > f.separation) }

func one(truth bool) int {
	if truth {
		return 1
	}
	return 0
}

// Near reports whether the register puts a company in the given municipality, and in the given province. Both
// are folded.
func (r *Register) Near(row int, municipality, province string) (sameMunicipality, sameProvince bool) {
	return municipality != "" && r.words.At(int(r.municipalities[row])) == municipality,
		province != "" && r.words.At(int(r.provinces[row])) == province
}

// CodesOf returns a company's activity codes as numbers, rising. The caller must not change them.
func (r *Register) CodesOf(row int) []int32 { return r.codes.At(row) }

// Province is a company's province, folded.
func (r *Register) Province(row int) string { return r.words.At(int(r.provinces[row])) }
