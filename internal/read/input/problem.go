package input

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Problem is something wrong at a place in an input.
type Problem struct {
	File string `json:"file"`
	// Unit says what Row counts: a row, a record, a release or a line. Row is 0 for the file as a whole.
	Unit   string `json:"unit,omitempty"`
	Row    int    `json:"row,omitempty"`
	Column string `json:"column,omitempty"`
	Cause  string `json:"cause"`
	// Err is the cause as an error, where it was one.
	Err error `json:"-"`
}

func (p *Problem) Error() string {
	place := Plain(p.File)
	if p.Row > 0 {
		place += fmt.Sprintf(", %s %d", p.Unit, p.Row)
	}
	if p.Column != "" {
		place += ", column " + Quote(p.Column)
	}
	return place + ": " + p.Cause
}

func (p *Problem) Unwrap() error { return p.Err }

// At gives an error its place, unless it has one.
func At(file, unit string, row int, err error) error {
	if _, placed := errors.AsType[*Problem](err); placed || err == nil {
		return err
	}
	return &Problem{File: file, Unit: unit, Row: row, Cause: err.Error(), Err: err}
}

// Quote makes a user's text fit for a message: quoted, short and free of control characters.
func Quote(text string) string {
	const most = 80
	if len(text) <= most {
		return strconv.Quote(text)
	}
	return strconv.Quote(strings.ToValidUTF8(text[:most], "") + "…")
}

// Plain returns text as it is where that is safe in a terminal, and otherwise quoted.
func Plain(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// CheckText fails where a value that is read is too long or is not UTF-8.
func CheckText(text string) error {
	if len(text) > MaxCellBytes {
		return &LimitError{"the length of the value", MaxCellBytes, "bytes"}
	}
	if !utf8.ValidString(text) {
		return ErrNotUTF8
	}
	return nil
}
