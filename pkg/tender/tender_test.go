package tender_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestDifferentIdsNeverShareAKey(t *testing.T) {
	parts := []string{"", "a", "|", `\`, "a|", `a\`, `\|`, "|a"}
	seen := map[string]tender.Key{}
	for _, market := range parts {
		for _, id := range parts {
			for _, lot := range parts {
				key := tender.Key{Market: market, TenderID: id, LotID: lot}
				if other, taken := seen[key.String()]; taken {
					t.Fatalf("%#v and %#v are both %s", key, other, key)
				}
				seen[key.String()] = key
			}
		}
	}
}

func TestVersionsCompareAsTheirTextsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() tender.Version {
		some := func() int64 { return []int64{0, 9, 10, random.Int64N(1e12)}[random.IntN(4)] }
		return tender.Version{Numbered: random.IntN(2) == 0, Revision: some() << 20, Content: uint64(-some()), Activation: some()}
	}
	for range 2000 {
		a, b := draw(), draw()
		var back tender.Version
		if err := back.UnmarshalText([]byte(a.String())); err != nil || back != a || a.Compare(b) != strings.Compare(a.String(), b.String()) {
			t.Fatalf("%v (read back as %v, %v) against %v", a, back, err, b)
		}
	}
}

func sample() tender.Opening {
	return tender.Opening{TenderID: "t", Date: tender.NewDate(2024, 2, 29), Bids: []tender.Bid{
		{BidderID: "b", Amount: 110, Currency: "eur"}, {BidderID: "a", Amount: 110, Currency: "EUR"}, {BidderID: "c", Amount: 100, Currency: "EUR", Winner: true},
	}}
}

func content(t *testing.T, change func(*tender.Opening)) uint64 {
	t.Helper()
	o := sample()
	change(&o)
	if err := o.Normalize(); err != nil {
		t.Fatal(err)
	}
	return o.Version(0).Content
}

func TestContentHashSeesContentAndNothingElse(t *testing.T) {
	plain := content(t, func(*tender.Opening) {})
	if plain != 0x6cba7e85af995052 { // stored topics hold these hashes
		t.Errorf("the hash has changed to %#x", plain)
	}
	for name, change := range map[string]func(*tender.Opening){
		"order": func(o *tender.Opening) { slices.Reverse(o.Bids) },
		"spelling": func(o *tender.Opening) {
			o.AwardRule, o.Standing, o.Estimate, o.Currency = "Lowest Price", "ACTIVE", math.NaN(), "Eur"
		},
		"revision": func(o *tender.Opening) { o.Revision = new(int64(3)) },
	} {
		if content(t, change) != plain {
			t.Errorf("%s changes the hash", name)
		}
	}
	for name, change := range map[string]func(*tender.Opening){
		"amount":       func(o *tender.Opening) { o.Bids[0].Amount += 0.01 },
		"bidder":       func(o *tender.Opening) { o.Bids[0].BidderID = "z" },
		"bid's status": func(o *tender.Opening) { o.Bids[0].Status = tender.BidWithdrawn },
		"cancellation": func(o *tender.Opening) { o.Standing = tender.Cancelled },
		"date":         func(o *tender.Opening) { o.Date++ },
	} {
		if content(t, change) == plain {
			t.Errorf("another %s has the same hash", name)
		}
	}
}

func TestTheLatestVerdictHolds(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2024, 1, n, 0, 0, 0, 0, time.UTC) }
	key := tender.Key{Market: "m", TenderID: "t"}
	var findings tender.Findings
	for i, step := range []struct {
		verdict   tender.Verdict
		published int
		changes   bool
		holds     tender.Label
	}{
		{tender.Verdict{Label: tender.Collusive, Selection: tender.SelectedByAudit}, 5, true, tender.Collusive},
		{tender.Verdict{Label: tender.Competitive, DecidedAt: day(2)}, 6, false, tender.Collusive}, // decided before, sent after
		{tender.Verdict{Label: tender.Collusive}, 7, false, tender.Collusive},
		{tender.Verdict{Label: tender.Inconclusive}, 7, true, tender.Inconclusive},
	} {
		step.verdict.Key, step.verdict.Selection = key, cmp.Or(step.verdict.Selection, tender.SelectedByReviewer)
		changed := findings.Add(step.verdict, day(step.published))
		if got, _ := findings.OnTender(key); changed != step.changes || got.Label != step.holds || got.Selection != tender.SelectedByAudit {
			t.Errorf("step %d: changed %v, and %+v holds", i, changed, got)
		}
	}
}

func ExampleOpening_Normalize() {
	o := sample()
	fmt.Println(o.Normalize(), o.Key, o.Date, o.Stake(), o.Currency)
	o.Standing = "paused"
	fmt.Println(o.Normalize())
	// Output:
	// <nil> default|t| 2024-02-29 100 EUR
	// tender_status: "paused" is not one of [active cancelled]
}
