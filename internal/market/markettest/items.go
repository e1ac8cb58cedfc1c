package markettest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Itemized returns a clear tender like New's, whose bidders each price so many items by themselves, to the cent.
func Itemized(random *rand.Rand, id string, day, items int, bidders ...string) *tender.Score {
	s := New(id, day, 0.5, strings.Join(bidders, "=1 ")+"=1")
	for range items {
		name := fmt.Sprintf("item %03d", len(s.Bids[0].Items))
		cost := 2 * math.Pow(1000, random.Float64())
		for i := range s.Bids {
			price := cents(cost * math.Exp(0.2*random.NormFloat64()))
			s.Bids[i].Items = append(s.Bids[i].Items, tender.Item{Name: name, Unit: "m", Quantity: 10, UnitPrice: price})
		}
	}
	Total(&s.Opening)
	return s
}

func cents(price float64) float64 { return math.Round(100*price) / 100 }

// BidOf is the place of a bidder's bid.
func BidOf(s *tender.Score, bidder string) int {
	return slices.IndexFunc(s.Bids, func(b tender.Bid) bool { return b.BidderID == bidder })
}

// Copy gives one bid the unit prices of another, times a ratio and rounded to the cent. It reorders the bids.
func Copy(o *tender.Opening, from, to int, ratio float64) {
	items := slices.Clone(o.Bids[from].Items)
	for i := range items {
		items[i].UnitPrice = cents(items[i].UnitPrice * ratio)
	}
	o.Bids[to].Items = items
	Total(o)
}

// Total works out the amounts again from the unit prices, and reorders the bids.
func Total(o *tender.Opening) {
	for i := range o.Bids {
		b := &o.Bids[i]
		b.Amount = 0
		b.Items = slices.Clone(b.Items)
		for at := range b.Items {
			item := &b.Items[at]
			item.Amount = item.Quantity * item.UnitPrice
			b.Amount += item.Amount
		}
	}
	if err := o.Normalize(); err != nil {
		panic(err)
	}
}
