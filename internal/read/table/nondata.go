package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

func filled(c cell) bool { return strings.TrimSpace(c.text) != "" }

// nonData names what a row is, if it only lays the table out and holds no data.
func (b *batch) nonData(cells []cell) string {
	first := slices.IndexFunc(cells, filled)
	if first < 0 {
		return "empty"
	}
	lead, rest := strings.TrimSpace(cells[first].text), cells[first+1:]
	all := func(is func(text string) bool) bool {
		return !slices.ContainsFunc(rest, func(c cell) bool { return filled(c) && !is(strings.TrimSpace(c.text)) })
	}
	if lead != b.lead {
		b.lead, b.leadIsTotal = lead, isTotal(lead)
	}
	switch {
	case isRule(lead) && all(isRule):
		return "rule"
	case len(cells) < b.width && strings.HasPrefix(lead, "# ") && !hasDigit(lead[2:3]):
		return "comment"
	case b.leadIsTotal && all(isNumber) && (!b.has(cells, Key, first) || b.lacksFirm(cells)) && !b.is(first, Firm): // a firm may be called Total
		return "total"
	case b.totalsKey(cells):
		return "total"
	case b.repeatsHeader(cells):
		return "repeated header"
	case b.atTop() && !b.has(cells, Key, -1) && !b.has(cells, Firm, -1) && !hasDigit(lead) && all(func(text string) bool { return !hasDigit(text) }):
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
func (b *batch) totalsKey(cells []cell) bool {
	for _, i := range b.keys {
		if i >= len(cells) {
			continue
		}
		text, before := cells[i].text, b.keyAbove(i)
		if len(text) <= len(before) || before == "" || !strings.Contains(text, before) {
			continue
		}
		parts := keyTotal.FindStringSubmatch(spelling.Tidy(text))
		if parts != nil && parts[1]+parts[2] == spelling.Tidy(before) && !b.has(cells, Firm, -1) {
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
