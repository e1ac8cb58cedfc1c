package score_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestEveryFlagHasReasonsDriversAndASubgroup(t *testing.T) {
	m := withCartels(t, "a", 1)
	for _, with := range []*score.Model{score.Starter(), train(t, m)} {
		out := m.screen(with)
		if flaggedShare(out) < 0.05 {
			t.Fatalf("%s flags too few to tell", with.ID())
		}
		for i, a := range out {
			if a.Model != with.ID() || a.Calibrated || !(a.Score >= 0 && a.Score <= 1) || (a.Score > a.Threshold) != (a.Status == tender.Flagged) {
				t.Fatalf("got %+v", a)
			}
			if a.Status != tender.Flagged {
				continue
			}
			text := strings.Join(a.Reasons, "\n")
			compared := regexp.MustCompile(`this market's (median is|comparable tenders)|rivals' bids would|as cover bids would|rivals would`).MatchString(text)
			if !compared || strings.Contains(text, "undefined") || !strings.Contains(text, "not proof") || strings.Contains(text, "probab") ||
				strings.Contains(text, "NaN") || !mentions(a.Notes, "unverified") || len(a.Drivers) == 0 || len(a.Subgroup) < 2 {
				t.Fatalf("got %+v", a)
			}
			for k := 1; k < len(a.Drivers); k++ {
				if a.Drivers[k].Contribution > a.Drivers[k-1].Contribution {
					t.Fatalf("the strongest driver is not first: %+v", a.Drivers)
				}
			}
			for _, place := range a.Subgroup {
				if name := m[i].Bids[place].Bidder(); !strings.Contains(text, name) {
					t.Fatalf("%s is not named in %s", name, text)
				}
			}
		}
	}
}

func TestTheSubgroupLeavesOutOutsidersAndWithdrawnBids(t *testing.T) {
	m := market{bidding(100, 100.1, 100.2, 100.3, 100.4, 100.5, 100.6, 109)}.changed(func(o *tender.Opening) { o.Bids[2].Status = tender.BidWithdrawn })
	a := m[0].alone(score.Starter())
	if !slices.Equal(a.Subgroup, []int{0, 1, 3, 4, 5, 6}) || !mentions(a.Reasons, "6 of the 7 bids (A; B; D; E; F; G), within 0.6%") {
		t.Errorf("got %+v", a)
	}
	if len(a.Notes) < 2 || a.Notes[0] != m[0].Notes[0] || len(m[0].Notes) != 1 {
		t.Errorf("the record's notes %q become %q", m[0].Notes, a.Notes)
	}
}

func TestSubgroupsHoldMostlyColluders(t *testing.T) {
	source, err := simulate.New(simulate.Config{Seed: 2, Regions: 2, Trades: 2, Cartels: 4, Styles: []simulate.Style{{Cover: simulate.SpacedCover}, {Cover: simulate.CloseCover}}})
	if err != nil {
		t.Fatal(err)
	}
	// The default budget flags mostly tenders in which the outsiders happen to bid near the cartel.
	for budget, margin := range map[float64]float64{score.DefaultBudget: 0.1, 0.5: 0.25} {
		var named stats.Tally
		for truth := range source.Tenders() {
			m := market{{Features: extract(truth.Opening)}}
			if a := m.assess(score.Starter(), nil, budget)[0]; truth.Rigged && a.Status == tender.Flagged {
				for i, bid := range m[0].Bids {
					named.Add(slices.Contains(truth.Colluders, bid.BidderID), slices.Contains(a.Subgroup, i))
				}
			}
		}
		colluders, outsiders := named.CatchRate(), named.FalseAlarmRate()
		t.Logf("budget %v: named %.2f of colluders and %.2f of outsiders", budget, colluders, outsiders)
		if !(colluders > 0.85 && outsiders < colluders-margin) {
			t.Error("the subgroup does not tell colluders from outsiders")
		}
	}
}

func TestWhatCannotBeAssessedHasAReasonAndNoScore(t *testing.T) {
	for reason, k := range map[string]known{
		"only one bid":                    bidding(100),
		"not a positive":                  bidding(100, -1, 102),
		`the award rule is "average-bid"`: market{bidding(100, 101, 102)}.changed(averageBid)[0],
	} {
		if a := k.alone(score.Starter()); a.Status != tender.NotAssessable || !math.IsNaN(a.Score) || !math.IsNaN(a.Threshold) || !mentions(a.Reasons, reason) {
			t.Errorf("want %q, got %+v", reason, a)
		}
	}
}

