package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Kind says how a field's cells are read.
type Kind uint8

// The kinds of field.
const (
	Text       Kind = iota
	Key             // text that says whom or what a row is about
	Firm            // a firm's id or name; "n/a" and its like are empty, so that they never become a firm
	Number          // "n/a" and its like are empty
	Amount          // a number for which only an empty cell is empty
	Coordinate      // a number too small to have thousands
	Extra           // a number whose header may mean something else, so that it never spoils a row, a file or another column
	Day
	Moment // a day with its time
)

func (k Kind) numeric() bool { return k == Number || k == Amount || k == Coordinate || k == Extra }

// Field is a column that a table may have.
type Field struct {
	Name string
	Kind Kind
	// Aliases are other headers for it, folded and parted by spaces. Loose ones serve only where no column
	// has its name or an alias.
	Aliases, Loose string
	// Inner is true where, in a record with the nested array, only the array's elements can have the field.
	// For any other field but the Shared one, what the record says holds over what an element says.
	Inner bool
	// Itemized are the headers that it takes before any alias, the best first, in a grid that has a column of quantities.
	Itemized string
	// MadeOf lists the fields that together can stand in for a required one.
	MadeOf []string
	// Bounded is true of the tender's id, which at most MaxTenderRows rows may share.
	Bounded bool
}

// Schema is what to look for in a table. It must not change once it has been used.
type Schema struct {
	// Fields take their columns in this order.
	Fields []Field
	// Required lists sets of fields, of each of which a table needs one.
	Required [][]string
	// Nested names the array in a JSON record whose elements are rows that share the record's other values.
	Nested string
	// Shared names a field that both such a record and its elements may state. See Table.Shared.
	Shared string
	// Closes reports whether a key and its value make a record without Inner fields one whose nested array is empty.
	// It may be nil.
	Closes func(key, value string) bool

	prepare sync.Once
	ranks   []map[string]int // for each field, of each folded header
}

// How well a header names a field, the best first.
const (
	byOption = iota
	byName
	byAlias
	byLooseAlias
	// An Extra field has the last three ranks over again, so that it takes no column that another field can use.
	unrelated = 2*byLooseAlias + 1
)

var bracketed = regexp.MustCompile(`\s*[(\[].*[)\]]$`)

// heading is a header, prepared for matching.
type heading struct{ text, folded, bare string }

func newHeading(text string) heading {
	if text == "" || len(text) > 256 {
		return heading{text: text}
	}
	text = spelling.Tidy(text)
	numbered := strings.ReplaceAll(text, "#", "no")
	bare := numbered
	if strings.ContainsAny(bare, "([") {
		bare = bracketed.ReplaceAllString(bare, "")
	}
	if words := strings.FieldsFunc(bare, func(r rune) bool { return r == ' ' || r == '_' }); len(words) > 1 {
		last := words[len(words)-1]
		if _, isCurrency := spelling.Currency(last); isCurrency {
			bare = strings.TrimSuffix(bare, last)
		}
	}
	return heading{text, spelling.Fold(numbered), spelling.Fold(bare)}
}

// matcher matches headers to the fields of a schema.
type matcher struct {
	*Schema
	chosen map[string]heading // by the user, for a field; empty where the field is not to be read
	wide   bool               // the columns that no field has are bidders'
	keys   bool               // the headers are the keys of JSON records
}

// place is the index of a field, or -1.
func (m *matcher) place(field string) int {
	return slices.IndexFunc(m.Fields, func(f Field) bool { return f.Name == field })
}

func newMatcher(schema *Schema, columns map[string]string) *matcher {
	m := &matcher{Schema: schema, chosen: map[string]heading{}}
	for field, header := range columns {
		m.chosen[field] = newHeading(header)
	}
	schema.prepare.Do(schema.rankHeaders)
	return m
}

func (s *Schema) rankHeaders() {
	for _, f := range s.Fields {
		ranks := map[string]int{}
		for rank, names := range [...]string{byName: strings.ReplaceAll(f.Name, "_", ""), byAlias: f.Aliases, byLooseAlias: f.Loose} {
			for name := range strings.FieldsSeq(names) {
				ranks[name] = rank
			}
		}
		s.ranks = append(s.ranks, ranks)
	}
}

func (m *matcher) rank(field int, h heading) int {
	if m.wide && (perBidder(m.Fields[field].Name) || tender.RoleOf(h.text) == tender.RoleEstimate) {
		return unrelated
	}
	rank := m.plainRank(field, h)
	if m.Fields[field].Kind == Extra && rank != byOption {
		return min(rank+byLooseAlias, unrelated)
	}
	return rank
}

func (m *matcher) plainRank(field int, h heading) int {
	rank, known := m.ranks[field][h.folded]
	if chosen, ok := m.chosen[m.Fields[field].Name]; ok {
		switch {
		case chosen.text == "":
			return unrelated
		case chosen.text == h.text, chosen.folded == h.folded && h.folded != "":
			return byOption
		case rank != byName: // another file of the same run may have the field under its own name
			return unrelated
		}
	}
	if known {
		return rank
	}
	rank, known = m.ranks[field][h.bare]
	if known {
		return max(rank, byAlias)
	}
	return unrelated
}

// match is the column of each field, or -1. It is complete where err is nil.
type match struct {
	headings []heading
	above    []string // the row before the header
	columns  []int
	found    int
	// lacking is true where a required field has no column.
	lacking bool
	err     error
}

