package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Prepare creates the topics that are missing, and warns of existing ones whose settings would lose events.
// It fails where one that must be ordered has several partitions.
func (b *Bus) Prepare(ctx context.Context, topics ...wire.Spec) error {
	if _, err := b.ensure(ctx, topics...); err != nil {
		return err
	}
	for _, topic := range topics {
		for _, risk := range b.risks(ctx, topic) {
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
		var missing []kafkago.TopicConfig
		for i, topic := range topics {
			if counts[names[i]] == 0 {
				missing = append(missing, b.topicConfig(topic, len(cluster.Brokers)))
			}
		}
		return b.create(ctx, missing)
	})
	for i, topic := range topics {
		if n := counts[names[i]]; topic.Ordered && n > 1 {
			return nil, fmt.Errorf("topic %s must have one partition, as its order matters, but has %d", names[i], n)
		}
	}
	return counts, err
}

// create returns an error even when it succeeds, so that its caller looks again at what exists.
func (b *Bus) create(ctx context.Context, missing []kafkago.TopicConfig) error {
	if len(missing) == 0 {
		return nil
	}
	response, err := b.client.CreateTopics(ctx, &kafkago.CreateTopicsRequest{Topics: missing})
	if err != nil {
		return err
	}
	for name, err := range response.Errors {
		if err != nil && !errors.Is(err, kafkago.TopicAlreadyExists) {
			return fmt.Errorf("creating topic %s: %w", name, err)
		}
	}
	return fmt.Errorf("topic %s is being created", missing[0].Topic)
}

// batchOverhead is room for the keys and framing around the largest event.
const batchOverhead = 150_000

func (b *Bus) topicConfig(topic wire.Spec, brokers int) kafkago.TopicConfig {
	replicas := cmp.Or(b.Replicas, min(3, brokers))
	config := kafkago.TopicConfig{
		Topic: b.named(topic.Name), NumPartitions: b.Partitions, ReplicationFactor: replicas,
		ConfigEntries: []kafkago.ConfigEntry{
			{ConfigName: "cleanup.policy", ConfigValue: "delete"},
			{ConfigName: "retention.ms", ConfigValue: "-1"},
			{ConfigName: "retention.bytes", ConfigValue: "-1"},
			{ConfigName: "min.insync.replicas", ConfigValue: strconv.Itoa(max(1, replicas-1))},
			{ConfigName: "max.message.bytes", ConfigValue: strconv.Itoa(topic.MaxBytes() + batchOverhead)},
		},
	}
	if topic.Ordered {
		config.NumPartitions = 1
	}
	return config
}

// risks words the settings of a topic that would lose history or refuse events.
func (b *Bus) risks(ctx context.Context, topic wire.Spec) (risks []string) {
	response, err := b.client.DescribeConfigs(ctx, &kafkago.DescribeConfigsRequest{Resources: []kafkago.DescribeConfigRequestResource{{
		ResourceType: kafkago.ResourceTypeTopic, ResourceName: b.named(topic.Name),
		ConfigNames: []string{"retention.ms", "retention.bytes", "cleanup.policy", "max.message.bytes"},
	}}})
	if err != nil {
		return []string{"could not check that the topic keeps its history: " + err.Error()}
	}
	for _, resource := range response.Resources {
		if resource.Error != nil {
			risks = append(risks, "could not check that the topic keeps its history: "+resource.Error.Error())
		}
		for _, entry := range resource.ConfigEntries {
			setting := entry.ConfigName + "=" + entry.ConfigValue
			number, _ := strconv.Atoi(entry.ConfigValue)
			switch entry.ConfigName {
			case "retention.ms", "retention.bytes":
				if number >= 0 {
					risks = append(risks, setting+" will delete history that retraining and restarts need: set it to -1")
				}
			case "cleanup.policy":
				if entry.ConfigValue != "delete" {
					risks = append(risks, setting+" will delete history that retraining and restarts need: set it to delete")
				}
			case "max.message.bytes":
				if number < topic.MaxBytes() {
					risks = append(risks, fmt.Sprintf("%s may refuse events: set it to %d", setting, topic.MaxBytes()+batchOverhead))
				}
			}
		}
	}
	return risks
}
