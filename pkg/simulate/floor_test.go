package simulate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestLowestBidThatMeetsTheFloorWins(t *testing.T) {
	var bids, disqualified float64
	for x := range newMarket(t, simulate.Config{Floor: 0.88, Cartels: 6, MeanBids: 8}).Tenders() {
		o := x.Opening
		first := slices.IndexFunc(o.Bids, func(b tender.Bid) bool { return b.Amount >= o.Floor })
		if math.Abs(o.Floor-0.88*o.Estimate) > 0.01 || first < 0 || o.Bids[first].Amount != x.Award.AwardAmount || o.Stake() != x.Award.AwardAmount {
			t.Fatalf("with the floor %v, %v won among %+v", o.Floor, x.Award.AwardAmount, o.Bids)
		}
		for i, b := range o.Bids {
			if (b.Status == tender.BidDisqualified) != (i < first) {
				t.Fatalf("with the floor %v, got %+v", o.Floor, b)
			}
		}
		bids += float64(len(o.Bids))
		disqualified += float64(first)
	}
	within(t, "share disqualified", disqualified/bids, 0.01, 0.05)
}

func TestRivalsBunchAtTheFloorAndARingBidsNearTheEstimate(t *testing.T) {
	rigged, honest := parted(newMarket(t, simulate.Config{Tenders: 4000, Floor: 0.88, MeanBids: 6, Cartels: 3, Styles: []simulate.Style{{Complete: true}}}))
	overFloor := func(x *simulate.Tender) float64 { return x.Award.AwardAmount/x.Opening.Floor - 1 }
	within(t, "price over the floor with two bids", medianOf(withBids(honest, 2, 2), overFloor), 0.02, 0.08)
	within(t, "with four", medianOf(withBids(honest, 4, 4), overFloor), 0.005, 0.02)
	within(t, "with ten or more", medianOf(withBids(honest, 10, 100), overFloor), 0, 0.002)
	within(t, "a ring's price over the estimate", medianOf(rigged, priceOverEstimate), 0.96, 0.99)
}

func TestHiddenFloorChangesOnlyWhatIsShown(t *testing.T) {
	stated := slices.Collect(newMarket(t, simulate.Config{Tenders: 300, Floor: 0.88}).Tenders())
	for i, x := range slices.Collect(newMarket(t, simulate.Config{Tenders: 300, Floor: 0.88, HiddenFloor: true}).Tenders()) {
		stated[i].Opening.Floor = math.NaN()
		for j := range stated[i].Opening.Bids {
			stated[i].Opening.Bids[j].Status = tender.BidValid
		}
		same(t, stated[i], x)
	}
}

func TestPartialListHoldsTheBestBidsAndCountsAll(t *testing.T) {
	c := simulate.Config{Tenders: 300, MeanBids: 12, Floor: 0.88}
	whole := slices.Collect(newMarket(t, c).Tenders())
	c.Listed = 5
	for i, x := range slices.Collect(newMarket(t, c).Tenders()) {
		all := whole[i].Opening.Bids
		same(t, []int{len(all), min(len(all), 5)}, []int{int(x.Opening.Offers), len(x.Opening.Bids)})
		same(t, whole[i].Award, x.Award)
		if valid := slices.DeleteFunc(all, func(b tender.Bid) bool { return b.Status != tender.BidValid }); len(valid) >= 5 {
			same(t, []float64{valid[0].Amount, valid[4].Amount}, []float64{x.Opening.Bids[0].Amount, x.Opening.Bids[4].Amount})
		}
	}
}
