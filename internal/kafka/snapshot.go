package kafka

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// SnapshotTopic holds what a worker has made of its topics so far, so that it need not read them from the start. It is a
// cache: a snapshot that is missing or does not fit the topics costs only time.
var SnapshotTopic = wire.Spec{Name: "snapshots"}

// chunkBytes keeps a record well within what any broker takes.
const chunkBytes = 512 << 10

// ErrSnapshotLost means that a part of a snapshot is no longer on the topic.
var ErrSnapshotLost = errors.New("a part of the snapshot is lost")

// Snapshot is the record, in JSON, that follows its parts and puts them in force. Its key is service|partition.
type Snapshot struct {
	// Covers says, by topic, how far the worker had read.
	Covers map[string]Offsets `json:"covers"`
	Parts  map[string][]Chunk `json:"parts"`
	// Seal is a hash of the last records that are covered. It shows a topic that was cut short and then written anew.
	Seal uint64 `json:"seal"`
}

// Chunk finds a record that holds a piece of a part.
type Chunk struct {
	Offset int64  `json:"offset"`
	Hash   uint64 `json:"hash"`
}

// Snapshots are those of one partition's worker.
type Snapshots struct {
	Bus       *Bus
	Service   string
	Partition int
	Topic     wire.Spec // zero: SnapshotTopic
}

func (s Snapshots) topic() wire.Spec { return cmp.Or(s.Topic, SnapshotTopic) }

// SnapshotDue reports whether a restart would read several times as many records as a snapshot would hold entries. So a
// restart's work follows the size of the state, and snapshots add a fixed share to what is stored.
func SnapshotDue(records int64, entries int) bool {
	const (
		recordsPerEntry = 4
		leastRecords    = 2000 // these are read in a moment
	)
	return records > recordsPerEntry*int64(entries)+leastRecords
}

func (s Snapshots) key() string { return tender.Join(s.Service, strconv.Itoa(s.Partition)) }

// place returns the partition that the worker writes to, and its end.
func (s Snapshots) place(ctx context.Context) (partition int, end int64, err error) {
	ends, err := s.Bus.Ends(ctx, s.topic())
	if err != nil {
		return 0, 0, err
	}
	partition = s.Partition % len(ends)
	return partition, ends[partition], nil
}

// Latest returns the snapshot in force. It covers nothing where there is none, or none that fits the topics.
func (s Snapshots) Latest(ctx context.Context) (Snapshot, error) {
	empty := Snapshot{Covers: map[string]Offsets{}, Parts: map[string][]Chunk{}}
	partition, end, err := s.place(ctx)
	if err != nil {
		return empty, err
	}
	for offset := end - 1; offset >= 0; offset-- {
		r, err := s.Bus.recordAt(ctx, s.topic(), partition, offset)
		if err != nil {
			return empty, err
		}
		var snapshot Snapshot
		if string(r.Key) != s.key() || json.Unmarshal(r.Value, &snapshot) != nil {
			continue
		}
		seal, err := s.seal(ctx, snapshot.Covers)
		if err != nil || seal != snapshot.Seal || snapshot.Covers == nil || snapshot.Parts == nil {
			return empty, err
		}
		return snapshot, nil
	}
	return empty, nil
}

// Commit puts a snapshot in force.
func (s Snapshots) Commit(ctx context.Context, snapshot Snapshot) (err error) {
	snapshot.Seal, err = s.seal(ctx, snapshot.Covers)
	if err != nil {
		return err
	}
	value, err := json.Marshal(snapshot)
	if err != nil {
		return err
	}
	_, err = s.append(ctx, message{key: []byte(s.key()), value: value})
	return err
}

func (s Snapshots) append(ctx context.Context, m message) (offset int64, err error) {
	if err := s.Bus.refusal(); err != nil {
		return 0, err
	}
	partition, _, err := s.place(ctx)
	if err != nil {
		return 0, err
	}
	return s.Bus.produce(ctx, s.topic(), partition, []message{m})
}

func (s Snapshots) seal(ctx context.Context, covers map[string]Offsets) (uint64, error) {
	digest := xxhash.New()
	for _, name := range slices.Sorted(maps.Keys(covers)) {
		topic := wire.Spec{Name: name}
		ends, err := s.Bus.Ends(ctx, topic)
		if err != nil {
			return 0, err
		}
		for partition, next := range covers[name] {
			if next == 0 || partition >= len(ends) || next > ends[partition] {
				continue
			}
			last, err := s.Bus.recordAt(ctx, topic, partition, next-1)
			if err != nil {
				return 0, err
			}
			_, _ = digest.WriteString(strconv.FormatInt(last.Time.UnixMilli(), 10))
			_, _ = digest.Write(last.Value)
		}
	}
	return digest.Sum64(), nil
}

// recordAt takes an offset before the partition's end. The record is zero where that holds none.
func (b *Bus) recordAt(ctx context.Context, topic wire.Spec, partition int, offset int64) (record Record, err error) {
	_, err = b.Scan(ctx, topic, partition, offset, offset+1, func(r Record) error {
		record = r
		return nil
	})
	return record, err
}

// WritePart stores what fill writes, for a snapshot to refer to.
func (s Snapshots) WritePart(ctx context.Context, fill func(io.Writer) error) (chunks []Chunk, err error) {
	w := bufio.NewWriterSize(writerFunc(func(data []byte) (int, error) {
		for piece := range slices.Chunk(data, chunkBytes) {
			offset, err := s.append(ctx, message{value: piece})
			if err != nil {
				return 0, err
			}
			chunks = append(chunks, Chunk{offset, xxhash.Sum64(piece)})
		}
		return len(data), nil
	}), chunkBytes)
	if err := fill(w); err != nil {
		return nil, err
	}
	err = w.Flush()
	return chunks, err
}

// ReadPart returns what WritePart stored. Reading may fail with ErrSnapshotLost.
func (s Snapshots) ReadPart(ctx context.Context, chunks []Chunk) io.Reader {
	var rest []byte
	return readerFunc(func(into []byte) (n int, err error) {
		if len(rest) == 0 {
			if len(chunks) == 0 {
				return 0, io.EOF
			}
			rest, err = s.chunk(ctx, chunks[0])
			chunks = chunks[1:]
		}
		n = copy(into, rest)
		rest = rest[n:]
		return n, err
	})
}

func (s Snapshots) chunk(ctx context.Context, c Chunk) ([]byte, error) {
	partition, end, err := s.place(ctx)
	if err != nil {
		return nil, err
	}
	if c.Offset >= end {
		return nil, ErrSnapshotLost
	}
	r, err := s.Bus.recordAt(ctx, s.topic(), partition, c.Offset)
	if err == nil && xxhash.Sum64(r.Value) != c.Hash {
		return nil, ErrSnapshotLost
	}
	return r.Value, err
}

type (
	writerFunc func([]byte) (int, error)
	readerFunc func([]byte) (int, error)
)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }
func (f readerFunc) Read(into []byte) (int, error)  { return f(into) }

// Placing returns a function that gives a key's partition in a topic.
func (b *Bus) Placing(ctx context.Context, topic wire.Spec) (func(key []byte) int, error) {
	n, err := b.writable(ctx, topic)
	return func(key []byte) int { return partitionOf(key, n) }, err
}

// Runs is false only where the broker says that a service has no worker.
func (b *Bus) Runs(ctx context.Context, service string) bool { return b.running(ctx, service) }
