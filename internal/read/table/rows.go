package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

var (
	errQuote   = errors.New("a quotation mark opens a value and does not close it before the next separator; write a mark inside a value twice")
	errLongRow = &input.LimitError{What: "the length of the row (is a quotation mark left open?)", Limit: input.MaxRowBytes, Unit: "bytes"}
)

// rowReader reads the rows of a piece of delimited text. It reads strictly, since a lazy reader lets one stray quotation
// mark swallow the rows after it.
type rowReader struct {
	rest      string
	lines     int  // before rest
	last      bool // no text follows
	separator rune
	plain     plainLines

	// These read the rows that are not plain.
	source strings.Reader
	buffer *bufio.Reader
	csv    *csv.Reader
	cells  []cell
}

func (r *rowReader) reset(text string, separator rune, last bool) {
	r.rest, r.lines, r.last, r.separator = text, 0, last, separator
	r.plain.separator = byte(separator)
	r.plain.forget()
}

// next reads a row, and says on which line it starts. It gives no cells at the end, and leaves in rest a row that may go on
// in the text that follows.
func (r *rowReader) next() (line int, cells []cell, err error) {
	for strings.HasPrefix(r.rest, "\n") {
		r.rest = r.rest[1:]
		r.lines++
	}
	line = r.lines + 1
	if r.rest == "" {
		return line, nil, nil
	}
	if end := strings.IndexByte(r.rest, '\n'); end >= 0 && end < input.MaxRowBytes && r.plain.split(r.rest[:end]) {
		r.rest = r.rest[end+1:]
		r.lines++
		return line, r.plain.cells, nil
	}
	r.plain.forget()
	texts, err := r.readCarefully()
	if texts == nil {
		return line, nil, err
	}
	r.cells = r.cells[:0]
	for _, text := range texts {
		r.cells = append(r.cells, cell{text: unguard(text)})
	}
	return line, r.cells, nil
}

func (r *rowReader) readCarefully() ([]string, error) {
	if r.csv == nil {
		r.buffer = bufio.NewReader(&r.source)
		r.csv = newCSV(r.buffer, r.separator, false) // it adds no buffer to this one
	}
	r.source.Reset(r.rest)
	r.buffer.Reset(&r.source)
	start := r.csv.InputOffset()
	texts, err := r.csv.Read()
	row := r.rest[:r.csv.InputOffset()-start]
	if len(row) > input.MaxRowBytes {
		return nil, errLongRow
	}
	if err != nil {
		if len(row) == len(r.rest) && !r.last {
			return nil, nil
		}
		if texts = r.mend(strings.TrimSuffix(row, "\n")); texts == nil {
			return nil, errQuote
		}
	}
	r.rest = r.rest[len(row):]
	r.lines += strings.Count(row, "\n")
	return texts, nil
}

var spaceAfterQuote = regexp.MustCompile(`" +([,;|\t]|$)`)

// mend reads a row of one line that has marks for inches, or spaces after a quoted value. It is nil where a value stays open.
func (r *rowReader) mend(row string) []string {
	if strings.Contains(row, "\n") {
		return nil
	}
	texts, _ := newCSV(strings.NewReader(spaceAfterQuote.ReplaceAllString(row, `"$1`)+"\n"), r.separator, true).Read()
	if len(texts) == 0 || strings.HasSuffix(texts[len(texts)-1], "\n") {
		return nil
	}
	return texts
}
