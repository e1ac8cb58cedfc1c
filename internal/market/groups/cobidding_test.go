package groups_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
)

func ExampleNetwork() {
	// Among sixty firms that meet at random, two meet only each other.
	network := markettest.Network(markettest.Honest(300), markettest.Series("pair", 0, 20, 0.5, markettest.Always("a=100 b=110")))
	a, _ := network.Find("a")
	link := network.Links(a)[0]
	fmt.Printf("%s: %d shared, %.1f expected, chance %g\n", network.ID(link.Rival), link.Shared, link.Expected,
		network.Chance(float64(link.Shared), float64(link.Expected)))
	// Output: b: 20 shared, 0.2 expected, chance 1e-12
}

func TestFirmsThatMeetAtRandomMeetAsOftenAsExpected(t *testing.T) {
	const tenders = 3000
	n := markettest.Network(markettest.Honest(tenders))
	var expected float64
	for i, a := range n.Firms {
		for _, b := range n.Firms[:i] {
			expected += n.Expected(a, b)
		}
		for _, l := range n.Links(a) {
			if p := n.Chance(float64(l.Shared), float64(l.Expected)); p <= chance.Level {
				t.Errorf("%s and %s met %d times, with the chance %g", n.ID(a), n.ID(l.Rival), l.Shared, p)
			}
		}
	}
	if n.Meetings != 3*tenders || math.Abs(expected/n.Meetings-1) > 0.02 {
		t.Errorf("%.0f meetings are expected, and %.0f took place", expected, n.Meetings)
	}
}

func rivals(n *groups.Network, id string) (ids string) {
	firm, _ := n.Find(id)
	for _, l := range n.Links(firm) {
		ids += n.ID(l.Rival)
	}
	return ids
}

func TestAConsortiumsMembersAreNotRivals(t *testing.T) {
	for _, bids := range []string{"a+b=100 c=110", "a+b=100 b=105 c=110", "a=95 a+b=100 b=105 c=110"} {
		if n := markettest.Network(markettest.Series("t", 0, 5, 0.5, markettest.Always(bids))); rivals(n, "a") != "c" || rivals(n, "b") != "c" || len(rivals(n, "c")) != 2 {
			t.Errorf("in %s, a bids against %q, b against %q and c against %q", bids, rivals(n, "a"), rivals(n, "b"), rivals(n, "c"))
		}
	}
}

func TestNobodyMeetsInACrowd(t *testing.T) {
	for bidders, meet := range map[int]bool{groups.MaxBidders: true, groups.MaxBidders + 1: false} {
		bids := "a=1 b=2" + strings.Repeat(" =3", bidders-2)
		if got := rivals(markettest.Network(markettest.Series("t", 0, 2, 0.5, markettest.Always(bids))), "a"); (got == "b") != meet {
			t.Errorf("among %d bidders, a meets %q", bidders, got)
		}
	}
}

func TestCloseAndFrequentRivalsRaiseTheScore(t *testing.T) {
	n := markettest.Network(markettest.Honest(300), markettest.Series("close", 0, 20, 0.5, markettest.Always("close=100 x=100.5")),
		markettest.Series("far", 0, 20, 0.5, markettest.Always("far=100 y=115")), markettest.Series("rare", 0, 2, 0.5, markettest.Always("rare=100 z=115")))
	score := func(id string) float64 { firm, _ := n.Find(id); return n.Score(firm) }
	if !(score("close") > score("far") && score("far") > score("rare")) {
		t.Errorf("close %v, far %v, rare %v", score("close"), score("far"), score("rare"))
	}
}
