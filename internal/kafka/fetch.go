package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	fetchapi "github.com/segmentio/kafka-go/protocol/fetch"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Record is an event's bytes and its place.
type Record struct {
	Topic     string // without the prefix
	Partition int
	Offset    int64
	// Position orders the events that share a key. It is the offset, or for a replayed dead letter the
	// offset that it first had.
	Position   int64
	Time       time.Time
	Key, Value []byte
	Stamp      Stamp
}

// page is the answer to one fetch.
type page struct {
	records []Record // committed data only
	next    int64    // where to fetch from now, past control markers and aborted records
	end     int64    // the end of the partition
	gap     error    // says what was lost, where the offset was out of range
	removed *int64   // the first offset that was passed and holds nothing, which only compaction brings about
	stamps  stampReader
}

// endAt leaves out the records from an offset on.
func (p *page) endAt(offset int64) {
	p.records = slices.DeleteFunc(p.records, func(r Record) bool { return r.Offset >= offset })
	p.next = min(p.next, offset)
}

var errPastTheEnd = errors.New("past the end")

// fetchBytes bounds a fetch before decompression. A larger batch still comes whole.
const fetchBytes = 512 << 10

// usualPageRecords is about how many openings a full fetch brings.
const usualPageRecords = 3000

// fetch reads from an offset, waiting up to wait for news. It speaks the protocol itself because kafka-go's
// Reader and Client.Fetch hand over the records of aborted transactions.
func (b *Bus) fetch(ctx context.Context, topic wire.Spec, partition int, offset int64, wait time.Duration, also consulted) (p page, err error) {
	outOfRange := false
	err = b.retry(ctx, "reading "+b.named(topic.Name), func() error {
		wanted := fetchTopic(b.named(topic.Name), partition, offset, fetchBytes)
		answer, err := b.requestFetch(ctx, wanted, wait, also)
		if err != nil && len(also) > 0 { // as where their leaders differ, which kafka-go finds without asking
			clear(also)
			answer, err = b.requestFetch(ctx, wanted, wait, nil)
		}
		if err != nil {
			return err
		}
		outOfRange = kafkago.Error(answer.ErrorCode) == kafkago.OffsetOutOfRange
		if outOfRange {
			return nil
		}
		if answer.ErrorCode != 0 {
			return kafkago.Error(answer.ErrorCode)
		}
		p, err = committedRecords(answer, Record{Topic: topic.Name, Partition: partition, Offset: offset})
		return err
	})
	if err == nil && outOfRange {
		p, err = b.reportGap(ctx, topic, partition, offset)
	}
	if err != nil {
		return p, err
	}
	return p, b.checkPage(topic, partition, p)
}

func fetchTopic(name string, partition int, offset int64, bytes int32) fetchapi.RequestTopic {
	return fetchapi.RequestTopic{Topic: name, Partitions: []fetchapi.RequestPartition{{
		Partition: int32(partition), CurrentLeaderEpoch: -1, FetchOffset: offset, LogStartOffset: -1, PartitionMaxBytes: bytes,
	}}}
}

func (b *Bus) requestFetch(ctx context.Context, wanted fetchapi.RequestTopic, wait time.Duration, also consulted) (*fetchapi.ResponsePartition, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+requestTimeout)
	defer cancel()
	also.expire()
	message, err := b.transport.RoundTrip(ctx, b.client.Addr, &fetchapi.Request{
		ReplicaID: -1, MaxWaitTime: int32(wait.Milliseconds()), MinBytes: 1, MaxBytes: fetchBytes,
		IsolationLevel: int8(kafkago.ReadCommitted), SessionEpoch: -1, Topics: also.join([]fetchapi.RequestTopic{wanted}),
	})
	if err != nil {
		return nil, err
	}
	response := message.(*fetchapi.Response)
	at := slices.IndexFunc(response.Topics, func(t fetchapi.ResponseTopic) bool { return t.Topic == wanted.Topic && len(t.Partitions) > 0 })
	if response.ErrorCode != 0 || at < 0 {
		return nil, kafkago.Error(cmp.Or(response.ErrorCode, int16(kafkago.UnknownTopicOrPartition)))
	}
	also.note(response.Topics)
	return &response.Topics[at].Partitions[0], nil
}

