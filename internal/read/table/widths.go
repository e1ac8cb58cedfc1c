package table

import "fmt"

// widths tells the rows of delimited text that have gained or lost a separator, which shifts their values into
// the wrong columns. A row may have as many cells as the header, or as most rows have: some programs end each
// row with a separator, and people leave out empty cells at the end.
type widths struct {
	counts        packed // twice the cells of each row, plus one if it has values beyond the header
	header, usual uint32
	uneven        bool
}

// widthOf is what counts holds of a row.
func widthOf(cells int, overflows bool) uint32 {
	count := uint32(2 * cells)
	if overflows {
		count++
	}
	return count
}

// settle takes the header's width up to its last name, and with any empty cells after it.
func (w *widths) settle(named, whole int) {
	w.header, w.usual = uint32(2*named), uint32(2*whole)
	rows := w.counts.len()
	for row := 0; row < rows && !w.uneven; {
		count, length := w.counts.runAt(row)
		w.uneven = count != w.header
		row += length
	}
	if !w.uneven {
		return
	}
	var leader uint32 // by the majority vote of Boyer and Moore
	lead, votes := 0, 0
	for row := range rows {
		count := w.counts.at(row)
		if lead == 0 {
			leader = count
		}
		lead--
		if count == leader {
			lead += 2
		}
	}
	for row := range rows {
		if w.counts.at(row) == leader {
			votes++
		}
	}
	if 2*votes > rows && leader%2 == 0 {
		w.usual = leader
	}
}

// flaw says why a row is ragged. It is empty where it is not.
func (w *widths) flaw(row int) string {
	if !w.uneven {
		return ""
	}
	count := w.counts.at(row)
	if count == w.header || count == w.usual {
		return ""
	}
	return fmt.Sprintf("the header has %d cells and the row %d; a separator is missing, or one inside a value lacks quotes", w.header/2, count/2)
}
