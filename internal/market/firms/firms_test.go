package firms_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/firms"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func Example() {
	score, parts := firms.Score(firms.Signals{Tenders: []float64{0.97, 0.99, 0.9, 0.96}, CNN: math.NaN(), CoBidding: 0.7})
	fmt.Println(score, parts)
	// Output: 0.7889 [{tenders 0.849 0.7} {cnn NaN 0.15} {co-bidding 0.7 0.15}]
}

// assess returns the profile of the firm a, leaving groups aside.
func assess(t *testing.T, series ...[]*tender.Score) *tender.Profile {
	t.Helper()
	network := markettest.Network(append(series, markettest.Honest(300))...)
	var plots firms.Plots
	if err := plots.Update(t.Context(), network.Market, interaction.Starter()); err != nil {
		t.Fatal(err)
	}
	for p := range firms.Profiles(network, nil, &plots) {
		if p.BidderID == "a" {
			return p
		} else if p.Status == tender.Flagged {
			t.Errorf("%s is flagged", p.BidderID)
		}
	}
	t.Fatal("there is no such firm")
	return nil
}

var usual = markettest.Always("a=100 =104 =111 =130")

func TestStatusFollowsTheEvidence(t *testing.T) {
	for _, c := range []struct {
		tenders int
		score   float64
		want    tender.Status
	}{
		{firms.MinTenders - 1, 0.99, tender.NotAssessable}, {firms.MinTenders, 0.5, tender.Clear},
		{100, 0.94, tender.Clear}, {100, math.NaN(), tender.Clear}, {10, 0.99, tender.Flagged},
	} {
		p := assess(t, markettest.Series("t", 0, c.tenders, c.score, usual))
		if p.Status != c.want || math.IsNaN(p.Score) != (c.want == tender.NotAssessable) || (len(p.Reasons) == 0) != (c.want == tender.Clear) {
			t.Errorf("%d tenders that score %v: %s with the score %v, because %q", c.tenders, c.score, p.Status, p.Score, p.Reasons)
		}
	}
}

func TestAFirmThatOnlySometimesLandsAmongCoverBidsIsNotFlagged(t *testing.T) {
	tenders := markettest.Series("t", 0, 60, 0.99, markettest.Always("=100 =104 =104.1 a=130"))
	for _, s := range tenders[:24] {
		s.Subgroup = s.Subgroup[:3]
	}
	if p := assess(t, tenders); p.Status != tender.Clear || p.Firm.Flagged != 60 || !strings.Contains(p.Evidence[0].Text, "not held against it") {
		t.Errorf("%s, with %d flagged tenders and %v", p.Status, p.Firm.Flagged, p.Evidence)
	}
}

func TestOneBadYearIsNotLostAmongGoodOnes(t *testing.T) {
	p := assess(t, markettest.Series("t", 0, 200, 0.3, usual), markettest.Series("t", 400, 12, 0.99, usual), markettest.Series("t", 800, 200, 0.3, usual))
	if p.Status != tender.Flagged || p.Firm.Parts[0].Score < 0.9 || !strings.Contains(p.Reasons[0], "12 scored tenders in 2021") || len(p.Firm.Periods) != 3 {
		t.Errorf("%s with the parts %v, because %q", p.Status, p.Firm.Parts, p.Reasons)
	}
	if bad := markettest.Series("t", 400, 12, 0.99, usual); p.Firm.FlagsFrom != bad[0].Date || p.Firm.FlagsTo != bad[11].Date {
		t.Errorf("the flags are from %s to %s", p.Firm.FlagsFrom, p.Firm.FlagsTo)
	}
}

func TestUndatedTendersFormOnePeriod(t *testing.T) {
	tenders := markettest.Series("t", 0, 800, 0.5, usual)
	for _, s := range tenders[:795] {
		s.Date = 0
	}
	if got := assess(t, tenders).Firm.Periods; len(got) != 2 || got[0].Year != 0 || got[0].Tenders != 795 || math.IsNaN(got[0].CNN) || got[1].Year != 2022 {
		t.Errorf("the periods are %+v", got)
	}
}

func TestEqualBidsAreScoredButNotPlotted(t *testing.T) {
	p := assess(t, markettest.Series("t", 0, 10, 0.99, markettest.Always("a=100 =100 =100")))
	if !(p.Score > 0.5 && p.Score < 1) || !math.IsNaN(p.Firm.Parts[1].Score) || p.Firm.Wins != 0 || p.RedFlags[0].Code != "R028" {
		t.Errorf("the score is %v with the parts %v, %d wins and %v", p.Score, p.Firm.Parts, p.Firm.Wins, p.RedFlags)
	}
}

func TestEachSignalRaisesTheScore(t *testing.T) {
	score := func(tenders, cnn, coBidding float64) float64 {
		s, _ := firms.Score(firms.Signals{Tenders: []float64{tenders}, CNN: cnn, CoBidding: coBidding})
		return s
	}
	if base := score(0.5, 0.5, 0.5); !(min(score(0.9, 0.5, 0.5), score(0.5, 0.9, 0.5), score(0.5, 0.5, 0.9)) > base) {
		t.Error("a signal has no effect")
	}
	if got := score(math.NaN(), math.NaN(), math.NaN()); got != 0.5 {
		t.Errorf("with no signal the score is %v", got)
	}
}
