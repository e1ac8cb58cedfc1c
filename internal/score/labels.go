package score

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Example is a reviewed tender in its latest revision. One that nobody reviewed, or whose review was inconclusive, is
// no example.
type Example struct {
	Record    *tender.Features
	Collusive bool
	Audited   bool // it is in the audit sample: people have reviewed it and every tender drawn before it
}

// The fewest tenders of each label that a market needs. Twenty competitive ones are just enough to set a threshold of
// 5%, and eight of each are just enough to tell a model from chance.
const (
	MinTraining = 20
	MinHeldBack = 8
)

// Counts are numbers of tenders by label.
type Counts struct {
	Collusive   int `json:"collusive"`
	Competitive int `json:"competitive"`
}

func (c Counts) String() string {
	return fmt.Sprintf("%d collusive and %d competitive", c.Collusive, c.Competitive)
}

func (c Counts) least() int { return min(c.Collusive, c.Competitive) }

func count(examples []Example) (c Counts) {
	for _, e := range examples {
		if e.Collusive {
			c.Collusive++
		}
	}
	c.Competitive = len(examples) - c.Collusive
	return c
}

// LabelsError says that there are too few labels to learn from, or one class only.
type LabelsError struct {
	Market             string // empty where there are no labels at all
	Training, HeldBack Counts
}

func (e *LabelsError) Error() string {
	all := Counts{e.Training.Collusive + e.HeldBack.Collusive, e.Training.Competitive + e.HeldBack.Competitive}
	switch {
	case all == Counts{}:
		return "too few labels: no tender that can be learned from is labelled collusive or competitive"
	case all.least() == 0:
		return fmt.Sprintf("one class only: market %q has %v tenders, and a model needs both; a tender that nobody reviewed is never taken as competitive", e.Market, all)
	}
	return fmt.Sprintf("too few labels: market %q has %v tenders to learn from (%d of each are needed), and %v held back (%d of each are needed)",
		e.Market, e.Training, MinTraining, e.HeldBack, MinHeldBack)
}

// labelled is one market's assessable examples, in the order of their keys.
type labelled struct {
	market             string
	training, heldBack []Example
}

// byMarket makes the order of the examples irrelevant, and is the one place where the held-back quarter is set aside.
func byMarket(examples []Example) []labelled {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return !e.Record.Assessable() })
	slices.SortFunc(examples, func(a, b Example) int { return a.Record.Compare(b.Record.Key) })
	var markets []labelled
	for _, e := range examples {
		if len(markets) == 0 || markets[len(markets)-1].market != e.Record.Market {
			markets = append(markets, labelled{market: e.Record.Market})
		}
		if m := &markets[len(markets)-1]; HeldBack(e.Record.Key) {
			m.heldBack = append(m.heldBack, e)
		} else {
			m.training = append(m.training, e)
		}
	}
	return markets
}

// Shortage returns a *LabelsError unless a market with so many tenders has labels enough.
func Shortage(market string, training, heldBack Counts) error {
	if training.least() < MinTraining || heldBack.least() < MinHeldBack {
		return &LabelsError{market, training, heldBack}
	}
	return nil
}

// sufficient keeps the markets that have labels enough and says why each other was left out. Where none is left, it
// fails with the first shortage.
func sufficient(markets []labelled) (kept []labelled, leftOut []string, err error) {
	for _, l := range markets {
		if shortage := Shortage(l.market, count(l.training), count(l.heldBack)); shortage != nil {
			leftOut = append(leftOut, shortage.Error())
			err = cmp.Or(err, shortage)
		} else {
			kept = append(kept, l)
		}
	}
	if len(kept) == 0 {
		return nil, nil, cmp.Or[error](err, &LabelsError{})
	}
	return kept, leftOut, nil
}

// Result is how a model did on a market's held-back tenders. One that it declined ranks lowest, and is not flagged.
type Result struct {
	AUC    float64 `json:"auc"`
	Budget float64 `json:"budget"`
	stats.Tally
}

func (r Result) String() string {
	return fmt.Sprintf("AUC %.3f; at a budget of %s it flags %d of %d collusive and %d of %d competitive tenders",
		r.AUC, percent(r.Budget), r.Caught, r.Collusive, r.FalseAlarms, r.Competitive)
}

// try assesses examples of both labels, and returns the result with the scores behind it.
func (m *Model) try(examples []Example, baselineOf func(string) *Baseline, budget float64) (Result, []float64) {
	records := make([]*tender.Features, len(examples))
	for i, e := range examples {
		records[i] = e.Record
	}
	out := Scorer{Model: m, BaselineOf: baselineOf, Budget: budget}.Append(nil, records...)
	result := Result{Budget: budget}
	scores := make([]float64, len(examples))
	for i, e := range examples {
		scores[i] = out[i].Score
		result.Add(e.Collusive, out[i].Status == tender.Flagged)
	}
	result.AUC = tidy(stats.AUC(scores, labels(examples)))
	return result, scores
}

func labels(examples []Example) []bool {
	collusive := make([]bool, len(examples))
	for i, e := range examples {
		collusive[i] = e.Collusive
	}
	return collusive
}
