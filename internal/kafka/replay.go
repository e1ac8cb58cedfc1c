package kafka

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Event is a decoded record.
type Event[T any] struct {
	Value  T
	Record Record
}

// longPoll is how long a fetch waits for news.
const longPoll = 400 * time.Millisecond

// Scan calls each for a partition's records from one offset up to another, and returns how far it got.
func (b *Bus) Scan(ctx context.Context, topic wire.Spec, partition int, from, to int64, each func(Record) error) (int64, error) {
	for from < to {
		p, err := b.fetch(ctx, topic, partition, from, longPoll, nil)
		if err != nil {
			return from, err
		}
		if p.next < from || p.next == from && p.end <= from {
			return from, fmt.Errorf("partition %d of %s ends before offset %d, which it once held", partition, b.named(topic.Name), to-1)
		}
		for _, r := range p.records {
			if r.Offset >= to {
				break
			}
			if err := each(r); err != nil {
				return r.Offset, err
			}
		}
		from = min(p.next, to)
	}
	return from, nil
}

// Cursor reads a whole topic outside any group, and remembers how far it got. It is not for concurrent use.
type Cursor struct {
	Bus   *Bus
	Topic wire.Spec
	Next  Offsets // nil: the start
}

// CatchUp calls each for every record from the cursor to the topic's present end.
func (c *Cursor) CatchUp(ctx context.Context, each func(Record) error) error {
	ends, err := c.Bus.Ends(ctx, c.Topic)
	if err != nil {
		return err
	}
	return c.ReadTo(ctx, ends, each)
}

// ReadTo calls each for every record from the cursor up to ends, a partition at a time.
func (c *Cursor) ReadTo(ctx context.Context, ends Offsets, each func(Record) error) (err error) {
	c.grow(len(ends))
	for p, end := range ends {
		c.Next[p], err = c.Bus.Scan(ctx, c.Topic, p, c.Next[p], end, each)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Cursor) grow(partitions int) {
	c.Next = append(c.Next, make(Offsets, max(0, partitions-len(c.Next)))...)
}

// Follow calls each with the records from the cursor on as they come, one call at a time, until each fails
// or ctx ends.
func (c *Cursor) Follow(ctx context.Context, each func([]Record) error) error {
	n, err := c.Bus.partitions(ctx, c.Topic)
	if err != nil {
		return err
	}
	c.grow(n)
	var turn sync.Mutex
	readers, ctx := errgroup.WithContext(ctx)
	for partition := range n {
		readers.Go(func() error {
			for {
				p, err := c.Bus.fetch(ctx, c.Topic, partition, c.Next[partition], longPoll, nil)
				if err == nil && len(p.records) > 0 {
					turn.Lock()
					err = each(p.records)
					turn.Unlock()
				}
				if err != nil {
					return err
				}
				c.Next[partition] = p.next
			}
		})
	}
	return readers.Wait()
}

// Decoded adapts a function of events to a function of records. It passes over a malformed record, which
// the topic's worker sends to dead-letters. The event is valid only during the call.
func (b *Bus) Decoded[T any](ctx context.Context, topic *wire.Topic[T], each func(*Event[T]) error) func(Record) error {
	var event Event[T]
	return func(r Record) error {
		err := b.decode(ctx, topic, r, &event)
		if wire.IsMalformed(err) {
			level := zap.DebugLevel
			if topic.Ordered { // no worker watches these
				level = zap.ErrorLevel
			}
			b.Log.Log(level, "passing over a malformed event", zap.String("topic", r.Topic), zap.Int64("offset", r.Offset), zap.Error(err))
			return nil
		}
		if err != nil {
			return err
		}
		return each(&event)
	}
}

// Replay calls each for every well-formed event now on a topic.
func (b *Bus) Replay[T any](ctx context.Context, topic *wire.Topic[T], each func(*Event[T]) error) error {
	return (&Cursor{Bus: b, Topic: topic.Spec}).CatchUp(ctx, b.Decoded(ctx, topic, each))
}

func (b *Bus) decode[T any](ctx context.Context, topic *wire.Topic[T], r Record, event *Event[T]) error {
	event.Record = r
	return b.retryCoding(ctx, "decoding an event", func() error { return topic.Decode(ctx, b.Codec, r.Value, &event.Value) })
}
