package kafka

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// LayoutTopic records, in JSON, each topic as it was when first written. A topic's first record holds. One that has
// none, as in an earlier release's store or where a release adds a topic, is adopted as it is.
var LayoutTopic = wire.Spec{Name: "layout", Ordered: true}

// topicRecord is a record of LayoutTopic.
type topicRecord struct {
	Topic      string `json:"topic"`
	ID         string `json:"id"`
	Partitions int    `json:"partitions"`
	// Store is the id of LayoutTopic itself. A record with another was copied from a backup, where every id differed.
	Store string `json:"store"`
}

// layout holds the records by topic. It is never changed once it is shared.
type layout map[string]topicRecord

// writable returns the partitions that a topic's keys are spread over. It fails once the topics are refused.
func (b *Bus) writable(ctx context.Context, topic wire.Spec) (int, error) {
	if err := b.refusal(); err != nil {
		return 0, err
	}
	if _, known := b.recorded()[topic.Name]; !known {
		if err := b.adopt(ctx, topic); err != nil {
			return 0, err
		}
	}
	recorded := b.recorded()[topic.Name].Partitions
	n, err := b.partitions(ctx, topic)
	if err == nil && n != recorded {
		err = b.check(ctx, b.recorded())
	}
	return recorded, err
}

func (b *Bus) recorded() layout {
	if known := b.guard.layout.Load(); known != nil {
		return *known
	}
	return nil
}

// adopt checks every topic that has a record, and then creates and records those of the given ones that have none.
func (b *Bus) adopt(ctx context.Context, topics ...wire.Spec) error {
	if err := b.guard.adopting.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.guard.adopting.Release(1)
	known, err := b.readLayout(ctx)
	if errors.Is(err, kafkago.TopicAuthorizationFailed) {
		return b.adoptUnrecorded(ctx, topics)
	} else if err != nil {
		return err
	}
	if err := b.check(ctx, known); err != nil {
		return err
	}
	topics = slices.DeleteFunc(slices.Clone(topics), func(topic wire.Spec) bool { return known[topic.Name].Partitions > 0 })
	if len(topics) > 0 {
		if err := b.record(ctx, topics, known[LayoutTopic.Name].ID); err != nil {
			return err
		}
		known, err = b.readLayout(ctx) // another process may have been first
		if err != nil {
			return err
		}
	}
	b.guard.layout.Store(&known)
	return nil
}

// adoptUnrecorded serves a principal that may write some topics and not read the layout, as a platform's is. The
// services go on checking the topics.
func (b *Bus) adoptUnrecorded(ctx context.Context, topics []wire.Spec) error {
	found, err := b.describe(ctx, topics)
	if err != nil {
		return err
	}
	b.Log.Warn("an ACL hides the topic " + b.named(LayoutTopic.Name) + ", so the topics are taken as they are")
	maps.Copy(found, b.recorded())
	b.guard.layout.Store(&found)
	return nil
}

// readLayout returns the records. What this process has known before holds, even if LayoutTopic was made anew since.
func (b *Bus) readLayout(ctx context.Context) (layout, error) {
	known, err := b.describe(ctx, []wire.Spec{LayoutTopic})
	if err != nil {
		return nil, err
	}
	store := known[LayoutTopic.Name].ID
	maps.Copy(known, b.recorded())
	return known, (&Cursor{Bus: b, Topic: LayoutTopic}).CatchUp(ctx, func(r Record) error {
		var record topicRecord
		usable := json.Unmarshal(r.Value, &record) == nil && record.Store == store && record.Partitions > 0
		if _, has := known[record.Topic]; usable && !has {
			known[record.Topic] = record
		}
		return nil
	})
}

// describe creates the topics that are missing, and returns them all as they now are.
func (b *Bus) describe(ctx context.Context, topics []wire.Spec) (layout, error) {
	if _, err := b.ensure(ctx, topics...); err != nil {
		return nil, err
	}
	found := layout{}
	for _, topic := range topics {
		state, err := b.awaitTopic(ctx, topic)
		if err != nil {
			return nil, err
		}
		if topic.Ordered && state.partitions > 1 {
			return nil, b.refuse(topic.Name, "must have one partition, as its order matters, but has %d", state.partitions)
		}
		found[topic.Name] = topicRecord{Topic: topic.Name, ID: state.id, Partitions: state.partitions}
	}
	return found, nil
}

// awaitTopic waits until the broker that is asked has heard of a topic that another has shown.
func (b *Bus) awaitTopic(ctx context.Context, topic wire.Spec) (topicState, error) {
	const pause = 50 * time.Millisecond
	for deadline := time.Now().Add(requestTimeout); time.Now().Before(deadline); {
		states, err := b.inspect(ctx, topic.Name)
		if err != nil || states[topic.Name].partitions > 0 {
			return states[topic.Name], err
		}
		if err := sleep(ctx, pause); err != nil {
			return topicState{}, err
		}
	}
	return topicState{}, fmt.Errorf("topic %s was deleted just as it was first used", b.named(topic.Name))
}

func (b *Bus) record(ctx context.Context, topics []wire.Spec, store string) error {
	found, err := b.describe(ctx, topics)
	if err != nil {
		return err
	}
	if err := b.check(ctx, found); err != nil {
		return err
	}
	var messages []message
	for _, topic := range topics {
		record := found[topic.Name]
		if err := b.checkKeys(ctx, topic, record.Partitions); err != nil {
			return err
		}
		record.Store = store
		value, err := json.Marshal(record)
		if err != nil {
			return err
		}
		messages = append(messages, message{key: []byte(topic.Name), value: value})
	}
	_, err = b.produce(ctx, LayoutTopic, 0, messages)
	return err
}

// checkKeys refuses a topic that was grown before it had a record. Only services write these two, and they place a key
// by the number of partitions, so the oldest records of a grown one lie in the wrong places.
func (b *Bus) checkKeys(ctx context.Context, topic wire.Spec, partitions int) error {
	if topic != wire.Features.Spec && topic != wire.Scores.Spec {
		return nil
	}
	for partition := range partitions {
		oldest, err := b.fetch(ctx, topic, partition, 0, 0, nil)
		if err != nil {
			return err
		}
		for _, r := range oldest.records {
			if len(r.Key) > 0 && partitionOf(r.Key, partitions) != partition {
				return b.refuse(topic.Name, "has %d partitions, and holds records that were placed when it had fewer", partitions)
			}
		}
	}
	return nil
}
