package register

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unique"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Builder gathers one market's companies. The zero value is ready.
type Builder struct {
	companies map[string]*company
	folded    map[string]word
}

type word = unique.Handle[string]

type company struct {
	id, name                       string
	words                          []word // the province, the municipality, then the codes
	accounts                       []year
	employees, latitude, longitude float32
	cell                           uint32
	active                         bool
}

type year struct {
	year    int16
	figures [figures]float32
}

// Add adds a normalized company, in the place of any earlier one with its id.
func (b *Builder) Add(c *tender.Company) {
	if b.companies == nil {
		b.companies, b.folded = map[string]*company{}, map[string]word{}
	}
	kept := &company{id: c.CompanyID, name: c.Name, active: c.Active, employees: finite(c.Employees)}
	kept.latitude, kept.longitude = Coordinates(c.Latitude, c.Longitude)
	kept.cell = cellOf(kept.latitude, kept.longitude)
	kept.words = append(make([]word, 0, 2+len(c.ActivityCodes)), b.fold(c.Province), b.fold(c.Municipality))
	for _, code := range c.ActivityCodes {
		kept.words = append(kept.words, b.fold(code))
	}
	slices.SortFunc(kept.words[2:], func(x, y word) int { return strings.Compare(x.Value(), y.Value()) })
	kept.accounts = make([]year, len(c.Accounts))
	for i, a := range c.Accounts {
		kept.accounts[i] = year{int16(min(max(a.Year, 0), math.MaxInt16)), [figures]float32{finite(a.OperatingIncome), finite(a.EBIT), finite(a.EBITDA)}}
	}
	slices.SortStableFunc(kept.accounts, func(x, y year) int { return cmp.Compare(x.year, y.year) })
	b.companies[c.CompanyID] = kept
}

// Remove takes a company out, as if it had never been added.
func (b *Builder) Remove(id string) { delete(b.companies, id) }

func (b *Builder) fold(text string) word {
	w, seen := b.folded[text]
	if !seen {
		w = unique.Make(terms.Fold(text))
		b.folded[text] = w
	}
	return w
}

func finite(x float64) float32 {
	if !(math.Abs(x) <= math.MaxFloat32) {
		x = math.NaN()
	}
	return float32(x)
}

// Register returns what has been added so far.
func (b *Builder) Register() *Register {
	all := slices.SortedFunc(maps.Values(b.companies), func(x, y *company) int {
		if x.cell != y.cell {
			return cmp.Compare(x.cell, y.cell)
		}
		// One trade's companies then lie side by side in memory.
		if len(x.words) > 2 && len(y.words) > 2 && x.words[2] != y.words[2] {
			return strings.Compare(x.words[2].Value(), y.words[2].Value())
		} else if len(x.words) != len(y.words) {
			return cmp.Compare(len(x.words), len(y.words))
		}
		return strings.Compare(x.id, y.id)
	})
	words, numbers := columns.Dictionary(func(yield func(string) bool) {
		for _, c := range all {
			for _, w := range c.words {
				if !yield(w.Value()) {
					return
				}
			}
		}
	})
	r := &Register{
		IDs:   columns.TextsOf(len(all), func(i int) string { return all[i].id }),
		Names: columns.TextsOf(len(all), func(i int) string { return all[i].name }),
		words: words,
	}
	var numbered []int32
	var years []int16
	for _, c := range all {
		numbered, years = numbered[:0], years[:0]
		for _, w := range c.words {
			numbered = append(numbered, numbers[w.Value()])
		}
		r.Active = append(r.Active, c.active)
		r.employees = append(r.employees, c.employees)
		r.latitudes = append(r.latitudes, c.latitude)
		r.longitudes = append(r.longitudes, c.longitude)
		r.provinces = append(r.provinces, numbered[0])
		r.municipalities = append(r.municipalities, numbered[1])
		codes := slices.DeleteFunc(numbered[2:], func(code int32) bool { return code == 0 })
		slices.Sort(codes)
		r.codes.Append(slices.Compact(codes)...)
		for _, a := range c.accounts {
			years = append(years, a.year)
			for f, figure := range a.figures {
				r.accounts[f] = append(r.accounts[f], figure)
			}
		}
		r.years.Append(years...)
	}
	r.index()
	return r
}
