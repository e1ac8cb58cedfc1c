package trainer

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// Where the scores that only drifted are at most driftedPerChanged times those that must be replaced, all are.
	driftedPerChanged = 3
	// baselineGrowth is the share by which a market may grow or shrink before its baseline is stored in any case.
	baselineGrowth = 0.1
)

// setting is what a market's results depend on, besides its tenders.
type setting struct {
	activation int64
	links      int // their edition
}

// look brings a market's scores into line with those that its tenders would get from a file. Exact leaves no drift.
// It records nothing but the scores, so whatever a stop leaves undone is found by the next look.
func (t *trainer) look(ctx context.Context, h *history, exact bool) error {
	if len(h.tenders) == 0 || !exact && h.agreedUnder != nil && *h.agreedUnder == t.settingOf(h.name) {
		return nil
	}
	start := time.Now()
	for done := false; !done; {
		var err error
		done, err = t.rescore(ctx, h, exact)
		if err != nil {
			return err
		}
	}
	h.looked = time.Now()
	h.lookTook = h.looked.Sub(start)
	return nil
}

func (t *trainer) settingOf(market string) setting {
	return setting{t.models.Activation(market), t.links.Edition(market)}
}

// rescore reports false, and writes no score, where the model or the budget was changed while it worked.
func (t *trainer) rescore(ctx context.Context, h *history, exact bool) (done bool, err error) {
	right, err := t.rightScorer(ctx, h)
	if err != nil {
		return false, err
	}
	outdated, err := t.findOutdated(ctx, h, right, exact)
	if err != nil {
		return false, err
	}
	baseline := right.BaselineOf(h.name)
	if t.needsBaseline(h, baseline, outdated) {
		if err := t.models.SetBaseline(ctx, h.name, baseline, len(outdated) > 0); err != nil {
			return false, err
		}
	}
	inForce, err := t.models.Scorer(ctx, h.name)
	if err != nil {
		return false, err
	}
	if inForce.Model.ID() != right.Model.ID() || inForce.Budget != right.Budget ||
		len(outdated) > 0 && !inForce.BaselineOf(h.name).Interchangeable(baseline) {
		return false, nil
	}
	if err := t.writeScores(ctx, h, inForce, outdated); err != nil {
		return false, err
	}
	h.setting = t.settingOf(h.name)
	h.setting.activation = inForce.Activation
	h.agreedUnder = new(h.setting)
	return true, nil
}

// rightScorer has the model and the budget in force, and the baseline of the tenders as they now stand.
func (t *trainer) rightScorer(ctx context.Context, h *history) (score.Scorer, error) {
	baseline, err := h.baseline(ctx)
	if err != nil {
		return score.Scorer{}, err
	}
	scorer, err := t.models.Scorer(ctx, h.name)
	scorer.BaselineOf = func(string) *score.Baseline { return baseline }
	return scorer, err
}

// findOutdated lists the tenders whose scores are to be replaced.
func (t *trainer) findOutdated(ctx context.Context, h *history, right score.Scorer, exact bool) ([]*heldTender, error) {
	found := map[difference][]*heldTender{}
	firms := t.newFirmCheck(h, right)
	if err := eachScore(ctx, h.tenders, right, func(held *heldTender, s *tender.Score) error {
		d := held.compare(s)
		found[d] = append(found[d], held)
		if !exact {
			firms.add(held, s, d)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	switch {
	case exact:
		return slices.Concat(found[changed], found[drifted], found[awaited]), nil
	case len(found[drifted]) <= driftedPerChanged*len(found[changed]):
		return slices.Concat(found[changed], found[drifted]), nil
	}
	decisive, err := firms.decisive(ctx)
	return slices.Concat(found[changed], decisive), err
}

// needsBaseline reports whether the baseline must be stored. A score's version names the activation that gave it, and
// must outrank the last. Where no score is replaced the baseline is stored only seldom, since that costs as much as a tender.
func (t *trainer) needsBaseline(h *history, baseline *score.Baseline, outdated []*heldTender) bool {
	stored := t.models.Baseline(h.name).Baseline
	if len(outdated) == 0 {
		growth := max(baseline.Tenders()-stored.Tenders(), stored.Tenders()-baseline.Tenders())
		return float64(growth) > baselineGrowth*float64(stored.Tenders()) && !stored.Interchangeable(baseline)
	}
	activation := t.models.Activation(h.name)
	return !stored.Interchangeable(baseline) || slices.ContainsFunc(outdated, func(held *heldTender) bool {
		return held.scored && held.standing.version.Activation >= activation
	})
}

func (t *trainer) writeScores(ctx context.Context, h *history, scorer score.Scorer, tenders []*heldTender) error {
	if len(tenders) == 0 {
		return nil
	}
	out := t.bus.NewOutbox(Name)
	if err := eachScore(ctx, tenders, scorer, func(held *heldTender, s *tender.Score) error {
		held.standing = resultOf(s)
		held.scored = true
		return t.passOverMalformed(out.Put(ctx, wire.Scores, s), s.Key)
	}); err != nil {
		return err
	}
	t.log.Info("scored history again", zap.String("market", h.name), zap.Int("tenders", len(tenders)), zap.Int("of", len(h.tenders)))
	return out.Flush(ctx)
}
