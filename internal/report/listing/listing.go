// Package listing prints what the commands list: tenders with their scores or predictors, firms, groups, the audit
// sample and recommendations. Each list is a short table for people, or every row as CSV, JSON Lines or Parquet.
package listing

import (
	"cmp"
	"io"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Output says where and how a list is printed.
type Output struct {
	W      io.Writer
	Format tables.Format
	// Rows is how many rows a table shows.
	Rows int
	// MoreRows and AllRows name the ways to get a longer table and every row, for the lines beneath a table.
	MoreRows, AllRows string
	// Tell passes on a line for people that has no place among rows of CSV or JSON.
	Tell func(line string)
}

// obstacles returns an empty count, which says where every reason can be read.
func (o Output) obstacles() tables.Obstacles {
	return tables.Obstacles{ListedBy: "screen " + o.AllRows}
}

// statusOrder puts the flagged first, and what could not be assessed last.
func statusOrder(a, b tender.Status) int {
	order := []tender.Status{tender.Flagged, tender.Clear, tender.NotAssessable}
	return cmp.Compare(slices.Index(order, a), slices.Index(order, b))
}

func textsOf[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}
