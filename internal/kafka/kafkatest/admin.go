package kafkatest

import (
	"testing"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Another returns a bus on the same topics that knows nothing of them yet, as that of another process.
func Another(tb testing.TB, bus *kafka.Bus) *kafka.Bus {
	config := bus.Config
	config.Monitor = nil
	other := kafka.New(config)
	tb.Cleanup(other.Close)
	return other
}

// Admin changes a test's topics and groups as an operator might. Each change has taken effect when it returns.
type Admin struct {
	tb     testing.TB
	bus    *kafka.Bus
	client *kafkago.Client
}

// NewAdmin returns an Admin of a bus's topics.
func NewAdmin(tb testing.TB, bus *kafka.Bus) *Admin {
	transport := &kafkago.Transport{MetadataTTL: 2 * time.Second} // which also bounds a busy broker's answer
	tb.Cleanup(transport.CloseIdleConnections)
	a := &Admin{tb, bus, &kafkago.Client{Addr: kafkago.TCP(bus.Brokers...), Transport: transport}}
	a.Partitions(wire.Openings.Spec) // requests are routed by what this learns
	return a
}

func (a *Admin) named(topic wire.Spec) string { return a.bus.Codec.Prefix + topic.Name }

// Partitions returns a topic's partitions, or none if it does not exist.
func (a *Admin) Partitions(topic wire.Spec) []kafkago.Partition {
	var cluster *kafkago.MetadataResponse
	Eventually(a.tb, "the broker describes "+topic.Name, func() bool {
		var err error
		cluster, err = a.client.Metadata(a.tb.Context(), &kafkago.MetadataRequest{Topics: []string{a.named(topic)}})
		return err == nil
	})
	return cluster.Topics[0].Partitions
}

func (a *Admin) await(topic wire.Spec, partitions int) {
	Eventually(a.tb, topic.Name+" is changed", func() bool { return len(a.Partitions(topic)) == partitions })
}

// Create makes a topic with the broker's settings.
func (a *Admin) Create(topic wire.Spec, partitions int) {
	response, err := a.client.CreateTopics(a.tb.Context(), &kafkago.CreateTopicsRequest{
		Topics: []kafkago.TopicConfig{{Topic: a.named(topic), NumPartitions: partitions, ReplicationFactor: 1}},
	})
	testenv.Must(a.tb, err)
	testenv.Must(a.tb, response.Errors[a.named(topic)])
	a.await(topic, partitions)
}

// Delete deletes a topic.
func (a *Admin) Delete(topic wire.Spec) {
	a.awaitAny(topic)
	_, err := a.client.DeleteTopics(a.tb.Context(), &kafkago.DeleteTopicsRequest{Topics: []string{a.named(topic)}})
	testenv.Must(a.tb, err)
	a.await(topic, 0)
}

func (a *Admin) awaitAny(topic wire.Spec) {
	Eventually(a.tb, topic.Name+" exists", func() bool { return len(a.Partitions(topic)) > 0 })
}

// Grow adds partitions, up to the given number.
func (a *Admin) Grow(topic wire.Spec, partitions int) {
	a.awaitAny(topic)
	_, err := a.client.CreatePartitions(a.tb.Context(), &kafkago.CreatePartitionsRequest{
		Topics: []kafkago.TopicPartitionsConfig{{Name: a.named(topic), Count: int32(partitions)}},
	})
	testenv.Must(a.tb, err)
	a.await(topic, partitions)
}

// Setting returns one of a topic's settings.
func (a *Admin) Setting(topic wire.Spec, name string) string {
	response, err := a.client.DescribeConfigs(a.tb.Context(), &kafkago.DescribeConfigsRequest{Resources: []kafkago.DescribeConfigRequestResource{{
		ResourceType: kafkago.ResourceTypeTopic, ResourceName: a.named(topic), ConfigNames: []string{name},
	}}})
	testenv.Must(a.tb, err)
	for _, entry := range response.Resources[0].ConfigEntries {
		return entry.ConfigValue
	}
	return ""
}

// Set changes one of a topic's settings.
func (a *Admin) Set(topic wire.Spec, name, value string) {
	_, err := a.client.IncrementalAlterConfigs(a.tb.Context(), &kafkago.IncrementalAlterConfigsRequest{Resources: []kafkago.IncrementalAlterConfigsRequestResource{{
		ResourceType: kafkago.ResourceTypeTopic, ResourceName: a.named(topic),
		Configs: []kafkago.IncrementalAlterConfigsRequestConfig{{Name: name, Value: value}},
	}}})
	testenv.Must(a.tb, err)
	Eventually(a.tb, name+" is set", func() bool { return a.Setting(topic, name) == value })
}

// ExpireOffsets deletes a stopped service's group, as Kafka does after a week.
func (a *Admin) ExpireOffsets(service string) {
	group := a.bus.Codec.Prefix + service
	Eventually(a.tb, group+" is deleted", func() bool {
		response, err := a.client.DeleteGroups(a.tb.Context(), &kafkago.DeleteGroupsRequest{GroupIDs: []string{group}})
		return err == nil && response.Errors[group] == nil
	})
}
