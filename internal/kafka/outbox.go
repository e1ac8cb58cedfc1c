package kafka

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// outboxBytes is how much an outbox holds before it flushes by itself.
	outboxBytes = 4 << 20
	// handoverBytes takes its place once a worker of this process waits for the events, so that it gets a steady flow.
	handoverBytes = 1 << 20
)

// Outbox gathers events and writes them in batches. Events with one key keep their order. It is not for
// concurrent use.
type Outbox struct {
	// Stamp and At are given to each record that is put. A zero At is the time of writing.
	Stamp Stamp
	At    time.Time
	// Partition, if not nil, takes each record that is put, whatever its key.
	Partition *int

	stamps    stampWriter
	bus       *Bus
	service   string
	waiting   map[wire.Spec][]message
	parcels   map[destination]anyParcel // what is derived for workers of this process
	consulted consulted
	ahead     bool // another service is putting its outputs
	bytes     int
	scratch   []byte
}

// NewOutbox returns an empty outbox. Its dead letters name the given service.
func (b *Bus) NewOutbox(service string) *Outbox {
	return &Outbox{bus: b, service: service, waiting: map[wire.Spec][]message{}, parcels: map[destination]anyParcel{}, consulted: consulted{}}
}

// Put adds an event to the outbox. It is safely written only once Flush has returned nil.
func (o *Outbox) Put[T any](ctx context.Context, topic *wire.Topic[T], event *T) error {
	key, value, err := o.encode(ctx, topic, event)
	if err != nil {
		return err
	}
	return o.PutBytes(ctx, topic.Spec, key, value)
}

func (o *Outbox) encode[T any](ctx context.Context, topic *wire.Topic[T], event *T) (key, value []byte, err error) {
	text := topic.Key(event)
	o.scratch, err = o.bus.encode(ctx, topic, append(o.scratch[:0], text...), event)
	if err != nil {
		return nil, nil, err
	}
	both := bytes.Clone(o.scratch)
	return both[:len(text)], both[len(text):], nil
}

// Derive adds an event that was made from a record. If it cannot be written, the record goes to dead-letters. A worker
// of this process may be handed a copy of the event, so nothing that it points to may be changed afterwards.
func (o *Outbox) Derive[T any](ctx context.Context, from Record, topic *wire.Topic[T], event *T) error {
	key, value, err := o.encode(ctx, topic, event)
	if wire.IsMalformed(err) {
		return o.Reject(ctx, from, err)
	}
	if err != nil {
		return err
	}
	p := o.parcelFor(topic, key)
	if p == nil {
		return o.PutBytes(ctx, topic.Spec, key, value)
	}
	p.add(ctx, o, message{key: key, value: value}, event)
	return o.grow(ctx, len(key)+len(value))
}

// PutBytes adds a record that is already encoded. The outbox keeps key and value until it is flushed.
func (o *Outbox) PutBytes(ctx context.Context, topic wire.Spec, key, value []byte) error {
	o.waiting[topic] = append(o.waiting[topic], message{key, value, o.At, o.stamps.headers(o.Stamp), o.Partition})
	return o.grow(ctx, len(key)+len(value))
}

func (o *Outbox) grow(ctx context.Context, bytes int) error {
	o.bytes += bytes
	full := o.bytes >= outboxBytes || o.bytes >= handoverBytes && len(o.parcels) > 0
	if full && !o.ahead {
		return o.Flush(ctx)
	}
	return nil
}

// Flush returns nil once every event put so far is acknowledged by all in-sync replicas.
func (o *Outbox) Flush(ctx context.Context) error {
	if len(o.waiting)+len(o.parcels) == 0 {
		return nil
	}
	for _, p := range slices.Collect(maps.Values(o.parcels)) { // handling adds others
		p.handleAhead(ctx, o)
	}
	err := o.write(ctx)
	for _, p := range o.parcels {
		p.finish(err == nil)
	}
	if err != nil {
		return err
	}
	clear(o.waiting)
	clear(o.parcels)
	o.bytes = 0
	return nil
}

func (o *Outbox) write(ctx context.Context) error {
	var shipments []shipment
	for topic, messages := range o.waiting {
		partitions, err := o.bus.writable(ctx, topic)
		if err != nil {
			return err
		}
		shipments = append(shipments, spread(topic, messages, partitions)...)
	}
	for _, p := range o.parcels {
		s := p.shipment()
		if _, err := o.bus.writable(ctx, s.topic); err != nil {
			return err
		}
		shipments = append(shipments, s)
	}
	return o.bus.ship(ctx, shipments)
}

// spread gives each message to the partition of its key.
func spread(topic wire.Spec, messages []message, partitions int) (shipments []shipment) {
	shares := map[int][]message{}
	for _, m := range messages {
		p := partitionOf(m.key, partitions)
		if m.partition != nil {
			p = *m.partition
		}
		shares[p] = append(shares[p], m)
	}
	for p, share := range shares {
		shipments = append(shipments, shipment{topic: topic, partition: p, messages: share})
	}
	return shipments
}

func partitionNumbers(n int) []int {
	numbers := make([]int, n)
	for p := range numbers {
		numbers[p] = p
	}
	return numbers
}

// partitionOf picks the partition that Java's producer would.
func partitionOf(key []byte, partitions int) int {
	return kafkago.Murmur2Balancer{Consistent: true}.Balance(kafkago.Message{Key: key}, partitionNumbers(partitions)...)
}

// Send writes events, and returns nil once all are acknowledged.
func (b *Bus) Send[T any](ctx context.Context, topic *wire.Topic[T], events ...T) error {
	out := b.NewOutbox("") // it rejects nothing, so it names no service
	for i := range events {
		if err := out.Put(ctx, topic, &events[i]); err != nil {
			return err
		}
	}
	return out.Flush(ctx)
}

// Append writes one event to an ordered topic at once, and returns its offset.
func (b *Bus) Append[T any](ctx context.Context, topic *wire.Topic[T], event *T) (int64, error) {
	value, err := b.encode(ctx, topic, nil, event)
	if err != nil {
		return 0, err
	}
	if _, err := b.writable(ctx, topic.Spec); err != nil {
		return 0, err
	}
	return b.produce(ctx, topic.Spec, 0, []message{{key: []byte(topic.Key(event)), value: value}})
}

func (b *Bus) encode[T any](ctx context.Context, topic *wire.Topic[T], buf []byte, event *T) (encoded []byte, err error) {
	err = b.retryCoding(ctx, "encoding an event", func() (err error) {
		encoded, err = topic.Encode(ctx, b.Codec, buf, event)
		return err
	})
	return encoded, err
}
