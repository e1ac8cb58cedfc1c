package tender_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func pick[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func untidyRow(random *rand.Rand, itemized bool) tender.Bid {
	nan := math.NaN()
	b := tender.Bid{
		BidderID: pick(random, "A", "B", "Alder Paving", "ALDER PAVING Inc", "Alder Paving LLC", "Eng Est", "Total", "Average"),
		Amount:   pick(random, 1, 500, 500, 700, 1200, 99999999, nan), Winner: random.IntN(9) == 0,
		Status: pick(random, "", "", "", "", tender.BidDisqualified, tender.BidWithdrawn),
		Round:  pick(random, 0, 0, 0, 0, 2), Variant: pick(random, "", "", "", "", "x"),
	}
	if itemized && random.IntN(8) > 0 {
		b.Items = []tender.Item{{Name: pick(random, "a", "b", "c", "Total"), Quantity: pick(random, 2, nan), UnitPrice: pick(random, 250, nan), Amount: nan}}
	}
	return b
}

func normalized(t *testing.T, bids []tender.Bid) *tender.Opening {
	o := &tender.Opening{TenderID: "t", Bids: slices.Clone(bids)}
	testenv.Must(t, o.Normalize())
	return o
}

func TestRowsGiveOneOpeningInAnyOrderAndOnASecondCleaning(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		rows := make([]tender.Bid, 1+random.IntN(14))
		for j := range rows {
			rows[j] = untidyRow(random, i%2 == 0)
		}
		o := normalized(t, rows)
		expected := fmt.Sprint(*o)
		random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
		if got := fmt.Sprint(*normalized(t, rows)); got != expected {
			t.Fatalf("in another order\n%v give\n%s, not\n%s", rows, got, expected)
		}
		testenv.Must(t, o.Normalize())
		if got := fmt.Sprint(*o); got != expected {
			t.Fatalf("cleaned again\n%v give\n%s, not\n%s", rows, got, expected)
		}
		counted := map[string]bool{}
		for _, b := range o.Bids {
			if b.Counts() && b.Fault == "" && counted[b.BidderID] {
				t.Fatalf("%s has two bids that count in %s", b.BidderID, expected)
			}
			counted[b.BidderID] = counted[b.BidderID] || b.Counts() && b.Fault == ""
		}
	}
}

func TestAFirmThatWinsALaterRoundWinsWithItsFirstBid(t *testing.T) {
	o := normalized(t, []tender.Bid{{BidderID: "A", Amount: 10, Round: 1}, {BidderID: "B", Amount: 11, Round: 1}, {BidderID: "B", Amount: 9, Round: 2, Winner: true}})
	if o.Listed() != 2 || o.Stake() != 11 {
		t.Errorf("got %+v", o.Bids)
	}
}

func TestCleaningPlainBidsAllocatesNothing(t *testing.T) {
	o := normalized(t, []tender.Bid{{BidderID: "Alder Paving, Inc.", Amount: 10}, {BidderID: "F-17", BidderName: "Birch Roads", Amount: 11}, {Amount: 12}})
	if allocations := testing.AllocsPerRun(10, func() { _, _ = o.Normalize(), o.Incomparable() }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
