package kafka

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"time"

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

// Remade reports whether a topic was deleted since it was first written, whether or not it has been made anew.
func (b *Bus) Remade(ctx context.Context, topic wire.Spec) (bool, error) {
	states, err := b.inspect(ctx, LayoutTopic.Name, topic.Name)
	if err != nil || states[LayoutTopic.Name].partitions == 0 {
		return false, err
	}
	known, err := b.readLayout(ctx)
	was, is := known[topic.Name], states[topic.Name]
	return was.Partitions > 0 && !is.forbidden && (is.partitions == 0 || was.ID != is.id), err
}

// InOrder calls each for a topic's records up to ends, in the order in which they were first written. Partitions are
// merged by time, since a key's records lie in several once a topic has grown. A replayed dead letter comes once, where
// it first stood.
func (b *Bus) InOrder(ctx context.Context, topic wire.Spec, ends Offsets, each func(Record) error) error {
	var heads []*partitionHead
	for partition, end := range ends {
		next, stop := iter.Pull2(b.asFirstWritten(ctx, topic, partition, end))
		defer stop()
		heads = append(heads, &partitionHead{next: next})
		if err := heads[partition].advance(); err != nil {
			return err
		}
	}
	for {
		heads = slices.DeleteFunc(heads, func(h *partitionHead) bool { return h.ended })
		if len(heads) == 0 {
			return nil
		}
		first := slices.MinFunc(heads, func(a, b *partitionHead) int { return a.due.Compare(b.due) })
		if err := each(first.record); err != nil {
			return err
		}
		if err := first.advance(); err != nil {
			return err
		}
	}
}

// partitionHead is the next record of a partition that is being merged with others.
type partitionHead struct {
	next   func() (Record, error, bool)
	record Record
	due    time.Time
	ended  bool
}

func (h *partitionHead) advance() error {
	record, err, more := h.next()
	h.record, h.ended = record, !more
	if record.Time.Before(time.Now()) { // one from a wrong clock must not hold back those behind it
		h.due = record.Time
	}
	return err
}

// asFirstWritten yields a partition's records without the replayed dead letters. Those whose originals are gone come
// first, since records are lost from a partition's start.
func (b *Bus) asFirstWritten(ctx context.Context, topic wire.Spec, partition int, end int64) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		stopped := false
		pass := func(r Record) error {
			stopped = !yield(r, nil)
			if stopped {
				return context.Canceled
			}
			return nil
		}
		_, err := b.Scan(ctx, topic, partition, 0, end, func(r Record) error {
			if r.Position == r.Offset {
				return nil
			}
			if stands, err := b.originalStands(ctx, topic, r); stands || err != nil {
				return err
			}
			return pass(r)
		})
		if err == nil {
			_, err = b.Scan(ctx, topic, partition, 0, end, func(r Record) error {
				if r.Position < r.Offset {
					return nil
				}
				return pass(r)
			})
		}
		if err != nil && !stopped {
			yield(Record{}, err)
		}
	}
}

func (b *Bus) originalStands(ctx context.Context, topic wire.Spec, replayed Record) (stands bool, err error) {
	_, err = b.Scan(ctx, topic, replayed.Partition, replayed.Position, replayed.Position+1, func(r Record) error {
		stands = bytes.Equal(r.Value, replayed.Value)
		return nil
	})
	return stands, err
}
