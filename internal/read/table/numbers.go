package table

import (
	"cmp"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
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
	last  spelling.Form
	// slips keeps the text of the first values with either mark, for the one that turns out wrong.
	slips  map[uint32]string
	first  [spelling.Forms]example
	flawed bool
}

type example struct {
	row  int
	text string
}

func (n *numbers) add(c *Column, value cell) (code uint32) {
	var number spelling.Number
	if value.exact {
		number = spelling.ParseExact(value.text)
	} else {
		number = spelling.ParseNumber(value.text)
	}
	if c.kind == Coordinate && number.Form >= spelling.EitherPoint {
		number.Value, number.Form = number.Value/1000, spelling.Certain
	}
	text := number.Currency
	if _, ok := number.In(n.mark); !ok && (number.Form == spelling.Unreadable || n.mark != "") {
		number.Form, text = spelling.Unreadable, value.text
		if c.kind != Amount && tender.Blank(text) {
			number.Form, text = spelling.Empty, ""
		}
	}
	n.last = number.Form
	n.values.add(number.Value)
	n.forms.add(uint32(number.Form) | c.texts.Code(text)<<formBits)
	return uint32(n.forms.len() - 1)
}

// count tallies the value last added, for one more row.
func (n *numbers) count(c *Column, row int) {
	n.tally[n.last]++
	if n.tally[n.last] > maxSlips {
		return
	}
	if n.tally[n.last] == 1 {
		n.first[n.last] = example{row, c.last.text}
	}
	if n.last == spelling.WithPoint || n.last == spelling.WithComma {
		if n.slips == nil {
			n.slips = map[uint32]string{}
		}
		n.slips[c.lastCode] = c.last.text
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
