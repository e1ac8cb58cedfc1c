package simulate_test

import (
	"maps"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/pkg/simulate"
)

func quantile(p float64, values []float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

func variation(x *simulate.Tender) float64 {
	var amounts []float64
	for _, b := range x.Opening.Bids {
		amounts = append(amounts, b.Amount)
	}
	mean, deviation := stat.MeanStdDev(amounts, nil)
	return deviation / mean
}

func hasTie(x *simulate.Tender) bool {
	bids := x.Opening.Bids
	for i := 1; i < len(bids); i++ {
		if bids[i].Amount == bids[i-1].Amount {
			return true
		}
	}
	return false
}

func priceOverEstimate(x *simulate.Tender) float64 { return x.Award.AwardAmount / x.Notice.Estimate }

// The ranges surround the figures of docs/results.md, which sets them beside real Michigan and Swiss tenders.
func TestHonestBiddingResemblesRealRoadWorks(t *testing.T) {
	const count = 20_000
	var bids, variations, prices []float64
	var single, tied, joint float64
	for x := range newMarket(t, simulate.Config{Tenders: count}).Tenders() {
		if x.Rigged || x.Cartel != 0 || len(x.Colluders) > 0 {
			t.Fatalf("a clean market has a rigged tender: %+v", x)
		}
		bids, prices = append(bids, x.Award.Offers), append(prices, priceOverEstimate(&x))
		if x.Award.Offers == 1 {
			single++
			continue
		}
		variations = append(variations, variation(&x))
		if hasTie(&x) {
			tied++
		}
		for _, b := range x.Opening.Bids {
			joint += float64(len(b.Members)) / 2
		}
	}
	within(t, "median bids", quantile(0.5, bids), 4, 4)
	within(t, "95th percentile of bids", quantile(0.95, bids), 8, 8)
	within(t, "share with one bid", single/count, 0.036, 0.042)
	within(t, "share with a tie", tied/count, 0.006, 0.01)
	within(t, "share of bids by consortia", joint/floats.Sum(bids), 0.002, 0.02)
	within(t, "5th percentile of CV", quantile(0.05, variations), 0.017, 0.021)
	within(t, "median CV", quantile(0.5, variations), 0.078, 0.084)
	within(t, "95th percentile of CV", quantile(0.95, variations), 0.21, 0.23)
	within(t, "median price over estimate", quantile(0.5, prices), 0.96, 0.98)
}

func TestFirmsAreUnequalAndNeighboursMeetOften(t *testing.T) {
	m := newMarket(t, simulate.Config{Tenders: 10_000})
	home := map[string]string{}
	for c := range m.Companies() {
		home[c.CompanyID] = c.Province
	}
	activity, meetings := map[string]float64{}, map[[2]string]float64{}
	var local, all float64
	for x := range m.Tenders() {
		for i, b := range x.Opening.Bids {
			activity[firmsOf(&b)[0]]++
			all++
			if home[firmsOf(&b)[0]] == x.Notice.Region {
				local++
			}
			for _, rival := range x.Opening.Bids[:i] {
				meetings[[2]string{min(b.BidderID, rival.BidderID), max(b.BidderID, rival.BidderID)}]++
			}
		}
	}
	counts := slices.Collect(maps.Values(activity))
	within(t, "bids of the 90th percentile firm over the 10th", quantile(0.9, counts)/quantile(0.1, counts), 4, 20)
	within(t, "share of bids in the home region", local/all, 0.7, 0.9)
	within(t, "most meetings of an honest pair", slices.Max(slices.Collect(maps.Values(meetings))), 30, 150)
}
