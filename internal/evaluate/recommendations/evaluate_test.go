package recommendations

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// daily has an award a day, with the winners given.
func daily(days int, winner func(day int) string) *recommend.Data {
	d := &recommend.Data{}
	for day := range days {
		n := tender.Notice{Market: "m", TenderID: fmt.Sprint(day), Date: tender.NewDate(2024, 1, 1) + tender.Date(day), Title: "Paper"}
		d.Awards = append(d.Awards, tender.Award{Notice: n, WinnerID: winner(day)})
	}
	return d
}

// run measures the latest split.
func run(t *testing.T, d *recommend.Data) (rows []evaluate.Row) {
	t.Helper()
	o := Options{Splits: []Split{Latest}, Progress: func(string, int, int) {}, Warn: func(string) {}}
	err := Run(t.Context(), d, o, func(s *evaluate.Section) error {
		rows = append(rows, s.Rows...)
		return nil
	})
	testenv.Must(t, err)
	return rows
}

// expect checks figures that are named by their sample, method and measure.
func expect(t *testing.T, rows []evaluate.Row, margin float64, want map[string]float64) {
	t.Helper()
	got := map[string]float64{}
	for _, r := range rows {
		for _, f := range r.Figures {
			got[r.Sample+" "+r.Method+" "+f.Name] = f.Value
		}
	}
	for name, value := range want {
		if figure, ok := got[name]; !ok {
			t.Errorf("there is no figure %q", name)
		} else if !(math.Abs(figure-value) <= margin) {
			t.Errorf("%s is %v, want %v within %v", name, figure, value, margin)
		}
	}
}

func TestAWinnerNeverSeenBeforeIsAMiss(t *testing.T) {
	d := daily(20, func(int) string { return "usual" })
	d.Awards[19].WinnerID = "first-timer"
	expect(t, run(t, d), 0, map[string]float64{"all ranked awards": 4, "all ranked top_1": 0.75, "all ranked top_30": 0.75, "all paper-forest top_30": 0.75})
}

func TestNeitherLaterBidsNorARegisterOfWinnersGiveAWinnerAway(t *testing.T) {
	d := daily(20, func(day int) string { return []string{"old", "late"}[day/16] })
	for _, a := range d.Awards {
		d.Openings = append(d.Openings, tender.Opening{Key: a.Key, Date: a.Date, Bids: []tender.Bid{{BidderID: a.WinnerID}}})
		d.Companies = append(d.Companies, tender.Company{Market: "m", CompanyID: a.WinnerID, Active: true, ActivityCodes: []string{"x:1"}})
	}
	d.Openings = append(d.Openings, tender.Opening{Market: "m", TenderID: "unawarded", Date: d.Awards[17].Date, Bids: []tender.Bid{{BidderID: "late"}}})
	expect(t, run(t, d), 0, map[string]float64{"all ranked top_30": 0, "all paper-very-high accuracy": 0, "all  winner_seen_before": 0})
	d.Companies = append(d.Companies[15:17], tender.Company{Market: "m", CompanyID: "never won"})
	expect(t, run(t, d), 0, map[string]float64{ // with a true register
		"all ranked top_5": 1, "all paper-very-low accuracy": 1, "all paper-very-low mean_group_size": 2, "all paper-very-low median_group_size": 2,
	})
}

func TestATendersLotsStayOnOneSide(t *testing.T) {
	d := daily(60, func(int) string { return "a" })
	for i := range d.Awards {
		d.Awards[i].TenderID, d.Awards[i].LotID = fmt.Sprint(i%12), fmt.Sprint(i)
	}
	for _, split := range []Split{Random, Latest} {
		v, err := divide(d, recommend.Identities{}, split, 1)
		if err != nil || len(v.tests) != 10 || len(slices.CompactFunc(v.tests, func(a, b *trial) bool { return a.TenderID == b.TenderID })) != 2 {
			t.Errorf("%s: got %+v, %v", split, v, err)
		}
	}
}

func TestAwardsThatCannotBeSplitAreRefused(t *testing.T) {
	d := daily(4, func(int) string { return "a" })
	if _, err := divide(d, recommend.Identities{}, Random, 0); err == nil {
		t.Error("four tenders were split")
	}
	d.Awards = d.Awards[:1]
	if _, err := divide(d, recommend.Identities{}, Latest, 0); !errors.Is(err, errUndated) {
		t.Errorf("got %v", err)
	}
}

// The recalls of a, b and c are 2/3, 0 and 0. The precisions of a, b, c and d are 2/3, 0, 0 and 0.
func TestTheMeasuresMatchACaseWorkedOutByHand(t *testing.T) {
	var outcomes []outcome
	for _, c := range [][]string{{"a", "a"}, {"a", "a"}, {"a", "b", "a"}, {"b", "a", "b"}, {"c", "d"}} { // the winner, then the list
		outcomes = append(outcomes, outcome{trial: &trial{Notice: &tender.Notice{}, winners: c[:1]}, ranked: c[1:]})
	}
	expect(t, []evaluate.Row{sample{"all", outcomes}.rankedRow()}, 1e-12, map[string]float64{
		"all ranked top_1": 0.4, "all ranked top_5": 0.8, "all ranked top_30": 0.8, "all ranked balanced_accuracy": 2.0 / 9, "all ranked macro_precision": 1.0 / 6,
	})
}

func TestDiscountsAreMediansByOffers(t *testing.T) {
	d := daily(6, func(int) string { return "a" })
	for i, a := range [][2]float64{{1, 100}, {3, 50}, {3, 75}, {3, 90}, {45, 25}, {math.NaN(), 1}} {
		d.Awards[i].Estimate, d.Awards[i].Offers, d.Awards[i].AwardAmount = 100, a[0], a[1]
	}
	expect(t, discounts(d).Rows, 0, map[string]float64{
		"offers 1  awards": 1, "offers 1  median_discount": 0, "offers 3  awards": 3, "offers 3  median_discount": 0.25,
		"offers 20 or more  awards": 1, "offers 20 or more  median_discount": 0.75,
	})
}

// The figures are those of docs/results.md and the README, for the latest split. The margin allows for processors that round otherwise.
func TestPublicAwardsGiveThePublishedShares(t *testing.T) {
	for country, want := range map[string][6]float64{
		"sweden": {0.102, 0.269, 0.434, 0.029, 0.080, 0.195},
		"spain":  {0.281, 0.441, 0.572, 0.154, 0.283, 0.387},
	} {
		t.Run(country, func(t *testing.T) {
			if country == "spain" {
				testenv.Full(t, "takes three minutes of CPU")
			}
			options := read.Options{Report: &read.Report{}}
			awards, err := read.ReadAwards(read.Files(testenv.Shared(t, "data/awards/"+country+".csv")), options)
			testenv.Must(t, err)
			companies, err := read.ReadCompanies(read.Files(testenv.Shared(t, "data/awards/"+country+"-companies.csv")), options)
			testenv.Must(t, err)
			expect(t, run(t, &recommend.Data{Awards: awards, Companies: companies}), 0.007, map[string]float64{
				"all ranked top_1": want[0], "all ranked top_5": want[1], "all ranked top_30": want[2],
				"all paper-forest top_1": want[3], "all paper-forest top_5": want[4], "all paper-forest top_30": want[5],
			})
		})
	}
}
