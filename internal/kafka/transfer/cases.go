package transfer

import (
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func (e *eraser) meetCase(c *tender.CaseChange) {
	for _, id := range c.Firms {
		e.market(c.Market).cited[id] = true
	}
}

// keepsCaseChange takes the erased firms out of a case, which itself stays. What people have seen goes whole, since a
// guess at a firm's id could be tried against its hashes.
func (e *eraser) keepsCaseChange(c *tender.CaseChange) bool {
	c.Firms = slices.DeleteFunc(c.Firms, func(id string) bool { return e.erases(c.Market, id) })
	c.Title = e.scrub(c.Title, remark) // unlike a tender's title, it is about bidders
	return c.Step != tender.CaseSeen
}

// narrowCaseChange takes the names of the markets that are left out from the cases of the others.
func narrowCaseChange(x *exporter, c *tender.CaseChange) {
	c.Title = x.leftOutNames.scrub(c.Title, remark)
	c.Note = x.leftOutNames.scrub(c.Note, remark)
}
