package table

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// cell is a value as its file has it.
type cell struct {
	text string
	// exact is true where the format has typed the value as a number.
	exact bool
}

// unshowable stands in an Extra column for a value that is no number, and cannot be quoted.
var unshowable = cell{text: "…"}

// listMark starts each element in the text of a JSON array.
const listMark = "\x1f"

// Column holds the cells of one field. A nil Column is one that the table lacks: all its cells are empty.
type Column struct {
	Header string
	kind   Kind
	// codes has a number for each row: of its text in texts or, for numbers, of its value in numbers.
	codes packed
	texts dictionary.Dictionary

	last     cell   // neighbours are often equal, and are then read once
	lastCode uint32 // of a number

	// Texts wait to be looked up together, each with the rows that have it.
	waiting []string
	repeats []int

	// In a bounded column, rows counts the rows of each text, and crowded is true once one has too many.
	bounded, crowded bool
	rows             []int32

	numbers numbers
	dates   dates
}

func newColumn(header string, kind Kind, o *Options) *Column {
	c := &Column{Header: header, kind: kind}
	if kind.numeric() {
		c.numbers.mark = o.Decimal
		c.numbers.add(c, cell{})
	} else {
		c.wait("")
	}
	return c
}

var roundedID = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)

// add appends the cell of a row.
func (c *Column) add(value cell, row int) error {
	if value != c.last {
		if err := input.CheckText(value.text); err != nil {
			if c.kind != Extra {
				return err
			}
			value = unshowable
		}
		c.last = value
		value.text = spelling.Tidy(value.text)
		if c.kind.numeric() {
			c.lastCode = c.numbers.add(c, value)
		} else if err := c.addText(value); err != nil {
			return err
		}
	}
	if c.kind.numeric() {
		c.numbers.count(c, row)
		c.codes.add(c.lastCode)
		return nil
	}
	c.repeats[len(c.repeats)-1]++
	if c.bounded && (c.crowded || c.repeats[len(c.repeats)-1] > MaxTenderRows && c.last.text != "") {
		return ErrTenderRows
	}
	return nil
}

func (c *Column) addText(value cell) error {
	text, n := value.text, len(time.DateOnly)
	if value.exact {
		text = spelling.NumberAsText(text)
	}
	switch {
	case c.kind == Day && len(text) > n && text[4] == '-' && text[7] == '-' && (text[n] == 'T' || text[n] == ' '):
		text = text[:n]
	case c.kind == Key && spelling.ErrorValue(text):
		return fmt.Errorf("%s is a spreadsheet's error, so it cannot be told what the row belongs to; mend the cell or delete the row", input.Quote(text))
	case c.kind != Text && c.kind != Key && tender.Blank(text):
		text = ""
	case (c.kind == Key || c.kind == Firm) && len(text) > 4 && text[len(text)-3] == '+' && !value.exact && roundedID.MatchString(text):
		return fmt.Errorf("%s is an id that a spreadsheet has rounded, so different ids may now look the same; export the column as text", input.Quote(text))
	}
	c.wait(text)
	return nil
}

func (c *Column) wait(text string) {
	if len(c.waiting) == dictionary.MostWarmed {
		c.encode()
	}
	c.waiting, c.repeats = append(c.waiting, text), append(c.repeats, 0)
}

// encode gives codes to the rows whose texts are waiting.
func (c *Column) encode() {
	c.texts.Warm(c.waiting)
	for i, text := range c.waiting {
		code := c.texts.Code(text)
		for range c.repeats[i] {
			c.codes.add(code)
		}
		if c.bounded {
			c.countRows(code, c.repeats[i])
		}
	}
	clear(c.waiting)
	c.waiting, c.repeats = c.waiting[:0], c.repeats[:0]
}

func (c *Column) countRows(code uint32, rows int) {
	for int(code) >= len(c.rows) {
		c.rows = append(c.rows, 0)
	}
	c.rows[code] += int32(rows)
	c.crowded = c.crowded || code > 0 && c.rows[code] > MaxTenderRows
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

// TextOf is the text that has a code.
func (c *Column) TextOf(code uint32) string {
	if c == nil {
		return ""
	}
	return c.texts.Text(code)
}

// Text is a row's text, trimmed.
func (c *Column) Text(row int) string { return c.TextOf(c.Code(row)) }

// Warm readies the texts of a few rows, which is quicker than meeting them one by one.
func (c *Column) Warm(from, to int) {
	if c == nil {
		return
	}
	var space [dictionary.MostWarmed]uint32
	codes := space[:min(to-from, len(space))]
	for i := range codes {
		codes[i] = c.codes.at(from + i)
	}
	c.texts.WarmTexts(codes)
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

// Flawed reports whether any row has a Flaw that spoils it.
func (c *Column) Flawed() bool {
	return c != nil && c.kind != Extra && (c.numbers.flawed || c.dates.flawed)
}
