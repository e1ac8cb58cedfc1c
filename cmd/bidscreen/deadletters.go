package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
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
	Format tables.Format `enum:"table,csv,jsonl" default:"table" help:"table, csv or jsonl."`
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
		seen, resent := map[string]bool{}, 0
		if err := kafka.Replay(ctx, bus, wire.DeadLetters, func(e *kafka.Event[wire.DeadLetter]) error {
			letter, key := &e.Value, wire.DeadLetters.Key(&e.Value)
			if seen[key] || c.Topic != "" && c.Topic != letter.Topic || !strings.Contains(letter.Reason, c.Reason) {
				return nil
			}
			seen[key] = true
			if c.Replay {
				err := bus.Resend(ctx, letter)
				if !wire.IsMalformed(err) {
					resent++
					return err
				}
				letter.Reason = err.Error()
			}
			rows = append(rows, []string{letter.At.Format(time.RFC3339), letter.Topic, fmt.Sprint(letter.Partition), fmt.Sprint(letter.Offset), letter.Reason, preview(letter.Value)})
			return nil
		}); err != nil {
			return err
		}
		if c.Replay {
			t.tell("Sent %s again; %d still cannot be read.", wording.Plural(resent, "event"), len(rows))
		} else {
			t.tell("%s.", wording.Plural(len(rows), "dead letter"))
		}
		slices.Reverse(rows)
		return printTexts(t, c.Format, []string{"at", "topic", "partition", "offset", "reason", "starts_with"}, rows)
	})
}

func preview(value []byte) string {
	if utf8.Valid(value) {
		return fmt.Sprintf("%.60s", value)
	}
	return fmt.Sprintf("0x%.20x", value)
}
