package read

import (
	"cmp"
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// ReadCompanies reads companies, normalized, in the order of first appearance. A company's rows are merged:
// it has all their activity codes, their accounts by rising year, and for the rest what its latest year says.
func ReadCompanies(sources []Source, o Options) ([]tender.Company, error) {
	var reg register
	r := &reading{Options: o, schema: &companiesSchema}
	r.takeTable = func(t *table.Table, market string, _ int64) error {
		stated := r.readWords(t, "active", "yes or no, such as 1 or 0", parseActivity)
		r.eachRow(t, market, stated.flawed(), func(c *cells) error {
			row, err := c.company(stated.at(c.row))
			if err == nil && reg.add(row) {
				r.Report.Warnings.add(c.Problem(c.row, nil, fmt.Sprintf("company %s has two different accounts for one year; those with the higher figures are kept",
					input.Quote(row.CompanyID))))
			}
			return err
		})
		return nil
	}
	r.takeProcess = func(p *ocds.Process) {
		for _, company := range p.Companies() {
			reg.add(companyRow{Company: company})
		}
	}
	if err := r.read(sources); err != nil {
		return nil, err
	}
	return reg.companies(), nil
}

// activity is whether a row says that a company is active.
type activity uint8

const (
	unsaid activity = iota
	active
	inactive
)

func parseActivity(text string) (activity, bool) {
	if truth, ok := spelling.Truth(text); !truth {
		return inactive, ok
	}
	return active, true
}

type companyRow struct {
	tender.Company
	year     int
	activity activity
}

func (c *cells) company(stated activity) (companyRow, error) {
	row := companyRow{activity: stated, Market: c.keys.at(c.row).Market, CompanyID: c.text("company_id"), Name: c.text("name"),
		Employees: c.number("employees"), SizeClass: c.text("size_class"), Place: c.place()}
	if c.row == 0 || c.Event(c.row) == 0 || c.Event(c.row) != c.Event(c.row-1) { // an event's years all have the same
		row.ActivityCodes = c.Column("activity_codes").List(c.row)
	}
	row.CompanyID = cmp.Or(row.CompanyID, row.Name)
	if year := c.number("year"); year >= 0 && year <= 9999 && year == math.Trunc(year) {
		row.year = int(year)
	} else if !math.IsNaN(year) {
		return row, &tender.FieldError{Field: "year", Cause: fmt.Sprintf("%g is not a year", year)}
	}
	a := tender.Accounts{Year: row.year, OperatingIncome: c.number("operating_income"), EBIT: c.number("ebit"), EBITDA: c.number("ebitda")}
	if !math.IsNaN(a.OperatingIncome) || !math.IsNaN(a.EBIT) || !math.IsNaN(a.EBITDA) {
		row.Accounts = []tender.Accounts{a}
	}
	err := row.Normalize()
	return row, err
}
