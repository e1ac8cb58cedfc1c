package kafka

import (
	"context"
	"errors"
	"time"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// errNoOffset ends work ahead at an event that must be rejected, since a dead letter names an offset.
var errNoOffset = errors.New("the event has no offset yet")

// aheadEvents is how many events are gathered to be handled ahead. So few are still in the processor's cache.
const aheadEvents = 128

// destination is one partition of a topic.
type destination struct {
	topic     string
	partition int
}

// anyParcel is a parcel whatever the type of its events.
type anyParcel interface {
	handleAhead(ctx context.Context, out *Outbox)
	shipment() shipment
	finish(allStored bool)
}

// parcel holds the events that an outbox has for one worker of this process.
type parcel[T any] struct {
	topic     wire.Spec
	partition int
	inbox     *inbox[T]
	messages  []message
	events    []Event[T] // one for each message that was not handled ahead
	failed    bool       // some were, but not all could be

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
	if !ok || o.ahead && in.(*inbox[T]).ahead != nil { // work ahead goes one service deep
		return nil
	}
	p := &parcel[T]{topic: topic.Spec, partition: to.partition, inbox: in.(*inbox[T])}
	room := int(p.inbox.lastParcel.Load())
	p.messages = make([]message, 0, room)
	if p.inbox.ahead != nil {
		room = min(room, aheadEvents)
	}
	p.events = make([]Event[T], 0, room)
	o.parcels[to] = p
	return p
}

func (p *parcel[T]) add(ctx context.Context, out *Outbox, m message, event *T) {
	p.messages = append(p.messages, m)
	p.events = append(p.events, Event[T]{*event, Record{Topic: p.topic.Name, Partition: p.partition, Key: m.key, Value: m.value}})
	if len(p.events) >= aheadEvents {
		p.handleAhead(ctx, out)
	}
}

// handleAhead leaves the whole parcel to be read by its worker after any error. What was put for it is then a duplicate.
func (p *parcel[T]) handleAhead(ctx context.Context, out *Outbox) {
	if p.inbox.ahead == nil {
		return
	}
	out.ahead = true
	p.failed = p.failed || p.inbox.ahead(ctx, p.events, out) != nil
	out.ahead = false
	p.events = p.events[:0]
}

// shipment delivers the events as soon as all are stored, unless they were handled.
func (p *parcel[T]) shipment() shipment {
	p.inbox.lastParcel.Store(int64(len(p.messages) + len(p.messages)/8))
	p.stored, p.deliver = nil, p.inbox.begin()
	rest, now := p.events, time.Now()
	return shipment{p.topic, p.partition, p.messages, func(offset int64, count int) {
		d := delivery[T]{from: offset, to: offset + int64(count), at: now, bytes: recordOverhead * count}
		carries := p.inbox.ahead == nil
		if carries {
			d.carry(rest[:count])
			rest = rest[count:]
		}
		p.stored = append(p.stored, d)
		if carries && len(rest) == 0 {
			p.finish(true)
		}
	}}
}

func (d *delivery[T]) carry(events []Event[T]) {
	d.events = events
	for i := range events {
		r := &events[i].Record
		r.Offset = d.from + int64(i)
		r.Position = r.Offset
		r.Time = d.at
		d.bytes += len(r.Value)
	}
}

// finish delivers nothing after a failure, and the worker then reads from the topic whatever got there.
func (p *parcel[T]) finish(allStored bool) {
	if !allStored || p.failed {
		p.stored = nil
	}
	if p.deliver != nil {
		p.deliver(p.stored)
		p.deliver = nil
	}
}
