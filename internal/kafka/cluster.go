package kafka

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	franzsasl "github.com/twmb/franz-go/pkg/sasl"
)

// lookTimeout bounds one look at the topics, so that a broker that hangs soon counts as failing.
const lookTimeout = 5 * time.Second

// topicState is what the cluster says of a topic.
type topicState struct {
	id         string // empty where the broker gives topics no ids
	partitions int    // zero where the topic does not exist
	forbidden  bool   // an ACL hides it
}

// newInspector returns the client that asks about topics. kafka-go's answers come from a cache, and lack the ids.
func newInspector(c Config) (*kgo.Client, error) {
	options := []kgo.Opt{
		kgo.SeedBrokers(c.Brokers...), kgo.ClientID(clientID), kgo.DialTimeout(dialTimeout),
		kgo.RequestRetries(0), kgo.DisableClientMetrics(),
	}
	if c.TLS != nil {
		options = append(options, kgo.DialTLSConfig(c.TLS))
	}
	if c.SASL != nil {
		options = append(options, kgo.SASL(saslMechanism{c.SASL}))
	}
	return kgo.NewClient(options...)
}

// saslMechanism lets franz-go sign in with kafka-go's mechanism.
type saslMechanism struct{ sasl.Mechanism }

func (m saslMechanism) Authenticate(ctx context.Context, _ string) (franzsasl.Session, []byte, error) {
	exchange, first, err := m.Start(ctx)
	return saslSession(func(challenge []byte) (bool, []byte, error) { return exchange.Next(ctx, challenge) }), first, err
}

type saslSession func(challenge []byte) (done bool, response []byte, err error)

func (s saslSession) Challenge(challenge []byte) (bool, []byte, error) { return s(challenge) }

// inspect asks the cluster about topics. Their names have no prefix, here and in the result.
func (b *Bus) inspect(ctx context.Context, names ...string) (map[string]topicState, error) {
	inspector, err := b.inspector()
	if err != nil {
		return nil, err
	}
	request := kmsg.NewPtrMetadataRequest()
	for _, name := range names {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: new(b.named(name))})
	}
	states := map[string]topicState{}
	return states, b.retry(ctx, "reaching Kafka", func() error {
		ctx, cancel := context.WithTimeout(ctx, lookTimeout)
		defer cancel()
		response, err := request.RequestWith(ctx, inspector)
		if err != nil {
			return asKafkaGoError(err)
		}
		for _, topic := range response.Topics {
			state, err := stateOf(topic)
			if err != nil {
				return err
			}
			states[b.unnamed(*topic.Topic)] = state
		}
		return nil
	})
}

func stateOf(topic kmsg.MetadataResponseTopic) (state topicState, err error) {
	if topic.Topic == nil {
		return state, errors.New("the broker described a topic without its name")
	}
	switch code := kafkago.Error(topic.ErrorCode); code {
	case 0:
	case kafkago.UnknownTopicOrPartition:
		return state, nil
	case kafkago.TopicAuthorizationFailed:
		return topicState{forbidden: true}, nil
	default:
		return state, fmt.Errorf("topic %s: %w", *topic.Topic, code)
	}
	if topic.TopicID != [16]byte{} {
		state.id = hex.EncodeToString(topic.TopicID[:])
	}
	state.partitions = len(topic.Partitions)
	return state, nil
}

// asKafkaGoError lets permanent judge a broker's refusal alike, whichever client met it.
func asKafkaGoError(err error) error {
	if refusal, ok := errors.AsType[*kerr.Error](err); ok {
		return kafkago.Error(refusal.Code)
	}
	return err
}

// settingsOf reads some settings of topics or of a broker, by the resource's name. It returns what it could read, and
// an error for the rest.
func (b *Bus) settingsOf(ctx context.Context, kind kafkago.ResourceType, resources []string, settings ...string) (map[string]map[string]string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	request := &kafkago.DescribeConfigsRequest{}
	for _, name := range resources {
		request.Resources = append(request.Resources, kafkago.DescribeConfigRequestResource{ResourceType: kind, ResourceName: name, ConfigNames: settings})
	}
	response, err := b.client.DescribeConfigs(ctx, request)
	if err != nil {
		return nil, err
	}
	found := map[string]map[string]string{}
	for _, resource := range response.Resources {
		err = errors.Join(err, resource.Error)
		found[resource.ResourceName] = map[string]string{}
		for _, entry := range resource.ConfigEntries {
			found[resource.ResourceName][entry.ConfigName] = entry.ConfigValue
		}
	}
	return found, err
}
