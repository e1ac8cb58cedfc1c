package main

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type auditCommand struct {
	Market string        `default:"default" placeholder:"NAME" help:"The market to draw from (default: default)."`
	Size   int           `default:"100" help:"How many tenders. A larger sample includes a smaller one."`
	Format tables.Format `enum:"table,csv,jsonl,parquet" default:"csv" help:"One of ${enum}."`
	Kafka  connecting    `embed:""`
}

func (*auditCommand) Help() string {
	return `Verdicts mostly follow flags, so they say little about how often a competitive tender is flagged. This sample is drawn without regard to scores, and does not show them. Review every tender in it, fill in the label column, and publish the file: the next model's false-alarm rate is then measured on it.

Examples:

  bidscreen audit --market roads > audit.csv
  bidscreen publish audit.csv --kind verdicts`
}

func (c *auditCommand) Run(ctx context.Context, t *terminal) error {
	audit := listing.NewAudit(c.Market)
	err := c.Kafka.with(t, func(bus *kafka.Bus) error {
		return bus.Replay(ctx, wire.Features, func(e *kafka.Event[tender.Features]) error {
			audit.Add(&e.Value)
			return nil
		})
	})
	if err != nil {
		return err
	}
	return audit.Write(t.out, c.Format, c.Size)
}
