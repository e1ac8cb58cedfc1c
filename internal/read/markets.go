package read

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// marketSpellings holds the markets of all the sources so far, by tender.PlainMarket.
type marketSpellings map[string]string

// add refuses a market that is typed in two ways, which would split its tenders without a word.
func (m marketSpellings) add(name string) (cause string) {
	plain := tender.PlainMarket(name)
	if other, taken := m[plain]; taken && other != name {
		return fmt.Sprintf("the markets %s and %s differ only in how they are typed: spell them alike, or plainly apart", input.Quote(other), input.Quote(name))
	}
	m[plain] = name
	return ""
}

// addTable takes the markets of a table's rows, of which those that name none have the given one.
func (m marketSpellings) addTable(t *table.Table, fallback string) error {
	column := t.Column("market")
	firstRow := func(code uint32) (row int) {
		for row < t.Len() && column.Code(row) != code {
			_, rows := column.Run(row)
			row += rows
		}
		return row
	}
	if firstRow(0) < t.Len() {
		if cause := m.add(fallback); cause != "" {
			return t.Problem(firstRow(0), column, cause)
		}
	}
	for code := 1; code < column.Codes(); code++ {
		if cause := m.add(column.TextOf(uint32(code))); cause != "" {
			return t.Problem(min(firstRow(uint32(code)), t.Len()-1), column, cause)
		}
	}
	return nil
}
