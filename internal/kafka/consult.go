package kafka

import (
	"context"

	fetchapi "github.com/segmentio/kafka-go/protocol/fetch"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// End returns the end of an ordered topic, as it was at some time after the worker's last fetch found its events. So it
// is past all that was written there before them. Once asked for, it comes with each fetch, where one broker leads both
// partitions, and no event then waits for a request of its own.
func (o *Outbox) End(ctx context.Context, topic wire.Spec) (int64, error) {
	name := o.bus.named(topic.Name)
	if !o.consulted[name].fresh {
		ends, err := o.bus.Ends(ctx, topic)
		if err != nil {
			return 0, err
		}
		o.consulted[name] = topicEnd{ends[0], true}
	}
	return o.consulted[name].offset, nil
}

// consulted holds the ends of the topics that a worker's handler asks about, by their names with the prefix.
type consulted map[string]topicEnd

type topicEnd struct {
	offset int64
	fresh  bool
}

func (c consulted) expire() {
	for name, end := range c {
		c[name] = topicEnd{offset: end.offset}
	}
}

// join adds the topics to a fetch, which reads them in order, and so these last. It asks for none of their records.
func (c consulted) join(topics []fetchapi.RequestTopic) []fetchapi.RequestTopic {
	for name, end := range c {
		topics = append(topics, fetchTopic(name, 0, end.offset, 0))
	}
	return topics
}

// note forgets a topic that failed, which would end every fetch's wait at once.
func (c consulted) note(answers []fetchapi.ResponseTopic) {
	for _, topic := range answers {
		if _, asked := c[topic.Topic]; !asked {
			continue
		}
		if len(topic.Partitions) == 1 && topic.Partitions[0].ErrorCode == 0 {
			c[topic.Topic] = topicEnd{topic.Partitions[0].LastStableOffset, true}
		} else {
			delete(c, topic.Topic)
		}
	}
}
