package redflags_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/internal/market/redflags"
)

// bench/redflags compares whole markets with Cardinal. The values here are worked out from the definitions.

func Example() {
	fences := redflags.NewFences([]float64{0.08, 0.09, 0.1, 0.1, 0.11, 0.12}, nil) // the market's gaps
	facts, _ := redflags.Read(&markettest.New("T-1", 0, 0.5, "a=100 b=130 c=130").Opening, nil)
	tally := redflags.Tally{Fences: &fences}
	tally.Add(facts, redflags.Anyone)
	for _, flag := range tally.Flags(redflags.Record{}) {
		fmt.Println(flag.Code, flag.Text)
	}
	// Output:
	// R028 identical prices in 1 tender: different bidders asked the same price
	// R058 heavy discount in 1 tender: the winner was unusually far below the runner-up for this market
}

func codes(tally *redflags.Tally, record redflags.Record) (codes string) {
	for _, flag := range tally.Flags(record) {
		codes += flag.Code
	}
	return codes
}

func TestEachFlagFallsOnTheBiddersThatItIsAbout(t *testing.T) {
	for bids, want := range map[string]string{
		"a=100":             "[R018]",
		"a=100 a=100":       "[R018]",
		"a=100 b=101 c=120": "[R024 R024 ]",
		"a=100 b=110 c=110": "[ R028 R028]",
		"a=100 b=150 c=160": "[R058  ]",
		"a=100 a=101 b=110": "[  ]",
		"=100 =110":         "[ ]",
	} {
		facts, roles := redflags.Read(&markettest.New("T", 0, 0.5, bids).Opening, nil)
		var got []string
		for _, role := range roles {
			tally := redflags.Tally{Fences: &redflags.Fences{Close: 0.02, Discount: 0.3, Losing: math.NaN()}}
			tally.Add(facts, role)
			got = append(got, codes(&tally, redflags.Record{}))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", bids, got, want)
		}
	}
}

func TestFencesLieOneAndAHalfRangesPastTheQuartiles(t *testing.T) {
	// NumPy's quantile with method="median_unbiased" gives the quartiles 11 1/6 and 14 5/6.
	f := redflags.NewFences([]float64{16, 10, math.NaN(), 12, 14, 11, 13, 15}, nil)
	if math.Abs(f.Close-17.0/3) > 1e-9 || math.Abs(f.Discount-61.0/3) > 1e-9 {
		t.Errorf("got %+v", f)
	}
	if f := redflags.NewFences([]float64{0, 0, 0, 0, 0, 0, 0, 1}, nil); !math.IsNaN(f.Close) || !math.IsNaN(f.Discount) {
		t.Errorf("where most gaps are 0 there must be no fence, but got %+v", f)
	}
}

func TestASerialLoserIsBusyAndWinsFarLessThanTheRest(t *testing.T) {
	records := []redflags.Record{{Bids: 40, Wins: 0}, {Bids: 4, Wins: 0}, {Bids: 40, Wins: 10}}
	for i := range 12 {
		records = append(records, redflags.Record{Bids: 20, Wins: 5 + i%2})
	}
	fences := redflags.NewFences(nil, records)
	for i, want := range []string{"R025", "", ""} {
		if got := codes(&redflags.Tally{Fences: &fences}, records[i]); got != want {
			t.Errorf("%+v has %q, want %q", records[i], got, want)
		}
	}
}
