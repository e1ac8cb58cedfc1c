package tables

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/wording"
)

// Sheet is a table for people. Each row may have lines of prose beneath it.
type Sheet struct {
	rows    [][]string
	details [][]string
}

// NewSheet returns a table with the given headings.
func NewSheet(headings ...string) *Sheet {
	s := &Sheet{}
	s.Add(headings...)
	return s
}

// Add adds a row.
func (s *Sheet) Add(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = wording.Printable(cell)
	}
	s.rows, s.details = append(s.rows, row), append(s.details, nil)
}

// Explain adds lines beneath the last row.
func (s *Sheet) Explain(lines ...string) {
	s.details[len(s.details)-1] = append(s.details[len(s.details)-1], lines...)
}

// Print writes the table, leaving out the columns that are empty in every row. With no rows it writes nothing.
func (s *Sheet) Print(w io.Writer) error {
	if len(s.rows) < 2 {
		return nil
	}
	widths := make([]int, len(s.rows[0]))
	for _, row := range s.rows[1:] {
		for i, cell := range row {
			if cell != "" {
				widths[i] = max(widths[i], utf8.RuneCountInString(cell), utf8.RuneCountInString(s.rows[0][i]))
			}
		}
	}
	var out strings.Builder
	for r, row := range s.rows {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] > 0 {
				fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
		for _, detail := range s.details[r] {
			out.WriteString("       - " + wording.Printable(detail) + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
