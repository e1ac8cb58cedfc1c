package table

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// maxSlips is how many numbers of a column may have the other decimal mark, and be taken as unreadable.
const maxSlips = 1000

const formBits = 3

// numbers holds a column's values until its last cell settles the decimal mark.
type numbers struct {
	values floats
	// forms has each value's Form and, above it, the code of its currency or, if it is unreadable, of its text.
	forms packed
	mark  string
	tally spelling.Tally
	// slips keeps the text of the first values with either mark, for the one that turns out wrong.
	slips  map[uint32]string
	first  [spelling.Forms]example
	flawed bool
}

type example struct {
	row  int
	text string
}

// take appends the cells of so many rows. A run that goes on from the rows before keeps its code.
func (n *numbers) take(c *Column, runs *cellRuns, rows int) {
	for run := range runs.numbers {
		value := &runs.numbers[run]
		if run > 0 || value.cell != c.last {
			n.add(c, value)
		}
		code, length := uint32(n.forms.len()-1), runs.length(run, rows)
		if n.tally[value.Form] < maxSlips {
			n.remember(value, code, c.codes.len())
		}
		n.tally[value.Form] += length
		c.codes.addRun(code, length)
	}
}

func (n *numbers) add(c *Column, value *numberCell) {
	n.values.add(value.Value)
	n.forms.add(uint32(value.Form) | c.texts.Code(value.Currency)<<formBits)
}

// remember keeps the text of one of the first values of a form.
func (n *numbers) remember(value *numberCell, code uint32, row int) {
	if n.tally[value.Form] == 0 {
		n.first[value.Form] = example{row, strings.Clone(value.text)}
	}
	if value.Form == spelling.WithPoint || value.Form == spelling.WithComma {
		if n.slips == nil {
			n.slips = map[uint32]string{}
		}
		n.slips[code] = strings.Clone(value.text)
	}
}

func (n *numbers) at(c *Column, code uint32) spelling.Number {
	form := n.forms.at(int(code))
	number := spelling.Number{Value: n.values.at(code), Form: spelling.Form(form & (1<<formBits - 1))}
	if number.Form != spelling.Unreadable {
		number.Currency = c.texts.Text(form >> formBits)
	}
	return number
}

// settle fixes the decimal mark. Where the column does not show it, that of the table's other columns serves.
func (n *numbers) settle(t *Table, c *Column, others string) error {
	n.mark = cmp.Or(n.mark, n.tally.Mark())
	slips := min(n.tally[spelling.WithPoint], n.tally[spelling.WithComma])
	if slips > 0 && (n.mark == "" || slips > maxSlips) {
		point, comma := n.first[spelling.WithPoint], n.first[spelling.WithComma]
		return t.unclear(comma.row, c, input.DecimalUnclear, fmt.Sprintf("%s has a decimal comma, but %s in %s %d has a decimal point",
			input.Quote(comma.text), input.Quote(point.text), t.unit, t.Row(point.row)))
	}
	n.flawed = slips > 0 || n.tally[spelling.Unreadable] > 0
	for _, form := range []spelling.Form{spelling.EitherPoint, spelling.EitherComma} {
		if n.tally[form] == 0 {
			continue
		}
		n.mark = cmp.Or(n.mark, others)
		if n.mark == "" {
			return t.unclear(n.first[form].row, c, input.DecimalUnclear, fmt.Sprintf("%s is ambiguous: its mark may part thousands or decimals, and no other value settles it",
				input.Quote(n.first[form].text)))
		}
	}
	return nil
}

// onlyWords reports whether the column has values, and none is a number.
func (n *numbers) onlyWords(rows int) bool {
	return n.tally[spelling.Unreadable] > 0 && n.tally[spelling.Unreadable]+n.tally[spelling.Empty] == rows
}

func (n *numbers) word(c *Column, code uint32) string {
	if form := n.forms.at(int(code)); spelling.Form(form&(1<<formBits-1)) == spelling.Unreadable {
		return c.texts.Text(form >> formBits)
	}
	return ""
}

func (n *numbers) flaw(c *Column, code uint32) string {
	number := n.at(c, code)
	if _, ok := number.In(n.mark); ok {
		return ""
	}
	text := n.slips[code]
	if number.Form == spelling.Unreadable {
		text = n.word(c, code)
	}
	if spelling.ParseNumber(text).Form == spelling.Unreadable {
		return input.Quote(text) + " is not a number"
	}
	return fmt.Sprintf("%s is not a number with a decimal %s, as the column's are", input.Quote(text), n.mark)
}
