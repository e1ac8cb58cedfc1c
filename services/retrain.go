package services

import (
	"context"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/progress"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/markets"
	"github.com/bidscreen/bidscreen/services/recommender"
	"github.com/bidscreen/bidscreen/services/scorer"
	"github.com/bidscreen/bidscreen/services/trainer"
)

// Retrain has the given markets retrained, or all, and waits in turn for each service that has a part in it.
func Retrain(ctx context.Context, bus *kafka.Bus, only []string, rescore bool, meter *progress.Meter) ([]wire.Outcome, error) {
	waitingFor := func(service string) func(int64) {
		return func(behind int64) { meter.Report("events waiting for the "+service, int(behind), 0) }
	}
	if err := bus.Await(ctx, featurizer.Name, wire.Openings.Spec, waitingFor(featurizer.Name)); err != nil {
		return nil, err
	}
	if rescore { // or the trainer would do the scorer's work again
		if err := bus.Await(ctx, scorer.Name, wire.Features.Spec, waitingFor(scorer.Name)); err != nil {
			return nil, err
		}
	}
	outcomes, err := trainer.Retrain(ctx, bus, only, rescore, waitingFor(trainer.Name))
	if err == nil && slices.ContainsFunc(outcomes, func(o wire.Outcome) bool { return o.Step == recommend.Kind }) {
		err = recommender.Await(ctx, bus, waitingFor(recommender.Name))
	}
	if err != nil || !rescore {
		return outcomes, err
	}
	return outcomes, markets.Await(ctx, bus, waitingFor(markets.Name+" service"))
}

// Settle returns once all that was published so far has its final scores, flags and profiles, under the models now in
// use. It causes nothing that would not soon happen anyway, and trains nothing.
func Settle(ctx context.Context, bus *kafka.Bus) error {
	if err := bus.Await(ctx, featurizer.Name, wire.Openings.Spec, nil); err != nil {
		return err
	}
	// The first look may replace the features of another release, whose scores the second then examines.
	for range 2 {
		if err := bus.Await(ctx, scorer.Name, wire.Features.Spec, nil); err != nil {
			return err
		}
		if err := trainer.Look(ctx, bus); err != nil {
			return err
		}
	}
	return bus.Await(ctx, markets.Name, wire.Scores.Spec, nil)
}
