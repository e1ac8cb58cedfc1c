package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// maxKeys bounds the distinct keys that are remembered. Later ones are still read if they name a field.
const maxKeys = 1000

// records fills a table from JSON objects. Any record may bring a new key, so each key that could be a field
// gets a column, and the fields choose among them at the end.
type records struct {
	*input.Walker
	table   *Table
	matcher *matcher
	places  map[string]int // of each key in columns; -1 for a key that names no field
	folded  map[string]int
	columns []*Column
	waiting []cellRuns // for each column, the cells of the last rows
	shared  cellRuns
	fields  []Field // that each column fits best
	ignored []string
	row     []cell
	count   int
	events  int
	parts   int // of the record being read
	empty   int // events without elements
}

// entry is the value of a key in a record.
type entry struct {
	place int
	value cell
}

func readJSON(t *Table, in *input.Stream, m *matcher) error {
	r := &records{Walker: input.NewWalker(in), table: t, matcher: m, places: map[string]int{}, folded: map[string]int{}}
	t.Shared = newColumn(m.Shared, Field{Kind: Text}, &t.options)
	r.shared = t.Shared.newRuns()
	if err := r.Values(func() { r.Each(r.record) }); err != nil || r.count == 0 {
		return err
	}
	if err := r.flush(); err != nil {
		return err
	}
	var headers []string
	for _, c := range r.columns {
		headers = append(headers, c.Header)
	}
	found := m.match(append(headers, r.ignored...))
	// Events that are all without bids, such as cancellations, rightly lack the keys of a bid.
	if found.err != nil && (!found.lacking || r.empty < t.Len() || len(r.columns) == 0) {
		return found.err
	}
	t.adopt(m, &found, func(_ Field, index int) *Column { return r.columns[index] })
	return nil
}

func (r *records) record() {
	if kind := r.Next(); kind != jx.Object && kind != jx.Invalid {
		r.Fail(input.At(r.table.name, r.table.unit, r.count+1, fmt.Errorf("expected an object with named values, found a JSON %s", kind)))
	}
	var own, nested []entry
	var ends []int
	var items map[int][]tender.Item // by the place of their element
	var isEvent, isWrapper bool
	r.parts = 0
	r.Object(func(key []byte) {
		switch kind := r.Next(); {
		case r.matcher.Nested != "" && strings.EqualFold(string(key), r.matcher.Nested) && (kind == jx.Array || kind == jx.Null):
			isEvent = true
			r.Each(func() {
				r.Object(func(key []byte) {
					if string(key) != "items" || r.Next() != jx.Array || r.matcher.place(priceField) < 0 {
						nested = r.entries(nested, key, true)
					} else if list := r.items(); list != nil {
						items = withItems(items, len(ends), list)
					}
				})
				r.countPart()
				ends = append(ends, len(nested))
			})
		case kind == jx.Array && (input.Wraps(key) || string(key) == "awards") && !r.keyed(own):
			isWrapper = true
			r.Each(r.record)
		default:
			own = r.entries(own, key, true)
		}
	})
	if isWrapper {
		return
	}
	isInner := func(e entry) bool { return r.fields[e.place].Inner }
	r.count++
	if !isEvent && (slices.ContainsFunc(own, isInner) || !slices.ContainsFunc(own, r.closes)) {
		r.add(own, nil, 0, false)
		return
	}
	own = latest(slices.DeleteFunc(own, isInner))
	r.events++
	if len(ends) == 0 {
		r.empty++
		r.add(own, nil, r.events, true)
	}
	start := 0
	for place, end := range ends {
		if items[place] != nil {
			r.table.items = withItems(r.table.items, r.table.Len(), items[place])
		}
		r.add(own, nested[start:end], r.events, false)
		start = end
	}
}

func (r *records) closes(e entry) bool {
	return r.matcher.Closes != nil && r.matcher.Closes(r.columns[e.place].Header, e.value.text)
}

// keyed reports whether a record has said what it is about, and so is no mere wrapper of a list.
func (r *records) keyed(entries []entry) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return r.columns[e.place].kind == Key })
}

