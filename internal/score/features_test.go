package score_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func featuresOf(bids ...tender.Bid) (r tender.Features) {
	o := tender.Opening{TenderID: "t", Bids: bids}
	if err := o.Normalize(); err != nil {
		panic(err)
	}
	new(score.Extractor).Extract(&o, 0, &r)
	return r
}

func many(n int) (bids []tender.Bid) {
	for i := range n {
		bids = append(bids, tender.Bid{Amount: float64(1000 + i%3)})
	}
	return bids
}

func TestBadAmountsLeaveNoPredictorAndSayWhy(t *testing.T) {
	for reason, bids := range map[string][]tender.Bid{
		"the bid of B has the amount -1": {{Amount: 5}, {Amount: -1, BidderName: "B"}, {Amount: 6}},
		"has the amount 0":               {{Amount: 5}, {Amount: 0}},
		"has the amount +Inf":            {{Amount: 5}, {Amount: math.Inf(1)}},
		"has no amount":                  {{Amount: 5}, {Amount: math.NaN()}},
		"could not be read: row 3":       {{Amount: 5}, {Amount: 6, Fault: "row 3"}},
		"(CHF and EUR)":                  {{Amount: 5, Currency: "EUR"}, {Amount: 6, Currency: "chf"}},
		"no bids":                        {{Amount: 5, Status: tender.BidInvited}},
		"5001 bids: the limit is 5000":   many(5001),
	} {
		if r := featuresOf(bids...); !strings.Contains(r.Obstacle, reason) || !math.IsNaN(r.Predictors[screens.CV]) {
			t.Errorf("obstacle %q and CV %v, want %q", r.Obstacle, r.Predictors[screens.CV], reason)
		}
	}
}

func TestWhatCountsIsNoted(t *testing.T) {
	r := featuresOf(tender.Bid{Amount: 5, BidderID: "a"}, tender.Bid{Amount: 6, BidderID: "a", Status: tender.BidDisqualified},
		tender.Bid{Amount: 7, Status: tender.BidPending}, tender.Bid{Amount: -1, Status: tender.BidWithdrawn})
	notes := strings.Join(r.Notes, "; ")
	if r.Predictors[screens.NbrBids] != 2 || !strings.Contains(notes, "invited: 1 of 4 bids") || !strings.Contains(notes, "one is screened: 1 of 4") {
		t.Errorf("%v bids count; notes: %s", r.Predictors[screens.NbrBids], notes)
	}
	if r := featuresOf(many(201)...); !r.Sampled || !strings.Contains(r.Notes[0], "200 of the 201") {
		t.Errorf("sampled %v; notes: %q", r.Sampled, r.Notes)
	}
}

func TestAnOrdinaryTenderAllocatesNothing(t *testing.T) {
	o := featuresOf(many(6)...).Opening
	var e score.Extractor
	var r tender.Features
	if n := testing.AllocsPerRun(10, func() { e.Extract(&o, 0, &r) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func ExampleExtractor() {
	opening := tender.Opening{TenderID: "T-1", Bids: []tender.Bid{{Amount: 110}, {Amount: 100}, {Amount: 120}}}
	fmt.Println(opening.Normalize())
	var extractor score.Extractor
	var record tender.Features
	extractor.Extract(&opening, 0, &record)
	fmt.Printf("%v %.2f\n", record.Assessable(), record.Predictors[screens.SPD])
	// Output:
	// <nil>
	// true 0.20
}

func TestReasonsAreCountedWithoutTheirFirmsAndCurrencies(t *testing.T) {
	kinds := map[string]int{}
	for _, firm := range []string{"Alder", "Birch"} {
		for _, b := range []tender.Bid{{Amount: math.NaN()}, {Amount: -1}, {Amount: 5, Currency: firm}, {Fault: firm + " is not a number"}} {
			b.BidderID = firm
			kinds[score.KindOfReason(featuresOf(b, tender.Bid{Amount: 4, Currency: "EUR"}).Obstacle)]++
		}
	}
	if len(kinds) != 4 || kinds["a bid has no amount"] != 2 {
		t.Errorf("the kinds are %v", kinds)
	}
}
