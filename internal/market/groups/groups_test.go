package groups_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// find returns the groups that some tenders make in an otherwise honest market.
func find(series ...[]*tender.Score) []*tender.Profile {
	network := markettest.Network(append(series, markettest.Honest(700))...)
	found, err := groups.Find(context.Background(), network)
	if err != nil {
		panic(err)
	}
	return slices.Collect(groups.Profiles(network, found))
}

// byTurns lets the firms a, b and c bid 100, 110 and 125 by turns.
func byTurns(day int) string {
	return fmt.Sprintf("%c=100 %c=110 %c=125", 'a'+day%3, 'a'+(day+1)%3, 'a'+(day+2)%3)
}

// atRandom deals the amounts to the firms a, b and so on.
func atRandom(amounts ...float64) func(int) string {
	random := rand.New(rand.NewPCG(2, 0))
	return func(int) (bids string) {
		for firm, i := range random.Perm(len(amounts)) {
			bids += fmt.Sprintf("%c=%v ", 'a'+firm, amounts[i])
		}
		return bids
	}
}

func Example() {
	for _, p := range find(markettest.Series("road", 0, 40, 0.5, byTurns)) {
		fmt.Println(p.Members, p.Status, p.Group.From, p.Group.To, p.Stakes[0].Amount)
		for _, reason := range p.Reasons {
			fmt.Println(reason)
		}
	}
	// Output:
	// [a b c] flagged 2020-01-02 2020-02-09 3900
	// the average pair of them met in 40 tenders in all, where firms as busy would meet in 2.7 (chance: under 1 in a million)
	// nobody but members bid in 40 of the 40 tenders in which any of them had a rival, where firms as busy would be alone in 0.1 (chance: under 1 in a million)
	// the member that had waited longest for its turn won, or bid lowest of them, in 39 of 39 shared tenders from 2020-01-02 to 2020-02-09, where equal chances would give 13 (chance: under 1 in a million)
}

func TestAFlagNeedsMoreThanMeetingOften(t *testing.T) {
	honest := atRandom(95, 115)
	besideACartel := func(day int) string { return honest(day) + "=100 =104 =104.1 =104.2" }
	for name, c := range map[string]struct {
		score   float64
		bids    func(int) string
		signals string
		status  tender.Status
	}{
		"neighbours":                 {0.5, atRandom(100, 110, 125), "[co-bidding closed-ring]", tender.Clear},
		"neighbours with no scores":  {math.NaN(), atRandom(100, 104, 104.1), "[co-bidding closed-ring]", tender.Clear},
		"two rivals with like costs": {0.7, atRandom(100, 100.1), "[co-bidding closed-ring]", tender.Clear},
		"rigged tenders":             {0.98, atRandom(100, 110, 125), "[co-bidding closed-ring tender-scores]", tender.Flagged},
		"neighbours of a cartel":     {0.98, besideACartel, "[co-bidding]", tender.Clear},
		"cover bids":                 {0.5, atRandom(100, 102, 102.1), "[co-bidding closed-ring close-bids]", tender.Flagged},
		"turns":                      {0.5, byTurns, "[co-bidding closed-ring rotation]", tender.Flagged},
		"turns with no scores":       {math.NaN(), byTurns, "[co-bidding closed-ring rotation]", tender.Flagged},
	} {
		found := find(markettest.Series("road", 0, 60, c.score, c.bids))
		if len(found) != 1 {
			t.Fatalf("%s: %d groups", name, len(found))
		}
		var signals []string
		for _, e := range found[0].Evidence {
			if e.Significant {
				signals = append(signals, e.Signal)
			}
		}
		if fmt.Sprint(signals) != c.signals || found[0].Status != c.status || (found[0].Score > 0.5) != (c.status == tender.Flagged) {
			t.Errorf("%s: %s with the score %v, on %v", name, found[0].Status, found[0].Score, signals)
		}
	}
}

func TestAConsortiumIsNoGroup(t *testing.T) {
	if found := find(markettest.Series("road", 0, 60, 0.98, markettest.Always("a+b+c=100 =104 =104.1"))); len(found) > 0 {
		t.Errorf("found %v", found[0].Members)
	}
}

func TestAFlagNamesTheCartelsPeriodAndSparesALaterNeighbour(t *testing.T) {
	found := find(markettest.Series("before", 0, 100, 0.4, atRandom(100, 110, 125)), markettest.Series("rigged", 100, 31, 0.99, atRandom(100, 110, 125)),
		markettest.Series("after", 131, 300, 0.4, atRandom(100, 110, 120, 135)))
	p := found[0]
	if got := fmt.Sprintln(p.Members, p.Status, p.Group.From, p.Group.To, p.Group.Tenders, p.Group.Wins, p.Stakes); got != "[a b c] flagged 2020-04-10 2020-05-10 31 31 [{3100 }]\n" {
		t.Errorf("got %s", got)
	}
}

func TestAnOutsiderInACartelsTendersStaysOut(t *testing.T) {
	cartel := atRandom(100, 102, 102.1)
	found := find(markettest.Series("road", 0, 60, 0.7, func(day int) string { return fmt.Sprintf("%s outsider=%d", cartel(day), 85+day*7%40) }))
	if got := fmt.Sprintln(found[0].Members, found[0].Status); got != "[a b c] flagged\n" {
		t.Errorf("got %s", got)
	}
}
