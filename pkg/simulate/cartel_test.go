package simulate_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestTruthAgreesWithTheBids(t *testing.T) {
	m := newMarket(t, simulate.Config{Tenders: 5000, Cartels: 12})
	cartels := m.Cartels()
	rigged := make([]float64, len(cartels))
	var incomplete, lost float64
	for x := range m.Tenders() {
		for i, c := range cartels {
			var members []string
			for _, b := range x.Opening.Bids {
				members = append(members, slices.DeleteFunc(slices.Clone(firmsOf(&b)), func(id string) bool { return !slices.Contains(c.Members, id) })...)
			}
			active := c.From <= x.Opening.Date && x.Opening.Date <= c.To
			if x.Cartel != c.ID {
				if active && len(members) > 1 {
					t.Fatalf("members of cartel %d compete in %+v", c.ID, x)
				}
				continue
			}
			rigged[i]++
			if !x.Rigged || x.Label() != tender.Collusive || !active || x.Notice.Region != c.Region || x.Notice.Subtype != c.Trade {
				t.Fatalf("%+v cannot have rigged %+v", c, x)
			}
			if len(members) < 3 || members[0] != x.Colluders[0] || !slices.Equal(slices.Sorted(slices.Values(members)), slices.Sorted(slices.Values(x.Colluders))) {
				t.Fatalf("members %v bid in %+v", members, x)
			}
			if c.Complete != (len(members) == len(x.Opening.Bids)) {
				t.Fatalf("%+v has the wrong outsiders in %+v", c, x)
			}
			if !c.Complete {
				incomplete++
				if x.Award.WinnerID != x.Colluders[0] {
					lost++
				}
			}
		}
	}
	within(t, "fewest tenders rigged by a cartel", slices.Min(rigged), 20, 100)
	within(t, "share that incomplete cartels lose", lost/incomplete, 0.44, 0.48)
}

// oneCartel returns the tenders, rigged and not, of a market that has one cartel of the given style.
func oneCartel(t *testing.T, style simulate.Style) (rigged, honest []simulate.Tender) {
	t.Helper()
	for x := range newMarket(t, simulate.Config{Tenders: 3000, Firms: 14, Cartels: 1, Styles: []simulate.Style{style}}).Tenders() {
		if x.Rigged {
			rigged = append(rigged, x)
		} else {
			honest = append(honest, x)
		}
	}
	return rigged, honest
}

func medianOf(tenders []simulate.Tender, measure func(*simulate.Tender) float64) float64 {
	var values []float64
	for i := range tenders {
		values = append(values, measure(&tenders[i]))
	}
	return quantile(0.5, values)
}

func TestCompleteCartelRaisesPrices(t *testing.T) {
	rigged, honest := oneCartel(t, simulate.Style{Complete: true})
	within(t, "rigged price over honest", medianOf(rigged, priceOverEstimate)/medianOf(honest, priceOverEstimate), 1.05, 1.25)
}

// The ranges surround the figures of docs/results.md, which sets them beside collusive Swiss tenders.
func TestRiggedBiddingResemblesRealCartels(t *testing.T) {
	for complete, want := range map[bool][2]float64{true: {0.027, 0.031}, false: {0.058, 0.064}} {
		m := newMarket(t, simulate.Config{Tenders: 20_000, Cartels: 100, Styles: []simulate.Style{{Complete: complete}}})
		rigged := slices.DeleteFunc(slices.Collect(m.Tenders()), func(x simulate.Tender) bool { return !x.Rigged })
		within(t, fmt.Sprintf("median CV where complete is %t", complete), medianOf(rigged, variation), want[0], want[1])
	}
}

func TestEachCoverLeavesItsPattern(t *testing.T) {
	gap := func(x *simulate.Tender) float64 { return x.Opening.Bids[1].Amount/x.Opening.Bids[0].Amount - 1 }
	for _, c := range []struct {
		cover     simulate.Cover
		gap, ties [2]float64
	}{
		{simulate.SpacedCover, [2]float64{0.02, 0.07}, [2]float64{0, 0.1}},
		{simulate.TiedCover, [2]float64{0.015, 0.06}, [2]float64{0.6, 0.9}},
		{simulate.CloseCover, [2]float64{0.002, 0.01}, [2]float64{0, 0.2}},
	} {
		rigged, _ := oneCartel(t, simulate.Style{Complete: true, Cover: c.cover})
		within(t, "median gap", medianOf(rigged, gap), c.gap[0], c.gap[1])
		all := len(rigged)
		untied := slices.DeleteFunc(rigged, func(x simulate.Tender) bool { return hasTie(&x) })
		within(t, "share with a tie", 1-float64(len(untied))/float64(all), c.ties[0], c.ties[1])
	}
}

func TestMembersTakeStrictTurns(t *testing.T) {
	const size = 5
	rigged, _ := oneCartel(t, simulate.Style{Complete: true})
	winners := map[string]bool{}
	for i, x := range rigged {
		winners[x.Award.WinnerID] = true
		if x.Award.WinnerID != rigged[i%size].Award.WinnerID {
			t.Fatalf("rigged tender %d went to %s out of turn", i, x.Award.WinnerID)
		}
	}
	if len(winners) != size {
		t.Errorf("%d members won, want %d", len(winners), size)
	}
}

func TestQuotasKeepEachMembersShareSteady(t *testing.T) {
	rigged, _ := oneCartel(t, simulate.Style{Complete: true, ByQuota: true})
	var shares [2]map[string]float64
	for half := range shares {
		shares[half] = map[string]float64{}
		tenders, total := rigged[half*len(rigged)/2:(half+1)*len(rigged)/2], 0.0
		for _, x := range tenders {
			total += x.Award.AwardAmount
		}
		for _, x := range tenders {
			shares[half][x.Award.WinnerID] += x.Award.AwardAmount / total
		}
	}
	for id, share := range shares[0] {
		within(t, "change in the share of "+id, shares[1][id]-share, -0.04, 0.04)
	}
	values := slices.Collect(maps.Values(shares[0]))
	within(t, "largest share over smallest", slices.Max(values)/slices.Min(values), 1.5, 50)
}

func TestAllRiggedLeavesNoHonestTender(t *testing.T) {
	for x := range newMarket(t, simulate.Config{AllRigged: true}).Tenders() {
		if !x.Rigged || len(x.Colluders) != len(x.Opening.Bids) {
			t.Fatalf("an honest bid in %+v", x)
		}
	}
}

func TestPlantingCartelsLeavesTheRestOfTheMarketAlone(t *testing.T) {
	clean := slices.Collect(newMarket(t, simulate.Config{}).Tenders())
	m := newMarket(t, simulate.Config{Cartels: 1})
	c := m.Cartels()[0]
	for i, x := range slices.Collect(m.Tenders()) {
		exposed := x.Notice.Subtype == c.Trade && c.From <= x.Opening.Date && x.Opening.Date <= c.To
		if x.Notice != clean[i].Notice || !exposed && !reflect.DeepEqual(x, clean[i]) {
			t.Fatalf("got %+v, want %+v", x, clean[i])
		}
	}
}
