package firms

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/interaction/interactiontest"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type source []interactiontest.Tender

func (s source) Len() int                 { return len(s) }
func (s source) Label(i int) tender.Label { return s[i].Label }
func (s source) Opening(i int, into *tender.Opening) int64 {
	*into = s[i].Opening
	return 0
}

// run cuts training short, as these markets are easy to learn.
func run(t *testing.T, tenders source, p Protocol) (sections []*evaluate.Section, warnings string) {
	t.Helper()
	testenv.Slow(t, "grows many forests")
	o := Options{Protocols: []Protocol{p}, Runs: 1, Pairs: 1500, Progress: func(string, int, int) {}, Warn: func(text string) { warnings += text }}
	err := Run(t.Context(), tenders, o, func(s *evaluate.Section) error {
		sections = append(sections, s)
		return nil
	})
	if err != nil && warnings == "" {
		t.Fatal(err)
	}
	return sections, warnings
}

func figure(s *evaluate.Section, method string, m *evaluate.Measure) float64 {
	return s.Rows[slices.IndexFunc(s.Rows, func(r evaluate.Row) bool { return r.Method == method })].Value(m.Name)
}

// busier differs between its labels only in the number of bids.
var busier = interactiontest.Market{Name: "busier", Tenders: 160, Firms: 60, Bids: [2]int{14, 6}}

func TestTheStrictSidesShareNoTenderAndAllPlotsHaveAsManyDots(t *testing.T) {
	history, _ := interaction.Gather(source(busier.Make(t)), "")
	markets := history.Markets()
	for seed := range uint64(10) {
		d := drawStrict(markets, markets, rand.New(rand.NewPCG(seed, 0)))
		if d.shortage() != "" {
			t.Fatal(d.shortage())
		}
		learned := map[tender.Key]bool{}
		for _, r := range d.learned[0] {
			learned[r.Key] = true
		}
		for side, p := range map[bool]plots{true: d.training, false: d.test} {
			for _, h := range slices.Concat(p[:]...) {
				if v := h.View(); v.Tenders != labelled.MinTenders || len(v.Dots) != 5*labelled.MinTenders {
					t.Fatalf("a plot has %d tenders and %d dots", v.Tenders, len(v.Dots))
				}
				if slices.ContainsFunc(h, func(b labelled.Bid) bool { return learned[b.Key] != side || b.Firm != h[0].Firm }) {
					t.Fatal("a plot has a tender of the other side, or another firm's bid")
				}
			}
		}
	}
}

func TestCountingDotsWinsThePapersProtocolAndNothingWinsTheStrictOne(t *testing.T) {
	paper, _ := run(t, busier.Make(t), Paper)
	if right := figure(paper[0], methodCounts, accuracy); !(right >= 0.95) {
		t.Errorf("paper: counting dots is %.3f right", right)
	}
	strict, _ := run(t, busier.Make(t), Strict)
	if right := figure(strict[0], methodCounts, accuracy); right != 0.5 {
		t.Errorf("strict: counting dots is %.3f right", right)
	}
	for _, r := range strict[0].Rows {
		if got, chance := r.Value(auc.Name), r.Value(chanceAUC.Name); !(got < chance) {
			t.Errorf("strict: %s has AUC %.3f, where luck reaches %.3f", r.Method, got, chance)
		}
	}
}

func TestMarketsArePooledAndTestedOnEachOther(t *testing.T) {
	odd := func(name string, tenders, firms int) source {
		return interactiontest.Market{Name: name, Tenders: tenders, Firms: firms, Bids: [2]int{6, 6}, Odd: true}.Make(t)
	}
	opposite := odd("southern", 100, 30) // what marks a cartel in the north is honest here
	for i := range opposite {
		opposite[i].Label = []tender.Label{tender.Competitive, tender.Collusive}[i%2]
	}
	sections, warnings := run(t, slices.Concat(odd("north", 100, 30), opposite, odd("tiny", 1, 60)), Strict)
	var got []string
	for _, s := range sections {
		outcome := []string{"wrong", "guess", "right"}[int(figure(s, methodCNN, auc)*2+0.5)]
		got = append(got, fmt.Sprint(s.TrainedOn, s.TestedOn, " ", outcome))
	}
	want := []string{
		"[north] [north] right", "[southern] [southern] right",
		"[north southern] [north southern] guess", "[north] [southern] wrong", "[southern] [north] wrong",
	}
	if !slices.Equal(got, want) || !strings.Contains(warnings, "tiny: too few plots") {
		t.Errorf("got\n%s\n%s", strings.Join(got, "\n"), warnings)
	}
}

func TestExPostTellsSuspectsOnlyWhereTheyBidUnlikeTheRest(t *testing.T) {
	m := interactiontest.Market{Name: "m", Tenders: 160, Firms: 40, Bids: [2]int{6, 6}, Apart: true}
	for _, m.Odd = range []bool{true, false} {
		sections, _ := run(t, m.Make(t), ExPost)
		if got, chance := figure(sections[0], methodCNN, auc), figure(sections[0], methodCNN, chanceAUC); got > chance != m.Odd {
			t.Errorf("odd is %v: the AUC is %.3f, and luck reaches %.3f", m.Odd, got, chance)
		}
	}
	m.Apart = false
	if sections, warnings := run(t, m.Make(t), ExPost); len(sections) > 0 || !strings.Contains(warnings, "too few plots") {
		t.Errorf("every firm is a suspect, so none is left to compare with, but it said %q", warnings)
	}
}
