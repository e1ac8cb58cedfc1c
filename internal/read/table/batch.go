package table

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// batch is some rows of a grid on their way into its table. It changes nothing else, so many can be filled at once.
type batch struct {
	*grid
	// inTurn is true where the table has all the rows above. Otherwise the batch must not look at it, and assumes that its
	// first row of data is one whatever stands above: see stands.
	inTurn bool
	first  []cell

	numbers []int      // of each row
	widths  []uint32   // of each row, unless the format places each cell
	runs    []cellRuns // by their place in the row
	skipped map[string]int
	failure *input.Problem // what ended the batch, without its file

	// unchanged counts the first cells of the next row that are known to be those of the last.
	unchanged int

	spread      []cell // room for a row of a wide table
	lead        string // the first text of the last row
	leadIsTotal bool
}

func (b *batch) reset(g *grid, inTurn bool) {
	if b.grid == nil {
		b.grid, b.runs, b.skipped = g, make([]cellRuns, len(g.columns)), map[string]int{}
		for _, place := range g.read {
			b.runs[place] = g.columns[place].newRuns()
		}
	}
	for _, place := range g.read {
		b.runs[place].reset()
	}
	clear(b.skipped)
	b.numbers, b.widths = b.numbers[:0], b.widths[:0]
	b.unchanged = 0
	b.inTurn, b.failure, b.first, b.lead = inTurn, nil, nil, ""
}

// stands reports whether the batch is what it would be had it been filled in turn. It must be its turn now.
func (b *batch) stands() bool {
	informed := batch{grid: b.grid, inTurn: true}
	return b.first == nil || informed.nonData(b.first) == ""
}

// atTop reports whether no row of data is known to stand above.
func (b *batch) atTop() bool { return len(b.numbers) == 0 && b.inTurn && b.table.Len() == 0 }

// keyAbove is the text at a key's place in the last row of data. It is empty where that is not known.
func (b *batch) keyAbove(place int) string {
	switch {
	case len(b.numbers) > 0:
		return b.runs[place].last.text
	case b.inTurn:
		return b.columns[place].last.text
	}
	return ""
}

// fail ends the batch at a row and, unless c is nil, at a column.
func (b *batch) fail(number int, c *Column, err error) {
	b.failure = &input.Problem{Row: number, Cause: err.Error(), Err: err}
	if c != nil {
		b.failure.Column = c.Header
	}
}

// add takes a row, and reports whether the batch can go on. Where aligned is true the format has placed each cell, so the
// row's length says nothing.
func (b *batch) add(number int, cells []cell, aligned bool) bool {
	if b.wide == nil {
		return b.addRow(number, cells, aligned)
	}
	if what := b.wide.nonData(cells); what != "" {
		b.skipped[what]++
		return true
	}
	err := b.wide.spread(cells, &b.spread, func(row []cell) bool { return b.addRow(number, row, true) })
	if err != nil {
		b.fail(number, nil, err)
	}
	return b.failure == nil
}

func (b *batch) addRow(number int, cells []cell, aligned bool) bool {
	if what := b.nonData(cells); what != "" {
		b.skipped[what]++
		return true
	}
	if b.first == nil {
		b.first = slices.Clone(cells)
	}
	if !aligned {
		overflows := len(cells) > len(b.headings) && slices.ContainsFunc(cells[b.width:], filled)
		b.widths = append(b.widths, widthOf(len(cells), overflows))
		if overflows {
			cells = cells[:min(len(cells), len(b.keys))]
		}
	}
	for _, place := range b.read {
		if place < b.unchanged {
			continue
		}
		var value cell
		if place < len(cells) {
			value = cells[place]
		}
		runs := &b.runs[place]
		if runs.continues(value) {
			continue
		}
		if err := runs.begin(value, len(b.numbers)); err != nil {
			b.fail(number, b.columns[place], err)
			return false
		}
	}
	b.numbers = append(b.numbers, number)
	if !aligned {
		b.unchanged = len(cells) // until the reader of lines says how many are
	}
	return true
}
