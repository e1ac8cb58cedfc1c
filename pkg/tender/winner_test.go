package tender_test

import (
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestAWinnerIsAssumedOnlyWhereTheLowestPriceDecides(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*tender.Opening)
		want   string
		stated bool
	}{
		"as it is":          {func(*tender.Opening) {}, "A", false},
		"stated":            {func(o *tender.Opening) { o.Bids[1].Winner = true }, "B", true},
		"disqualified":      {func(o *tender.Opening) { o.Bids[0].Status = tender.BidDisqualified }, "B", false},
		"withdrawn":         {func(o *tender.Opening) { o.Bids[0].Status = tender.BidWithdrawn }, "B", false},
		"pending":           {func(o *tender.Opening) { o.Bids[0].Status = tender.BidPending }, "A", false},
		"tied":              {func(o *tender.Opening) { o.Bids[1].Amount = 100 }, "", false},
		"below the floor":   {func(o *tender.Opening) { o.Floor = 101 }, "", false},
		"above the ceiling": {func(o *tender.Opening) { o.Ceiling = 99 }, "", false},
		"a second round":    {func(o *tender.Opening) { o.Bids[2].Round = 2 }, "", false},
		"cancelled":         {func(o *tender.Opening) { o.Standing = tender.Cancelled }, "", false},
		"another rule":      {func(o *tender.Opening) { o.AwardRule = "average-bid" }, "", false},
	} {
		o := tender.Opening{TenderID: "T", Bids: []tender.Bid{{BidderID: "A", Amount: 100}, {BidderID: "B", Amount: 110}, {BidderID: "C", Amount: 120}}}
		c.change(&o)
		if err := o.Normalize(); err != nil {
			t.Fatal(err)
		}
		got := ""
		place, stated := o.Winner()
		if place >= 0 {
			got = o.Bids[place].BidderID
		}
		if got != c.want || stated != c.stated {
			t.Errorf("%s: the winner is %q, stated %v; want %q, %v", name, got, stated, c.want, c.stated)
		}
	}
}
