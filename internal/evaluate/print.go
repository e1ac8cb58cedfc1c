package evaluate

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// Printer writes each section as it comes, so that an interrupted evaluation keeps what it finished.
type Printer struct {
	Out    io.Writer
	Format tables.Format
	// Columns are those of CSV and JSON Lines. Each is a field of a section or a row, or else the name of a measure.
	// Where "measure" is among them, every figure with no column of its own gets a record. Otherwise every row does.
	Columns []string
	// PlotFolder, if set, must exist, and gets a PNG of each chart. Plotted counts them.
	PlotFolder string
	Plotted    int

	layout *tables.Layout // nil until the header is written
	names  chartNames
}

// Print writes a section, and plots its charts.
func (p *Printer) Print(s *Section) error {
	write := p.writeRecords
	if p.Format == tables.Table {
		write = p.writeTable
	}
	if err := write(s); err != nil {
		return err
	}
	if p.PlotFolder == "" {
		return nil
	}
	for _, chart := range s.Charts {
		file, err := chartPNG(s, chart)
		if err != nil {
			return err
		}
		if err := maybe.WriteFile(filepath.Join(p.PlotFolder, p.names.next(s, chart)), file, 0o644); err != nil {
			return fmt.Errorf("writing a plot: %w", err)
		}
		p.Plotted++
	}
	return nil
}

func (p *Printer) writeRecords(s *Section) error {
	var buf []byte
	if p.layout == nil {
		p.layout = tables.NewLayout(p.Format, p.Columns...)
		buf = p.layout.Header()
	}
	for _, r := range s.Rows {
		if !slices.Contains(p.Columns, "measure") {
			buf = p.appendRecord(buf, s, r, "")
			continue
		}
		for _, f := range r.Figures {
			if !slices.Contains(p.Columns, f.Name) {
				buf = p.appendRecord(buf, s, r, f.Name)
			}
		}
	}
	if slices.Contains(p.Columns, "detail") { // no other column takes prose
		for _, text := range s.Notes {
			buf = p.appendRecord(buf, s, Row{Market: s.Market, Detail: text}, "note")
		}
		for _, text := range s.Skipped {
			buf = p.appendRecord(buf, s, Row{Market: s.Market, Detail: text}, "skipped")
		}
	}
	_, err := p.Out.Write(buf)
	return err
}

func (p *Printer) appendRecord(buf []byte, s *Section, r Row, measure string) []byte {
	record := p.layout.Row(buf)
	for _, column := range p.Columns {
		switch column {
		case "part", "protocol", "split":
			record.Text(s.Part)
		case "trained_on":
			record.List(s.TrainedOn)
		case "tested_on":
			record.List(s.TestedOn)
		case "market":
			record.Text(r.Market)
		case "sample", "scope":
			record.Text(r.Sample)
		case "method":
			record.Text(r.Method)
		case "predictors":
			record.Text(r.Predictors)
		case "detail":
			record.Text(r.Detail)
		case "measure":
			record.Text(measure)
		case "value":
			record.Number(r.Value(measure))
		default:
			record.Number(r.Value(column))
		}
	}
	return record.End()
}

func (p *Printer) writeTable(s *Section) error {
	var out strings.Builder
	heading := strings.TrimPrefix(s.Market+": "+s.Title, ": ")
	if s.Part != "" {
		heading += " [" + s.Part + "]"
	}
	fmt.Fprintln(&out, wording.Printable(heading))
	layout := s.Lines
	if s.Layout != nil {
		layout = s.Layout
	}
	if len(s.Rows) > 0 {
		if err := layout(s.Rows).Print(&out); err != nil {
			return err
		}
	}
	for _, text := range s.Notes {
		fmt.Fprintln(&out, wording.Printable(text))
	}
	for _, text := range s.Skipped {
		fmt.Fprintf(&out, "Skipped %s.\n", wording.Printable(text))
	}
	_, err := fmt.Fprintln(p.Out, out.String())
	return err
}

// Lines gives each row a line, and each measure that has a heading a column.
func (s *Section) Lines(rows []Row) *tables.Sheet {
	var measures []*Measure
	headings := []string{"MARKET", "SAMPLE", "METHOD", ""}
	for _, r := range rows {
		for _, f := range r.Figures {
			if f.Heading != "" && !slices.Contains(measures, f.Measure) {
				measures = append(measures, f.Measure)
				headings = append(headings, f.Heading)
			}
		}
	}
	sheet := tables.NewSheet(headings...)
	for _, r := range rows {
		if r.Market == s.Market {
			r.Market = ""
		}
		cells := []string{r.Market, r.Sample, strings.TrimSpace(r.Method + " " + r.Predictors), r.Detail}
		for _, m := range measures {
			cells = append(cells, r.Cell(m))
		}
		sheet.Add(cells...)
	}
	return sheet
}
