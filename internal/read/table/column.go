package table

import (
	"math"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// listMark starts each element in the text of a JSON array.
const listMark = "\x1f"

// Column holds the cells of one field. A nil Column is one that the table lacks: all its cells are empty.
type Column struct {
	Header string
	kind   Kind
	// codes has a number for each row: of its text in texts or, for numbers, of its value in numbers.
	codes packed
	texts dictionary.Dictionary

	last    cell // of the last row
	longest int  // the bytes of the longest text

	// In a bounded column, rows counts the rows of each text.
	bounded bool
	rows    []int32

	numbers numbers
	dates   dates
}

func newColumn(header string, field Field, o *Options) *Column {
	c := &Column{Header: header, kind: field.Kind, bounded: field.Bounded}
	if c.kind.numeric() {
		c.numbers.mark = o.Decimal
		c.numbers.add(c, &numberCell{})
	}
	return c
}

func (c *Column) newRuns() cellRuns { return cellRuns{kind: c.kind, mark: c.numbers.mark} }

// take appends the cells of so many rows. It reports false, and stops before a row, where too many have that row's text.
func (c *Column) take(runs *cellRuns, rows int) bool {
	if c.kind.numeric() {
		c.numbers.take(c, runs, rows)
	} else if !c.takeTexts(runs, rows) {
		return false
	}
	if len(runs.starts) > 0 {
		c.last = cell{strings.Clone(runs.last.text), runs.last.exact}
	}
	return true
}

func (c *Column) takeTexts(runs *cellRuns, rows int) bool {
	var codes [dictionary.MostWarmed]uint32
	for run, text := range runs.texts {
		if run%len(codes) == 0 {
			c.texts.Codes(runs.texts[run:min(run+len(codes), len(runs.texts))], &codes)
		}
		code, length := codes[run%len(codes)], runs.length(run, rows)
		c.longest = max(c.longest, len(text))
		if excess := c.countRows(code, length); excess > 0 {
			c.codes.addRun(code, length-excess)
			return false
		}
		c.codes.addRun(code, length)
	}
	return true
}

// countRows says by how many the rows of a text have passed the limit.
func (c *Column) countRows(code uint32, rows int) (excess int) {
	if !c.bounded || code == 0 {
		return 0
	}
	for int(code) >= len(c.rows) {
		c.rows = append(c.rows, 0)
	}
	c.rows[code] += int32(rows)
	return int(c.rows[code]) - MaxTenderRows
}

// Recode gives each row the code that recode returns, which is called for the rows in order. The table must not be in use.
func (c *Column) Recode(recode func(row int) uint32) {
	var codes packed
	for row := range c.codes.len() {
		codes.add(recode(row))
	}
	c.codes = codes
}

// Codes is one more than the highest code of a column of text.
func (c *Column) Codes() int {
	if c == nil {
		return 1
	}
	return c.texts.Len()
}

// Code is the same for rows with the same text, and 0 for an empty cell. Codes rise in the order in which the
// texts first appear. Equal numbers may have different codes.
func (c *Column) Code(row int) uint32 {
	if c == nil {
		return 0
	}
	return c.codes.at(row)
}

// Run is Code, with a number of rows, from this one on, that are sure to have the code. The number may pass the table's end.
func (c *Column) Run(row int) (code uint32, rows int) {
	if c == nil {
		return 0, math.MaxInt32
	}
	return c.codes.runAt(row)
}

// Longest is the length of the longest text of a column of text, in bytes.
func (c *Column) Longest() int {
	if c == nil {
		return 0
	}
	return c.longest
}

// TextOf is the text that has a code.
func (c *Column) TextOf(code uint32) string {
	if c == nil {
		return ""
	}
	return c.texts.Text(code)
}

// Text is a row's text, trimmed.
func (c *Column) Text(row int) string {
	if c == nil {
		return ""
	}
	return c.texts.Text(c.codes.at(row))
}

// List is a row's JSON array, or else its text parted at each bar.
func (c *Column) List(row int) (list []string) {
	text, mark := c.Text(row), "|"
	if text == "" {
		return nil
	}
	if strings.HasPrefix(text, listMark) {
		mark = listMark
	}
	for item := range strings.SplitSeq(text, mark) {
		item = strings.TrimSpace(item)
		if item != "" {
			list = append(list, item)
		}
	}
	return list
}

// Number is a row's number, or NaN, and the currency written beside it.
func (c *Column) Number(row int) (x float64, currency string) {
	if c == nil {
		return math.NaN(), ""
	}
	n := c.numbers.at(c, c.codes.at(row))
	x, _ = n.In(c.numbers.mark)
	return x, n.Currency
}

// Word is the text of a row's cell where that is no number. It is empty where it is one.
func (c *Column) Word(row int) string {
	if c == nil || !c.numbers.flawed {
		return ""
	}
	return c.numbers.word(c, c.codes.at(row))
}

// Time is a row's moment, or the zero time.
func (c *Column) Time(row int) time.Time {
	if c == nil {
		return time.Time{}
	}
	return c.dates.times[c.codes.at(row)]
}

// Date is a row's day, as it was written.
func (c *Column) Date(row int) tender.Date {
	if c == nil {
		return 0
	}
	return c.dates.days[c.codes.at(row)]
}

// Flaw says why a row's number or date could not be read. It is empty where it could.
func (c *Column) Flaw(row int) string {
	switch {
	case c == nil:
		return ""
	case c.numbers.flawed:
		return c.numbers.flaw(c, c.codes.at(row))
	case c.dates.flawed:
		return c.dates.flaw(c, c.codes.at(row))
	}
	return ""
}

// OnlyNumbers reports whether each cell of a column of numbers is empty or a number, with no currency beside it.
func (c *Column) OnlyNumbers() bool { return c == nil || !c.numbers.flawed && c.texts.Len() == 1 }

// Flawed reports whether any row has a Flaw that spoils it.
func (c *Column) Flawed() bool {
	return c != nil && c.kind != Extra && (c.numbers.flawed || c.dates.flawed)
}
