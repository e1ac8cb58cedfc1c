package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/xlsx"
)

// sheetHeader is where the header of a sheet was found.
type sheetHeader struct {
	candidate
	sheet       xlsx.Sheet
	row, titles int
}

var errEnough = errors.New("enough rows were seen")

func findSheetHeader(book *xlsx.Book, sheet xlsx.Sheet, m *matcher) (sheetHeader, error) {
	best, tried := sheetHeader{sheet: sheet}, 0
	var above []string
	err := book.Rows(sheet, func(number int, cells []xlsx.Cell) error {
		var texts []string
		for _, c := range cells {
			texts = append(texts, c.Text)
		}
		if c := m.candidate(texts); c.beats(&best.candidate) {
			c.above = above
			best.candidate, best.row, best.titles = c, number, tried
		}
		above = texts
		tried++
		if tried > maxTitleRows || best.found > 1 && !best.lacking {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return best, err
}

// chooseSheet takes the named sheet, or else the only visible one that has the required columns.
func chooseSheet(book *xlsx.Book, name string, m *matcher) (best sheetHeader, err error) {
	var all, fitting []string
	for _, sheet := range book.Sheets {
		all = append(all, input.Quote(sheet.Name))
		if name == "" && sheet.Hidden || name != "" && !strings.EqualFold(strings.TrimSpace(sheet.Name), strings.TrimSpace(name)) {
			continue
		}
		header, err := findSheetHeader(book, sheet, m)
		if err != nil {
			return best, err
		}
		if header.filled > 0 && !header.lacking {
			fitting = append(fitting, input.Quote(sheet.Name))
		}
		if best.sheet.Name == "" || header.beats(&best.candidate) {
			best = header
		}
	}
	sheets := strings.Join(all, ", ")
	switch {
	case len(fitting) > 1:
		return best, &input.SettingError{Trouble: input.SheetUnclear, Cause: "the sheets " + strings.Join(fitting, ", ") + " all have the columns"}
	case best.sheet.Name == "":
		return best, &input.SettingError{Trouble: input.SheetInvalid, Sheets: sheets, Cause: "there is no sheet " + input.Quote(name)}
	case best.lacking && len(all) > 1:
		if lack, ok := errors.AsType[*input.SettingError](best.err); ok {
			lack.Sheets = sheets
		}
		best.err = fmt.Errorf("in sheet %s, %w", input.Quote(best.sheet.Name), best.err)
	}
	return best, nil
}

func readWorkbook(t *Table, in *input.Stream, m *matcher) error {
	book, err := xlsx.Open(in, in.MaxBytes)
	if err != nil {
		return err
	}
	header, err := chooseSheet(book, t.options.Sheet, m)
	if err != nil {
		return err
	}
	if err := checkHeader(t, &header.candidate, header.row); err != nil {
		return err
	}
	t.Sheet = header.sheet.Name
	if header.titles > 0 {
		t.Skipped["title"] = header.titles
	}
	g := newGrid(t, m, &header.match, header.row)
	return g.fill(func(take func(int, []cell) error) error {
		var row []cell
		return book.Rows(header.sheet, func(number int, cells []xlsx.Cell) error {
			if number <= header.row {
				return nil
			}
			row = slices.Grow(row[:0], len(cells))
			for _, c := range cells {
				row = append(row, cell{c.Text, c.Number})
			}
			return take(number, row)
		})
	})
}
