package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Prepare creates the topics that are missing, and warns of existing ones whose settings would lose events.
// It fails where one that must be ordered has several partitions, and with a LayoutError where any was changed.
func (b *Bus) Prepare(ctx context.Context, topics ...wire.Spec) error {
	if err := b.adopt(ctx, topics...); err != nil {
		return err
	}
	for _, topic := range topics {
		for _, risk := range append(b.risks(ctx, topic), b.replicationRisks(ctx, topic)...) {
			b.Log.Warn(risk, zap.String("topic", b.named(topic.Name)))
		}
	}
	return nil
}

// partitions counts a topic's partitions, creating it first if need be.
func (b *Bus) partitions(ctx context.Context, topic wire.Spec) (int, error) {
	counts, err := b.ensure(ctx, topic)
	return counts[b.named(topic.Name)], err
}

func (b *Bus) ensure(ctx context.Context, topics ...wire.Spec) (map[string]int, error) {
	counts := make(map[string]int, len(topics))
	names := make([]string, len(topics))
	for i, topic := range topics {
		names[i] = b.named(topic.Name)
	}
	err := b.retry(ctx, "reaching Kafka", func() error {
		cluster, err := b.client.Metadata(ctx, &kafkago.MetadataRequest{Topics: names}) // the transport caches this
		if err != nil {
			return err
		}
		for _, found := range cluster.Topics {
			counts[found.Name] = len(found.Partitions)
		}
		var missing []wire.Spec
		for i, topic := range topics {
			if counts[names[i]] == 0 {
				missing = append(missing, topic)
			}
		}
		return b.create(ctx, missing, cluster.Brokers)
	})
	return counts, err
}

// create returns an error even when it succeeds, so that its caller looks again at what exists.
func (b *Bus) create(ctx context.Context, missing []wire.Spec, brokers []kafkago.Broker) error {
	if len(missing) == 0 {
		return nil
	}
	if err := b.check(ctx, b.recorded()); err != nil { // one that was deleted is not made again
		return err
	}
	most, least := b.replicaRange(ctx, brokers)
	for replicas := most; replicas >= least; replicas-- {
		err := b.createWith(ctx, missing, replicas)
		if err == nil {
			return fmt.Errorf("topic %s is being created", b.named(missing[0].Name))
		}
		if !errors.Is(err, kafkago.InvalidReplicationFactor) {
			return err
		}
	}
	return &TooFewBrokersError{b.named(missing[0].Name), least, len(brokers)}
}

func (b *Bus) createWith(ctx context.Context, topics []wire.Spec, replicas int) error {
	request := &kafkago.CreateTopicsRequest{}
	for _, topic := range topics {
		request.Topics = append(request.Topics, b.topicConfig(topic, replicas))
	}
	response, err := b.client.CreateTopics(ctx, request)
	if err != nil {
		return err
	}
	for name, err := range response.Errors {
		if err != nil && !errors.Is(err, kafkago.TopicAlreadyExists) {
			return fmt.Errorf("creating topic %s: %w", name, err)
		}
	}
	return nil
}

const (
	// batchOverhead is room for the keys and framing around the largest event.
	batchOverhead = 150_000
	// managedMessageBytes is the largest max.message.bytes that managed brokers allow. Reject stays well below it.
	managedMessageBytes = 8 << 20
)

func messageBytes(topic wire.Spec) int {
	return min(topic.MaxBytes()+batchOverhead, managedMessageBytes)
}

func (b *Bus) topicConfig(topic wire.Spec, replicas int) kafkago.TopicConfig {
	config := kafkago.TopicConfig{
		Topic: b.named(topic.Name), NumPartitions: b.Partitions, ReplicationFactor: replicas,
		ConfigEntries: []kafkago.ConfigEntry{
			{ConfigName: "cleanup.policy", ConfigValue: "delete"},
			{ConfigName: "retention.ms", ConfigValue: "-1"},
			{ConfigName: "retention.bytes", ConfigValue: "-1"},
			{ConfigName: "min.insync.replicas", ConfigValue: strconv.Itoa(max(1, replicas-1))},
			{ConfigName: "max.message.bytes", ConfigValue: strconv.Itoa(messageBytes(topic))},
		},
	}
	if topic.Ordered {
		config.NumPartitions = 1
	}
	return config
}

// risks words the settings of a topic that would lose history or refuse events.
func (b *Bus) risks(ctx context.Context, topic wire.Spec) (risks []string) {
	name := b.named(topic.Name)
	settings, err := b.settingsOf(ctx, kafkago.ResourceTypeTopic, []string{name}, "retention.ms", "retention.bytes", "max.message.bytes")
	if err != nil {
		return []string{"could not check that the topic keeps its history: " + err.Error()}
	}
	for key, value := range settings[name] {
		number, _ := strconv.Atoi(value)
		switch key {
		case "retention.ms", "retention.bytes":
			if number >= 0 {
				risks = append(risks, key+"="+value+" will delete history that retraining and restarts need: set it to -1")
			}
		case "max.message.bytes":
			if number < topic.MaxBytes() {
				risks = append(risks, fmt.Sprintf("%s=%s may refuse events: set it to %d", key, value, messageBytes(topic)))
			}
		}
	}
	return risks
}
