package gateway

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/semaphore"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// maxHistoryBytes bounds the earlier releases that one request is merged with.
	maxHistoryBytes = 128 << 20
	// nearOffsets is how many unwanted records are read through to save a fetch.
	nearOffsets = 200
)

// journal finds the earlier releases of a contracting process. Its index is a cache of the topic, so any number
// of gateways share one journal.
type journal struct {
	bus      *kafka.Bus
	squeezer *zstd.Encoder
	expander *zstd.Decoder

	turn   *semaphore.Weighted // a lock whose wait ends with the request
	cursor kafka.Cursor
	places map[uint64][]place // by the hash of a key
}

type place struct {
	partition int
	offset    int64
}

func newJournal(bus *kafka.Bus) *journal {
	// These fail only for options that are out of range.
	squeezer, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	expander, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxHistoryBytes))
	return &journal{
		bus: bus, squeezer: squeezer, expander: expander,
		turn: semaphore.NewWeighted(1), cursor: kafka.Cursor{Bus: bus, Topic: kafka.JournalTopic}, places: map[uint64][]place{},
	}
}

// record returns what is to be written for a release.
func (j *journal) record(key string, release []byte) (record, error) {
	value := j.squeezer.EncodeAll(release, nil)
	if len(value) > kafka.JournalTopic.MaxBytes() {
		return record{}, fmt.Errorf("%w: a release of %s takes %d bytes when compressed; the limit is %d", wire.ErrTooLarge, key, len(value), kafka.JournalTopic.MaxBytes())
	}
	return record{kafka.JournalTopic, []byte(key), value}, nil
}

// find returns where the processes' releases are, of all that any gateway had written before the call.
func (j *journal) find(ctx context.Context, keys []string) (found []place, err error) {
	ends, err := j.bus.Ends(ctx, kafka.JournalTopic)
	if err == nil {
		err = j.turn.Acquire(ctx, 1)
	}
	if err != nil {
		return nil, err
	}
	defer j.turn.Release(1)
	err = j.cursor.ReadTo(ctx, ends, func(r kafka.Record) error {
		hash := xxhash.Sum64(r.Key)
		j.places[hash] = append(j.places[hash], place{r.Partition, r.Offset})
		if r.Stamp.Erases { // its market was withdrawn
			delete(j.places, hash)
		}
		return nil
	})
	for _, key := range keys {
		found = append(found, j.places[xxhash.Sum64String(key)]...)
	}
	return found, err
}

// read returns the releases at some places, by their keys and in the order written. It calls heavy before it
// holds more than a light request may.
func (j *journal) read(ctx context.Context, places []place, heavy func() error) (map[string][][]byte, error) {
	wanted := map[int][]int64{}
	for _, p := range places {
		wanted[p.partition] = append(wanted[p.partition], p.offset)
	}
	history, size := map[string][][]byte{}, 0
	take := func(r kafka.Record) error {
		if _, ok := slices.BinarySearch(wanted[r.Partition], r.Offset); !ok {
			return nil
		}
		release, err := j.expander.DecodeAll(r.Value, nil)
		if err != nil {
			return fmt.Errorf("offset %d of partition %d of %s is damaged: %w", r.Offset, r.Partition, kafka.JournalTopic.Name, err)
		}
		history[string(r.Key)] = append(history[string(r.Key)], release)
		size += len(release)
		switch {
		case size > maxHistoryBytes:
			return refuse(http.StatusRequestEntityTooLarge, "the earlier releases of these processes pass the limit of %d bytes; send fewer processes at once", maxHistoryBytes)
		case size > lightBytes:
			return heavy()
		}
		return nil
	}
	for partition, offsets := range wanted {
		for slices.Sort(offsets); len(offsets) > 0; {
			n := 1
			for n < len(offsets) && offsets[n]-offsets[n-1] <= nearOffsets {
				n++
			}
			if _, err := j.bus.Scan(ctx, kafka.JournalTopic, partition, offsets[0], offsets[n-1]+1, take); err != nil {
				return nil, err
			}
			offsets = offsets[n:]
		}
	}
	return history, nil
}
