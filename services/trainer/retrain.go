package trainer

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// work is one market's part in one request.
type work struct {
	*marketProgress
	rescore  bool
	reanswer bool // the notices
	baseline score.BaselineBuilder
	examples []score.Example
	firms    cnnInput
	sent     int
}

// retrain answers a request: baselines first, then models, then the rescoring that uses both.
func (t *trainer) retrain(ctx context.Context, request *wire.Retraining, out *kafka.Outbox) (outcomes []wire.Outcome, err error) {
	if err := t.history.catchUp(ctx); err != nil {
		return nil, err
	}
	if err := t.models.Sync(ctx); err != nil {
		return nil, err
	}
	names := request.Markets
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(t.history.markets))
	}
	var ordered []*work
	all := map[*marketProgress]*work{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		m, known := t.history.markets[name]
		if !known {
			outcomes = append(outcomes, wire.Outcome{Market: name, Step: "baseline", Summary: "nothing of this market has been published"})
			continue
		}
		all[m] = &work{marketProgress: m, rescore: request.Rescore && m.tenders > 0 || t.doubled(m), reanswer: request.Rescore}
		ordered = append(ordered, all[m])
	}
	if err := t.history.replay(ctx, all, func(w *work, e *kafka.Event[tender.Features]) error {
		t.gather(w, &e.Value, request.Train)
		return nil
	}); err != nil {
		return nil, err
	}
	for _, w := range ordered {
		learned, err := t.learn(ctx, w, request.Train)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, learned...)
	}
	maps.DeleteFunc(all, func(_ *marketProgress, w *work) bool { return !w.rescore })
	if err := t.rescore(ctx, all, out); err != nil {
		return nil, err
	}
	for _, w := range ordered {
		if w.rescore {
			outcomes = append(outcomes, wire.Outcome{Market: w.name, Step: "rescore", Summary: fmt.Sprintf("%d tenders were sent to be scored again", w.sent)})
		}
	}
	return outcomes, nil
}

func (t *trainer) gather(w *work, r *tender.Features, train bool) {
	w.baseline.Add(r)
	if train {
		t.gatherTenders(w, r)
		t.gatherFirms(&w.firms, r)
	}
}

// learn takes a market through its steps. A step that has nothing to work on has no outcome.
func (t *trainer) learn(ctx context.Context, w *work, train bool) (outcomes []wire.Outcome, err error) {
	steps := []func(context.Context, *work) ([]wire.Outcome, error){t.publishBaseline}
	if train {
		steps = append(steps, t.challengeScreen, t.challengeCNN, t.trainRecommender)
	}
	for _, step := range steps {
		outcome, err := step(ctx, w)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome...)
	}
	w.since = time.Now()
	if train {
		w.stale = false
		w.labelled, w.relabelled = len(w.examples), 0
		w.trained = w.since
	}
	w.baseline = score.BaselineBuilder{}
	w.examples = nil
	w.firms = cnnInput{}
	return outcomes, nil
}

func (t *trainer) publishBaseline(ctx context.Context, w *work) ([]wire.Outcome, error) {
	if w.tenders == 0 {
		return nil, nil
	}
	baseline := w.baseline.Baseline()
	summary := fmt.Sprintf("the baseline of %d assessable tenders is unchanged", w.assessable)
	// A rescoring needs a new activation even where the baseline is the same, for its scores to outrank the last.
	if w.rescore || !reflect.DeepEqual(baseline, t.models.Baseline(w.name).Baseline) {
		if err := t.models.SetBaseline(ctx, w.name, baseline, w.assessable, w.rescore); err != nil {
			return nil, err
		}
		summary = fmt.Sprintf("published the baseline of %d assessable tenders", w.assessable)
	}
	return []wire.Outcome{{Market: w.name, Step: "baseline", Summary: summary}}, nil
}

// promote puts a candidate that has passed its gate to use, unless the market is pinned.
func (t *trainer) promote(ctx context.Context, market string, candidate registry.File, why string) ([]wire.Outcome, error) {
	promoted, err := t.models.Promote(ctx, market, candidate, why)
	if !promoted {
		why = candidate.Name + " passed the gate and is stored, but the market is pinned to another model"
	}
	return []wire.Outcome{{Market: market, Step: candidate.Kind, Model: candidate.Name, Promoted: promoted, Summary: why}}, err
}

// rescore writes each tender's latest features again, naming the activation that a scorer must hold.
func (t *trainer) rescore(ctx context.Context, markets map[*marketProgress]*work, out *kafka.Outbox) error {
	if len(markets) == 0 {
		return nil
	}
	// Features that came during the training may have been scored before its activations.
	if err := t.history.catchUp(ctx); err != nil {
		return err
	}
	activations := map[*work]int64{}
	for _, w := range markets {
		scoring, err := t.models.Scorer(ctx, w.name)
		if err != nil {
			return err
		}
		activations[w] = scoring.Activation
	}
	if err := t.history.replay(ctx, markets, func(w *work, e *kafka.Event[tender.Features]) error {
		w.sent++
		e.Value.Version.Activation = activations[w]
		return out.Derive(ctx, e.Record, wire.Features, &e.Value)
	}); err != nil {
		return err
	}
	return out.Flush(ctx) // before the report, so that whoever waits for it finds them
}
