package market_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// These tests log figures of docs/results.md.

var (
	seeds     = flag.Uint64("seeds", 2, "how many markets of each kind to simulate")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first")
)

// tally runs some simulated markets, and returns the shares of members and of other firms that are flagged.
func tally(t *testing.T, c simulate.Config, edits ...func(*tender.Opening)) (caught, wronged float64) {
	t.Helper()
	return tallyOf(t, *seeds, c, edits...)
}

func tallyOf(t *testing.T, markets uint64, c simulate.Config, edits ...func(*tender.Opening)) (caught, wronged float64) {
	t.Helper()
	testenv.Slow(t, "it simulates many markets")
	var members, found, honest, accused int
	for c.Seed = *firstSeed; c.Seed < *firstSeed+markets; c.Seed++ {
		openings, truth := simulated(t, c)
		for _, edit := range edits {
			openings = edited(t, openings, edit)
		}
		o := analyse(t, openings)
		hits, misses := o.flagged(truth)
		members += len(truth)
		found += hits
		honest += len(o[tender.OfFirm]) - len(truth)
		accused += misses
	}
	t.Logf("flagged %d of %d members, and %d of %d other firms", found, members, accused, honest)
	return float64(found) / float64(members), float64(accused) / float64(honest)
}

func TestSimulatedNeighboursAreNotFlagged(t *testing.T) {
	for name, c := range map[string]simulate.Config{
		"usual": {Tenders: 2000}, "busy firms": {Tenders: 4000, Firms: 72}, "many bids": {Tenders: 1000, MeanBids: 10},
		"two bids": {MeanBids: 2}, "a floor": {Floor: 0.88}, "a hidden floor": {Floor: 0.88, HiddenFloor: true},
		"partial lists": {Tenders: 1000, MeanBids: 20, Listed: 5}, "average bids": {Tenders: 300, AverageBid: true},
		"a small case file": {Tenders: 100, Trades: 1, Regions: 6, MeanBids: 3},
	} {
		t.Run(name, func(t *testing.T) {
			if _, wronged := tally(t, c); wronged > 0.01 {
				t.Errorf("%.1f%% of firms are flagged; want at most 1%%", 100*wronged)
			}
		})
	}
}

func TestSimulatedCartelsAreFlagged(t *testing.T) {
	for name, c := range map[string]simulate.Config{
		"3 in 2000": {Tenders: 2000, Cartels: 3}, "6 in 2000": {Tenders: 2000, Cartels: 6}, "12 in 6000": {Tenders: 6000, Cartels: 12},
	} {
		t.Run(name, func(t *testing.T) {
			if caught, wronged := tally(t, c); caught < 0.8 || wronged > 0.01 {
				t.Errorf("%.0f%% of members and %.1f%% of other firms are flagged; want at least 80%% and at most 1%%", 100*caught, 100*wronged)
			}
		})
	}
}

func TestSimulatedCartelsWithLessEvidenceAreStillMostlyFlagged(t *testing.T) {
	small, _ := tally(t, simulate.Config{Tenders: 400, Cartels: 2})
	undated, _ := tally(t, simulate.Config{Tenders: 2000, Cartels: 6}, func(o *tender.Opening) { o.Date = 0 })
	if min(small, undated) < 0.5 {
		t.Errorf("%.0f%% of members are flagged in a small market, and %.0f%% without dates", 100*small, 100*undated)
	}
}

var spread = []simulate.Style{{Complete: true, Cover: simulate.SpreadCover, AtRandom: true}}

func TestSimulatedRingsThatOnlyRaisePricesAreFlagged(t *testing.T) {
	for name, c := range map[string]simulate.Config{
		"of five": {Cartels: 3, Styles: spread}, "of two, above a floor": {Tenders: 1000, Floor: 0.88, Cartels: 3, CartelSize: 2, Styles: spread},
	} {
		t.Run(name, func(t *testing.T) {
			if caught, wronged := tally(t, c); caught < 0.8 || wronged > 0.01 {
				t.Errorf("%.0f%% of members and %.1f%% of other firms are flagged; want at least 80%% and at most 1%%", 100*caught, 100*wronged)
			}
		})
	}
}

// A third of each market's hundred tenders is rigged, 20-40% above the competitive price, with no close bids or turns.
func TestSimulatedSmallCaseFilesGiveUpHalfOfTheirMembers(t *testing.T) {
	for _, rings := range []struct{ count, size, regions, bids int }{{1, 8, 2, 3}, {2, 5, 4, 4}, {3, 3, 6, 3}} {
		t.Run(fmt.Sprintf("%d of %d firms", rings.count, rings.size), func(t *testing.T) {
			c := simulate.Config{
				Tenders: 100, Trades: 1, Regions: rings.regions, MeanBids: rings.bids, Reach: 0.67, Cartels: rings.count, CartelSize: rings.size, Styles: spread,
			}
			if caught, wronged := tallyOf(t, 50**seeds, c); caught < 0.5 || wronged > 0.01 {
				t.Errorf("%.0f%% of members and %.1f%% of other firms are flagged; want at least half and at most 1%%", 100*caught, 100*wronged)
			}
		})
	}
}

func TestSimulatedStylesAreEachFound(t *testing.T) {
	for cover, name := range []string{simulate.SpacedCover: "spaced", simulate.TiedCover: "tied", simulate.CloseCover: "close"} {
		for _, complete := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s cover, complete %v", name, complete), func(t *testing.T) {
				style := simulate.Style{Cover: simulate.Cover(cover), Complete: complete, ByQuota: true} // no turns to give them away
				if caught, _ := tally(t, simulate.Config{Tenders: 2000, Cartels: 3, Styles: []simulate.Style{style}}); caught < 0.5 {
					t.Errorf("%.0f%% of members are flagged", 100*caught)
				}
			})
		}
	}
}
