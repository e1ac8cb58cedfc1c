package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

const maxColumns = 1 << 14

// Cell is a value. A date is written YYYY-MM-DD, with its time if it has one. A formula gives its last result.
type Cell struct {
	Text string
	// Number is true where Text is a number with a decimal point, and then any currency that its format shows.
	Number bool
}

// Rows calls take for each row that has a value, until it returns an error. It must not keep cells. A cell
// that is merged with those below it gives its value to each of those rows.
func (b *Book) Rows(sheet Sheet, take func(number int, cells []Cell) error) error {
	merged, err := b.merges(sheet.part)
	if err != nil {
		return err
	}
	var cells []Cell
	var cell event
	var number, column int
	return b.walk(sheet.part, func(e event) error {
		switch {
		case e.opens("row"):
			stated, _ := strconv.Atoi(e.attribute("r"))
			number = max(stated, number+1)
			column, cells = -1, cells[:0]
		case e.opens("c"):
			cell, column = e, column+1
			if e.attribute("r") != "" {
				column, _ = position(e.attribute("r"))
			}
		case e.closes("c") && e.text != "":
			value, err := b.value(cell, e.text)
			if err != nil || column < 0 || column >= maxColumns {
				return fmt.Errorf("the workbook is damaged in row %d: %w", number, cmp.Or(err, errors.New("a cell is in no column")))
			}
			cells = put(cells, column, value)
		case e.closes("row") && len(cells) > 0:
			cells = merged.fill(number, cells)
			work := len(cells) + len(merged.open)
			for _, c := range cells {
				work += len(c.Text)
			}
			if err := b.spend(work); err != nil {
				return err
			}
			return take(number, cells)
		}
		return nil
	})
}

func put(cells []Cell, column int, value Cell) []Cell {
	if column >= len(cells) {
		cells = append(cells, make([]Cell, column+1-len(cells))...)
	}
	cells[column] = value
	return cells
}

func (b *Book) value(cell event, text string) (Cell, error) {
	switch cell.attribute("t") {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i < 0 || i >= len(b.shared) {
			return Cell{}, fmt.Errorf("there is no shared text %s", input.Quote(text))
		}
		return Cell{Text: b.shared[i]}, nil
	case "b":
		return Cell{Text: strconv.FormatBool(text == "1" || text == "true")}, nil
	case "", "n":
		var s style
		if i, _ := strconv.Atoi(cell.attribute("s")); i >= 0 && i < len(b.styles) {
			s = b.styles[i]
		}
		return b.number(strings.TrimSpace(text), s), nil
	}
	return Cell{Text: unescape(text)}, nil
}

// position reads a reference such as B7. Columns count from 0, and are -1 where there is none.
func position(reference string) (column, row int) {
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range reference[:len(reference)-len(digits)] {
		column = min(column*26+int(letter-'A')+1, maxColumns+1)
	}
	row, _ = strconv.Atoi(digits)
	return column - 1, row
}

// merge is a range of cells, seen as its first column.
type merge struct {
	column, top, bottom int
	value               Cell
}

type merges struct{ waiting, open []merge }

var mergeTag = regexp.MustCompile(`^(?:\w+:)?mergeCell\s+ref=["'](\w+):(\w+)`)

// merges finds a sheet's ranges of several rows. They stand after its cells, and looking only for their tags
// is many times quicker than parsing the sheet twice.
func (b *Book) merges(part string) (m merges, err error) {
	r, err := b.open(part)
	if err != nil {
		return m, err
	}
	defer r.Close()
	for tags := bufio.NewReader(r); err == nil || errors.Is(err, bufio.ErrBufferFull); {
		var tag []byte
		tag, err = tags.ReadSlice('<')
		if err := b.spend(len(tag)); err != nil {
			return m, err
		}
		if !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if corners := mergeTag.FindSubmatch(tag); corners != nil {
			column, top := position(string(corners[1]))
			if _, bottom := position(string(corners[2])); bottom > top && column >= 0 && column < maxColumns {
				m.waiting = append(m.waiting, merge{column: column, top: top, bottom: bottom})
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return m, fmt.Errorf("the workbook is damaged in its part %s: %w", input.Quote(part), err)
	}
	slices.SortFunc(m.waiting, func(a, b merge) int { return a.top - b.top })
	return m, nil
}

func (m *merges) fill(row int, cells []Cell) []Cell {
	m.open = slices.DeleteFunc(m.open, func(r merge) bool { return r.bottom < row })
	for _, r := range m.open {
		cells = put(cells, r.column, r.value)
	}
	for ; len(m.waiting) > 0 && m.waiting[0].top <= row; m.waiting = m.waiting[1:] {
		if r := m.waiting[0]; r.top == row && r.column < len(cells) {
			r.value = cells[r.column]
			m.open = append(m.open, r)
		}
	}
	return cells
}
