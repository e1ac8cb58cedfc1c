package main

import (
	"context"
	"errors"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/markets"
	"github.com/bidscreen/bidscreen/services/recommender"
	"github.com/bidscreen/bidscreen/services/scorer"
	"github.com/bidscreen/bidscreen/services/trainer"
)

type retrainCommand struct {
	Rescore bool       `help:"Also score all history again, and wait for its flags."`
	Market  []string   `placeholder:"NAME" help:"Only these markets (default: all)."`
	Kafka   connecting `embed:""`
}

func (*retrainCommand) Help() string {
	return `The running trainer computes each market's baseline, and trains on its verdicts. A candidate replaces the model in use only if it does at least as well on tenders held back from both.

Examples:

  bidscreen retrain
  bidscreen retrain --rescore --market roads`
}

func (c *retrainCommand) Run(ctx context.Context, t *terminal) error {
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		outcomes, err := retrain(ctx, t, bus, c.Market, c.Rescore)
		if err == nil && len(outcomes) == 0 {
			t.tell("Nothing has been published yet, so there is nothing to train on.")
		}
		sheet := tables.NewSheet("MARKET", "STEP", "OUTCOME")
		for _, o := range outcomes {
			sheet.Add(o.Market, o.Step, o.Summary)
		}
		return errors.Join(sheet.Print(t.out), err)
	})
}

// retrain waits in turn for each service that has a part in it.
func retrain(ctx context.Context, t *terminal, bus *kafka.Bus, only []string, rescore bool) ([]wire.Outcome, error) {
	waitingFor := func(service string) func(int64) {
		return func(behind int64) { t.meter.Report("events waiting for the "+service, int(behind), 0) }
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
