package kafka

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	produceapi "github.com/segmentio/kafka-go/protocol/produce"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// batchBytes bounds one produce request before compression, but for a single larger event.
	batchBytes = 800_000
	// recordOverhead is at least what Kafka adds to each record.
	recordOverhead = 24
	// mostHeaderBytes is at least the size of any header of ours.
	mostHeaderBytes = 100
)

type message struct {
	key, value []byte
	at         time.Time // zero: now
	headers    []kafkago.Header
	partition  *int // nil: that of its key
}

func (m *message) size() int {
	return len(m.key) + len(m.value) + recordOverhead + len(m.headers)*mostHeaderBytes
}

// shipment is some messages for one partition, in order.
type shipment struct {
	topic     wire.Spec
	partition int
	messages  []message
	// stored, if not nil, is told the first offset and the size of each batch once that is acknowledged.
	stored func(offset int64, count int)
}

// acknowledge takes the first messages off the shipment.
func (s *shipment) acknowledge(offset int64, count int) {
	s.messages = s.messages[count:]
	if s.stored != nil {
		s.stored(offset, count)
	}
}

// ship writes all the shipments. Most of what a small one costs, here and at the broker, is its request, so small ones
// first try to share one. That fails where their leaders differ, which kafka-go finds without asking.
func (b *Bus) ship(ctx context.Context, shipments []shipment) error {
	if len(shipments) > 1 && fitOneRequest(shipments) {
		for i, answer := range b.requestProduce(ctx, shipments) {
			if s := &shipments[i]; answer.err == nil {
				s.acknowledge(answer.offset, len(s.messages))
			}
		}
	}
	shipments = slices.DeleteFunc(shipments, func(s shipment) bool { return len(s.messages) == 0 })
	if len(shipments) == 1 {
		return b.shipInBatches(ctx, &shipments[0])
	}
	writers, ctx := errgroup.WithContext(ctx)
	for i := range shipments {
		writers.Go(func() error { return b.shipInBatches(ctx, &shipments[i]) })
	}
	return writers.Wait()
}

// fitOneRequest is false where two are for one partition, since a request holds one batch for each.
func fitOneRequest(shipments []shipment) bool {
	size, seen := 0, make(map[destination]bool, len(shipments))
	for _, s := range shipments {
		for i := range s.messages {
			size += s.messages[i].size()
		}
		seen[destination{s.topic.Name, s.partition}] = true
	}
	return size <= batchBytes && len(seen) == len(shipments)
}

func (b *Bus) shipInBatches(ctx context.Context, s *shipment) error {
	for len(s.messages) > 0 {
		count := fitting(s.messages)
		offset, err := b.produce(ctx, s.topic, s.partition, s.messages[:count])
		if err != nil {
			return err
		}
		s.acknowledge(offset, count)
	}
	return nil
}

// fitting counts the messages that go in the next batch.
func fitting(messages []message) int {
	size := 0
	for i := range messages {
		size += messages[i].size()
		if size > batchBytes && i > 0 {
			return i
		}
	}
	return len(messages)
}

// produce writes one batch and returns its first offset.
func (b *Bus) produce(ctx context.Context, topic wire.Spec, partition int, messages []message) (offset int64, err error) {
	err = b.retry(ctx, "writing to "+b.named(topic.Name), func() error {
		answer := b.requestProduce(ctx, []shipment{{topic: topic, partition: partition, messages: messages}})[0]
		offset = answer.offset
		return answer.err
	})
	return offset, err
}

// batchAnswer says where a batch begins, or why it may not be stored.
type batchAnswer struct {
	offset int64
	err    error
}

// requestProduce sends each shipment as one batch. It speaks the protocol itself because kafka-go's Writer would add a
// timer's wait to every batch and does not return offsets, and its Client.Produce takes one partition.
func (b *Bus) requestProduce(ctx context.Context, shipments []shipment) []batchAnswer {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	response, err := b.transport.RoundTrip(ctx, b.client.Addr, b.produceRequest(shipments))
	answers := make([]batchAnswer, len(shipments))
	for i, s := range shipments {
		answers[i].err = err
		if err == nil {
			answers[i] = answerFor(response.(*produceapi.Response), b.named(s.topic.Name), s.partition)
		}
	}
	return answers
}

func (b *Bus) produceRequest(shipments []shipment) *produceapi.Request {
	// The broker gives up on its replicas in half the time, so that its answer still arrives.
	request := &produceapi.Request{Acks: int16(kafkago.RequireAll), Timeout: int32(requestTimeout.Milliseconds() / 2)}
	for _, s := range shipments {
		name := b.named(s.topic.Name)
		at := slices.IndexFunc(request.Topics, func(t produceapi.RequestTopic) bool { return t.Topic == name })
		if at < 0 {
			at = len(request.Topics)
			request.Topics = append(request.Topics, produceapi.RequestTopic{Topic: name})
		}
		batch := protocol.RecordSet{Attributes: protocol.Attributes(compressionOf(s.topic, s.messages)), Records: &messageReader{rest: s.messages}}
		request.Topics[at].Partitions = append(request.Topics[at].Partitions, produceapi.RequestPartition{Partition: int32(s.partition), RecordSet: batch})
	}
	return request
}

func answerFor(response *produceapi.Response, topic string, partition int) batchAnswer {
	for _, t := range response.Topics {
		for _, p := range t.Partitions {
			switch {
			case t.Topic != topic || int(p.Partition) != partition:
			case p.ErrorCode == 0:
				return batchAnswer{offset: p.BaseOffset}
			case p.ErrorMessage == "":
				return batchAnswer{err: kafkago.Error(p.ErrorCode)}
			default:
				return batchAnswer{err: fmt.Errorf("%w: %s", kafkago.Error(p.ErrorCode), p.ErrorMessage)}
			}
		}
	}
	return batchAnswer{err: protocol.NewErrNoPartition(topic, int32(partition))}
}

// messageReader gives messages to kafka-go, which is done with each record before it asks for the next.
type messageReader struct {
	rest       []message
	record     protocol.Record
	key, value reusedBytes
}

func (r *messageReader) ReadRecord() (*protocol.Record, error) {
	if len(r.rest) == 0 {
		return nil, io.EOF
	}
	m := &r.rest[0]
	r.rest = r.rest[1:]
	r.record = protocol.Record{Key: r.key.of(m.key), Value: r.value.of(m.value), Time: m.at, Headers: m.headers}
	return &r.record, nil
}

type reusedBytes struct{ bytes.Reader }

func (*reusedBytes) Close() error { return nil }

// of keeps nil apart from empty, as Kafka does.
func (r *reusedBytes) of(data []byte) protocol.Bytes {
	if data == nil {
		return nil
	}
	r.Reset(data)
	return r
}
