package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// anyFiles are the arguments of a command that reads files of any kind.
type anyFiles struct {
	Input bidFiles  `embed:""`
	Kind  read.Kind `enum:"bids,notices,awards,companies,verdicts,links" default:"bids" help:"What the files hold: ${enum}."`
}

type publishCommand struct {
	Files anyFiles   `embed:""`
	Kafka connecting `embed:""`
}

func (*publishCommand) Help() string {
	return `It returns once Kafka has acknowledged everything. It prints the publication's id, for withdraw, and says how many tenders are new, unchanged, revised or restored. A tender published again replaces the earlier one, and what is unchanged is not stored again. The labels of a bids file are sent apart, as verdicts. A link that names no market, in its row or with --market, holds in every market.

Examples:

  bidscreen publish bids.csv --market roads
  bidscreen publish owners.csv --kind links
  bidscreen publish reviewed.csv --kind verdicts --market roads --brokers kafka-1:9092`
}

func (c *publishCommand) Run(ctx context.Context, t *terminal) error {
	options := c.Files.Input.Reading.options(t)
	options.Labels = true
	batch, err := read.ReadBatch(c.Files.Kind, read.Files(c.Files.Input.Files...), options)
	if err != nil {
		return err
	}
	batch.By = operator()
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		receipt, err := bus.Publish(ctx, batch, t.meter.Step("publishing"))
		if err != nil {
			return err
		}
		c.tell(t, &receipt)
		if batch.Len() == 0 {
			t.tell("The files hold no %s, so nothing was published.", c.Files.Kind)
		}
		if len(receipt.Refused) > 0 {
			return fmt.Errorf("not published:\n%s", strings.Join(receipt.Refused, "\n"))
		}
		return nil
	})
}

func (c *publishCommand) tell(t *terminal, receipt *kafka.Receipt) {
	for _, topic := range slices.Sorted(maps.Keys(receipt.Sent)) {
		t.tell("Published %s to %s%s.", wording.Plural(receipt.Sent[topic], "event"), c.Kafka.Prefix, topic)
	}
	for _, sentence := range receipt.Sentences() {
		t.tell("%s", sentence)
	}
	if receipt.Publication != "" {
		t.tell("To take it back: bidscreen withdraw %s", receipt.Publication)
		fmt.Fprintln(t.out, receipt.Publication)
	}
}
