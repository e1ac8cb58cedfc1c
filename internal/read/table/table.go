package table

import (
	"cmp"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Options settle what a file cannot say for itself. Each may be left out.
type Options struct {
	// Columns gives a field its header. An empty header leaves the field unread.
	Columns   map[string]string
	Sheet     string
	Decimal   string // spelling.Point or spelling.Comma
	DateOrder string // one of spelling.DateOrders
	// Wide says that the table has a column, or a few, for each bidder.
	Wide bool
	// Progress is called now and then, with the number of rows read so far.
	Progress func(rows int)

	pieceBytes int // in place of usualPieceBytes
}

// Layout says how a table was understood.
type Layout struct {
	Sheet     string    `json:"sheet,omitempty"`
	Separator string    `json:"separator,omitempty"`
	HeaderRow int       `json:"header_row,omitempty"`
	Columns   []Meaning `json:"columns,omitempty"`
	Ignored   []string  `json:"ignored_columns,omitempty"`
	// Skipped counts the rows that hold no data, by what they are.
	Skipped map[string]int `json:"skipped_rows,omitempty"`
	// Shape says in words what the rows were taken for.
	Shape []string `json:"shape,omitempty"`
}

// Meaning says how a column was understood.
type Meaning struct {
	Header    string `json:"header"`
	Field     string `json:"field"`
	Decimal   string `json:"decimal,omitempty"`
	DateOrder string `json:"date_order,omitempty"`
}

// Table is the cells of a schema's fields. Its rows count from 0. It is safe for concurrent use.
type Table struct {
	Layout
	// Shared has, for each row of an event, what the record itself says of the schema's Shared field.
	Shared *Column
	// Unsettled are the errors of the Extra columns that are left unread for want of a setting.
	Unsettled []error

	name      string
	lastEvent int
	unit      string
	columns   map[string]*Column
	places    packed // each row's number in its file, less its index: nearly constant, so nearly free
	events    packed
	empty     packed
	items     map[int][]tender.Item
	widths    widths
	options   Options
}

// Read reads a whole table. Its errors are of type *input.Problem.
func Read(in *input.Stream, schema *Schema, o Options) (*Table, error) {
	t := &Table{name: in.Name, unit: "row", options: o, columns: map[string]*Column{}, Skipped: map[string]int{}}
	read := readDelimited
	switch in.Format {
	case input.Workbook:
		read = readWorkbook
	case input.Parquet:
		read = readParquet
	case input.JSON:
		read, t.unit = readJSON, "record"
	}
	m := newMatcher(schema, o.Columns)
	m.keys = in.Format == input.JSON
	m.wide = o.Wide && !m.keys
	err := read(t, in, m)
	if err == nil {
		err = t.settle()
	}
	if err != nil {
		return nil, input.At(in.Name, "", 0, err)
	}
	return t, nil
}

// Len counts the rows.
func (t *Table) Len() int { return t.places.len() }

// Column is the column of a field, or nil.
func (t *Table) Column(field string) *Column { return t.columns[field] }

// Row is the number by which a person finds a row in its file.
func (t *Table) Row(row int) int { return int(t.places.at(row) + uint32(row)) }

// Events counts the JSON records that had the schema's nested array.
func (t *Table) Events() int { return t.lastEvent }

// Event tells which of those records a row comes from, counting from 1. It is 0 for any other row.
func (t *Table) Event(row int) int {
	if t.events.len() == 0 {
		return 0
	}
	return int(t.events.at(row))
}

// EmptyEvent reports whether a row stands for a record whose nested array is empty.
func (t *Table) EmptyEvent(row int) bool { return t.empty.len() > 0 && t.empty.at(row) == 1 }

// Ragged is the problem of a row whose cells do not line up with the header, or nil. Only its Key
// fields can be trusted.
func (t *Table) Ragged(row int) *input.Problem {
	if flaw := t.widths.flaw(row); flaw != "" {
		return t.Problem(row, nil, flaw)
	}
	return nil
}

// HasRagged reports whether any row may be Ragged.
func (t *Table) HasRagged() bool { return t.widths.uneven }

// Problem places a cause at a row and, unless c is nil, at a column.
func (t *Table) Problem(row int, c *Column, cause string) *input.Problem {
	p := &input.Problem{File: t.name, Unit: t.unit, Row: t.Row(row), Cause: cause}
	if c != nil {
		p.Column = c.Header
	}
	return p
}

// begin starts a row that has the given number in its file, and returns its index.
func (t *Table) begin(number int) (row int) {
	row = t.Len()
	t.places.add(uint32(number - row))
	if t.options.Progress != nil && row%(1<<16) == 0 && row > 0 {
		t.options.Progress(row)
	}
	return row
}

// take appends to a column its cells of the table's last rows.
func (t *Table) take(c *Column, runs *cellRuns, rows int) error {
	if !c.take(runs, rows) {
		return t.errorAt(c.codes.len(), c, ErrTenderRows)
	}
	return nil
}

func (t *Table) errorAt(row int, c *Column, err error) error {
	p := t.Problem(row, c, err.Error())
	p.Err = err
	return p
}

// SettingAt places at a row an error that a setting would mend.
func (t *Table) SettingAt(row int, err *input.SettingError) error { return t.errorAt(row, nil, err) }

// unclear is the error of a column whose spelling only a setting can settle.
func (t *Table) unclear(row int, c *Column, trouble input.Trouble, cause string) error {
	return t.errorAt(row, c, &input.SettingError{Trouble: trouble, Cause: cause})
}

// adopt takes the columns that a match gives the fields, and notes the rest as ignored.
func (t *Table) adopt(m *matcher, r *match, column func(field Field, index int) *Column) {
	for index, h := range r.headings {
		if f := slices.Index(r.columns, index); f >= 0 {
			field := m.Fields[f]
			t.columns[field.Name] = column(field, index)
			t.Columns = append(t.Columns, Meaning{Header: h.text, Field: field.Name})
		} else if h.text != "" {
			t.Ignored = append(t.Ignored, h.text)
		}
	}
}

func (t *Table) ignore(m *Meaning) {
	delete(t.columns, m.Field)
	t.Ignored = append(t.Ignored, m.Header)
}

// Ignore leaves a field unread after all.
func (t *Table) Ignore(field string) {
	if place := slices.IndexFunc(t.Columns, func(m Meaning) bool { return m.Field == field }); place >= 0 {
		t.ignore(&t.Columns[place])
		t.Columns = slices.Delete(t.Columns, place, place+1)
	}
}

// Reassign gives the column of one field to another, which has none.
func (t *Table) Reassign(from, to string) {
	t.Columns[slices.IndexFunc(t.Columns, func(m Meaning) bool { return m.Field == from })].Field = to
	t.columns[to] = t.columns[from]
	delete(t.columns, from)
}

// sharedMark is the decimal mark that all the columns of some kinds show, or else empty.
func (t *Table) sharedMark(kinds ...Kind) (mark string) {
	for _, c := range t.columns {
		own := c.numbers.tally.Mark()
		if own == "" || !slices.Contains(kinds, c.kind) {
			continue
		}
		if mark != "" && mark != own {
			return ""
		}
		mark = own
	}
	return mark
}

func (t *Table) settle() error {
	mark, extraMark := t.sharedMark(Number, Amount), t.sharedMark(Number, Amount, Extra)
	for i := range t.Columns {
		meaning := &t.Columns[i]
		c := t.columns[meaning.Field]
		c.texts.Seal()
		var err error
		switch {
		case c.kind == Extra:
			err = c.numbers.settle(t, c, cmp.Or(mark, extraMark))
		case c.kind.numeric():
			err = c.numbers.settle(t, c, mark)
		case c.kind == Day || c.kind == Moment:
			err = c.dates.settle(t, c, t.options.DateOrder)
		}
		switch {
		case err != nil && c.kind != Extra:
			return err
		case err != nil:
			t.Unsettled = append(t.Unsettled, err)
			t.ignore(meaning)
		case c.kind == Extra && c.numbers.onlyWords(t.Len()):
			t.ignore(meaning)
		}
		meaning.Decimal, meaning.DateOrder = c.numbers.mark, c.dates.order
	}
	t.Columns = slices.DeleteFunc(t.Columns, func(m Meaning) bool { return t.columns[m.Field] == nil })
	return nil
}
