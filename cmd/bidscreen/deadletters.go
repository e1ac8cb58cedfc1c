package main

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type deadLettersCommand struct {
	Replay bool          `help:"Send the events to their topics again, if they can now be read."`
	Topic  string        `placeholder:"NAME" help:"Only those from this topic."`
	Reason string        `placeholder:"TEXT" help:"Only those whose reason holds this text."`
	Format tables.Format `enum:"table,csv,jsonl,parquet" default:"table" help:"One of ${enum}."`
	Kafka  connecting    `embed:""`
}

func (*deadLettersCommand) Help() string {
	return `An event that was refused for want of a schema can be replayed once the services, and this command, are given that schema. It keeps its first place in the order of revisions. One that is wrong in itself must be published again, corrected. For the bytes in full, use tail dead-letters.

Examples:

  bidscreen dead-letters
  bidscreen dead-letters --replay --reason "unknown Avro schema" --writer-schema ours.avsc`
}

func (c *deadLettersCommand) Run(ctx context.Context, t *terminal) error {
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		var rows [][]string
		list := func(letter *wire.DeadLetter) error {
			rows = append(rows, []string{letter.At.Format(time.RFC3339), letter.Topic, fmt.Sprint(letter.Partition), fmt.Sprint(letter.Offset), adviseOnEvent(letter.Reason), preview(letter.Value)})
			return nil
		}
		only := kafka.LetterFilter{Topic: c.Topic, Reason: c.Reason}
		if c.Replay {
			resent, err := bus.ResendAll(ctx, only, list)
			if err != nil {
				return err
			}
			t.tell("Sent %s again; %d still cannot be read.", wording.Plural(resent, "event"), len(rows))
		} else {
			if err := bus.DeadLetters(ctx, only, list); err != nil {
				return err
			}
			t.tell("%s.", wording.Plural(len(rows), "dead letter"))
		}
		slices.Reverse(rows)
		return tables.WriteTexts(t.out, c.Format, []string{"at", "topic", "partition", "offset", "reason", "starts_with"}, rows)
	})
}

func preview(value []byte) string {
	if utf8.Valid(value) {
		return fmt.Sprintf("%.60s", value)
	}
	return fmt.Sprintf("0x%.20x", value)
}
