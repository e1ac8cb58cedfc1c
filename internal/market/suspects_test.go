package market_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// These tests log figures of docs/results.md.

// drawSets draws different sets of two to five firms that are not members: at random, and of the bidders in a random tender, who are
// neighbours and meet often.
func drawSets(openings score.Openings, members map[string]bool, count int) (random, neighbours [][]string) {
	dice := rand.New(rand.NewPCG(1, 0))
	var lineups [][]string
	for _, o := range openings {
		var ids []string
		for _, b := range o.Bids {
			if !members[b.BidderID] && len(b.Members) == 0 && !slices.Contains(ids, b.BidderID) {
				ids = append(ids, b.BidderID)
			}
		}
		if len(ids) > 1 {
			lineups = append(lineups, ids)
		}
	}
	firms := slices.Compact(slices.Sorted(slices.Values(slices.Concat(lineups...))))
	some := func(from []string) (ids []string) {
		for _, i := range dice.Perm(len(from))[:min(2+dice.IntN(4), len(from))] {
			ids = append(ids, from[i])
		}
		slices.Sort(ids)
		return ids
	}
	for range count {
		random = append(random, some(firms))
		neighbours = append(neighbours, some(lineups[dice.IntN(len(lineups))]))
	}
	distinct := func(sets [][]string) [][]string {
		slices.SortFunc(sets, slices.Compare)
		return slices.CompactFunc(sets, slices.Equal)
	}
	return distinct(random), distinct(neighbours)
}

// accusations counts what is said of some sets of firms.
type accusations struct{ assessed, flagged, priced, dear int }

func (a *accusations) add(t *testing.T, q *market.Inquiry, sets [][]string) {
	t.Helper()
	for _, ids := range sets {
		p, c := examine(t, q, ids...)
		if p.Status != tender.NotAssessable {
			a.assessed++
		}
		if p.Status == tender.Flagged {
			a.flagged++
		}
		if c.Known() {
			a.priced++
		}
		if c.Low > 0 {
			a.dear++
		}
	}
}

func (a *accusations) log(t *testing.T, name string) {
	t.Helper()
	t.Logf("%s: %d of %d assessable sets are flagged; %d of %d intervals lie above zero", name, a.flagged, a.assessed, a.dear, a.priced)
}

func TestSimulatedHonestSuspectsAreFlaggedNoMoreThanTheLevelSays(t *testing.T) {
	testenv.Slow(t, "it simulates many markets")
	var random, neighbours accusations
	for _, c := range []simulate.Config{
		{}, {Cartels: 3}, {Firms: 48}, {MeanBids: 2}, {Tenders: 1000, MeanBids: 10}, {Floor: 0.88},
		{Tenders: 200, AverageBid: true}, {Tenders: 100, Trades: 1, Regions: 6, MeanBids: 3},
	} {
		for c.Seed = *firstSeed; c.Seed < *firstSeed+*seeds; c.Seed++ {
			openings, members := simulated(t, c)
			q, _ := inquire(t, openings)
			strangers, rivals := drawSets(openings, members, 30)
			random.add(t, q, strangers)
			neighbours.add(t, q, rivals)
		}
	}
	for name, a := range map[string]accusations{"random firms": random, "neighbours": neighbours} {
		a.log(t, name)
		if a.assessed < 100 || float64(a.flagged) > chance.Level*float64(a.assessed) || a.dear*20 > a.priced {
			t.Errorf("%s: want at most 1%% flagged, and 5%% above zero", name)
		}
	}
}

// Nobody knows all the honest firms of a real market, so these sets leave out only the known cartels and the flagged groups.
func TestPublicNeighboursAreSeldomFlaggedAsSuspects(t *testing.T) {
	testenv.Slow(t, "it examines many sets of firms")
	var all accusations
	for _, name := range []string{"michigan", "ohio", "okinawa"} {
		bids, members := public(t, name)
		openings := edited(t, bids, func(*tender.Opening) {})
		if name == "okinawa" { // its large contracts have been competitive since 2006
			clear(members)
			openings = slices.DeleteFunc(openings, func(o tender.Opening) bool { return o.Category == "lower" || o.Date < tender.NewDate(2006, 1, 1) })
		}
		q, found := inquire(t, openings)
		for _, p := range found {
			for _, id := range p.Members {
				members[id] = members[id] || p.Status == tender.Flagged
			}
		}
		_, rivals := drawSets(openings, members, 50*int(*seeds))
		var own accusations
		own.add(t, q, rivals)
		own.log(t, name)
		all.priced += own.priced
		all.dear += own.dear
		all.assessed += own.assessed
		all.flagged += own.flagged
	}
	if all.assessed < 100 || float64(all.flagged) > 2*chance.Level*float64(all.assessed) || all.dear*20 > all.priced {
		t.Error("want at most 2% flagged, and 5% above zero")
	}
}

func TestSimulatedCartelsAreFlaggedWhenNamedAndCompletedFromAFewMembers(t *testing.T) {
	testenv.Slow(t, "it simulates many markets")
	var cartels, flagged, partly, missing, found, wronged int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		m, err := simulate.New(simulate.Config{Seed: seed, Cartels: 6})
		check(t, err)
		openings, _ := withOvercharges(m)
		q, _ := inquire(t, openings)
		for _, cartel := range m.Cartels() {
			cartels++
			if p, _ := examine(t, q, cartel.Members...); p.Status == tender.Flagged {
				flagged++
			}
			p, c := examine(t, q, cartel.Members[:3]...)
			if p.Status == tender.Flagged {
				partly++
			}
			missing += len(cartel.Members) - 3
			for _, fit := range c.Fits {
				if slices.Contains(cartel.Members[3:], fit.BidderID) {
					found++
				} else {
					wronged++
				}
			}
		}
	}
	t.Logf("of %d cartels, %d are flagged when named whole, and %d with three of five named; %d of the %d other members are then suggested, and %d other firms",
		cartels, flagged, partly, found, missing, wronged)
	if flagged*5 < cartels*4 || found*5 < missing*4 || wronged*10 > found {
		t.Error("want four in five flagged when whole, as many members suggested, and one other firm for ten members at most")
	}
}
