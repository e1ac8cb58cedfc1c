package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// maxColumns bounds the width of a header. It is that of a spreadsheet.
const maxColumns = 1 << 14

var errQuote = errors.New("a quotation mark opens a value and does not close it before the next separator; write a mark inside a value twice")

func newCSV(r io.Reader, separator rune, lazy bool) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord, reader.ReuseRecord = separator, lazy, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// headerLine is where the header of delimited text was found.
type headerLine struct {
	candidate
	separator    rune
	line, titles int
	end          int // the offset after it
}

// findHeader tries each separator on the first rows. A row of a title may have a quotation mark that never
// closes, so each line is tried as the start of a row.
func findHeader(head []byte, m *matcher) (best headerLine) {
	start, line, tried := 0, 0, 0
	var above []byte
	for text := range bytes.Lines(head) {
		line++
		if len(bytes.Trim(text, " \t\n,;|")) > 0 {
			for _, separator := range ",;\t|" {
				if separator != ',' && !bytes.ContainsRune(text, separator) {
					continue
				}
				reader := newCSV(bytes.NewReader(head[start:]), separator, true)
				cells, _ := reader.Read() // a lazy reader of bytes in memory does not fail
				if c := m.candidate(cells[:min(len(cells), maxColumns)]); c.beats(&best.candidate) {
					c.above, _ = newCSV(bytes.NewReader(above), separator, true).Read()
					best = headerLine{c, separator, line, tried, start + int(reader.InputOffset())}
				}
			}
			// Two known headers and all that is required cannot be a title.
			tried++
			above = text
			if tried > maxTitleRows || best.found > 1 && !best.lacking {
				break
			}
		}
		start += len(text)
	}
	return best
}

func readDelimited(t *Table, in *input.Stream, m *matcher) error {
	head, _ := io.ReadAll(&lines{reader: bytes.NewReader(in.Head)})
	header := findHeader(head, m)
	if err := checkHeader(t, &header.candidate, header.line); err != nil {
		return err
	}
	t.Separator = string(header.separator)
	if header.titles > 0 {
		t.Skipped["title"] = header.titles
	}
	g := newGrid(t, m, &header.match, header.line)
	text := &lines{reader: in}
	if _, err := io.CopyN(io.Discard, text, int64(header.end)); err != nil {
		return err
	}
	above := bytes.Count(head[:header.end], []byte("\n"))
	rows := rowReader{reader: text, separator: header.separator, plain: plainLines{separator: byte(header.separator)}}
	rows.buffer = bufio.NewReaderSize(&rows.window, max(in.BufferBytes(), 4096))
	rows.csv = newCSV(rows.buffer, header.separator, false) // it adds no buffer to one of this size
	for {
		cells, line, err := rows.next()
		if errors.Is(err, io.EOF) {
			return g.checkWidths()
		}
		if err == nil {
			err = g.add(above+line, cells, false)
		}
		if err != nil {
			return input.At(t.name, t.unit, above+line, err)
		}
	}
}

// rowReader reads strictly, since a lazy reader lets one stray quotation mark swallow the rows after it.
type rowReader struct {
	window
	buffer    *bufio.Reader
	plain     plainLines
	csv       *csv.Reader
	separator rune
	line      int
	cells     []cell

	// What csv has not seen, and so has not counted.
	plainBytes int64
	plainCount int
	lastLine   int // of the last row, which may have had several
}

func (r *rowReader) offset() int64 { return r.csv.InputOffset() + r.plainBytes }

func (r *rowReader) next() (cells []cell, line int, err error) {
	r.start = r.offset()
	buffered, _ := r.buffer.Peek(r.buffer.Buffered())
	if end := bytes.IndexByte(buffered, '\n'); end >= 0 && r.plain.split(buffered[:end]) {
		_, err = r.buffer.Discard(end + 1)
		r.plainBytes += int64(end + 1)
		r.plainCount++
		r.lastLine++
		r.line = r.lastLine
		return r.plain.cells, r.line, err
	}
	texts, err := r.csv.Read()
	if err == nil {
		first, _ := r.csv.FieldPos(0)
		last, _ := r.csv.FieldPos(len(texts) - 1)
		r.line, r.lastLine = r.plainCount+first, r.plainCount+last+strings.Count(texts[len(texts)-1], "\n")
	} else if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		r.line = r.plainCount + parse.StartLine
		if parse.Line == parse.StartLine {
			texts = r.mend(bytes.Trim(r.kept[r.start-r.base:r.offset()-r.base], "\n"))
		}
		r.lastLine = r.line
		if parse.Line != parse.StartLine || texts == nil {
			return nil, r.line, errQuote
		}
	} else {
		return nil, r.line + 1, err
	}
	r.cells = r.cells[:0]
	for _, text := range texts {
		r.cells = append(r.cells, cell{text: unguard(text)})
	}
	return r.cells, r.line, nil
}

var spaceAfterQuote = regexp.MustCompile(`" +([,;|\t]|$)`)

// mend reads a line with marks for inches, or spaces after a quoted value. It is nil where a value stays open.
func (r *rowReader) mend(line []byte) []string {
	texts, _ := newCSV(bytes.NewReader(append(spaceAfterQuote.ReplaceAll(line, []byte(`"$1`)), '\n')), r.separator, true).Read()
	if len(texts) == 0 || strings.HasSuffix(texts[len(texts)-1], "\n") {
		return nil
	}
	return texts
}

// unguard undoes the two ways of keeping a spreadsheet from changing a value: '=1+1 and ="007".
func unguard(text string) string {
	switch {
	case len(text) < 2:
	case text[0] == '\'' && strings.IndexByte("=+-@\t\n", text[1]) >= 0:
		return text[1:]
	case text[0] == '=' && text[1] == '"' && len(text) > 2 && strings.IndexByte(text[2:], '"') == len(text)-3:
		return text[2 : len(text)-1]
	}
	return text
}

// lines is a reader that ends every line with a line feed alone.
type lines struct {
	reader      io.Reader
	afterReturn bool
}

func (l *lines) Read(p []byte) (int, error) {
	n, err := l.reader.Read(p)
	if !l.afterReturn && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := 0
	for _, c := range p[:n] {
		second := l.afterReturn && c == '\n'
		l.afterReturn = c == '\r'
		if l.afterReturn {
			c = '\n'
		}
		if !second {
			p[kept] = c
			kept++
		}
	}
	return kept, err
}

// window is a reader that keeps, and bounds, the bytes of the row being read.
type window struct {
	reader io.Reader
	kept   []byte
	base   int64 // the offset of kept
	start  int64 // the offset of the row
}

func (w *window) Read(p []byte) (int, error) {
	if w.start > w.base {
		w.kept, w.base = append(w.kept[:0], w.kept[w.start-w.base:]...), w.start
	}
	if len(w.kept) > input.MaxRowBytes {
		return 0, &input.LimitError{What: "the length of the row (is a quotation mark left open?)", Limit: input.MaxRowBytes, Unit: "bytes"}
	}
	n, err := w.reader.Read(p)
	w.kept = append(w.kept, p[:n]...)
	return n, err
}