// entries appends the value of a key. An object's members are read as "key.member", if deep is true.
func (r *records) entries(list []entry, key []byte, deep bool) []entry {
	kind := r.Next()
	if kind == jx.Object && deep {
		r.Object(func(member []byte) {
			if len(key) > 256 {
				r.Skip()
				return
			}
			switch string(member) {
			case "string", "double", "float", "long", "int", "boolean", "array": // a union, as Avro writes it in JSON
				list = r.entries(list, key, false)
			default:
				list = r.entries(list, slices.Concat(key, []byte("."), member), false)
			}
		})
		return list
	}
	place := r.place(key)
	if place < 0 {
		r.Skip()
		return list
	}
	if r.columns[place].kind == Extra && (kind == jx.Array || kind == jx.Object) {
		r.Skip()
		return append(list, entry{place, unshowable})
	}
	if kind != jx.Array {
		return append(list, entry{place, cell{r.Text(), kind == jx.Number}})
	}
	var items strings.Builder
	r.Each(func() {
		isNumber := r.Next() == jx.Number
		item := r.Text()
		if isNumber {
			item = spelling.NumberAsText(item)
		}
		if items.Len() <= input.MaxCellBytes { // past it, the column refuses the cell
			items.WriteString(listMark + item)
		}
	})
	return append(list, entry{place, cell{text: items.String()}})
}

// place finds or makes the column of a key. Keys that differ only in case or spacing share one.
func (r *records) place(key []byte) int {
	if place, seen := r.places[string(key)]; seen {
		return place
	}
	h := newHeading(string(key))
	place, seen := r.folded[h.folded]
	if !seen || h.folded == "" {
		place = r.newColumn(h)
	}
	if len(r.places) < maxKeys {
		r.places[string(key)] = place
		if place < 0 {
			r.ignored = append(r.ignored, h.text)
		}
	}
	return place
}

func (r *records) newColumn(h heading) (place int) {
	best, fitting := unrelated, Field{}
	for f, field := range r.matcher.Fields {
		if rank := r.matcher.rank(f, h); rank < best {
			best, fitting = rank, field
		}
	}
	if best == unrelated {
		return -1
	}
	if most := 4 * len(r.matcher.Fields); len(r.columns) == most {
		r.Fail(&input.LimitError{What: "the number of keys that could be fields", Limit: int64(most), Unit: "keys"})
		return -1
	}
	c := newColumn(h.text, fitting, &r.table.options)
	c.codes.addRun(0, r.table.Len())
	r.waiting = append(r.waiting, c.newRuns())
	r.fields = append(r.fields, fitting)
	r.folded[h.folded] = len(r.columns)
	r.columns = append(r.columns, c)
	r.row = append(r.row, cell{})
	return len(r.columns) - 1
}

// add makes a row of a record's values, and those of an element of its nested array.
func (r *records) add(own, nested []entry, event int, empty bool) {
	t := r.table
	row := t.begin(r.count)
	t.events.add(uint32(event))
	t.lastEvent = max(t.lastEvent, event)
	if empty {
		t.empty.add(1)
	} else {
		t.empty.add(0)
	}
	clear(r.row)
	for _, e := range nested {
		if e.value.text != "" {
			r.row[e.place] = e.value
		}
	}
	var shared cell
	for _, e := range own {
		switch {
		case e.value.text == "":
		case event > 0 && r.fields[e.place].Name == r.matcher.Shared:
			shared = e.value
			r.row[e.place] = cmp.Or(r.row[e.place], shared)
		default:
			r.row[e.place] = e.value
		}
	}
	r.addCell(t.Shared, &r.shared, shared, row)
	for place, c := range r.columns {
		r.addCell(c, &r.waiting[place], r.row[place], row)
	}
	if t.Len()%batchRows == 0 {
		r.Fail(r.flush())
	}
}

func (r *records) addCell(c *Column, runs *cellRuns, value cell, row int) {
	if runs.continues(value) {
		return
	}
	if err := runs.begin(value, row-c.codes.len()); err != nil {
		r.Fail(r.table.errorAt(row, c, err))
	}
}

// flush gives each column the cells that wait for it.
func (r *records) flush() error {
	take := func(c *Column, runs *cellRuns) error {
		defer runs.reset()
		return r.table.take(c, runs, r.table.Len()-c.codes.len())
	}
	for place, c := range r.columns {
		if err := take(c, &r.waiting[place]); err != nil {
			return err
		}
	}
	return take(r.table.Shared, &r.shared)
}

// latest keeps the last value of a key that is repeated, so that the work for each nested row stays bounded.
func latest(entries []entry) []entry {
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b entry) int { return a.place - b.place })
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.place == b.place })
}
