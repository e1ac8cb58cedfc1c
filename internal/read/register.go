package read

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// register gathers the rows of each company. It keeps of a row only what varies by year, since a national register
// repeats the rest on millions of rows.
type register struct {
	keys    dictionary.Dictionary
	entries []*entry
}

type entry struct {
	market, id string
	codes      []string // sorted and distinct up to tidy
	tidy       int
	rows       []yearRow
}

type yearRow struct {
	*description                    // shared with the row before, where it is the same
	employees, income, ebit, ebitda float64
	year                            int16
	activity                        activity
	hasAccounts                     bool
}

type description struct {
	name, sizeClass string
	place           tender.Place
}

func (d *description) compare(o *description) int {
	return cmp.Or(strings.Compare(d.name, o.name), strings.Compare(d.sizeClass, o.sizeClass),
		strings.Compare(d.place.Province, o.place.Province), strings.Compare(d.place.Municipality, o.place.Municipality),
		cmp.Compare(d.place.Latitude, o.place.Latitude), cmp.Compare(d.place.Longitude, o.place.Longitude))
}

// compareAccounts puts a row without accounts first: its figures are all NaN.
func (r *yearRow) compareAccounts(o *yearRow) int {
	return cmp.Or(cmp.Compare(r.income, o.income), cmp.Compare(r.ebit, o.ebit), cmp.Compare(r.ebitda, o.ebitda))
}

// add reports whether the row contradicts the company's accounts for its year.
func (g *register) add(row companyRow) (contradicts bool) {
	place := int(g.keys.Code(tender.Join(row.Market, row.CompanyID))) - 1
	if place == len(g.entries) {
		g.entries = append(g.entries, &entry{market: row.Market, id: row.CompanyID})
	}
	e := g.entries[place]
	e.addCodes(row.ActivityCodes)

	r := yearRow{employees: row.Employees, income: math.NaN(), ebit: math.NaN(), ebitda: math.NaN(), year: int16(row.year), activity: row.activity}
	for _, a := range row.Accounts { // one at most
		r.income, r.ebit, r.ebitda, r.hasAccounts = a.OperatingIncome, a.EBIT, a.EBITDA, true
	}
	if d, n := (description{row.Name, row.SizeClass, row.Place}), len(e.rows); n > 0 && e.rows[n-1].compare(&d) == 0 {
		r.description = e.rows[n-1].description
	} else {
		r.description = new(d)
	}
	// A company has a row for each of a few years, so a bounded look back finds its rival.
	contradicts = r.hasAccounts && slices.ContainsFunc(e.rows[max(0, len(e.rows)-100):], func(held yearRow) bool {
		return held.year == r.year && held.hasAccounts && held.compareAccounts(&r) != 0
	})
	e.rows = append(e.rows, r)
	return contradicts
}

// addCodes sorts only when the list has doubled, so that a company of very many rows costs no more than they do.
func (e *entry) addCodes(codes []string) {
	for _, code := range codes {
		if _, known := slices.BinarySearch(e.codes[:e.tidy], code); !known {
			e.codes = append(e.codes, code)
		}
	}
	if len(e.codes) > 2*e.tidy {
		e.tidyCodes()
	}
}

func (e *entry) tidyCodes() {
	slices.Sort(e.codes)
	e.codes = slices.Compact(e.codes)
	e.tidy = len(e.codes)
}

// companies empties the register.
func (g *register) companies() (all []tender.Company) {
	all = slices.Grow(all, len(g.entries))
	for i, e := range g.entries {
		all, g.entries[i] = append(all, e.merge()), nil
	}
	return all
}

// merge orders rows by year and then by content, so that their order in the files does not matter, and
// lets each overrule those before it in what it states.
func (e *entry) merge() tender.Company {
	slices.SortFunc(e.rows, func(a, b yearRow) int {
		return cmp.Or(cmp.Compare(a.year, b.year), a.compareAccounts(&b), cmp.Compare(a.activity, b.activity),
			a.compare(b.description), cmp.Compare(a.employees, b.employees))
	})
	e.tidyCodes()
	first := e.rows[0]
	c := tender.Company{Market: e.market, CompanyID: e.id, ActivityCodes: e.codes, Active: true, Employees: first.employees, Place: first.place}
	for i, row := range e.rows {
		c.Name, c.SizeClass = cmp.Or(row.name, c.Name), cmp.Or(row.sizeClass, c.SizeClass)
		c.Province, c.Municipality = cmp.Or(row.place.Province, c.Province), cmp.Or(row.place.Municipality, c.Municipality)
		if row.activity != unsaid {
			c.Active = row.activity == active
		}
		if !math.IsNaN(row.employees) {
			c.Employees = row.employees
		}
		if !math.IsNaN(row.place.Latitude) {
			c.Latitude, c.Longitude = row.place.Latitude, row.place.Longitude
		}
		if last := i+1 == len(e.rows) || e.rows[i+1].year != row.year; last && row.hasAccounts {
			c.Accounts = append(slices.Grow(c.Accounts, len(e.rows)-i), tender.Accounts{Year: int(row.year), OperatingIncome: row.income, EBIT: row.ebit, EBITDA: row.ebitda})
		}
	}
	return c
}
