package table

import (
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// grid fills a table from the rows under a header.
type grid struct {
	table    *Table
	headings []heading
	columns  []*Column // by their place in the row; nil where ignored
	read     []int     // the places of those that are not nil
	width    int       // of the header, up to its last name
	// keyed is true where the Key columns come first, so that a stray separator cannot have shifted them.
	keyed bool
	keys  []int     // the places of the Key columns
	wide  *wideRows // nil where each row is one bidder's
}

func newGrid(t *Table, m *matcher, header *match, number int) *grid {
	g := &grid{table: t, keyed: true}
	if m.wide {
		g.wide, header = newWideRows(t, m, header)
	}
	g.headings, g.columns = header.headings, make([]*Column, len(header.headings))
	t.HeaderRow = number
	t.adopt(m, header, func(field Field, index int) *Column {
		g.columns[index] = newColumn(header.headings[index].text, field, &t.options)
		g.read = append(g.read, index)
		if field.Kind == Key {
			g.keyed = g.keyed && index == len(g.keys)
			g.keys = append(g.keys, index)
		}
		return g.columns[index]
	})
	for i, h := range g.headings {
		if h.text != "" {
			g.width = i + 1
		}
	}
	return g
}

// batchRows is how many rows are gathered for the columns to take at once, where they come one by one.
const batchRows = 512

// fill takes the rows of a format that places each cell.
func (g *grid) fill(eachRow func(take func(number int, cells []cell) error) error) error {
	var b batch
	b.reset(g, true)
	flush := func() error {
		err := g.takeRows(&b, 0)
		for _, place := range g.read {
			g.takeCells(&b, place)
		}
		b.reset(g, true)
		return err
	}
	err := eachRow(func(number int, cells []cell) error {
		if b.add(number, cells, true) && len(b.numbers) < batchRows {
			return nil
		}
		return flush()
	})
	if flushErr := flush(); flushErr != nil { // it is of an earlier row
		return flushErr
	}
	return err
}

// takeRows appends a batch's rows, whose numbers count from a row above, with the cells of their keys. It returns the
// batch's error, unless an earlier row has one.
func (g *grid) takeRows(b *batch, above int) error {
	t := g.table
	for _, number := range b.numbers {
		t.begin(above + number)
	}
	for _, width := range b.widths {
		t.widths.counts.add(width)
	}
	for what, count := range b.skipped {
		t.Skipped[what] += count
	}
	for _, place := range g.keys {
		if err := t.take(g.columns[place], &b.runs[place], len(b.numbers)); err != nil {
			return err
		}
	}
	if b.failure == nil {
		return nil
	}
	p := *b.failure
	p.File, p.Unit, p.Row = t.name, t.unit, above+p.Row
	return &p
}

// takeCells appends a batch's cells at a place, unless takeRows has.
func (g *grid) takeCells(b *batch, place int) {
	if !g.is(place, Key) {
		g.columns[place].take(&b.runs[place], len(b.numbers)) // only a key is bounded
	}
}

// checkWidths finds the ragged rows. They are an error unless their keys can be trusted.
func (g *grid) checkWidths() error {
	t := g.table
	t.widths.settle(g.width, len(g.headings))
	for row := 0; !g.keyed && t.HasRagged() && row < t.Len(); row++ {
		if p := t.Ragged(row); p != nil {
			return p
		}
	}
	return nil
}

// checkHeader fails where a row that is the best candidate for the header is not a usable one.
func checkHeader(t *Table, header *candidate, number int) error {
	if header.filled == 0 {
		return errEmpty
	}
	err := header.err
	for _, h := range header.headings {
		if !utf8.ValidString(h.text) {
			err = input.ErrNotUTF8
		}
	}
	return input.At(t.name, t.unit, number, err)
}
