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
	outcomes, err := trainer.Retrain(ctx, bus, only, rescore, waitingFor(trainer.Name))
	if err == nil && slices.ContainsFunc(outcomes, func(o wire.Outcome) bool { return o.Step == recommend.Kind }) {
		err = recommender.Await(ctx, bus, waitingFor(recommender.Name))
	}
	if err != nil || !rescore {
		return outcomes, err
	}
	if err := bus.Await(ctx, scorer.Name, wire.Features.Spec, waitingFor(scorer.Name)); err != nil {
		return outcomes, err
	}
	return outcomes, bus.Await(ctx, markets.Name, wire.Scores.Spec, waitingFor(markets.Name+" service"))
}
