package kafka

import (
	"bytes"
	"compress/gzip"
	"context"
	"maps"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/compress"
	"github.com/segmentio/kafka-go/compress/snappy"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// batchBytes bounds one produce request before compression, but for a single larger event.
	batchBytes = 800_000
	// outboxBytes is how much an outbox holds before it flushes by itself.
	outboxBytes = 4 << 20
	// handoverBytes takes its place once a worker of this process waits for the events, so that it gets a steady flow.
	handoverBytes = 1 << 20
	// recordOverhead is at least what Kafka adds to each record.
	recordOverhead = 24
	// mostHeaderBytes is at least the size of any header of ours.
	mostHeaderBytes = 100
)

// CompressFaster lowers the level of snappy: kafka-go's default takes half as long again, and finds little more
// in events. The level belongs to the whole process, so this is for main to call, before anything is written.
func CompressFaster() {
	compress.SnappyCodec.Compression = snappy.FasterCompression
	compress.GzipCodec.Level = gzip.BestCompression // it gets only small batches, for the sake of their size
}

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

type message struct {
	key, value []byte
	at         time.Time // zero: now
	headers    []kafkago.Header
	partition  *int // nil: that of its key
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
	for _, p := range slices.Collect(maps.Values(o.parcels)) { // handling adds others
		p.handleAhead(ctx, o)
	}
	writers, writing := errgroup.WithContext(ctx)
	for topic, messages := range o.waiting {
		writers.Go(func() error { return o.bus.spread(writing, topic, messages) })
	}
	for _, p := range o.parcels {
		writers.Go(func() error { return p.write(writing, o.bus) })
	}
	err := writers.Wait()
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

// spread writes each message to the partition of its key.
func (b *Bus) spread(ctx context.Context, topic wire.Spec, messages []message) error {
	n, err := b.writable(ctx, topic)
	if err != nil {
		return err
	}
	shares := map[int][]message{}
	for _, m := range messages {
		p := partitionOf(m.key, n)
		if m.partition != nil {
			p = *m.partition
		}
		shares[p] = append(shares[p], m)
	}
	writers, ctx := errgroup.WithContext(ctx)
	for p, share := range shares {
		writers.Go(func() error { return b.produceAll(ctx, topic, p, share, func(int64, int) {}) })
	}
	return writers.Wait()
}

// produceAll writes messages in order, and tells stored the first offset and the size of each batch.
func (b *Bus) produceAll(ctx context.Context, topic wire.Spec, partition int, messages []message, stored func(offset int64, count int)) error {
	for len(messages) > 0 {
		count := fitting(messages)
		offset, err := b.produce(ctx, topic, partition, messages[:count])
		if err != nil {
			return err
		}
		stored(offset, count)
		messages = messages[count:]
	}
	return nil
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

// fitting counts the messages that go in the next batch.
func fitting(messages []message) int {
	size := 0
	for i, m := range messages {
		size += len(m.key) + len(m.value) + recordOverhead + len(m.headers)*mostHeaderBytes
		if size > batchBytes && i > 0 {
			return i
		}
	}
	return len(messages)
}

// produce writes one batch and returns its first offset. kafka-go's Writer would add a timer's wait to every
// batch, and does not return offsets.
func (b *Bus) produce(ctx context.Context, topic wire.Spec, partition int, messages []message) (offset int64, err error) {
	err = b.retry(ctx, "writing to "+b.named(topic.Name), func() error {
		records := make([]kafkago.Record, len(messages))
		for i, m := range messages {
			records[i] = kafkago.Record{Key: kafkago.NewBytes(m.key), Value: kafkago.NewBytes(m.value), Time: m.at, Headers: m.headers}
		}
		response, err := b.client.Produce(ctx, &kafkago.ProduceRequest{
			Topic: b.named(topic.Name), Partition: partition, RequiredAcks: kafkago.RequireAll,
			Compression: compressionOf(topic, messages), Records: kafkago.NewRecordReader(records...),
		})
		if err != nil {
			return err
		}
		offset = response.BaseOffset
		return response.Error
	})
	return offset, err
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
