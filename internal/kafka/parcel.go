package kafka

import (
	"context"
	"errors"
	"time"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// errNoOffset ends work ahead at an event that must be rejected, since a dead letter names an offset.
var errNoOffset = errors.New("the event has no offset yet")

// destination is one partition of a topic.
type destination struct {
	topic     string
	partition int
}

// anyParcel is a parcel whatever the type of its events.
type anyParcel interface {
	handleAhead(ctx context.Context, out *Outbox)
	write(ctx context.Context, b *Bus) error
	finish(allStored bool)
}

// parcel holds the events that an outbox has for one worker of this process.
type parcel[T any] struct {
	topic     wire.Spec
	partition int
	inbox     *inbox[T]
	messages  []message
	events    []Event[T] // one for each message
	handled   bool

	stored  []delivery[T]
	deliver func([]delivery[T]) // not nil while the inbox waits for them
}

// parcelFor returns nil unless a worker of this process takes the key's events in memory.
func (o *Outbox) parcelFor[T any](topic *wire.Topic[T], key []byte) *parcel[T] {
	partitions := o.bus.recorded()[topic.Name].Partitions
	if partitions == 0 {
		return nil
	}
	to := destination{topic.Name, partitionOf(key, partitions)}
	if p, ok := o.parcels[to]; ok {
		return p.(*parcel[T])
	}
	in, ok := o.bus.inboxes.Load(to)
	if !ok {
		return nil
	}
	p := &parcel[T]{topic: topic.Spec, partition: to.partition, inbox: in.(*inbox[T])}
	o.parcels[to] = p
	return p
}

func (p *parcel[T]) add(m message, event *T) {
	p.messages = append(p.messages, m)
	p.events = append(p.events, Event[T]{*event, Record{Topic: p.topic.Name, Partition: p.partition, Key: m.key, Value: m.value}})
}

// handleAhead leaves the events to their worker after any error. What was put before it is then a duplicate.
func (p *parcel[T]) handleAhead(ctx context.Context, out *Outbox) {
	p.handled = p.inbox.ahead != nil && p.inbox.ahead(ctx, p.events, out) == nil
}

// write delivers the events as soon as they are stored, unless they were handled.
func (p *parcel[T]) write(ctx context.Context, b *Bus) error {
	if _, err := b.writable(ctx, p.topic); err != nil {
		return err
	}
	p.stored, p.deliver = nil, p.inbox.begin()
	rest, now := p.events, time.Now()
	err := b.produceAll(ctx, p.topic, p.partition, p.messages, func(offset int64, count int) {
		p.stored = append(p.stored, p.delivery(offset, rest[:count], now))
		rest = rest[count:]
	})
	if !p.handled {
		p.finish(err == nil)
	}
	return err
}

func (p *parcel[T]) delivery(offset int64, events []Event[T], at time.Time) delivery[T] {
	d := delivery[T]{from: offset, to: offset + int64(len(events)), at: at, bytes: recordOverhead * len(events)}
	if p.handled {
		return d
	}
	d.events = events
	for i := range events {
		r := &events[i].Record
		r.Offset = offset + int64(i)
		r.Position = r.Offset
		r.Time = at
		d.bytes += len(r.Value)
	}
	return d
}

// finish delivers nothing after a failure, and the worker then reads from the topic whatever got there.
func (p *parcel[T]) finish(allStored bool) {
	if !allStored {
		p.stored = nil
	}
	if p.deliver != nil {
		p.deliver(p.stored)
		p.deliver = nil
	}
}
