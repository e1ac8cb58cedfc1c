package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// maxColumns bounds the width of a header. It is that of a spreadsheet.
const maxColumns = 1 << 14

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
	text := &lines{reader: in}
	if _, err := io.CopyN(io.Discard, text, int64(header.end)); err != nil {
		return err
	}
	g := newGrid(t, m, &header.match, header.line)
	r := pieceReader{grid: g, separator: header.separator, above: bytes.Count(head[:header.end], []byte("\n"))}
	// A small request, of which a server has many, takes a small buffer.
	r.cutter = cutter{reader: text, size: cmp.Or(t.options.pieceBytes, min(len(in.Head)+1, usualPieceBytes))}
	if err := r.read(); err != nil {
		return err
	}
	return g.checkWidths()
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
	kept := p[:0]
	for rest := p[:n]; len(rest) > 0; {
		if l.afterReturn && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, l.afterReturn = bytes.Cut(rest, []byte{'\r'})
		kept = append(kept, line...)
		if l.afterReturn {
			kept = append(kept, '\n')
		}
	}
	return len(kept), err
}
