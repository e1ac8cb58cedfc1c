package read

import (
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// words is a column whose few distinct texts are each read once. A blank cell means the zero M.
type words[M any] struct {
	*table.Column
	meanings []M
	flaws    map[uint32]string
}

// readWords reads the column of a field. Expected says what its cells should be.
func (r *reading) readWords[M any](t *table.Table, field, expected string, parse func(string) (M, bool)) words[M] {
	c := t.Column(field)
	w := words[M]{Column: c, meanings: make([]M, c.Codes()), flaws: map[uint32]string{}}
	for code := range uint32(c.Codes()) {
		if text := c.TextOf(code); !tender.Blank(text) {
			if meaning, ok := parse(text); ok {
				w.meanings[code] = meaning
			} else {
				w.flaws[code] = r.Advise.On(&input.SettingError{Trouble: input.ColumnUnreadable, Fields: []string{field}, Cause: input.Quote(text) + " is not " + expected})
			}
		}
	}
	return w
}

func (w *words[M]) at(row int) M { return w.meanings[w.Code(row)] }

// Flaw says why a row's word could not be read. It is empty where it could.
func (w *words[M]) Flaw(row int) string {
	if len(w.flaws) == 0 {
		return ""
	}
	return w.flaws[w.Code(row)]
}

func (r *reading) readTruths(t *table.Table, field string) words[bool] {
	return r.readWords(t, field, "yes or no, such as 1 or 0", spelling.Truth)
}

func parseLabel(text string) (tender.Label, bool) {
	label := tender.Label(spelling.Fold(text))
	return label, label == tender.Collusive || label == tender.Competitive || label == tender.Inconclusive
}

// parseCurrency takes any word for a currency: all that matters is whether two are the same.
func parseCurrency(text string) (string, bool) { return spelling.CurrencyCode(text), true }

// flawed is a column that can say why a cell is unreadable.
type flawed struct {
	column *table.Column
	flaw   func(row int) string
}

// flawed lists the column if it has an unreadable cell.
func (w *words[M]) flawed() []flawed {
	if len(w.flaws) == 0 {
		return nil
	}
	return []flawed{{w.Column, w.Flaw}}
}

// flawedColumns lists those of a table's numbers and dates that have an unreadable cell.
func flawedColumns(t *table.Table, except *table.Column) (columns []flawed) {
	for _, meaning := range t.Columns {
		if c := t.Column(meaning.Field); c != except && c.Flawed() {
			columns = append(columns, flawed{c, c.Flaw})
		}
	}
	return columns
}

// firstFlaw is the problem of the first of the columns that has one in a row, or nil.
func firstFlaw(t *table.Table, row int, columns []flawed) *input.Problem {
	for _, c := range columns {
		if flaw := c.flaw(row); flaw != "" {
			return t.Problem(row, c.column, flaw)
		}
	}
	return nil
}
