package tenders_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/tenders"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func Example() {
	ctx, all := context.Background(), simulated("roads", 200, 1)
	markets, _ := tenders.Load(ctx, &score.Run{Tenders: all}, all)
	options := tenders.Options{Parts: []tenders.Part{"overview"}, Trees: 20, Repeats: 2}
	_ = tenders.Run(ctx, markets, options, func(section *evaluate.Section) error {
		fmt.Println(section.Title)
		return nil
	})
	// Output:
	// The tenders
	// the paper's methods, over 2 random splits
}

type labelled struct {
	tender.Opening
	label   tender.Label
	members int
}

// file is tenders with their truth.
type file []labelled

func (f file) Len() int                 { return len(f) }
func (f file) Label(i int) tender.Label { return f[i].label }
func (f file) Members(i int) int        { return f[i].members }
func (f file) Size(i int) int           { return len(f[i].Bids) }
func (f file) Opening(i int, into *tender.Opening) int64 {
	return score.Openings{f[i].Opening}.Opening(0, into)
}

func (f file) Key(i int) tender.Key {
	var o tender.Opening
	f.Opening(i, &o)
	return o.Key
}

func (f file) Outline(i int, into *tender.Opening) int64 { return f.Opening(i, into) }

func (f file) with(change func(i int, l *labelled)) file {
	f = slices.Clone(f)
	for i := range f {
		change(i, &f[i])
	}
	return f
}

// simulated has a tender a day, of five bids. Every other one is rigged, and its bids are a tenth as far apart.
func simulated(market string, count int, seed uint64) (f file) {
	dice := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		l := labelled{label: tender.Competitive,
			Market: market, TenderID: strconv.Itoa(i), Date: tender.NewDate(2020, 1, 1+i), Category: "ab"[i/2%2:][:1]}
		spread := 0.1
		if i%2 == 0 {
			l.label, l.members, spread = tender.Collusive, 4+i/4%2, 0.01
		}
		for range 5 {
			l.Bids = append(l.Bids, tender.Bid{Amount: 1000 * math.Exp(spread*dice.NormFloat64())})
		}
		if err := l.Normalize(); err != nil {
			panic(err)
		}
		f = append(f, l)
	}
	return f
}

func invert(_ int, l *labelled) {
	l.label = map[tender.Label]tender.Label{tender.Collusive: tender.Competitive, tender.Competitive: tender.Collusive}[l.label]
}

// report holds figures under "part market sample method predictors detail measure", less the empty ones.
type report struct {
	figures map[string]float64
	text    string
}

func quick(parts ...tenders.Part) tenders.Options {
	return tenders.Options{Parts: parts, Trees: 15, Repeats: 2, Predictors: []screens.Set{screens.M1}}
}

func attempt(ctx context.Context, all score.Tenders, truth tenders.Truth, o tenders.Options) (report, error) {
	markets, err := tenders.Load(ctx, &score.Run{Tenders: all}, truth)
	if err != nil {
		return report{}, err
	}
	figures := map[string]float64{}
	var text strings.Builder
	printer := evaluate.Printer{Out: &text, Format: tables.Table}
	err = tenders.Run(ctx, markets, o, func(s *evaluate.Section) error {
		for _, r := range s.Rows {
			for _, f := range r.Figures {
				if !math.IsNaN(f.Value) {
					figures[strings.Join(strings.Fields(fmt.Sprintln(s.Part, r.Market, r.Sample, r.Method, r.Predictors, r.Detail, f.Name)), " ")] = f.Value
				}
			}
		}
		return printer.Print(s)
	})
	return report{figures, text.String()}, err
}

func run(t *testing.T, f file, o tenders.Options) report {
	t.Helper()
	r, err := attempt(t.Context(), f, f, o)
	if err != nil {
		t.Fatal(err, "\n", r.text)
	}
	return r
}

func (r report) expect(t *testing.T, low, high float64, names ...string) {
	t.Helper()
	for _, name := range names {
		if got, ok := r.figures[name]; !ok {
			t.Errorf("there is no figure %q in\n%s", name, r.text)
		} else if got < low || got > high {
			t.Errorf("%s is %.3f; want %.3f to %.3f", name, got, low, high)
		}
	}
}

func (r report) says(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(r.text, phrase) {
			t.Errorf("%q is missing from\n%s", phrase, r.text)
		}
	}
}

func TestEveryPartFindsAPlainCartel(t *testing.T) {
	r := run(t, append(simulated("n", 200, 1), simulated("s", 200, 2)...), quick(tenders.Everything))
	r.expect(t, 0.9, 1,
		"starter n all starter auc", "markets n all starter auc", "markets s all forest M1 auc", "markets s all low CV auc",
		"dates n all forest M1 from 2020-05-30 correct", "tree n all pruned tree CV, RD correct", "overview s all forest M1 correct",
		"protocol n complete forest M1 correct", "protocol n 2+ forest M1 correct", "categories n all forest M1 category b correct",
		"learners n all lasso M1 correct", "learners n all ensemble M1 correct")
	r.expect(t, 0.1, 0.6, "importances n all forest M1 cv importance")
	r.expect(t, -0.5, -0.01, "drop n all forest less best 3 M1 change") // CV, SPD and KS all measure the spread
	r.expect(t, 50, 50, "protocol n complete forest M1 collusive", "protocol n 2+ rule collusive")
	r.says(t, "flag: cv <= 0.0", "Skipped sample 3+: it is the same as sample 2+.", "Skipped sample 5+: it has 0 collusive and 100 competitive tenders")
}

