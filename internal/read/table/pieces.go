package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"unsafe"

	"github.com/bidscreen/bidscreen/internal/parallel"
	"github.com/bidscreen/bidscreen/internal/read/input"
)

// usualPieceBytes lets a piece and its cells stay in a core's own cache.
const usualPieceBytes = 128 << 10

// piece is some whole lines of delimited text, and the rows that they hold.
type piece struct {
	text []byte
	last bool  // no text follows
	err  error // what ended the input early, after this text
	rows rowReader
	batch
}

// pieceReader reads delimited text on all cores. Each piece is read as though a row began with it, and again in its turn
// where that proves wrong, as it does inside a quoted value.
type pieceReader struct {
	grid      *grid
	separator rune
	cutter    cutter

	above      int    // the lines that have been taken
	unfinished []byte // the start of a row that the last piece did not end
}

func (r *pieceReader) read() error {
	takes := []func(*piece) error{r.takeRows}
	for _, place := range r.grid.read {
		takes = append(takes, func(p *piece) error {
			r.grid.takeCells(&p.batch, place)
			return nil
		})
	}
	return parallel.InOrder(context.Background(), r.cutter.next, func(p *piece) { r.parse(p, false) }, takes...)
}

func (r *pieceReader) parse(p *piece, inTurn bool) {
	p.reset(r.grid, inTurn)
	// The cells are parts of this text, which is overwritten once the columns have copied what they keep.
	p.rows.reset(unsafe.String(unsafe.SliceData(p.text), len(p.text)), r.separator, p.last)
	for {
		line, cells, err := p.rows.next()
		if err != nil {
			p.fail(line, nil, err)
		}
		p.unchanged = min(p.unchanged, p.rows.plain.kept)
		if cells == nil || !p.add(line, cells, false) {
			return
		}
	}
}

func (r *pieceReader) takeRows(p *piece) error {
	if len(r.unfinished) > 0 || !p.stands() {
		p.text = slices.Insert(p.text, 0, r.unfinished...)
		r.parse(p, true)
	}
	if p.failure == nil && p.err != nil {
		p.fail(p.rows.lines+1, nil, p.err)
	}
	err := r.grid.takeRows(&p.batch, r.above)
	r.above += p.rows.lines
	r.unfinished = append(r.unfinished[:0], p.rows.rest...)
	return err
}

// cutter cuts text into pieces of whole lines.
type cutter struct {
	reader io.Reader
	size   int
	rest   []byte // what was read beyond the last piece
	ended  bool
}

func (c *cutter) next(p *piece) bool {
	if c.ended {
		return false
	}
	text := append(p.text[:0], c.rest...)
	var err error
	for whole := false; !whole && err == nil && len(text) <= input.MaxRowBytes; {
		start := len(text)
		text, err = readMore(c.reader, text, c.size)
		whole = bytes.IndexByte(text[start:], '\n') >= 0
	}
	end := endOfRows(text)
	p.last = errors.Is(err, io.EOF) || len(text)-end > input.MaxRowBytes && bytes.IndexByte(text[end:], '\n') < 0 // it will be refused
	p.err = nil
	switch {
	case p.last:
		end = len(text)
	case err != nil:
		end = bytes.LastIndexByte(text, '\n') + 1
		p.err = err
	}
	p.text = text[:end]
	c.rest = append(c.rest[:0], text[end:]...)
	c.ended = p.last || err != nil
	return true
}

// readMore appends so many bytes, or else those before an error. Unlike io.ReadFull, it tells the end of the text from
// the unexpected end of what it is decoded from.
func readMore(r io.Reader, text []byte, more int) ([]byte, error) {
	end := len(text) + more
	text = slices.Grow(text, more)
	for len(text) < end {
		n, err := r.Read(text[len(text):end])
		text = text[:len(text)+n]
		if err != nil {
			return text, err
		}
	}
	return text, nil
}

// endOfRows is the end of the last line, or of one shortly before it if that seems to lie inside a quoted value. It is a
// guess, since a lone mark may stand for inches, and a wrong one only costs time.
func endOfRows(text []byte) int {
	const mostLinesBack = 100
	quote := []byte{'"'}
	last := bytes.LastIndexByte(text, '\n') + 1
	end, marks := last, bytes.Count(text[:last], quote)
	for back := 0; marks%2 == 1 && back < mostLinesBack; back++ {
		start := bytes.LastIndexByte(text[:end-1], '\n') + 1
		marks -= bytes.Count(text[start:end], quote)
		end = start
	}
	if marks%2 == 1 || end == 0 {
		return last
	}
	return end
}
