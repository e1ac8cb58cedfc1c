package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

type tailCommand struct {
	Topic    string     `arg:"" help:"One of ${topics}."`
	UntilEnd bool       `help:"Stop at the present end instead of waiting for more."`
	Kafka    connecting `embed:""`
}

func (*tailCommand) Help() string {
	return `It prints every event from the start. Where several are about one tender, the highest version holds.

Examples:

  bidscreen tail flags
  bidscreen tail scores --until-end > scores.jsonl`
}

func topicNames() string {
	var names []string
	for _, topic := range wire.Topics() {
		names = append(names, topic.Layout().Name)
	}
	return strings.Join(names, ", ")
}

func (c *tailCommand) Run(ctx context.Context, t *terminal) error {
	topic, ok := wire.TopicNamed(strings.TrimPrefix(c.Topic, c.Kafka.Prefix))
	if !ok {
		return fmt.Errorf("no topic is named %q; there are %s", c.Topic, topicNames())
	}
	return c.Kafka.with(t, func(bus *kafka.Bus) error {
		w := bufio.NewWriterSize(t.out, 1<<16)
		print := func(r kafka.Record) error {
			line, err := topic.AppendAsJSON(ctx, bus.Codec, w.AvailableBuffer(), r.Value)
			if wire.IsMalformed(err) {
				t.tell("partition %d, offset %d is malformed: %v", r.Partition, r.Offset, err)
				return nil
			} else if err != nil {
				return err
			}
			_, err = w.Write(append(line, '\n'))
			return err
		}
		cursor := kafka.Cursor{Bus: bus, Topic: topic.Layout()}
		if err := errors.Join(cursor.CatchUp(ctx, print), w.Flush()); err != nil || c.UntilEnd {
			return err
		}
		return kafka.UnlessStopped(ctx, cursor.Follow(ctx, func(records []kafka.Record) error {
			for _, r := range records {
				if err := print(r); err != nil {
					return err
				}
			}
			return w.Flush()
		}))
	})
}