func (m *matcher) match(headers []string) match {
	r := match{columns: slices.Repeat([]int{-1}, len(m.Fields))}
	for _, header := range headers {
		r.headings = append(r.headings, newHeading(header))
	}
	taken := make([]bool, len(headers))
	for c, h := range r.headings {
		taken[c] = h.text == ""
	}
	for rank := range unrelated {
		if rank == byOption && len(m.chosen) == 0 {
			continue
		}
		if rank == byAlias {
			m.matchItemized(&r, taken)
		}
		for f, field := range m.Fields {
			for c := 0; c < len(headers) && r.columns[f] < 0; c++ {
				if !taken[c] && m.rank(f, r.headings[c]) == rank {
					c = m.amongRivals(&r, f, c, rank, taken, field)
					if c < 0 {
						break
					}
					r.columns[f], taken[c] = c, true
					r.found++
				}
			}
		}
	}
	m.checkMissing(&r)
	return r
}

// matchItemized lets the extended price be the amount where there are quantities, so that "Bid Price" is left to be the unit's.
func (m *matcher) matchItemized(r *match, taken []bool) {
	quantity := m.place("quantity")
	if quantity < 0 || m.wide || m.keys || !slices.ContainsFunc(r.headings, func(h heading) bool { return m.rank(quantity, h) < unrelated }) {
		return
	}
	for f, field := range m.Fields {
		_, chosen := m.chosen[field.Name]
		for name := range strings.FieldsSeq(field.Itemized) {
			fits := func(h heading) bool { return h.bare == name }
			c := slices.IndexFunc(r.headings, fits)
			if c >= 0 && !chosen && r.columns[f] < 0 && !taken[c] && !slices.ContainsFunc(r.headings[c+1:], fits) {
				r.columns[f], taken[c] = c, true
				r.found++
			}
		}
	}
}

// amongRivals picks one of the columns that name a field equally well, whatever their order. It will not
// choose for a required field, nor between equal headers, which leave an Extra field with none: -1.
func (m *matcher) amongRivals(r *match, f, first, rank int, taken []bool, field Field) (best int) {
	best = first
	names := strings.Fields(field.Aliases + " " + field.Loose)
	required := slices.ContainsFunc(m.Required, func(set []string) bool { return slices.Contains(set, field.Name) })
	for c := first + 1; c < len(taken); c++ {
		if taken[c] || m.rank(f, r.headings[c]) != rank {
			continue
		}
		a, b := r.headings[best], r.headings[c]
		if field.Kind == Extra && a.bare == b.bare {
			return -1
		}
		if (required || a.bare == b.bare) && r.err == nil {
			r.err = &input.SettingError{Trouble: input.ColumnUnclear, Fields: []string{field.Name}, MayBeWide: field.Name == amountField && a.bare == b.bare,
				Cause: fmt.Sprintf("the columns %s and %s could both be %s", input.Quote(a.text), input.Quote(b.text), field.Name)}
		}
		if slices.Index(names, b.bare) < slices.Index(names, a.bare) {
			best = c
		}
	}
	return best
}

func (m *matcher) checkMissing(r *match) {
	has := func(name string) bool { return m.place(name) >= 0 && r.columns[m.place(name)] >= 0 }
	served := func(name string) bool {
		parts := m.Fields[m.place(name)].MadeOf
		return has(name) || len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool { return !has(part) })
	}
	if m.wide { // a table of items with no tender's id is all one tender
		served = func(name string) bool {
			if name == amountField {
				return len(r.unclaimed()) > 1
			}
			return has(name) || has("item") || has("quantity")
		}
	}
	var missing, fields []string
	for _, set := range m.Required {
		if !slices.ContainsFunc(set, served) {
			missing, fields = append(missing, strings.Join(set, " or ")), append(fields, set[0])
		}
	}
	r.lacking = len(missing) > 0
	if r.lacking {
		mayBeWide := !m.wide && !m.keys && m.place(amountField) >= 0 && !has("bidder_id") && !has(nameField) &&
			len(r.unclaimed()) > 1 && (has("quantity") || has("tender_id"))
		r.err = &input.SettingError{Trouble: input.ColumnsMissing, Fields: fields, MayBeWide: mayBeWide,
			Cause: fmt.Sprintf("no column for %s; the columns found are %s", strings.Join(missing, ", nor for "), r.list())}
	}
	for _, f := range m.Fields {
		if chosen := m.chosen[f.Name].text; chosen != "" && !has(f.Name) {
			r.err = &input.SettingError{Trouble: input.HeaderNotFound,
				Cause: fmt.Sprintf("%s=%s names no column, or one that another field has; the columns found are %s", f.Name, input.Plain(chosen), r.list())}
		}
	}
}

func (r *match) list() string {
	const most = 40
	var names []string
	for _, h := range r.headings {
		if h.text != "" {
			names = append(names, input.Quote(h.text))
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}

// maxTitleRows is how many rows that are not empty may stand above the header.
const maxTitleRows = 50

var errEmpty = errors.New("the file is empty")

// candidate is a row that may be the header.
type candidate struct {
	match
	filled int
}

func (m *matcher) candidate(cells []string) candidate {
	c := candidate{match: m.match(cells)}
	for _, h := range c.headings {
		if h.text != "" {
			c.filled++
		}
	}
	return c
}

// beats reports whether c is more like a header than a row above it.
func (c *candidate) beats(above *candidate) bool {
	switch {
	case above.filled == 0 || c.filled == 0:
		return c.filled > 0
	case c.lacking != above.lacking:
		return above.lacking
	case c.found != above.found:
		return c.found > above.found
	}
	return c.lacking && c.filled > above.filled
}
