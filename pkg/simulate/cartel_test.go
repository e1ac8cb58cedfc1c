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
	return parted(newMarket(t, simulate.Config{Tenders: 3000, Firms: 14, Cartels: 1, Styles: []simulate.Style{style}}))
}

func withBids(tenders []simulate.Tender, least, most float64) []simulate.Tender {
	return slices.DeleteFunc(slices.Clone(tenders), func(x simulate.Tender) bool { return x.Award.Offers < least || x.Award.Offers > most })
}

func parted(m *simulate.Market) (rigged, honest []simulate.Tender) {
	for x := range m.Tenders() {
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

func gap(x *simulate.Tender) float64 { return x.Opening.Bids[1].Amount/x.Opening.Bids[0].Amount - 1 }

func TestEachCoverLeavesItsPattern(t *testing.T) {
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
		x.Opening, clean[i].Opening = known(x.Opening), known(clean[i].Opening)
		if x.Notice != clean[i].Notice || !exposed && !reflect.DeepEqual(x, clean[i]) {
			t.Fatalf("got %+v, want %+v", x, clean[i])
		}
	}
}

func TestSpreadCoverShowsOnlyInThePrice(t *testing.T) {
	rigged, honest := oneCartel(t, simulate.Style{Complete: true, Cover: simulate.SpreadCover})
	rigged, honest = withBids(rigged, 4, 4), withBids(honest, 4, 4)
	within(t, "rigged price over honest", medianOf(rigged, priceOverEstimate)/medianOf(honest, priceOverEstimate), 1.2, 1.4)
	within(t, "rigged CV over honest", medianOf(rigged, variation)/medianOf(honest, variation), 0.85, 1.15)
	within(t, "rigged gap over honest", medianOf(rigged, gap)/medianOf(honest, gap), 0.8, 1.25)
}

func TestLotsShowNoTurns(t *testing.T) {
	rigged, _ := oneCartel(t, simulate.Style{Complete: true, AtRandom: true})
	for _, lag := range []int{1, 5} {
		repeats := 0.0
		for i, x := range rigged[lag:] {
			if x.Award.WinnerID == rigged[i].Award.WinnerID {
				repeats++
			}
		}
		within(t, fmt.Sprintf("share that one of five members wins again %d tenders later", lag), repeats/float64(len(rigged)), 0.16, 0.24)
	}
}

func TestRingOfTwoBidsAlone(t *testing.T) {
	for _, cover := range []simulate.Cover{simulate.SpacedCover, simulate.SpreadCover} {
		rigged, honest := parted(newMarket(t, simulate.Config{Cartels: 4, CartelSize: 2, MeanBids: 2, Styles: []simulate.Style{{Complete: true, Cover: cover}}}))
		for _, x := range rigged {
			if len(x.Opening.Bids) != 2 || len(x.Colluders) != 2 || x.Award.WinnerID != x.Colluders[0] {
				t.Fatalf("%v bid %+v", x.Colluders, x.Opening.Bids)
			}
		}
		within(t, "rigged price over that of two honest bids", medianOf(rigged, priceOverEstimate)/medianOf(withBids(honest, 2, 2), priceOverEstimate), 1.1, 1.4)
	}
}

// The settings are those of docs/reference/simulator.md.
func TestCaseFileHasAThirdRiggedByFirmsWithFewBids(t *testing.T) {
	for _, c := range []simulate.Config{{Regions: 2, Cartels: 1, CartelSize: 8}, {Regions: 6, Cartels: 3, CartelSize: 3}} {
		c.Tenders, c.Trades, c.MeanBids, c.Reach = 100, 1, 3, 0.67
		c.Styles = []simulate.Style{{Complete: true, Cover: simulate.SpreadCover, AtRandom: true}}
		const seeds = 20
		var rigged float64
		var bids []float64
		for c.Seed = range seeds {
			m, made := newMarket(t, c), map[string]float64{}
			for x := range m.Tenders() {
				if x.Rigged {
					rigged++
				}
				for _, b := range x.Opening.Bids {
					made[b.BidderID]++
				}
			}
			for _, cartel := range m.Cartels() {
				for _, id := range cartel.Members {
					bids = append(bids, made[id])
				}
			}
		}
		within(t, "rigged tenders", rigged/seeds, 30, 37)
		within(t, "a member's bids, lowest tenth", quantile(0.1, bids), 5, 20)
		within(t, "a member's bids, highest fifth", quantile(0.8, bids), 5, 20)
	}
}
