package tender_test

import (
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestALineupSeatsEachRealFirmOnce(t *testing.T) {
	type bids = []tender.Bid
	a, b := tender.Bid{BidderID: "a", Amount: 1}, tender.Bid{BidderID: "b", Amount: 2}
	for name, c := range map[string]struct {
		bids    bids
		amounts []float64
		seats   []tender.Seat
	}{
		"no id":          {bids{a, {Amount: 2}, {Amount: 3}}, []float64{1, 2, 3}, []tender.Seat{{Firm: "a", Own: 0}}},
		"one id twice":   {bids{{BidderID: "a", Amount: 3}, b, a}, []float64{1, 2}, []tender.Seat{{Firm: "a", Own: 0}, {Firm: "b", Own: 1}}},
		"withdrawn":      {bids{a, {BidderID: "b", Amount: 2, Status: tender.BidWithdrawn}}, []float64{1}, []tender.Seat{{Firm: "a", Own: 0}}},
		"unreadable":     {bids{a, b, {BidderID: "c", Fault: "no amount"}}, nil, nil},
		"two currencies": {bids{{BidderID: "a", Amount: 1, Currency: "EUR"}, {BidderID: "b", Amount: 2, Currency: "CHF"}}, nil, nil},
		"a consortium whose member also bids alone": {
			bids{a, b, {BidderID: "ac", Amount: 3, Members: []string{"a", "c"}}},
			[]float64{1, 2, 3}, []tender.Seat{{Firm: "a", Own: 0, Allies: []int{2}}, {Firm: "b", Own: 1}, {Firm: "c", Own: 2, Allies: []int{0}}},
		},
	} {
		o := tender.Opening{TenderID: "t", Bids: c.bids}
		if err := o.Normalize(); err != nil {
			t.Fatal(name, err)
		}
		var f tender.Lineup
		f.Set(&o)
		same := func(a, b tender.Seat) bool {
			return a.Firm == b.Firm && a.Own == b.Own && slices.Equal(a.Allies, b.Allies)
		}
		if !slices.Equal(f.Amounts, c.amounts) || !slices.EqualFunc(f.Seats, c.seats, same) {
			t.Errorf("%s: amounts %v and seats %v, want %v and %v", name, f.Amounts, f.Seats, c.amounts, c.seats)
		}
		o.Standing = tender.Cancelled
		f.Set(&o)
		if len(f.Amounts)+len(f.Seats) > 0 {
			t.Errorf("%s: cancelled, it still has %+v", name, f)
		}
	}
}
