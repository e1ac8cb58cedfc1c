package recommendations

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/shareddata"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// daily has an award a day, with the winners given.
func daily(days int, winner func(day int) string) *Data {
	d := &Data{}
	for day := range days {
		n := tender.Notice{Market: "m", TenderID: fmt.Sprint(day), Date: tender.NewDate(2024, 1, 1) + tender.Date(day), Title: "Paper"}
		d.Awards = append(d.Awards, tender.Award{Notice: n, WinnerID: winner(day)})
	}
	return d
}

// Of the last four awards, one goes to a company that the first sixteen never saw.
func Example() {
	d := daily(20, func(int) string { return "usual" })
	d.Awards[19].WinnerID = "first-timer"
	r, _ := Run(context.Background(), d, Options{Split: Latest})
	fmt.Println(r.Trained, r.Tested, r.Default.Top, r.Forest.Top)
	// Output: 16 4 [0.75 0.75 0.75 0.75] [0.75 0.75 0.75 0.75]
}

func TestNeitherLaterBidsNorARegisterOfWinnersGiveAWinnerAway(t *testing.T) {
	d := daily(20, func(day int) string { return []string{"old", "late"}[day/16] })
	for _, a := range d.Awards {
		d.Openings = append(d.Openings, tender.Opening{Key: a.Key, Date: a.Date, Bids: []tender.Bid{{BidderID: a.WinnerID}}})
		d.Companies = append(d.Companies, tender.Company{Market: "m", CompanyID: a.WinnerID, Active: true, ActivityCodes: []string{"x:1"}})
	}
	d.Openings = append(d.Openings, tender.Opening{Market: "m", TenderID: "unawarded", Date: d.Awards[17].Date, Bids: []tender.Bid{{BidderID: "late"}}})
	r, err := Run(t.Context(), d, Options{Split: Latest})
	if err != nil || r.Default.Top[3] != 0 || r.Groups[4].Accuracy != 0 || r.SeenBefore != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
	d.Companies = append(d.Companies[15:17], tender.Company{Market: "m", CompanyID: "never won"})
	if r, err = Run(t.Context(), d, Options{Split: Latest}); err != nil || r.Default.Top[1] != 1 || r.Groups[0] != (Group{"very-low", 1, 2, 2}) {
		t.Errorf("with a true register, got %+v, %v", r, err)
	}
}

func TestATendersLotsStayOnOneSide(t *testing.T) {
	d := daily(60, func(int) string { return "a" })
	for i := range d.Awards {
		d.Awards[i].TenderID, d.Awards[i].LotID = fmt.Sprint(i%12), fmt.Sprint(i)
	}
	for _, split := range []Split{Random, Latest} {
		v, err := d.divide(split, 1)
		if err != nil || len(v.tests) != 10 || len(slices.CompactFunc(v.tests, func(a, b *trial) bool { return a.TenderID == b.TenderID })) != 2 {
			t.Errorf("%s: got %+v, %v", split, v, err)
		}
	}
}

func TestAwardsThatCannotBeSplitAreRefused(t *testing.T) {
	d := daily(4, func(int) string { return "a" })
	if _, err := d.divide(Random, 0); err == nil {
		t.Error("four tenders were split")
	}
	d.Awards = d.Awards[:1]
	if _, err := d.divide(Latest, 0); !errors.Is(err, ErrUndated) {
		t.Errorf("got %v", err)
	}
}

// The recalls of a, b and c are 2/3, 0 and 0. The precisions of a, b, c and d are 2/3, 0, 0 and 0.
func TestTheMeasuresMatchACaseWorkedOutByHand(t *testing.T) {
	var outcomes []outcome
	for _, c := range [][]string{{"a", "a"}, {"a", "a"}, {"a", "b", "a"}, {"b", "a", "b"}, {"c", "d"}} { // the winner, then the list
		outcomes = append(outcomes, outcome{trial: &trial{Notice: &tender.Notice{}, winners: c[:1]}, ranked: c[1:]})
	}
	m, _ := methods(outcomes)
	if m.Top != [...]float64{0.4, 0.8, 0.8, 0.8} || math.Abs(m.BalancedAccuracy-2.0/9) > 1e-12 || math.Abs(m.MacroPrecision-1.0/6) > 1e-12 {
		t.Errorf("got %+v", m)
	}
}

func TestDiscountsAreMediansByOffers(t *testing.T) {
	d := daily(6, func(int) string { return "a" })
	for i, a := range [][2]float64{{1, 100}, {3, 50}, {3, 75}, {3, 90}, {45, 25}, {math.NaN(), 1}} {
		d.Awards[i].Estimate, d.Awards[i].Offers, d.Awards[i].AwardAmount = 100, a[0], a[1]
	}
	if got := d.Discounts(); !slices.Equal(got, []Discount{{1, 1, 0}, {3, 3, 0.25}, {MostOffers, 1, 0.75}}) {
		t.Errorf("got %v", got)
	}
}

// The forest's floors are 1.5 points under what an independent implementation reaches.
func TestSwedensLatestAwards(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains on thousands of awards")
	}
	awards, err := read.ReadAwards(read.Files(shareddata.Path(t, "data/awards/sweden.csv")), read.Options{Report: &read.Report{}})
	if err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), &Data{Awards: awards}, Options{Split: Latest})
	if err != nil {
		t.Fatal(err)
	}
	if r.Default.Top[1] < 0.23 || r.Default.Top[3] < 0.40 || r.Forest.Top[1] < 0.053 || r.Forest.Top[3] < 0.156 {
		t.Errorf("the default reaches %.3f, and the forest %.3f", r.Default.Top, r.Forest.Top)
	}
}
