package interaction

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score"
)

// heldBackPairs is how many pairs of plots measure a model.
const heldBackPairs = 500

// Train fits one network on the markets that have labels enough, and never on the tenders that model.HeldBack names.
// It fails with a *model.LabelsError where no market has.
func (h *History) Train(ctx context.Context, seed uint64) (*Model, error) {
	markets, leftOut, err := sufficient(h.markets())
	if err != nil {
		return nil, err
	}
	return learn(ctx, ownPairs, markets, Card{LeftOut: leftOut}, seed)
}

// sufficient keeps the markets that have labels enough. Where none has, it fails with the first shortage.
func sufficient(markets []market) (kept []market, leftOut []string, err error) {
	for _, m := range markets {
		training, heldBack := m.holdBack()
		if shortage := score.Shortage(m.name, countTenders(training), countTenders(heldBack)); shortage != nil {
			leftOut, err = append(leftOut, shortage.Error()), cmp.Or(err, shortage)
		} else {
			kept = append(kept, m)
		}
	}
	if len(kept) > 0 {
		return kept, leftOut, nil
	}
	return nil, nil, fmt.Errorf("%w (a plot takes only lowest-price tenders with three bidders or more)", cmp.Or[error](err, &score.LabelsError{}))
}

func learn(ctx context.Context, pairs int, markets []market, card Card, seed uint64) (*Model, error) {
	training, heldBack := make([][]*round, len(markets)), make([][]*round, len(markets))
	for i, m := range markets {
		training[i], heldBack[i] = m.holdBack()
	}
	n, err := fit(ctx, training, pairs, rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		return nil, err
	}
	card.Shape = shape
	for i, m := range markets {
		card.Markets = append(card.Markets, MarketCard{
			Market: m.name, Simulated: m.simulated, PseudoFirms: m.nameless(),
			Training: countTenders(training[i]), HeldBack: countTenders(heldBack[i]), Result: n.try(heldBack[i], score.DefaultBudget),
		})
	}
	return seal(card, n)
}

// try measures a network on plots of the given tenders. Every network is shown the same plots.
func (n network) try(rounds []*round, budget float64) score.Result {
	d := newDeck(rounds, rand.New(rand.NewPCG(0, 0)))
	var (
		scores []float64
		labels []bool
	)
	for range heldBackPairs {
		views := d.pair(MinTenders, mostRivals)
		scores, labels = append(scores, n.score(&views[competitive]), n.score(&views[collusive])), append(labels, false, true)
	}
	return score.Measure(scores, labels, budget)
}

// independent is how many plots of each label these rounds give that share neither a tender nor a firm. Plots that
// do share them are no new evidence, however many are drawn.
func independent(rounds []*round) score.Counts {
	dice, tenders := rand.New(rand.NewPCG(0, 0)), countTenders(rounds)
	return score.Counts{
		Collusive:   min(tenders.Collusive/MinTenders, len(firms(rounds, collusive, dice))),
		Competitive: min(tenders.Competitive/MinTenders, len(firms(rounds, competitive, dice))),
	}
}

// Decision is the outcome of a Challenge.
type Decision struct {
	Candidate *Model // nil where none could be trained
	Promote   bool
	Why       string // in plain words, with numbers
}

// Challenge trains a candidate on a history of one market, and puts it through the forest's gate, model.Trial, on
// plots of the held-back tenders. Too few labels are a Decision, not an error, and cost no training.
func (h *History) Challenge(ctx context.Context, incumbent *Model, budget float64, seed uint64) (Decision, error) {
	if err := score.CheckBudget(budget); err != nil {
		return Decision{}, err
	}
	markets := h.markets()
	if len(markets) > 1 {
		return Decision{}, fmt.Errorf("a challenge takes one market's history, not those of both %q and %q", markets[0].name, markets[1].name)
	}
	if _, _, shortage := sufficient(markets); shortage != nil {
		return Decision{Why: shortage.Error()}, nil //nolint:nilerr // a shortage is an outcome
	}
	_, heldBack := markets[0].holdBack()
	trial := score.Trial{On: fmt.Sprintf("plots of the held-back tenders (%v)", countTenders(heldBack)), Independent: independent(heldBack), IncumbentID: incumbent.ID()}
	if min(trial.Independent.Collusive, trial.Independent.Competitive) < score.MinHeldBack {
		return Decision{Why: fmt.Sprintf("too few labels: the held-back tenders give %v separate plots, each of %d tenders and its own firm, and %d of each are needed",
			trial.Independent, MinTenders, score.MinHeldBack)}, nil
	}
	candidate, err := learn(ctx, ownPairs, markets, Card{}, seed)
	if err != nil {
		return Decision{}, err
	}
	trial.Candidate, trial.Incumbent = candidate.network.try(heldBack, budget), incumbent.network.try(heldBack, budget)
	trial.IncumbentWithin, trial.Same = trial.Incumbent.Caught, slices.Equal(candidate.content.Weights, incumbent.content.Weights)
	d := Decision{Candidate: candidate}
	d.Promote, d.Why = trial.Judge()
	return d, nil
}
