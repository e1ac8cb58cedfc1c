package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
)

type importCommand struct {
	Path  string     `arg:"" help:"A file that export wrote."`
	Kafka connecting `embed:""`
}

func (*importCommand) Help() string {
	return `It checks the whole file before it writes, and needs a store that is empty. The services work out the scores and flags, during the import or after it. If it is cut short, run it again.

Examples:

  bidscreen import record --prefix bidscreen2. --partitions 8
  bidscreen import record --brokers kafka-1:9092`
}

func (c *importCommand) Run(ctx context.Context, t *terminal) error {
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		report, err := transfer.Import(ctx, bus, c.Path, t.meter.Step("importing"))
		if errors.As(err, new(*transfer.OccupiedError)) {
			return fmt.Errorf("%w. Nothing was written; for a new store, give another --prefix or other --brokers", err)
		} else if err != nil {
			return err
		}
		tellRecord(t, "Imported", report)
		return nil
	})
}
