package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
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
	keys  int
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
		g.columns[index] = newColumn(header.headings[index].text, field.Kind, &t.options)
		g.columns[index].bounded = field.Bounded
		g.read = append(g.read, index)
		if field.Kind == Key {
			g.keyed = g.keyed && index == g.keys
			g.keys++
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

// add takes a row. Where aligned is true the format has placed each cell, so the row's length says nothing.
func (g *grid) add(number int, cells []cell, aligned bool) error {
	if g.wide == nil {
		return g.addRow(number, cells, aligned)
	}
	if what := g.wide.nonData(cells); what != "" {
		g.table.Skipped[what]++
		return nil
	}
	return g.wide.spread(cells, func(row []cell) error { return g.addRow(number, row, true) })
}

func (g *grid) addRow(number int, cells []cell, aligned bool) error {
	t := g.table
	if what := g.nonData(cells); what != "" {
		t.Skipped[what]++
		return nil
	}
	row := t.begin(number)
	if !aligned {
		overflows := len(cells) > len(g.headings) && slices.ContainsFunc(cells[g.width:], filled)
		t.widths.add(len(cells), overflows)
		if overflows {
			cells = cells[:min(len(cells), g.keys)]
		}
	}
	for _, i := range g.read {
		var value cell
		if i < len(cells) {
			value = cells[i]
		}
		if err := t.add(g.columns[i], value, row); err != nil {
			return err
		}
	}
	return nil
}

// checkWidths finds the ragged rows. They are an error unless their keys can be trusted.
func (g *grid) checkWidths() error {
	t := g.table
	t.widths.settle(g.width, len(g.headings))
	for row := 0; !g.keyed && row < t.Len(); row++ {
		if p := t.Ragged(row); p != nil {
			return p
		}
	}
	return nil
}

func filled(c cell) bool { return strings.TrimSpace(c.text) != "" }

// nonData names what a row is, if it only lays the table out and holds no data.
func (g *grid) nonData(cells []cell) string {
	first := slices.IndexFunc(cells, filled)
	if first < 0 {
		return "empty"
	}
	lead, rest := strings.TrimSpace(cells[first].text), cells[first+1:]
	all := func(is func(text string) bool) bool {
		return !slices.ContainsFunc(rest, func(c cell) bool { return filled(c) && !is(strings.TrimSpace(c.text)) })
	}
	switch {
	case isRule(lead) && all(isRule):
		return "rule"
	case len(cells) < g.width && strings.HasPrefix(lead, "# ") && !hasDigit(lead[2:3]):
		return "comment"
	case isTotal(lead) && all(isNumber) && (!g.has(cells, Key, first) || g.lacksFirm(cells)) && !g.is(first, Firm): // a firm may be called Total
		return "total"
	case g.totalsKey(cells):
		return "total"
	case g.repeatsHeader(cells):
		return "repeated header"
	case g.table.Len() == 0 && !g.has(cells, Key, -1) && !g.has(cells, Firm, -1) && !hasDigit(lead) && all(func(text string) bool { return !hasDigit(text) }):
		return "units"
	}
	return ""
}

func isRule(text string) bool {
	for i := range len(text) {
		if c := text[i]; c != '-' && c != '=' && c != '_' && c != '*' && c != ':' && c != '`' {
			return false
		}
	}
	return true
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func isNumber(text string) bool { return spelling.ParseNumber(text).Form != spelling.Unreadable }

func isTotal(text string) bool {
	if last := text[len(text)-1]; len(text) > len("grand total:") || last >= '0' && last <= '9' {
		return false
	}
	switch spelling.Fold(text) {
	case "total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "totale", "suma":
		return true
	}
	return false
}

var keyTotal = regexp.MustCompile(`(?i)^(?:(.+?)[\s:-]+(?:(?:sub)?total|sum|average|count|ergebnis)|(?:(?:sub)?total|summe)(?: for)?[\s:-]+(.+))$`)

// totalsKey reports whether a row is one that a spreadsheet has added under a tender's rows, as "T3 Total" under "T3".
func (g *grid) totalsKey(cells []cell) bool {
	for _, i := range g.read {
		if i >= len(cells) || !g.is(i, Key) {
			continue
		}
		text, before := cells[i].text, g.columns[i].last.text
		if len(text) <= len(before) || before == "" || !strings.Contains(text, before) {
			continue
		}
		parts := keyTotal.FindStringSubmatch(spelling.Tidy(text))
		if parts != nil && parts[1]+parts[2] == spelling.Tidy(before) && !g.has(cells, Firm, -1) {
			return true
		}
	}
	return false
}

// lacksFirm reports whether a row names no firm, though the table has a column for one.
func (g *grid) lacksFirm(cells []cell) bool {
	return slices.ContainsFunc(g.read, func(i int) bool { return g.is(i, Firm) }) && !g.has(cells, Firm, -1)
}

func (g *grid) is(place int, kind Kind) bool {
	return place < len(g.columns) && g.columns[place] != nil && g.columns[place].kind == kind
}

// has reports whether a row has a value of a kind anywhere but at except.
func (g *grid) has(cells []cell, kind Kind, except int) bool {
	return slices.ContainsFunc(g.read, func(i int) bool { return i != except && i < len(cells) && g.is(i, kind) && filled(cells[i]) })
}

func (g *grid) repeatsHeader(cells []cell) bool {
	for _, i := range g.read {
		if i >= len(cells) || !strings.EqualFold(strings.TrimPrefix(strings.TrimSpace(cells[i].text), "\ufeff"), g.headings[i].text) {
			return false
		}
	}
	return true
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
