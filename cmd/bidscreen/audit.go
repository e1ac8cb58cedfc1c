package main

import (
	"context"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type auditCommand struct {
	Market       string        `default:"default" placeholder:"NAME" help:"The market to draw from (default: default)."`
	Size         int           `default:"100" help:"How many tenders. A larger sample includes a smaller one."`
	Rate         bool          `xor:"task" env:"-" help:"Print the false-alarm rate that the reviewed sample gives, instead of drawing."`
	SetThreshold bool          `xor:"task" env:"-" help:"Let the reviewed sample set the threshold of the market's model."`
	Format       tables.Format `enum:"table,csv,jsonl,parquet" default:"csv" help:"One of ${enum}."`
	Kafka        connecting    `embed:""`
}

func (*auditCommand) Help() string {
	return `Verdicts mostly follow flags, so they say little about how often a competitive tender is flagged. This sample is drawn without regard to scores, and does not show them. Review its tenders in order, fill in the label column, and publish the file. It then gives the false-alarm rate of the model in use, and can set that model's threshold.

Examples:

  bidscreen audit --market roads > audit.csv
  bidscreen publish audit.csv --kind verdicts
  bidscreen audit --market roads --rate
  bidscreen audit --market roads --set-threshold`
}

func (c *auditCommand) Run(ctx context.Context, t *terminal) error {
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		if !c.Rate && !c.SetThreshold {
			return c.draw(ctx, t, bus)
		}
		models := registry.New(bus)
		audit, err := c.measure(ctx, bus, models)
		if err != nil {
			return err
		}
		if c.SetThreshold {
			return setThreshold(ctx, t, models, audit)
		}
		tellSentences(t, audit.Sentences())
		return listing.WriteRate(t.out, c.Format, audit)
	})
}

func (c *auditCommand) draw(ctx context.Context, t *terminal, bus *kafka.Bus) error {
	audit := listing.NewAudit(c.Market)
	if err := bus.Replay(ctx, wire.Features, func(e *kafka.Event[tender.Features]) error {
		audit.Add(&e.Value)
		return nil
	}); err != nil {
		return err
	}
	return audit.Write(t.out, c.Format, c.Size)
}

func (c *auditCommand) measure(ctx context.Context, bus *kafka.Bus, models *registry.Registry) (*score.Audit, error) {
	reviews := listing.NewReviews(c.Market)
	if err := bus.Replay(ctx, wire.Scores, func(e *kafka.Event[tender.Score]) error {
		reviews.AddScore(&e.Value)
		return nil
	}); err != nil {
		return nil, err
	}
	if err := bus.Replay(ctx, wire.Verdicts, func(e *kafka.Event[tender.Verdict]) error {
		wire.InferOrigin(&e.Value, e.Record.Value)
		reviews.AddVerdict(e.Value, e.Record.Time)
		return nil
	}); err != nil {
		return nil, err
	}
	sample, err := reviews.Sample()
	if err != nil {
		return nil, err
	}
	if err := models.Sync(ctx); err != nil {
		return nil, err
	}
	scorer, err := models.Scorer(ctx, c.Market)
	if err != nil {
		return nil, err
	}
	return scorer.Audit(c.Market, sample), nil
}

func setThreshold(ctx context.Context, t *terminal, models *registry.Registry, audit *score.Audit) error {
	proposal, err := models.SetThreshold(ctx, audit, operator())
	if err != nil {
		return err
	}
	tellSentences(t, proposal.Sentences())
	name := models.Current(registry.Screen, audit.Market).Model
	t.tell("The model of %s is now %s, and the trainer applies it to history. For files: models export %[2]s --out FILE", registry.Describe(audit.Market), name)
	return nil
}

// tellSentences takes some of our own, each of which starts with a plain letter.
func tellSentences(t *terminal, sentences []string) {
	for _, sentence := range sentences {
		t.tell("%s%s.", strings.ToUpper(sentence[:1]), sentence[1:])
	}
}
