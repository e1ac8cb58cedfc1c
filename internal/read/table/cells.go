package table

import (
	"fmt"
	"regexp"
	"time"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// cell is a value as its file has it. Its text may lie in a buffer that is reused, so whoever keeps it must clone it.
type cell struct {
	text string
	// exact is true where the format has typed the value as a number.
	exact bool
}

// unshowable stands in an Extra column for a value that is no number, and cannot be quoted.
var unshowable = cell{text: "…"}

// cellRuns reads a column's cells in some rows, for the column to take. It needs nothing of the rows before them, so any
// core can fill it. Neighbours are often equal, and are then read once.
type cellRuns struct {
	kind Kind
	mark string // the decimal mark, where it was given

	last    cell
	starts  []int32 // the row at which each run starts
	texts   []string
	numbers []numberCell
}

func (r *cellRuns) reset() {
	r.starts, r.texts, r.numbers = r.starts[:0], r.texts[:0], r.numbers[:0]
}

// continues reports whether a cell belongs to the last run, and so need not be added.
func (r *cellRuns) continues(value cell) bool { return value == r.last && len(r.starts) > 0 }

// begin starts a run at a row, which counts from the first of these rows.
func (r *cellRuns) begin(value cell, row int) error {
	text, err := tidy(value.text)
	switch {
	case err != nil && r.kind != Extra:
		return err
	case err != nil && r.continues(unshowable):
		return nil
	case err != nil:
		value, text = unshowable, unshowable.text
	}
	if r.kind.numeric() {
		r.numbers = append(r.numbers, numberCell{value, r.readNumber(text, value.exact)})
	} else {
		if text, err = r.readText(text, value.exact); err != nil {
			return err
		}
		r.texts = append(r.texts, text)
	}
	r.last = value
	r.starts = append(r.starts, int32(row))
	return nil
}

func tidy(text string) (string, error) {
	if len(text) <= input.MaxCellBytes && spelling.IsTidyASCII(text) {
		return text, nil
	}
	return spelling.Tidy(text), input.CheckText(text)
}

// length counts the rows of a run, given those of all the runs.
func (r *cellRuns) length(run, rows int) int {
	if run+1 < len(r.starts) {
		rows = int(r.starts[run+1])
	}
	return rows - int(r.starts[run])
}

var roundedID = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)

func (r *cellRuns) readText(text string, exact bool) (string, error) {
	const n = len(time.DateOnly)
	if exact {
		text = spelling.NumberAsText(text)
	}
	switch {
	case r.kind == Text:
	case r.kind == Day && len(text) > n && text[4] == '-' && text[7] == '-' && (text[n] == 'T' || text[n] == ' '):
		return text[:n], nil
	case r.kind == Key && spelling.ErrorValue(text):
		return "", fmt.Errorf("%s is a spreadsheet's error, so it cannot be told what the row belongs to; mend the cell or delete the row", input.Quote(text))
	case r.kind != Key && tender.Blank(text):
		return "", nil
	case (r.kind == Key || r.kind == Firm) && len(text) > 4 && text[len(text)-3] == '+' && !exact && roundedID.MatchString(text):
		return "", fmt.Errorf("%s is an id that a spreadsheet has rounded, so different ids may now look the same; export the column as text", input.Quote(text))
	}
	return text, nil
}

// numberCell is a cell with what it says. Where it is unreadable, its tidy text stands in the place of the currency.
type numberCell struct {
	cell
	spelling.Number
}

func (r *cellRuns) readNumber(text string, exact bool) (number spelling.Number) {
	if exact {
		number = spelling.ParseExact(text)
	} else {
		number = spelling.ParseNumber(text)
	}
	if r.kind == Coordinate && number.Form >= spelling.EitherPoint {
		number.Value, number.Form = number.Value/1000, spelling.Certain
	}
	if _, ok := number.In(r.mark); !ok && (number.Form == spelling.Unreadable || r.mark != "") {
		number.Form, number.Currency = spelling.Unreadable, text
		if r.kind != Amount && tender.Blank(text) {
			number.Form, number.Currency = spelling.Empty, ""
		}
	}
	return number
}
