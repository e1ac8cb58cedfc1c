package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/xlsx"
)

// A preview has the first previewRows rows, and the first of previewSearch that goes beyond ASCII, by which to judge an encoding.
const previewRows, previewSearch = 3, 1000

// Preview is the start of a table as it is written, for a person to say what its columns are. A table that cannot be read has one too.
type Preview struct {
	Columns []PreviewColumn
	// Sheets are those of a workbook.
	Sheets []string

	rows    [][]string
	seen    int
	foreign bool // a row goes beyond ASCII
}

// PreviewColumn is a column that has a header.
type PreviewColumn struct {
	Header string
	// Field is what it is read as with the options given, and Recognized what it would be by its header alone. Each may be empty.
	Field, Recognized string
	Cells             []string
}

// ReadPreview finds the header as Read does. What is wrong with the table is for Read to say, so the preview may be empty.
func ReadPreview(in *input.Stream, schema *Schema, o Options) *Preview {
	p, m := &Preview{}, newMatcher(schema, o.Columns)
	m.keys = in.Format == input.JSON
	m.wide = o.Wide && !m.keys
	var headers []string
	switch in.Format {
	case input.Delimited:
		headers = p.readDelimited(in, m)
	case input.Workbook:
		headers = p.readWorkbook(in, m, o.Sheet)
	case input.Parquet:
		headers = p.readParquet(in)
	case input.JSON:
		headers = p.readJSON(in, m)
	}
	unaided := *m
	unaided.chosen = nil
	found, recognized := m.match(headers), unaided.match(headers)
	for place, h := range found.headings {
		c := PreviewColumn{Header: asText(h.text), Field: m.fieldAt(&found, place), Recognized: m.fieldAt(&recognized, place)}
		for _, row := range p.rows {
			c.Cells = append(c.Cells, asText(cellAt(row, place)))
		}
		if h.text != "" {
			p.Columns = append(p.Columns, c)
		}
	}
	return p
}

func (m *matcher) fieldAt(r *match, place int) string {
	if f := slices.Index(r.columns, place); f >= 0 {
		return m.Fields[f].Name
	}
	return ""
}

// asText marks the bytes of another encoding.
func asText(cell string) string { return strings.ToValidUTF8(cell, "\uFFFD") }

func cellAt(row []string, place int) string {
	if place < len(row) {
		return row[place]
	}
	return ""
}

// take keeps a row if the preview needs it, and gives errEnough once it needs no more.
func (p *Preview) take(row []string) error {
	text := strings.Join(row, "")
	foreign := strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if strings.TrimSpace(text) != "" && (len(p.rows) < previewRows || foreign && !p.foreign) {
		p.rows = append(p.rows, slices.Clone(row))
		p.foreign = p.foreign || foreign
	}
	p.seen++
	if p.seen >= previewSearch || p.foreign && len(p.rows) >= previewRows {
		return errEnough
	}
	return nil
}

func textsOf[T any](cells []T, text func(T) string) (texts []string) {
	for _, c := range cells {
		texts = append(texts, text(c))
	}
	return texts
}

func (c *candidate) headers() []string {
	return textsOf(c.headings, func(h heading) string { return h.text })
}

func (p *Preview) readDelimited(in *input.Stream, m *matcher) []string {
	head, _ := io.ReadAll(&lines{reader: bytes.NewReader(in.Head)})
	header := findHeader(head, m)
	for rows := newCSV(bytes.NewReader(head[header.end:]), header.separator, true); ; {
		row, err := rows.Read()
		if err != nil || p.take(row) != nil {
			return header.headers()
		}
	}
}

func (p *Preview) readWorkbook(in *input.Stream, m *matcher, sheet string) []string {
	book, err := xlsx.Open(in, in.MaxBytes)
	if err != nil {
		return nil
	}
	p.Sheets = textsOf(book.Sheets, func(s xlsx.Sheet) string { return s.Name })
	header, err := chooseSheet(book, sheet, m)
	if err != nil {
		return nil
	}
	_ = book.Rows(header.sheet, func(number int, cells []xlsx.Cell) error {
		if number <= header.row {
			return nil
		}
		return p.take(textsOf(cells, func(c xlsx.Cell) string { return c.Text }))
	})
	return header.headers()
}

func (p *Preview) readParquet(in *input.Stream) []string {
	file, err := openParquet(in)
	if err != nil {
		return nil
	}
	_ = file.eachRow(func(_ int, cells []cell) error { return p.take(textsOf(cells, func(c cell) string { return c.text })) })
	return file.headers()
}

// readJSON makes a row of each record, with the last element of its nested array.
func (p *Preview) readJSON(in *input.Stream, m *matcher) (keys []string) {
	w := input.NewWalker(in)
	var row []string
	var record, members func()
	set := func(key string) {
		if !slices.Contains(keys, key) && len(keys) < maxKeys {
			keys = append(keys, key)
		}
		text := w.Text()
		row = append(row, make([]string, len(keys)-len(row))...)
		if place := slices.Index(keys, key); place >= 0 {
			row[place] = text
		}
	}
	members = func() {
		w.Object(func(key []byte) {
			switch name, kind := string(key), w.Next(); {
			case kind == jx.Array && strings.EqualFold(name, m.Nested):
				w.Each(members)
			case kind == jx.Array && input.Wraps(key):
				w.Each(record)
			case kind == jx.Object:
				w.Object(func(member []byte) { set(name + "." + string(member)) })
			default:
				set(name)
			}
		})
	}
	record = func() {
		members()
		if errors.Is(p.take(row), errEnough) {
			w.Fail(errEnough)
		}
		clear(row)
	}
	_ = w.Values(func() { w.Each(record) })
	return keys
}
