package table

import (
	"math"
	"strconv"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MaxTenderRows bounds the rows that have one tender id, so that a small compressed file cannot fill the memory with one
// tender. The largest real tabulations have a tenth as many.
const MaxTenderRows = 100_000

// ErrTenderRows is the error of passing MaxTenderRows.
var ErrTenderRows = &input.LimitError{What: "the number of rows with one tender id", Limit: MaxTenderRows, Unit: "rows"}

// Items is the array "items" of the bid that a row of JSON came from, or nil. It must not be changed.
func (t *Table) Items(row int) []tender.Item { return t.items[row] }

// HasItems reports whether any row has Items.
func (t *Table) HasItems() bool { return len(t.items) > 0 }

// items reads a bid's array of items, as events have it.
func (r *records) items() (items []tender.Item) {
	r.place([]byte(amountField)) // items stand in for an amount
	r.Each(func() {
		item := tender.Item{Quantity: math.NaN(), UnitPrice: math.NaN(), Amount: math.NaN()}
		isObject := r.Next() == jx.Object
		r.Object(func(key []byte) {
			switch string(key) {
			case "item":
				item.Name = r.bareText()
			case "unit":
				item.Unit = r.bareText()
			case "quantity":
				item.Quantity = r.bareNumber()
			case priceField:
				item.UnitPrice = r.bareNumber()
			case amountField:
				item.Amount = r.bareNumber()
			default:
				r.Skip()
			}
		})
		if isObject {
			items = append(items, item)
		}
		r.countPart()
	})
	return items
}

// withItems makes the map when it is first needed, which in most files is never.
func withItems(all map[int][]tender.Item, place int, items []tender.Item) map[int][]tender.Item {
	if all == nil {
		all = map[int][]tender.Item{}
	}
	all[place] = items
	return all
}

// countPart bounds the bids and items of one record, which are all held until it ends.
func (r *records) countPart() {
	r.parts++
	if r.parts > MaxTenderRows {
		r.Fail(input.At(r.table.name, r.table.unit, r.count+1, ErrTenderRows))
	}
}

// bareText reads a value, which may be in a union as Avro writes it in JSON.
func (r *records) bareText() (text string) {
	if r.Next() != jx.Object {
		return r.Text()
	}
	r.Object(func([]byte) { text = r.Text() })
	return text
}

func (r *records) bareNumber() float64 {
	x, err := strconv.ParseFloat(r.bareText(), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}
