package main

import (
	"context"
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
		return bus.Tail(ctx, topic, !c.UntilEnd, t.out, func(r kafka.Record, err error) {
			t.tell("partition %d, offset %d is malformed: %v", r.Partition, r.Offset, err)
		})
	})
}
