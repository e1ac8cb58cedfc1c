package groups_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// evidence is that of the first group, which must be of the given members and status.
func evidence(t *testing.T, found []*tender.Profile, want string) map[string]tender.Evidence {
	t.Helper()
	if len(found) == 0 {
		t.Fatalf("no group is found; want %s", want)
	}
	if got := fmt.Sprint(found[0].Members, " ", found[0].Status); got != want {
		t.Fatalf("got %s on %+v; want %s", got, found[0].Evidence, want)
	}
	bySignal := map[string]tender.Evidence{}
	for _, e := range found[0].Evidence {
		bySignal[e.Signal] = e
	}
	return bySignal
}

// around has some firms bid as the honest market's do, times a factor.
func around(factor float64, firms ...string) func(int) string {
	random := rand.New(rand.NewPCG(3, uint64(len(firms))))
	return func(int) (bids string) {
		for _, firm := range firms {
			bids += fmt.Sprintf("%s=%f ", firm, factor*(100+30*random.Float64()))
		}
		return bids
	}
}

func TestAClosedRingIsFlaggedForItsPricesAlone(t *testing.T) {
	e := evidence(t, find(markettest.Series("ring", 0, 12, 0.5, around(1.3, "a", "b", "c"))), "[a b c] flagged")["high-prices"]
	if !e.Significant || math.Abs(e.Observed-0.3) > 0.06 || !strings.Contains(e.Text, "above that of comparable tenders") {
		t.Errorf("prices that are 30%% too high give %+v", e)
	}
}

func TestARingThatHadItsYearToItselfIsFlaggedButADearYearIsNot(t *testing.T) {
	for ring, firms := range map[bool]func(day int) []string{
		true: func(int) []string { return []string{"a", "b", "c"} },
		false: func(day int) []string {
			return []string{fmt.Sprint("honest-", day%20), fmt.Sprint("honest-", 20+day%19), fmt.Sprint("honest-", 40+day%17)}
		},
	} {
		dear := around(1.3, "%s", "%s", "%s")
		network := markettest.Network(markettest.Honest(70), markettest.Series("later", 400, 30, 0.5, func(day int) string {
			f := firms(day)
			return fmt.Sprintf(dear(day), f[0], f[1], f[2])
		}))
		found, _ := groups.Find(t.Context(), network)
		if flagged := slices.ContainsFunc(found, func(g *groups.Group) bool { return g.Flagged }); flagged != ring {
			t.Errorf("with a ring %v, a group is flagged %v", ring, flagged)
		}
	}
}

func TestASlightlyDearTradeIsNotFlaggedHoweverLongItsRecord(t *testing.T) {
	evidence(t, find(markettest.Series("trade", 0, 600, 0.5, around(1.05, "a", "b", "c"))), "[a b c] clear")
}

func TestPricesThatFallWhenAnOutsiderComesAreFlagged(t *testing.T) {
	for factor, want := range map[float64]string{1.05: "[a b c] clear", 0.97: "[a b c] flagged"} {
		rivals := around(factor, "a", "b")
		joined := func(day int) string {
			return rivals(day) + fmt.Sprintf("visitor-%d=%f", day, factor*(100+float64(day*7%30)))
		}
		found := find(markettest.Series("alone", 0, 100, 0.5, around(1.05, "a", "b", "c")), markettest.Series("open", 0, 100, 0.5, joined))
		if e := evidence(t, found, want); e["outsider-prices"].Significant != (factor < 1) || e["high-prices"].Significant {
			t.Errorf("where an outsider brings the price to %v: %+v", factor, e)
		}
	}
}

func TestRivalsWhoBunchAtAFloorAreNotFlagged(t *testing.T) {
	for name, change := range map[string]func(*tender.Score){
		"a floor": func(s *tender.Score) { s.Floor = 99 }, "a partial list": func(s *tender.Score) { s.Offers = 40 },
	} {
		tenders := markettest.Series("road", 0, 60, 0.5, atRandom(100, 102, 102.1))
		for _, s := range tenders {
			change(s)
		}
		if e := evidence(t, find(tenders), "[a b c] clear"); e["close-bids"].Signal != "" {
			t.Errorf("under %s: %+v", name, e["close-bids"])
		}
	}
}

