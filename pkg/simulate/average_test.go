package simulate_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func trimmedMean(x *simulate.Tender) (mean float64) {
	bids := x.Opening.Bids
	bids = bids[len(bids)/10 : len(bids)-len(bids)/10]
	for _, b := range bids {
		mean += b.Amount
	}
	return mean / float64(len(bids))
}

func TestBidJustUnderTheTrimmedMeanWins(t *testing.T) {
	for x := range newMarket(t, simulate.Config{Tenders: 500, AverageBid: true, Cartels: 2}).Tenders() {
		price, mean := x.Award.AwardAmount, trimmedMean(&x)
		nearer := slices.ContainsFunc(x.Opening.Bids, func(b tender.Bid) bool { return price < b.Amount && b.Amount <= mean })
		if x.Opening.AwardRule != "average-bid" || x.Opening.Stake() != price || price > mean || nearer {
			t.Fatalf("%v won with the mean at %v: %+v", price, mean, x.Opening.Bids)
		}
	}
}

func TestEachFirmGuessesTheMeanInItsOwnWay(t *testing.T) {
	guesses := map[string][]float64{}
	for x := range newMarket(t, simulate.Config{Tenders: 1000, AverageBid: true}).Tenders() {
		for _, b := range x.Opening.Bids {
			guesses[b.BidderID] = append(guesses[b.BidderID], b.Amount/x.Opening.Estimate)
		}
	}
	var means, deviations []float64
	for _, own := range guesses {
		if len(own) >= 100 {
			mean, deviation := stat.MeanStdDev(own, nil)
			means, deviations = append(means, mean), append(deviations, deviation)
		}
	}
	within(t, "deviation of the firms' biases", stat.StdDev(means, nil), 0.007, 0.013)
	within(t, "a vague firm's deviation over a precise one's", quantile(0.9, deviations)/quantile(0.1, deviations), 2, 4)
}

func TestCartelMovesTheMeanAndWinsMoreThanItsShare(t *testing.T) {
	rigged, honest := parted(newMarket(t, simulate.Config{AverageBid: true, Cartels: 2, CartelSize: 10}))
	shift := func(x *simulate.Tender) float64 { return math.Abs(trimmedMean(x)/x.Opening.Estimate - 0.85) }
	within(t, "the mean's shift, rigged over honest", medianOf(rigged, shift)/medianOf(honest, shift), 2, 5)
	var wins, share float64
	for _, x := range rigged {
		share += float64(len(x.Colluders)) / x.Award.Offers
		if slices.Contains(x.Colluders, x.Award.WinnerID) {
			wins++
		}
	}
	within(t, "wins over the share of bids", wins/share, 1.2, 3)
}
