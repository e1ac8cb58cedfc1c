package tables

import (
	"io"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// columnGap is the spaces between columns.
const columnGap = 2

// Sheet is a table for people. Each row may have lines of prose beneath it. Cells are measured as a terminal shows
// them: a Chinese character or an emoji takes two places, and a combining accent none.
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
	s.rows = append(s.rows, row)
	s.details = append(s.details, nil)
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
				widths[i] = max(widths[i], displaywidth.String(cell), displaywidth.String(s.rows[0][i]))
			}
		}
	}
	var out strings.Builder
	for r, row := range s.rows {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] > 0 {
				line.WriteString(cell)
				line.WriteString(strings.Repeat(" ", widths[i]-displaywidth.String(cell)+columnGap))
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

// KeyCells are a tender's market, id and lot in a table, where the default market goes without saying.
func KeyCells(k tender.Key) []string {
	if k.Market == tender.DefaultMarket {
		k.Market = ""
	}
	return []string{k.Market, k.TenderID, k.LotID}
}

// WriteTexts writes every row of a short list in any format.
func WriteTexts(w io.Writer, format Format, columns []string, rows [][]string) error {
	if format == Table {
		var headings []string
		for _, column := range columns {
			headings = append(headings, strings.ToUpper(strings.ReplaceAll(column, "_", " ")))
		}
		sheet := NewSheet(headings...)
		for _, cells := range rows {
			sheet.Add(cells...)
		}
		return sheet.Print(w)
	}
	layout := NewLayout(format, columns...)
	buf := layout.Header()
	for _, cells := range rows {
		row := layout.Row(buf)
		for _, cell := range cells {
			row.Text(cell)
		}
		buf = row.End()
	}
	_, err := w.Write(buf)
	return err
}