func TestAStandingLoserAndSafeMarginsOnlyAddToOtherSignals(t *testing.T) {
	covering := func(price float64) []*tender.Score {
		return markettest.Series("road", 0, 40, 0.5, markettest.Always(fmt.Sprintf("a=%v b=%v", price, 1.1*price)))
	}
	e := evidence(t, find(covering(108)), "[a b] clear")
	if e["standing-loser"].Observed != 0 || e["standing-loser"].Expected != 20 || e["near-ties"].Observed != 0 || e["near-ties"].Significant {
		t.Errorf("got %+v", e)
	}
	if e = evidence(t, find(covering(117)), "[a b] flagged"); !e["together"].Significant || e["high-prices"].Significant {
		t.Errorf("at a price that is not enough by itself: %+v", e)
	}
}

func TestWinsThatAreSharedOutShowAsAnEvenSplit(t *testing.T) {
	even := evidence(t, find(markettest.Series("road", 0, 60, 0.5, byTurns)), "[a b c] flagged")["even-split"]
	lots := evidence(t, find(markettest.Series("road", 0, 60, 0.5, atRandom(100, 110, 125))), "[a b c] clear")["even-split"]
	if !(even.Chance < 0.05 && lots.Chance > 0.1) || !strings.Contains(even.Text, "by more than 0.0") {
		t.Errorf("shared out: %+v; by lot: %+v", even, lots)
	}
}

// In each auction a, b and c bid side by side, somewhere among twenty of sixty other firms.
func TestBidsPlacedTogetherAreFlaggedOnlyWhereThatPays(t *testing.T) {
	for _, wins := range []bool{true, false} {
		random := rand.New(rand.NewPCG(4, 0))
		auctions := markettest.Series("auction", 0, 80, math.NaN(), func(int) (bids string) {
			for _, firm := range random.Perm(60)[:20] {
				bids += fmt.Sprintf("other-%d=%f ", firm, 100+10*random.Float64())
			}
			at := 100 + 10*random.Float64()
			return bids + fmt.Sprintf("a=%f b=%f c=%f", at, at+0.1*random.Float64(), at-0.1*random.Float64())
		})
		for i, s := range auctions {
			s.AwardRule = "average-bid"
			winner := random.IntN(len(s.Bids))
			if wins && i%3 == 0 {
				winner = slices.IndexFunc(s.Bids, func(b tender.Bid) bool { return b.BidderID == "a" })
			}
			s.Bids[winner].Winner = true
		}
		found := find(auctions)
		if !wins {
			if slices.ContainsFunc(found, func(p *tender.Profile) bool { return p.Status == tender.Flagged }) {
				t.Errorf("winning no more than their share, %v are flagged", found[0].Members)
			}
		} else if e := evidence(t, found, "[a b c] flagged"); !e["placed-together"].Significant || !e["win-share"].Significant {
			t.Errorf("got %+v", e)
		}
	}
}

func TestAMarketWithoutGroupsSaysWhy(t *testing.T) {
	for why, tenders := range map[string][]*tender.Score{
		"no readable bid names its bidder":  markettest.Series("t", 0, 9, 0.5, markettest.Always("=1 =2")),
		"no two of its 2 firms bid against": markettest.Series("t", 0, 2, 0.5, markettest.Always("a=1 b=2")),
		"no set of firms meets or bids":     markettest.Honest(700),
	} {
		network := markettest.Network(tenders)
		if found, _ := groups.Find(t.Context(), network); len(found) > 0 || !strings.Contains(network.WhyNone(), why) {
			t.Errorf("%d groups, and %q; want %q", len(found), network.WhyNone(), why)
		}
	}
}
