package interaction

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
)

// heldBackPairs is how many pairs of plots measure a model.
const heldBackPairs = 500

// Train fits one network on the markets that have labels enough, and never on the tenders that score.HeldBack names.
// It fails with a *score.LabelsError where no market has.
func (h *History) Train(ctx context.Context, seed uint64) (*Model, error) {
	markets, leftOut, err := sufficient(h.Markets())
	if err != nil {
		return nil, err
	}
	return learn(ctx, ownPairs, markets, Card{LeftOut: leftOut}, seed)
}

// sufficient keeps the markets that have labels enough. Where none has, it fails with the first shortage.
func sufficient(markets []labelled.Market) (kept []labelled.Market, leftOut []string, err error) {
	for _, m := range markets {
		training, heldBack := holdBack(m)
		if shortage := score.Shortage(m.Name, labelled.Count(training), labelled.Count(heldBack)); shortage != nil {
			leftOut = append(leftOut, shortage.Error())
			err = cmp.Or(err, shortage)
		} else {
			kept = append(kept, m)
		}
	}
	if len(kept) > 0 {
		return kept, leftOut, nil
	}
	if err == nil {
		err = &score.LabelsError{}
	}
	return nil, nil, fmt.Errorf("%w (a plot takes only lowest-price tenders with three bidders or more)", err)
}

func learn(ctx context.Context, pairs int, markets []labelled.Market, card Card, seed uint64) (*Model, error) {
	training, heldBack := make([][]*labelled.Tender, len(markets)), make([][]*labelled.Tender, len(markets))
	for i, m := range markets {
		training[i], heldBack[i] = holdBack(m)
	}
	n, err := Fit(ctx, training, pairs, rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		return nil, err
	}
	card.Shape = shape
	for i, m := range markets {
		card.Markets = append(card.Markets, MarketCard{
			Market: m.Name, Simulated: m.Simulated, PseudoFirms: nameless(m),
			Training: labelled.Count(training[i]), HeldBack: labelled.Count(heldBack[i]), Result: n.try(heldBack[i], score.DefaultBudget),
		})
	}
	return seal(card, n)
}

// try measures a network on plots of the given tenders. Every network is shown the same plots.
func (n Network) try(tenders []*labelled.Tender, budget float64) score.Result {
	d := labelled.NewSampler(tenders, rand.New(rand.NewPCG(0, 0)))
	var (
		scores []float64
		labels []bool
	)
	for range heldBackPairs {
		views := d.Pair(labelled.MinTenders, mostRivals)
		scores = append(scores, n.Score(&views[labelled.Competitive]), n.Score(&views[labelled.Collusive]))
		labels = append(labels, false, true)
	}
	return score.Measure(scores, labels, budget)
}

// Decision is the outcome of a Challenge.
type Decision struct {
	Candidate *Model // nil where none could be trained
	Promote   bool
	Why       string // in plain words, with numbers
}

// Challenge trains a candidate on a history of one market, and puts it through the forest's gate, score.Trial, on
// plots of the held-back tenders. Too few labels are a Decision, not an error, and cost no training.
func (h *History) Challenge(ctx context.Context, incumbent *Model, budget float64, seed uint64) (Decision, error) {
	if err := score.CheckBudget(budget); err != nil {
		return Decision{}, err
	}
	markets := h.Markets()
	if len(markets) > 1 {
		return Decision{}, fmt.Errorf("a challenge takes one market's history, not those of both %q and %q", markets[0].Name, markets[1].Name)
	}
	if _, _, shortage := sufficient(markets); shortage != nil {
		return Decision{Why: shortage.Error()}, nil //nolint:nilerr // a shortage is an outcome
	}
	_, heldBack := holdBack(markets[0])
	trial := score.Trial{On: fmt.Sprintf("plots of the held-back tenders (%v)", labelled.Count(heldBack)), Independent: labelled.Independent(heldBack), IncumbentID: incumbent.ID()}
	if min(trial.Independent.Collusive, trial.Independent.Competitive) < score.MinHeldBack {
		return Decision{Why: fmt.Sprintf("too few labels: the held-back tenders give %v separate plots, each of %d tenders and its own firm, and %d of each are needed",
			trial.Independent, labelled.MinTenders, score.MinHeldBack)}, nil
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
