package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/stats"
)

// luck is how often labels that mean nothing may pass the gate. It is small because retraining repeats.
const luck = 0.001

// Decision is the outcome of a Challenge.
type Decision struct {
	Candidate *Model // nil where none could be trained
	Promote   bool
	Why       string // in plain words, with numbers
	// How each model did on the held-back tenders. Both are zero without a candidate.
	CandidateResult, IncumbentResult Result
}

// Challenge trains a candidate on one market's examples and tries it against the incumbent on the held-back quarter.
// The candidate is promoted only if it ranks those tenders better than chance and at least as well as the incumbent,
// and does not catch clearly fewer within the budget. Too few labels are a Decision, not an error.
func Challenge(ctx context.Context, incumbent *Model, examples []Example, baselineOf func(market string) *Baseline, budget float64, o Options) (Decision, error) {
	if err := CheckBudget(budget); err != nil {
		return Decision{}, err
	}
	markets := byMarket(examples)
	if len(markets) > 1 {
		return Decision{}, fmt.Errorf("a challenge takes one market's examples, not those of both %q and %q", markets[0].market, markets[1].market)
	}
	o.Starter = cmp.Or(o.Starter, incumbent)
	candidate, err := Train(ctx, examples, baselineOf, o)
	if shortage, ok := errors.AsType[*LabelsError](err); ok {
		return Decision{Why: shortage.Error()}, nil
	} else if err != nil {
		return Decision{}, err
	}

	heldBack := markets[0].heldBack
	challenger, _ := candidate.try(heldBack, baselineOf, budget)
	holder, holderScores := incumbent.try(heldBack, baselineOf, budget)
	d := Decision{Candidate: candidate, CandidateResult: challenger, IncumbentResult: holder}
	d.Promote, d.Why = Trial{
		On: fmt.Sprintf("the held-back tenders (%v)", count(heldBack)), Independent: count(heldBack),
		Candidate: challenger, Incumbent: holder, IncumbentID: incumbent.ID(), Same: candidate.sameLearning(incumbent),
		IncumbentWithin: Measure(holderScores, labels(heldBack), budget).Caught,
	}.Judge()
	return d, nil
}

// Trial is how a candidate and the model in use did on the same held-back cases, be those tenders or firms' plots.
type Trial struct {
	On string // names the cases
	// Independent is how many independent cases of each label they amount to, which says what luck can reach.
	Independent          Counts
	Candidate, Incumbent Result
	IncumbentID          string
	// IncumbentWithin is what the incumbent catches when held to the budget. It gets no credit for overspending.
	IncumbentWithin int
	Same            bool // the candidate has learned just what the incumbent has
}

// Judge is the gate of every model that screens. It says whether to promote the candidate, and why.
func (t Trial) Judge() (promote bool, why string) {
	challenger, holder := t.Candidate, t.Incumbent
	chance := stats.ChanceAUC(t.Independent.Collusive, t.Independent.Competitive, luck)
	toMatch := min(holder.Caught, t.IncumbentWithin)
	switch {
	case t.Same:
		return false, "nothing new: the labels give the model that is in use, " + t.IncumbentID
	case challenger.AUC <= chance:
		return false, fmt.Sprintf("no better than chance: on %s the candidate has AUC %.3f, and luck alone can reach %.3f", t.On, challenger.AUC, chance)
	case challenger.AUC < holder.AUC:
		return false, fmt.Sprintf("worse than the model in use: on %s the candidate has AUC %.4f, and %s has %.4f", t.On, challenger.AUC, t.IncumbentID, holder.AUC)
	case challenger.Caught == 0 || clearlyFewer(challenger.Caught, toMatch, challenger.Collusive):
		return false, fmt.Sprintf("catches too few: on %s the candidate flags %d collusive ones within a budget of %s, and %s flags %d",
			t.On, challenger.Caught, percent(challenger.Budget), t.IncumbentID, toMatch)
	}
	return true, fmt.Sprintf("on %s the candidate has AUC %.3f, against %.3f for %s; it flags %d collusive and %d competitive ones, against %d and %d",
		t.On, challenger.AUC, holder.AUC, t.IncumbentID, challenger.Caught, challenger.FalseAlarms, holder.Caught, holder.FalseAlarms)
}

// sameLearning goes by what the forests were taught, since their prices and their cards move with the baseline.
func (m *Model) sameLearning(other *Model) bool {
	return m.content.Starter == other.content.Starter &&
		slices.EqualFunc(m.content.Forests, other.content.Forests, func(a, b *learned) bool { return a.Lesson == b.Lesson })
}

// Measure is the result of scores at the threshold that holds their own competitive cases to the budget.
func Measure(scores []float64, collusive []bool, budget float64) Result {
	var competitive ranks
	for i, score := range scores {
		if !collusive[i] && !math.IsNaN(score) {
			competitive = append(competitive, score)
		}
	}
	slices.Sort(competitive)
	bar, _ := competitive.bar(max(budget, 1/float64(len(competitive)+1)))
	result := Result{AUC: tidy(stats.AUC(scores, collusive)), Budget: budget}
	for i, score := range scores {
		result.Add(collusive[i], score > bar)
	}
	return result
}

// clearlyFewer reports whether a of n falls short of b of n by more than the standard error of their difference.
func clearlyFewer(a, b, n int) bool {
	return float64(b-a) > math.Sqrt(float64(a*(n-a)+b*(n-b))/float64(n))
}