// reportGap goes on from the oldest event that the partition still has, and says so.
func (b *Bus) reportGap(ctx context.Context, topic wire.Spec, partition int, offset int64) (page, error) {
	starts, err := b.listOffsets(ctx, topic, kafkago.FirstOffset)
	if err != nil {
		return page{}, err
	}
	start := starts[partition]
	gap := fmt.Errorf("offsets %d to %d were deleted before they were read; going on from %d", offset, start-1, start)
	if offset >= start {
		gap = fmt.Errorf("offset %d is %w, so the topic was cut short or made anew; its oldest is %d", offset, errPastTheEnd, start)
	}
	b.Log.Error(gap.Error(), zap.String("topic", b.named(topic.Name)), zap.Int("partition", partition))
	return page{next: start, end: start + 1, gap: lostError{gap}}, nil
}

// committedRecords unpacks the batches from a place on, leaving out markers and aborted transactions.
func committedRecords(answer *fetchapi.ResponsePartition, from Record) (page, error) {
	p := page{next: from.Offset, end: answer.LastStableOffset}
	batches, _ := answer.RecordSet.Records.(*protocol.RecordStream)
	if batches == nil {
		return p, nil
	}
	p.records = make([]Record, 0, min(max(p.end-p.next, 0), usualPageRecords))
	aborts := answer.AbortedTransactions
	slices.SortFunc(aborts, func(a, b fetchapi.ResponseTransaction) int { return cmp.Compare(a.FirstOffset, b.FirstOffset) })
	aborted := map[int64]bool{} // the producers that are inside an aborted transaction
	for _, batch := range batches.Records {
		keep := true
		switch batch := batch.(type) {
		case *protocol.ControlBatch: // any marker ends its producer's transaction
			aborts = enterAborted(aborts, aborted, batch.BaseOffset)
			delete(aborted, batch.ProducerID)
			keep = false
		case *protocol.RecordBatch:
			aborts = enterAborted(aborts, aborted, batch.BaseOffset)
			keep = !batch.Attributes.Transactional() || !aborted[batch.ProducerID]
		}
		if err := p.take(batch, from, keep); err != nil {
			return page{}, err
		}
	}
	if p.next == from.Offset && p.next < p.end {
		p.next++ // a compacted batch can end in offsets that hold no record
	}
	return p, nil
}

func enterAborted(aborts []fetchapi.ResponseTransaction, aborted map[int64]bool, offset int64) []fetchapi.ResponseTransaction {
	for len(aborts) > 0 && aborts[0].FirstOffset <= offset {
		aborted[aborts[0].ProducerID] = true
		aborts = aborts[1:]
	}
	return aborts
}

func (p *page) take(batch protocol.RecordReader, from Record, keep bool) error {
	for {
		r, err := batch.ReadRecord()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		key, err := drain(r.Key)
		if err != nil {
			return err
		}
		value, err := drain(r.Value)
		if err != nil {
			return err
		}
		if r.Offset < from.Offset { // a fetch returns whole batches
			continue
		}
		if r.Offset > p.next && p.removed == nil {
			p.removed = new(p.next)
		}
		p.next = r.Offset + 1
		if keep {
			p.records = append(p.records, Record{from.Topic, from.Partition, r.Offset, position(r), r.Time, key, value, p.stamps.of(r)})
		}
	}
}

func drain(data protocol.Bytes) ([]byte, error) {
	if data == nil {
		return nil, nil
	}
	defer data.Close()
	return protocol.ReadAll(data)
}