// A forest of full trees recalls whatever it saw, so any leak would lift it above chance.
func TestLabelsThatMeanNothingScoreChanceEvenAmongIdenticalLots(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 3))
	var lots file
	for _, l := range simulated("n", 300, 1) {
		if dice.IntN(2) == 0 {
			invert(0, &l)
		}
		for _, l.LotID = range []string{"1", "2", "3"} {
			l.Date += 40
			lots = append(lots, l)
		}
	}
	o := quick("learners", "drop", "dates")
	o.Repeats = 4
	r := run(t, lots, o)
	r.expect(t, 0.38, 0.62, "learners n all forest M1 auc", "learners n all lasso M1 auc", "learners n all ensemble M1 auc", "drop n all forest less best 3 M1 auc")
	r.expect(t, 0.38, 0.62, "dates n all forest M1 from 2020-11-01 auc")
}

func TestALeftOutMarketsLabelsTeachNothing(t *testing.T) {
	north, south := simulated("n", 200, 1), simulated("s", 400, 2)
	straight, inverted := run(t, slices.Concat(north, south), quick("markets")), run(t, slices.Concat(north, south.with(invert)), quick("markets"))
	for _, name := range []string{"markets s all starter auc", "markets s all forest M1 auc", "markets s all starter correct"} {
		inverted.expect(t, 1-straight.figures[name]-1e-9, 1-straight.figures[name]+1e-9, name)
	}
}

func TestLaterTendersTeachNothing(t *testing.T) {
	r := run(t, simulated("n", 200, 1).with(func(i int, l *labelled) {
		if i >= 150 {
			invert(i, l)
		}
	}), quick("dates"))
	r.expect(t, 0, 0.06, "dates n all forest M1 from 2020-05-30 correct")
}

func TestLabelsThatCoverPeriodsAreCutEachAtItsOwnDay(t *testing.T) {
	r := run(t, simulated("n", 200, 1).with(func(i int, l *labelled) { l.Date += tender.Date(i % 2 * 1000) }), quick("dates"))
	r.expect(t, 25, 25, "dates n all forest M1 a cut for each label collusive", "dates n all forest M1 a cut for each label competitive")
	r.says(t, "the date alone gives AUC 1.000", "one cut: it leaves 100 collusive and 50 competitive tenders before")
}

func TestFiguresDependOnTheSeedAlone(t *testing.T) {
	f, o := simulated("n", 160, 1), quick("overview", "importances")
	want := run(t, f, o).figures
	slices.Reverse(f)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !reflect.DeepEqual(run(t, f, o).figures, want) {
		t.Error("the order of the tenders or the number of cores changed a figure")
	}
	const name = "importances n all forest M1 cv importance"
	run(t, f, quick("importances")).expect(t, want[name], want[name], name)
	o.Seed = 1
	if reflect.DeepEqual(run(t, f, o).figures, want) {
		t.Error("another seed changed nothing")
	}
}

func TestWhatAFileLacksIsSkippedWithItsReason(t *testing.T) {
	bare := simulated("n", 120, 1).with(func(i int, l *labelled) {
		l.members, l.Date, l.Category, l.AwardRule = 0, 0, "", "average-bid"
		switch {
		case i < 2:
			l.Bids = l.Bids[:1]
		case i < 5:
			l.label = ""
		case i < 9:
			l.Bids = l.Bids[:3]
		}
	})
	r := run(t, bare, quick("starter", "markets", "dates", "protocol", "categories"))
	r.says(t, "average-bid", "a second labelled market", "no tender has a date", "6+: no column cartel_member", "no column category")
	r.expect(t, 0.9, 1, "protocol n all forest M1 correct")
	for name, want := range map[string]float64{"tenders": 120, "not_assessable": 2, "unlabelled": 3, "two_or_three_bids": 4, "collusive": 55, "competitive": 56} {
		r.expect(t, want, want, "data n "+name)
	}
	r = run(t, append(bare, simulated("s", 120, 2)...), quick("markets"))
	r.says(t, "the starter, which the other markets cannot fit", "the forest on sample all: no other market")
	r.expect(t, 0.9, 1, "markets n all forest M1 auc", "markets s all low CV auc")
}

func TestWithNothingToMeasureRunFailsAndSaysWhy(t *testing.T) {
	for says, f := range map[string]file{
		"it has 5 collusive and 5 competitive":  simulated("n", 10, 1),
		"it has 60 collusive and 0 competitive": simulated("n", 60, 1).with(func(_ int, l *labelled) { l.label = tender.Collusive }),
		"the lots of too few tenders":           simulated("n", 60, 1).with(func(_ int, l *labelled) { l.TenderID, l.LotID = "one", l.TenderID }),
	} {
		r, err := attempt(t.Context(), f, f, quick("overview"))
		r.says(t, says)
		if !errors.Is(err, tenders.ErrNothingMeasured) {
			t.Errorf("%s: the error is %v", says, err)
		}
	}
}

func TestCancellingStopsARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f, o := simulated("n", 100, 1), quick("overview")
	o.Repeats, o.Progress = 50, func(string, int, int) { cancel() }
	if _, err := attempt(ctx, f, f, o); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
