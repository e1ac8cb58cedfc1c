package trainer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// work is one market's part in one request.
type work struct {
	*history
	request  *wire.Retraining
	examples []score.Example
	// auditEnd is the AuditRank of the first tender drawn that nobody has reviewed. It is nil where all have been.
	auditEnd   *uint64
	auditBegun bool // some verdict was given for one
	awards     recommend.History
}

// retrain answers a request.
func (t *trainer) retrain(ctx context.Context, request *wire.Retraining) (outcomes []wire.Outcome, err error) {
	if err := t.catchUp(ctx); err != nil {
		return nil, err
	}
	names := request.Markets
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(t.markets))
	}
	var markets []*marketProgress
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if m, known := t.markets[name]; known {
			markets = append(markets, m)
		} else {
			outcomes = append(outcomes, wire.Outcome{Market: name, Step: "baseline", Summary: "nothing of this market has been published"})
		}
	}
	err = t.withHistories(ctx, markets, func(batch []*history) error {
		some, err := t.retrainBatch(ctx, request, batch)
		outcomes = append(outcomes, some...)
		return err
	})
	return outcomes, err
}

func (t *trainer) retrainBatch(ctx context.Context, request *wire.Retraining, batch []*history) (outcomes []wire.Outcome, err error) {
	works := map[string]*work{}
	for _, h := range batch {
		works[h.name] = &work{history: h, request: request}
	}
	steps := []step{t.rescoreHistory}
	if request.Train {
		steps = []step{t.publishBaseline, t.gather, t.challengeScreen, t.challengeCNN, t.trainRecommender, t.finishTraining, t.rescoreHistory}
		if err := t.gatherAwards(ctx, batch, works); err != nil {
			return nil, err
		}
	}
	for _, h := range batch {
		for _, step := range steps {
			outcome, err := step(ctx, works[h.name])
			if err != nil {
				return nil, err
			}
			outcomes = append(outcomes, outcome...)
		}
		delete(works, h.name)
	}
	return outcomes, nil
}

// step is a part of a market's retraining. One that has nothing to work on has no outcome.
type step func(context.Context, *work) ([]wire.Outcome, error)

// publishBaseline works only when asked. Otherwise a look stores the baseline if that matters.
func (t *trainer) publishBaseline(ctx context.Context, w *work) ([]wire.Outcome, error) {
	if len(w.tenders) == 0 || !asked(w.request) {
		return nil, nil
	}
	baseline, err := w.baseline(ctx)
	if err != nil {
		return nil, err
	}
	if !baseline.Equal(t.models.Baseline(w.name).Baseline) {
		err = t.models.SetBaseline(ctx, w.name, baseline, w.request.Rescore)
	}
	summary := fmt.Sprintf("the baseline of %s is in use", wording.Plural(baseline.Tenders(), "assessable tender"))
	return []wire.Outcome{{Market: w.name, Step: "baseline", Summary: summary}}, err
}

// gather takes from the tenders what the forest and the recommender learn from.
func (t *trainer) gather(ctx context.Context, w *work) ([]wire.Outcome, error) {
	hasAwards := t.topics.awards.records(w.name) > 0
	if !hasAwards && t.topics.verdicts.records(w.name) == 0 {
		return nil, nil
	}
	return nil, eachFeatures(ctx, w.tenders, func(_ *heldTender, r *tender.Features) error {
		w.gatherTender(r)
		if hasAwards {
			w.awards.AddOpening(&r.Opening)
		}
		return nil
	})
}

func (t *trainer) finishTraining(_ context.Context, w *work) ([]wire.Outcome, error) {
	w.untrained = changes{}
	w.trained = time.Now()
	w.trainedTo = w.read
	w.labelled = len(w.examples)
	w.relabelled = 0
	clear(w.changedLabels)
	*w = work{history: w.history, request: w.request}
	return nil, nil
}

func (t *trainer) rescoreHistory(ctx context.Context, w *work) ([]wire.Outcome, error) {
	err := t.look(ctx, w.history, w.request.Rescore)
	if len(w.tenders) == 0 || !w.request.Rescore {
		return nil, err
	}
	summary := fmt.Sprintf("the scores of %s are up to date", wording.Plural(len(w.tenders), "tender"))
	return []wire.Outcome{{Market: w.name, Step: "rescore", Summary: summary}}, err
}

// promote puts a candidate that has passed its gate to use, unless the market is pinned.
func (t *trainer) promote(ctx context.Context, market string, candidate registry.File, why string) ([]wire.Outcome, error) {
	promoted, err := t.models.Promote(ctx, market, candidate, why)
	if !promoted {
		why = candidate.Name + " passed the gate and is stored, but the market is pinned to another model"
	}
	return []wire.Outcome{{Market: market, Step: candidate.Kind, Model: candidate.Name, Promoted: promoted, Summary: why}}, err
}
