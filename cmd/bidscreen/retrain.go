package main

import (
	"context"
	"errors"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/services"
)

type retrainCommand struct {
	Rescore bool       `help:"Also make all scores equal to those of screen, to the last digit, and wait for their flags."`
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
		outcomes, err := services.Retrain(ctx, bus, c.Market, c.Rescore, t.meter)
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
