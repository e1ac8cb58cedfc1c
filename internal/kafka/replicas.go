package kafka

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// usualReplicas lets a topic be written while one broker is down, and lose nothing with it.
const usualReplicas = 3

// TooFewBrokersError means that a topic cannot yet be created with the replicas that it should have.
type TooFewBrokersError struct {
	Topic        string
	Replicas, Up int
}

func (e *TooFewBrokersError) Error() string {
	return fmt.Sprintf("topic %s is to have %d replicas, and the number of brokers that are up is %d", e.Topic, e.Replicas, e.Up)
}

// replicaRange bounds the replicas of a new topic. The brokers that are up do not tell the size of the cluster. Kafka
// also counts those that are down, so the most are asked for first. It cannot count those that have never started, so
// the least are as many as it wants for its own offsets or, where it will not say, as many brokers as were named.
func (b *Bus) replicaRange(ctx context.Context, up []kafkago.Broker) (most, least int) {
	if b.Replicas > 0 {
		return b.Replicas, b.Replicas
	}
	const setting = "offsets.topic.replication.factor"
	wanted := 0
	if len(up) > 0 && len(up) < usualReplicas {
		id := strconv.Itoa(up[0].ID)
		settings, _ := b.settingsOf(ctx, kafkago.ResourceTypeBroker, []string{id}, setting)
		wanted, _ = strconv.Atoi(settings[id][setting])
	}
	return usualReplicas, min(usualReplicas, max(1, len(up), cmp.Or(wanted, len(b.Brokers))))
}

// replicationRisks words a lack of replicas, as in a topic that an earlier release made while brokers were down.
func (b *Bus) replicationRisks(ctx context.Context, topic wire.Spec) []string {
	cluster, err := b.client.Metadata(ctx, &kafkago.MetadataRequest{Topics: []string{b.named(topic.Name)}})
	if err != nil || len(cluster.Topics) == 0 {
		return nil
	}
	wanted := cmp.Or(b.Replicas, min(usualReplicas, len(cluster.Brokers)))
	for _, partition := range cluster.Topics[0].Partitions {
		if has := len(partition.Replicas); has < wanted {
			return []string{fmt.Sprintf("a replication factor of %d may lose events with a broker: raise it to %d with kafka-reassign-partitions", has, wanted)}
		}
	}
	return nil
}
