package tenders

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/tenders/learn"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func made(id int, collusive bool, members int, amounts ...float64) labelledTender {
	opening := tender.Opening{TenderID: strconv.Itoa(id)}
	for _, amount := range amounts {
		opening.Bids = append(opening.Bids, tender.Bid{Amount: amount})
	}
	k := labelledTender{score.Example{Record: new(tender.Features), Collusive: collusive}, members}
	new(score.Extractor).Extract(&opening, 0, k.Record)
	return k
}

func TestSamplesGoByMembersAndOutsiders(t *testing.T) {
	for _, c := range []struct {
		collusive     bool
		members, bids int
		want          string
	}{
		{true, 4, 4, "[all any-bids complete strong]"},
		{true, 4, 5, "[all any-bids strong 2+ 4+]"},
		{true, 3, 5, "[all any-bids 2+]"},
		{true, 1, 4, "[all any-bids]"},
		{true, 3, 3, "[any-bids]"},
		{false, 0, 4, "[all any-bids complete strong 2+ 4+]"},
		{false, 0, 3, "[any-bids]"},
	} {
		k := made(0, c.collusive, c.members, []float64{1, 2, 3, 4, 5}[:c.bids]...)
		got := slices.DeleteFunc([]Sample{All, AnyBids, Complete, Strong, "2+", "4+"}, func(s Sample) bool { return !s.takes(k) })
		if fmt.Sprint(got) != c.want {
			t.Errorf("%+v is in %v", c, got)
		}
	}
}

func TestTheRandomSplitIsBalancedAndDrawsEveryTender(t *testing.T) {
	var all tenders
	for i := range 140 {
		all = append(all, made(i, i < 40, 0, 1, 2))
	}
	tested := map[labelledTender]bool{}
	for seed := range uint64(100) {
		training, test := all.atRandom(seed)
		if got := fmt.Sprint(training.counts(), ", ", test.counts()); got != "30 collusive and 30 competitive, 10 collusive and 10 competitive" {
			t.Fatal(got)
		}
		for _, k := range test {
			tested[k] = true
			if slices.Contains(training, k) {
				t.Fatalf("tender %s is on both sides", k.Record.TenderID)
			}
		}
	}
	if len(tested) != len(all) {
		t.Errorf("only %d tenders were ever tested", len(tested))
	}
}

func TestTheLotsOfATenderAreNeverOnBothSides(t *testing.T) {
	var all tenders
	for i := range 210 {
		all = append(all, made(i/7, i%3 == 0, 0, 1, 2))
	}
	for seed := range uint64(20) {
		training, test := all.atRandom(seed)
		for _, k := range test {
			if !training.holds(25) || slices.ContainsFunc(training, func(l labelledTender) bool { return l.Record.TenderID == k.Record.TenderID }) {
				t.Fatalf("seed %d leaves %v, or a lot of tender %s", seed, training.counts(), k.Record.TenderID)
			}
		}
	}
}

func TestADayIsNeverCutInTwo(t *testing.T) {
	for want, days := range map[int][]tender.Date{6: {8, 7, 6, 5, 4, 3, 2, 1}, 7: {1, 1, 1, 2, 2, 2, 2, 3}, 1: {2, 1, 2, 2}, 0: {5, 5, 5}} {
		dated := each(days, func(day tender.Date) labelledTender {
			k := made(0, true, 0, 1, 2)
			k.Record.Date = day
			return k
		})
		earlier, later, first := tenders(dated).cutByDate()
		if len(earlier) != want || len(later) != len(days)-want || slices.ContainsFunc(earlier, func(k labelledTender) bool { return k.Record.Date >= first }) {
			t.Errorf("%v: %d are earlier than day %d; want %d", days, len(earlier), first, want)
		}
	}
}

func TestTheRuleNeedsCloseBidsAndAGap(t *testing.T) {
	j, _ := ruleOfThumb.judge(t.Context(), nil, tenders{
		made(0, true, 0, 100, 105, 106, 107), // CV 0.030, RD 5
		made(0, true, 0, 100, 101, 102, 103), // RD exactly 1
		made(0, true, 0, 100, 120, 121, 122), // CV 0.091
		made(0, true, 0, 100, 110, 110, 110), // RD undefined
	}.records(), 0)
	if !slices.Equal(j.flagged, []bool{true, false, false, false}) {
		t.Errorf("got %v", j.flagged)
	}
}

// Of the eight pairs of a collusive and a competitive tender, six are in order and one ties.
func TestFiguresMatchThoseWorkedOutByHand(t *testing.T) {
	labels := []bool{true, true, false, false, false, false}
	o := newOutcome(judgement{scores: []float64{0.9, 0.4, 0.6, 0.4, 0.2, 0.1}, flagged: []bool{true, false, true, false, false, false}}, labels)
	if got := []float64{o.curve[0], o.curve[curveSteps/4], o.curve[3*curveSteps/8], o.curve[curveSteps]}; !slices.Equal(got, []float64{0.5, 0.5, 0.75, 1}) {
		t.Errorf("the curve passes through %v", got)
	}
	o.merge(newOutcome(judgement{scores: []float64{1, 1, 0, 0, 0, 0}, flagged: labels}, labels))
	want := map[*evaluate.Measure]float64{
		auc: (6.5/8 + 1) / 2, correct: (0.625 + 1) / 2, deviation: 0.375 / math.Sqrt2,
		caught: 0.75, cleared: 0.875, precision: 0.02 * 0.75 / (0.02*0.75 + 0.98*0.125),
	}
	for _, f := range o.figures(group{}) {
		if !(math.Abs(f.Value-want[f.Measure]) < 1e-12) {
			t.Errorf("%s is %v; want %v", f.Name, f.Value, want[f.Measure])
		}
	}
}

func TestLeavesAreSpelledWithTheirNarrowestThresholds(t *testing.T) {
	leaf := learn.Tree{{Left: -1, Share: 0.9}, {Left: -1, Share: 0.1}}
	tree := learn.Tree{
		{Predictor: 0, Threshold: 0.06, Left: 1, Right: 2, UndefinedLeft: true},
		{Predictor: 0, Threshold: 0.02, Left: 3, Right: 4, UndefinedLeft: true},
		{Predictor: 1, Threshold: float32(math.Inf(1)), Left: 5, Right: 6},
		leaf[0], {Predictor: 1, Threshold: 1.5, Left: 7, Right: 8}, leaf[1], leaf[0], leaf[1], leaf[0],
	}
	var got []string
	spellLeaves(tree, 0, []span{everything, everything}, func(rule string, _ int, _ float64) { got = append(got, rule) })
	if want := []string{
		"flag: cv <= 0.02",
		"clear: 0.02 < cv <= 0.06 and rd <= 1.5",
		"flag: 0.02 < cv <= 0.06 and rd > 1.5 (or undefined)",
		"clear: cv > 0.06 and rd defined",
		"flag: cv > 0.06 and rd undefined",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
