package tender_test

import (
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestAFirmNamedLikeASummaryIsDroppedOnlyWhereItsAmountIsOne(t *testing.T) {
	for _, c := range []struct {
		name   string
		amount float64
		bids   int
	}{{"AVG", 150, 2}, {"AVG", 170, 3}, {"Suma", 300, 2}, {"Suma", 120, 3}, {"Total", 300, 2}, {"Total", 150, 3}} {
		o := tender.Opening{TenderID: "1", Bids: []tender.Bid{
			{BidderName: "Alder", Amount: 100}, {BidderName: "Birch", Amount: 200}, {BidderName: c.name, Amount: c.amount},
		}}
		if err := o.Normalize(); err != nil || len(o.Bids) != c.bids {
			t.Errorf("%s at %v leaves %d bids, want %d (%v)", c.name, c.amount, len(o.Bids), c.bids, err)
		}
	}
}
