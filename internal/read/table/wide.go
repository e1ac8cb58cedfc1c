package table

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The fields of a bids table that a wide one holds once for each bidder.
const (
	nameField   = "bidder_name"
	amountField = "amount"
	priceField  = "unit_price"
)

func perBidder(field string) bool {
	return field == nameField || field == amountField || field == priceField || field == "bidder_id"
}

// bidderColumns are the places of one bidder's cells in a wide row, each -1 where there is none.
type bidderColumns struct {
	label               string // the bidder's name or number
	name, amount, price int
}

// wideRows makes a row for each bidder out of a row that has them side by side.
type wideRows struct {
	headings []heading
	shared   []int // the places of the cells that all bidders share
	bidders  []bidderColumns
	winner   int    // the place among shared of the winner's name, or -1
	tender   string // the id of a table that is all one tender
	err      error
}

// bidderHeading splits a heading such as "Alder Unit Price", "Amount" or "Bid 2" into a name, what the column holds and a number.
var bidderHeading = regexp.MustCompile(`(?is)^(?:(.*?)[\s_:,(-]+)??(?:(unit[\s_]*(?:price|cost|bid))|((?:bid[\s_]*)?price)|` +
	`((?:(?:bid|total|ext\.?|extended|item)[\s_]*)?(?:amount|total|extension|cost|price|bid|offer))|(bidder|vendor|contractor)(?:[\s_]*name)?)\)?[\s_#]*(\d*)$`)

// The groups of bidderHeading.
const (
	labelGroup = 1 + iota
	unitPriceGroup
	priceGroup
	amountGroup
	firmGroup
	numberGroup
)

// unclaimed lists the columns that no field has, and whose headings could be bidders'.
func (r *match) unclaimed() (places []int) {
	for place, h := range r.headings {
		if strings.ContainsFunc(h.text, unicode.IsLetter) && !slices.Contains(r.columns, place) {
			places = append(places, place)
		}
	}
	return places
}

// newWideRows returns the header of the rows that it makes, too.
func newWideRows(t *Table, m *matcher, header *match) (*wideRows, *match) {
	w := &wideRows{headings: header.headings, winner: -1}
	long := &match{columns: slices.Repeat([]int{-1}, len(m.Fields))}
	claim := func(field int, h heading) {
		long.columns[field] = len(long.headings)
		long.headings = append(long.headings, h)
	}
	for field, place := range header.columns {
		if place < 0 {
			continue
		}
		if m.Fields[field].Name == "winner" {
			w.winner = len(w.shared)
		}
		w.shared = append(w.shared, place)
		claim(field, header.headings[place])
	}
	for _, field := range []string{nameField, amountField, priceField} {
		claim(m.place(field), heading{text: "each bidder's columns"})
	}
	if field := m.place("tender_id"); header.columns[field] < 0 {
		w.tender = strings.TrimSpace(strings.TrimSuffix(filepath.Base(t.name), filepath.Ext(t.name)) + " " + t.options.Sheet)
		claim(field, heading{text: "the file's name"})
	}
	w.findBidders(header, header.columns[m.place("quantity")] >= 0)
	return w, long
}

func (w *wideRows) findBidders(header *match, quantities bool) {
	var above string // a name over several columns stands over the first
	for _, place := range header.unclaimed() {
		if place < len(header.above) {
			above = cmp.Or(strings.TrimSpace(header.above[place]), above)
		}
		text := header.headings[place].text
		parts := bidderHeading.FindStringSubmatch(text)
		if parts == nil || tender.RoleOf(text) != tender.RoleFirm && above == "" || parts[firmGroup] != "" && parts[labelGroup] != "" {
			w.bidders = append(w.bidders, bidderColumns{label: text, name: -1, amount: place, price: -1})
			if quantities && w.err == nil {
				w.err = &input.SettingError{Trouble: input.ColumnUnreadable, Fields: []string{"quantity"}, Cause: fmt.Sprintf(
					`beside quantities, %s may hold unit prices or amounts: end each bidder's header with "unit price" or "amount", or do without the quantities`, input.Quote(text))}
			}
			continue
		}
		slot := func(b *bidderColumns) *int {
			switch {
			case parts[firmGroup] != "":
				return &b.name
			case parts[unitPriceGroup] != "" || parts[priceGroup] != "" && quantities:
				return &b.price
			}
			return &b.amount
		}
		*slot(w.bidderWithRoom(cmp.Or(parts[labelGroup], parts[numberGroup], above), slot)) = place
	}
}

// bidderWithRoom finds the bidder of a label that still lacks a column, or else adds one.
func (w *wideRows) bidderWithRoom(label string, slot func(*bidderColumns) *int) *bidderColumns {
	for i := range w.bidders {
		if b := &w.bidders[i]; b.label == label && *slot(b) < 0 {
			return b
		}
	}
	w.bidders = append(w.bidders, bidderColumns{label: label, name: -1, amount: -1, price: -1})
	return &w.bidders[len(w.bidders)-1]
}

var position = regexp.MustCompile(`(?i)^(bid|bidder|offer|vendor|contractor)?[\s_#]*\d+$`)

var errTooWide = errors.New("the row has values beyond the header; a separator inside a value lacks quotes")

// spread gives take a row for each bidder that has a value, until take reports false. It makes each in room.
func (w *wideRows) spread(cells []cell, room *[]cell, take func([]cell) bool) error {
	if len(cells) > len(w.headings) && slices.ContainsFunc(cells[len(w.headings):], filled) {
		return errTooWide
	}
	at := func(place int) cell {
		if place < 0 || place >= len(cells) || tender.Blank(strings.TrimSpace(cells[place].text)) {
			return cell{}
		}
		return cells[place]
	}
	for _, b := range w.bidders {
		if !filled(at(b.amount)) && !filled(at(b.price)) {
			continue
		}
		name := at(b.name)
		if b.name < 0 && !position.MatchString(b.label) {
			name.text = b.label
		}
		row := (*room)[:0]
		for _, place := range w.shared {
			row = append(row, at(place))
		}
		if w.winner >= 0 {
			row[w.winner].text = fmt.Sprint(tender.SameFirm(row[w.winner].text, name.text))
		}
		*room = append(row, name, at(b.amount), at(b.price), cell{text: w.tender})
		if !take(*room) {
			return nil
		}
	}
	return w.err
}

// nonData names what a row is, if it sums up the others or repeats the header.
func (w *wideRows) nonData(cells []cell) string {
	first := slices.IndexFunc(cells, filled)
	if first < 0 {
		return "empty"
	}
	lead := strings.TrimSpace(cells[first].text)
	if role := tender.RoleOf(lead); role == tender.RoleTotal || role == tender.RoleSummary {
		return "total"
	}
	if first < len(w.headings) && lead == w.headings[first].text {
		return "repeated header"
	}
	return ""
}
