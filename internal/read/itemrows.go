package read

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// itemNameFields together name an item, in this order.
var itemNameFields = []string{"line", "item", "item_description"}

// itemColumns are the columns of a table whose rows are items.
type itemColumns struct {
	names                     []*table.Column
	unit, quantity, unitPrice *table.Column
	always                    bool // a row is an item even if it has no name and no unit price
}

// findItems settles whether the rows are items, and leaves the columns about items unread where they are not.
func (t *bidTable) findItems(r *reading) error {
	items := &itemColumns{unit: t.Column("unit"), quantity: t.Column("quantity"), unitPrice: t.Column("unit_price"), always: r.Shape == ShapeItems}
	if t.Len() == 0 {
		return nil
	}
	if t.amount == nil && t.Events() == 0 && (items.unitPrice == nil || items.quantity == nil) {
		return t.noAmounts()
	}
	if t.Column("item_description") == nil && t.namesItems(t.Column("title")) && (items.quantity != nil || items.always || t.namesItems(t.Column("item"))) {
		t.Reassign("title", "item_description")
	}
	var all []*table.Column
	for _, field := range itemNameFields {
		if c := t.Column(field); c != nil {
			all = append(all, c)
		}
	}
	items.names = slices.DeleteFunc(slices.Clone(all), func(c *table.Column) bool { return t.Events() == 0 && !t.namesItems(c) })
	evident := len(items.names) > 0 || items.unitPrice != nil && (t.Events() > 0 || t.onlyUnitPrices(items))
	if !items.always && (!evident || r.Shape == ShapeBids || r.Shape == ShapeVariants || t.repeatsTotals(items)) {
		for _, field := range append([]string{"unit", "quantity", "unit_price"}, itemNameFields...) {
			t.Ignore(field)
		}
		if t.amount == nil && t.Events() == 0 {
			return t.noAmounts()
		}
		return nil
	}
	if len(items.names) == 0 {
		items.names = all
	}
	t.items = items
	t.ignoreItemFacts()
	t.describeItems()
	return t.checkAmountsAreExtended(r)
}

func (t *bidTable) noAmounts() error {
	if len(t.Unsettled) > 0 {
		return t.Unsettled[0]
	}
	return t.SettingAt(0, &input.SettingError{Trouble: input.ColumnsMissing, Fields: []string{"amount"}, Cause: "no column for amount, and no items with quantities and unit prices"})
}

func (t *bidTable) onlyUnitPrices(items *itemColumns) bool {
	for row := range t.Len() {
		if amount, _ := t.amount.Number(row); !math.IsNaN(amount) {
			return false
		}
	}
	return items.quantity != nil
}

// namesItems reports whether a column varies within a tender as items do: rivals share a value, or else no tender has
// rivals. A serial number of the rows, or the model that each bidder offers, does not.
func (t *bidTable) namesItems(c *table.Column) bool {
	if c == nil {
		return false
	}
	type sighting struct{ group, bidder uint32 }
	var seen []sighting
	var rivals bool
	bidder := t.bidderColumn()
	for group := range t.len() {
		first := t.groups.first(group)
		if values := spanOf(&t.groups, group, c, c.Code); !values.differs() {
			continue
		}
		if seen == nil {
			seen = make([]sighting, c.Codes())
		}
		shared, rows := 0, 0
		for row := range t.groups.rows(group) {
			code, own := c.Code(row), sighting{uint32(group) + 1, bidder.Code(row)}
			if before := seen[code]; code != 0 && before.group == own.group && (before.bidder != own.bidder || bidder == nil) {
				shared++
			} else {
				seen[code] = own
			}
			rows++
			rivals = rivals || bidder == nil || own.bidder != bidder.Code(first)
		}
		// Between two rivals half of the rows repeat a value, and a few less where they priced alternatives.
		if 4*shared >= rows && (bidder == nil || t.repeats(group)) {
			return true
		}
	}
	return seen != nil && !rivals
}

// repeatsTotals reports whether a column of totals states each bid's on all its rows, and there are no unit prices to
// keep. The rows are then copies of one bid.
func (t *bidTable) repeatsTotals(items *itemColumns) bool {
	if t.amount == nil || items.unitPrice != nil || t.bidderColumn() == nil || !strings.Contains(spelling.Fold(t.amount.Header), "total") {
		return false
	}
	type bid struct {
		group  int
		bidder uint32
	}
	totals := map[bid]float64{}
	for group := range t.len() {
		for row := range t.groups.rows(group) {
			key := bid{group, t.bidderColumn().Code(row)}
			amount, _ := t.amount.Number(row)
			if total, seen := totals[key]; seen && total != amount && !math.IsNaN(amount) {
				return false
			} else if !math.IsNaN(amount) {
				totals[key] = amount
			}
		}
	}
	return true
}

// ignoreItemFacts leaves unread the columns that would describe a tender, but here describe its items.
func (t *bidTable) ignoreItemFacts() {
	for _, field := range []string{"title", "category"} {
		if c := t.Column(field); t.variesInATender(c, c.Text) {
			t.Ignore(field)
		}
	}
	estimate := t.Column("estimate")
	text := func(row int) string {
		if x, _ := estimate.Number(row); tender.Positive(x) {
			return fmt.Sprint(x)
		}
		return ""
	}
	if t.variesInATender(estimate, text) {
		t.describe("%s differs from item to item, so it is not the tender's estimate", quoteHeader(estimate))
		t.Ignore("estimate")
	}
	if t.variant != nil && spelling.Fold(t.variant.Header) != "variant" { // among items, an alternate is one of them
		t.Ignore("variant")
		t.variant = nil
	}
}

func (t *bidTable) variesInATender(c *table.Column, text func(row int) string) bool {
	for group := range t.len() {
		if values := spanOf(&t.groups, group, c, text); values.differs() {
			return true
		}
	}
	return false
}

// checkAmountsAreExtended stops where a lone column of prices beside quantities could be those of a unit.
func (t *bidTable) checkAmountsAreExtended(r *reading) error {
	if t.amount == nil || t.items.quantity == nil || t.items.unitPrice != nil || r.Columns["amount"] != "" {
		return nil
	}
	header := spelling.Fold(t.amount.Header)
	if slices.ContainsFunc([]string{"amount", "total", "ext", "value"}, func(word string) bool { return strings.Contains(header, word) }) {
		return nil
	}
	return t.SettingAt(0, &input.SettingError{Trouble: input.PriceUnclear, Value: quoteHeader(t.amount),
		Cause: "the rows are items with quantities, and " + quoteHeader(t.amount) + " could be the price of a unit or of the whole item"})
}

func (t *bidTable) describeItems() {
	if t.amount == nil {
		t.describe("a row is one item of a bid, and a bid is the sum of its quantities times its unit prices")
	} else {
		t.describe("a row is one item of a bid, and a bid is the sum of its items, unless its rows repeat its total")
	}
}

// itemsOf is what a row lists: an event's items, its own one, or none.
func (t *bidTable) itemsOf(row int, amount float64) []tender.Item {
	if listed := t.Items(row); listed != nil || t.items == nil {
		return listed
	}
	item := tender.Item{Unit: t.items.unit.Text(row), Amount: amount}
	item.Quantity, _ = t.items.quantity.Number(row)
	item.UnitPrice, _ = t.items.unitPrice.Number(row)
	for _, c := range t.items.names {
		item.Name = strings.TrimSpace(item.Name + " " + c.Text(row))
	}
	if item.Name == "" && math.IsNaN(item.UnitPrice) && !t.items.always {
		return nil
	}
	return []tender.Item{item}
}
