package tables

import (
	"bufio"
	"encoding/json/jsontext"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
)

// Format is a way to write results.
type Format string

// A table is short and for people. The others hold every row at full precision.
const (
	Table Format = "table"
	CSV   Format = "csv"
	JSONL Format = "jsonl"
	// Parquet must be written to a ParquetWriter.
	Parquet Format = "parquet"
)

// Layout is the columns of CSV, JSON Lines or Parquet.
type Layout struct {
	json     bool
	parquet  bool
	columns  []string
	prefixes []string // what goes before each value
}

// NewLayout returns a layout that writes JSON Lines for JSONL, what a ParquetWriter takes for Parquet, and otherwise CSV.
func NewLayout(format Format, columns ...string) *Layout {
	l := &Layout{json: format == JSONL || format == Parquet, parquet: format == Parquet, columns: columns, prefixes: make([]string, len(columns))}
	for i, name := range columns {
		if i > 0 {
			l.prefixes[i] = ","
		} else if l.json {
			l.prefixes[i] = "{"
		}
		if l.json {
			l.prefixes[i] += string(appendQuoted(nil, name)) + ":"
		}
	}
	return l
}

// Header returns what goes before the first row.
func (l *Layout) Header() []byte {
	if l.parquet {
		return append(appendArray(nil, l.columns), '\n')
	}
	if l.json {
		return nil
	}
	row := l.Row(nil)
	for _, name := range l.columns {
		row.Text(name)
	}
	return row.End()
}

// Write writes the header, and then the rows that fill writes to a buffer.
func (l *Layout) Write(w io.Writer, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	if _, err := buffered.Write(l.Header()); err != nil {
		return err
	}
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// Row starts a row at the end of buf. Give it a value for each column, in order, then call End.
func (l *Layout) Row(buf []byte) Row { return Row{layout: l, buf: buf} }

// Row is a row being written.
type Row struct {
	layout *Layout
	buf    []byte
	column int
}

func (r *Row) next() {
	r.buf = append(r.buf, r.layout.prefixes[r.column]...)
	r.column++
}

// Text adds text. In CSV, text that a spreadsheet would run as a formula gets an apostrophe before it.
func (r *Row) Text(s string) *Row {
	r.next()
	if r.layout.json {
		r.buf = appendQuoted(r.buf, s)
		return r
	}
	if isFormula(s) {
		s = "'" + s
	}
	if !needsQuotes(s) {
		r.buf = append(r.buf, s...)
		return r
	}
	r.buf = append(append(append(r.buf, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
	return r
}

func isFormula(s string) bool {
	for i := range len(s) {
		switch s[i] {
		case ' ', '\t', '\r', '\n':
		case '=', '+', '-', '@':
			return true
		default:
			return false
		}
	}
	return false
}

// quoted has the bytes for which a text is quoted. A semicolon or a tab is, for spreadsheets that would start a new cell there.
var quoted = [256]bool{',': true, ';': true, '\t': true, '"': true, '\r': true, '\n': true}

func needsQuotes(s string) bool {
	for i := range len(s) {
		if quoted[s[i]] {
			return true
		}
	}
	return false
}

// Number adds a number at full precision. One that is undefined is empty, or null.
func (r *Row) Number(x float64) *Row {
	r.next()
	switch {
	case x > 0 && x < 1<<53 && x == float64(int64(x)): // the same digits, in a fraction of the time
		r.buf = strconv.AppendInt(r.buf, int64(x), 10)
	case !math.IsNaN(x) && !math.IsInf(x, 0):
		r.buf = wording.AppendExact(r.buf, x)
	case r.layout.json:
		r.buf = append(r.buf, "null"...)
	}
	return r
}

// Bool adds true or false.
func (r *Row) Bool(b bool) *Row {
	r.next()
	r.buf = strconv.AppendBool(r.buf, b)
	return r
}

// List adds texts: an array in JSON, and in CSV one cell with a bar between them.
func (r *Row) List(items []string) *Row {
	if !r.layout.json {
		return r.Text(strings.Join(items, " | "))
	}
	r.next()
	r.buf = appendArray(r.buf, items)
	return r
}

func appendArray(buf []byte, items []string) []byte {
	buf = append(buf, '[')
	for i, item := range items {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = appendQuoted(buf, item)
	}
	return append(buf, ']')
}

// End finishes the row and returns the extended buffer.
func (r *Row) End() []byte {
	if r.layout.json {
		r.buf = append(r.buf, '}')
	}
	return append(r.buf, '\n')
}

func appendQuoted(buf []byte, s string) []byte {
	buf, _ = jsontext.AppendQuote(buf, s) // the error only tells that invalid UTF-8 was replaced
	return buf
}
