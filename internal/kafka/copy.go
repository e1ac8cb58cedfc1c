package kafka

import (
	"context"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Exists reports whether a topic is there. Reading one that is not would create it.
func (b *Bus) Exists(ctx context.Context, topic wire.Spec) (bool, error) {
	states, err := b.inspect(ctx, topic.Name)
	state := states[topic.Name]
	return state.partitions > 0 || state.forbidden, err // reading a hidden one then fails, and says why
}

// KeepsTimes reports whether a topic is known to keep the times that an Outbox gives its records.
func (b *Bus) KeepsTimes(ctx context.Context, topic wire.Spec) bool {
	const setting = "message.timestamp.type"
	name := b.named(topic.Name)
	settings, err := b.settingsOf(ctx, kafkago.ResourceTypeTopic, []string{name}, setting)
	return err == nil && settings[name][setting] != "LogAppendTime"
}
