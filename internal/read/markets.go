package read

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
)

// checkMarkets refuses a market that is typed in two ways, which would split its tenders without a word.
func checkMarkets(t *table.Table) error {
	column, spelled := t.Column("market"), map[string]string{}
	for code := range uint32(column.Codes()) {
		name := column.TextOf(code)
		plain := strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ".,;")
		if other, taken := spelled[plain]; taken && plain != "" {
			row := 0
			for row < t.Len()-1 && column.Code(row) != code {
				row++
			}
			return t.Problem(row, column, fmt.Sprintf("the markets %s and %s differ only in how they are typed: spell them alike, or plainly apart",
				input.Quote(other), input.Quote(name)))
		}
		spelled[plain] = name
	}
	return nil
}