func TestExtremeAmountsGiveAScore(t *testing.T) {
	for _, k := range []known{bidding(1e-300, 1, 1e300), bidding(1e-300, 1e300, 1e300, 1e300), bidding(1e308, 1.001e308, 1.002e308), bidding(2, 2)} {
		if a := k.alone(score.Starter()); !(a.Score >= 0 && a.Score <= 1) || mentions(a.Reasons, "Inf") {
			t.Errorf("%s gives %+v", k.TenderID, a)
		}
	}
}

func TestASmallBaselineIsLikeNoneAndTheNotesSaySo(t *testing.T) {
	m := scattered(score.MinBaselineTenders, 4, 0.03)
	without := m.against(score.Starter(), nil)
	if small := m.assess(score.Starter(), m[1:], score.DefaultBudget); fmt.Sprint(small) != fmt.Sprint(without) || !mentions(small[0].Notes, "no market baseline") {
		t.Errorf("a small baseline gives %+v, and none %+v", small[0], without[0])
	}
	if enough := m.screen(score.Starter())[0]; mentions(enough.Notes, "baseline") || enough.Score == without[0].Score {
		t.Errorf("a baseline that is large enough gives %+v", enough)
	}
}

func TestResultsDoNotDependOnBatchesOrGoroutines(t *testing.T) {
	a := withCartels(t, "a", 1)
	all := slices.Concat(a, slices.Concat(withCartels(t, "b", 2), a).shuffled(1))
	with := train(t, a)
	scorer := score.Scorer{Model: with, BaselineOf: all.baselines(), Budget: score.DefaultBudget}
	records := all.records()
	want := scorer.Append(nil, records...)
	var group sync.WaitGroup
	for _, size := range []int{1, 7, 600} {
		group.Go(func() {
			got := slices.Clone(want)
			slices.Reverse(got) // nothing of an earlier assessment may remain
			got = got[:0]
			for batch := range slices.Chunk(records, size) {
				got = scorer.Append(got, batch...)
			}
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("batches of %d give other results", size)
			}
		})
	}
	group.Wait()
}

func TestClearTendersCostNoAllocation(t *testing.T) {
	m := withCartels(t, "a", 1)
	baselines := m.baselines()
	for _, with := range []*score.Model{score.Starter(), train(t, m)} {
		out := m.screen(with)
		var quiet market
		for i, a := range out {
			if a.Status == tender.Clear && len(m[i].Notes) == 0 {
				quiet = append(quiet, m[i])
			}
		}
		records := quiet.records()
		scorer := score.Scorer{Model: with, BaselineOf: baselines, Budget: score.DefaultBudget}
		room := make([]tender.Score, 0, len(records))
		// The race detector empties pools at random, so a call may have to grow its batch anew.
		if allocations := testing.AllocsPerRun(20, func() { scorer.Append(room, records...) }); allocations > float64(len(records))/10 {
			t.Errorf("%s allocates %v times for %d clear tenders", with.ID(), allocations, len(records))
		}
	}
}

func TestCheckBudget(t *testing.T) {
	for budget, good := range map[float64]bool{0.001: true, 0.05: true, 0.5: true, 0: false, -0.1: false, 5: false, math.NaN(): false} {
		if err := score.CheckBudget(budget); (err == nil) != good {
			t.Errorf("a budget of %v gives %v", budget, err)
		}
	}
}

func BenchmarkAssess(b *testing.B) {
	m := simulated(b, simulate.Config{Seed: 1, Tenders: 10_000, Cartels: 8})
	records := m.records()
	baselines := m.baselines()
	room := make([]tender.Score, 0, len(m))
	for _, with := range []*score.Model{score.Starter(), must(b)(score.Train(b.Context(), m.examples(), baselines, score.Options{}))} {
		b.Run(with.Card().Kind, func(b *testing.B) {
			for b.Loop() {
				score.Scorer{Model: with, BaselineOf: baselines, Budget: score.DefaultBudget}.Append(room, records...)
			}
			b.ReportMetric(float64(b.N*len(m))/b.Elapsed().Seconds(), "tenders/s")
		})
	}
}
