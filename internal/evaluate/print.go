package evaluate

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// Columns are those of AppendRows.
var Columns = []string{"part", "market", "sample", "method", "predictors", "detail", "measure", "value"}

// AppendRows appends a row for each figure, and one for each note and each thing skipped. Those have the measure "note"
// or "skipped", their text as the detail, and no value.
func (section *Section) AppendRows(buf []byte, layout *tables.Layout) []byte {
	write := func(r Row, measure string, value float64) {
		row := layout.Row(buf)
		buf = row.Text(string(section.Part)).Text(r.Market).Text(string(r.Sample)).Text(r.Method).Text(r.Predictors).Text(r.Detail).
			Text(measure).Number(value).End()
	}
	for _, r := range section.Rows {
		for _, f := range r.Figures {
			write(r, f.Name, f.Value)
		}
	}
	for _, text := range section.Notes {
		write(Row{Market: section.Market, Detail: text}, "note", math.NaN())
	}
	for _, text := range section.Skipped {
		write(Row{Market: section.Market, Detail: text}, "skipped", math.NaN())
	}
	return buf
}

// Print writes the section for people.
func (section *Section) Print(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s [%s]\n", wording.Printable(strings.TrimPrefix(section.Market+": "+section.Title, ": ")), section.Part)
	sheet := section.lines
	if section.sheet != nil {
		sheet = section.sheet
	}
	if len(section.Rows) > 0 {
		if err := sheet(section.Rows).Print(&out); err != nil {
			return err
		}
	}
	for _, text := range section.Notes {
		fmt.Fprintln(&out, wording.Printable(text))
	}
	for _, text := range section.Skipped {
		fmt.Fprintf(&out, "Skipped %s.\n", wording.Printable(text))
	}
	_, err := fmt.Fprintln(w, out.String())
	return err
}

// lines gives each row a line, and each measure a column.
func (section *Section) lines(rows []Row) *tables.Sheet {
	var measures []*Measure
	for _, r := range rows {
		for _, f := range r.Figures {
			if !slices.Contains(measures, f.Measure) {
				measures = append(measures, f.Measure)
			}
		}
	}
	sheet := tables.NewSheet(append([]string{"MARKET", "SAMPLE", "METHOD", ""}, each(measures, func(m *Measure) string { return m.heading })...)...)
	for _, r := range rows {
		if r.Market == section.Market {
			r.Market = ""
		}
		sheet.Add(append([]string{r.Market, string(r.Sample), strings.TrimSpace(r.Method + " " + r.Predictors), r.Detail}, each(measures, r.cell)...)...)
	}
	return sheet
}

func (r Row) cell(m *Measure) string {
	for _, f := range r.Figures {
		if f.Measure == m {
			return m.spell(f.Value)
		}
	}
	return ""
}

// paperTable is the paper's table: a line for each sample, and a correct rate for each of so many methods.
func paperTable(methods int) func([]Row) *tables.Sheet {
	return func(rows []Row) *tables.Sheet {
		headings := each(rows[:methods], func(r Row) string { return cmp.Or(r.Predictors, strings.ToUpper(r.Method)) })
		sheet := tables.NewSheet(append([]string{"SAMPLE", collusive.heading, competitive.heading}, headings...)...)
		for line := range slices.Chunk(rows, methods) {
			sheet.Add(append([]string{string(line[0].Sample), line[0].cell(collusive), line[0].cell(competitive)},
				each(line, func(r Row) string { return r.cell(correct) })...)...)
		}
		return sheet
	}
}
