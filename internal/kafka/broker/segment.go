package broker

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"strings"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// A segment holds Kafka's record batches end to end. These are places in a batch's header. Its checksum covers neither
// its offset nor its length.
const (
	lengthAt, afterLength  = 8, 12
	magicAt, magic         = 16, 2
	checksumAt, checkedAt  = 17, 21
	lastDeltaAt, recordsAt = 23, 57
	headerBytes            = 61
	flagsAt                = 22
)

// The flags of a batch.
const transactional, control = 0x10, 0x20

const (
	segmentSuffix = ".dat"
	// indexEntryBytes is the size of the entry that kfake adds to a segment's index after each batch.
	indexEntryBytes = 15
	// mostInBatch bounds the records that a damaged header is believed to stand for.
	mostInBatch = 1 << 17
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// segment is what was found in a segment's file.
type segment struct {
	path      string
	size, end int64
	gaps      []gap
	// torn is true where the file ends in a write that was never finished, which tail holds.
	torn bool
	tail []byte
	// batches counts those that can be read.
	batches       int
	transactional bool // some batch is
}

// gap is a stretch of a file that cannot be read, with the offsets that it held.
type gap struct {
	start, stop int   // bytes
	from, to    int64 // offsets
	after       int   // the batches that can be read before it
}

func indexOf(segmentPath string) string {
	return strings.TrimSuffix(segmentPath, segmentSuffix) + ".idx"
}

func readOrEmpty(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// readSegment checks every batch. Only in a compacted segment may offsets be passed over.
func readSegment(path string, base int64, compacted bool) (*segment, error) {
	content, err := readOrEmpty(path)
	if err != nil {
		return nil, err
	}
	s := &segment{path: path, size: int64(len(content)), end: base}
	at := 0
	for at < len(content) {
		if b := batchAt(content, at); b != nil && (b.offset() == s.end || compacted && b.offset() > s.end) {
			at += len(b)
			s.end = b.end()
			s.batches++
			s.transactional = s.transactional || b[flagsAt]&transactional != 0
			continue
		}
		next := nextBatch(content, at+1, s.end)
		if next < 0 {
			break
		}
		resumed := batch(content[next:]).offset()
		s.gaps = append(s.gaps, gap{at, next, s.end, resumed, s.batches})
		at, s.end = next, resumed
	}
	s.judgeTail(content[at:])
	return s, nil
}

// judgeTail tells a write that was cut short from records that were acknowledged. A kill or a full disk leaves a part
// of one batch, and a power cut may leave zeros and that batch's entry in the index.
func (s *segment) judgeTail(tail []byte) {
	indexed := 0
	if info, err := os.Stat(indexOf(s.path)); err == nil {
		indexed = int(info.Size() / indexEntryBytes)
	}
	unread := indexed - s.batches
	if len(s.gaps) > 0 { // their batches are among the unread, in unknown number
		unread = 0
	}
	if unread <= 1 && !batch(tail).wasWhole(s.end) {
		s.torn, s.tail = len(tail) > 0, bytes.Clone(tail)
		return
	}
	lost := max(int64(unread), batch(tail).claimedRecords())
	s.gaps = append(s.gaps, gap{int(s.size) - len(tail), int(s.size), s.end, s.end + lost, s.batches})
	s.end += lost
}

// endsAt takes the offset at which the segment is known to have ended.
func (s *segment) endsAt(end int64) {
	if n := len(s.gaps) - 1; n >= 0 && s.gaps[n].to == s.end && end > s.gaps[n].from {
		s.gaps[n].to = end
		s.end = end
	} else if end > s.end {
		s.gaps = append(s.gaps, gap{int(s.size) - len(s.tail), int(s.size), s.end, end, s.batches})
		s.tail = nil
		s.end = end
	}
}

// mended returns the segment with a marker for each lost record, and its index. Readers pass over markers, and the other
// records keep the offsets that versions and groups refer to.
func (s *segment) mended() (content, index []byte, err error) {
	old, err := readOrEmpty(s.path)
	if err != nil {
		return nil, nil, err
	}
	oldIndex, err := readOrEmpty(indexOf(s.path))
	if err != nil {
		return nil, nil, err
	}
	at, batches := 0, s.batches
	for _, g := range s.gaps {
		content = append(content, old[at:g.start]...)
		for offset := g.from; offset < g.to; offset++ {
			content = append(content, marker(offset)...)
		}
		batches += int(g.to - g.from)
		at = g.stop
	}
	content = append(content, old[at:len(old)-len(s.tail)]...)
	// Past the first gap no entry is known to be its batch's. kfake takes a blank one as outside any transaction.
	index = make([]byte, batches*indexEntryBytes)
	copy(index[:s.gaps[0].after*indexEntryBytes], oldIndex)
	return content, index, nil
}

// marker is the batch that commits a transaction of no producer.
func marker(offset int64) []byte {
	record := kmsg.Record{Key: []byte{0, 0, 0, 1}, Value: make([]byte, 6)}
	record.Length = int32(len(record.AppendTo(nil)) - 1)
	header := kmsg.RecordBatch{
		FirstOffset: offset, Magic: magic, Attributes: transactional | control,
		ProducerID: -1, ProducerEpoch: -1, FirstSequence: -1, NumRecords: 1, Records: record.AppendTo(nil),
	}
	b := header.AppendTo(nil)
	binary.BigEndian.PutUint32(b[lengthAt:], uint32(len(b)-afterLength))
	binary.BigEndian.PutUint32(b[checksumAt:], crc32.Checksum(b[checkedAt:], castagnoli))
	return b
}

// batch is the bytes of a record batch.
type batch []byte

func (b batch) number(at int) int64 { return int64(binary.BigEndian.Uint32(b[at:])) }
func (b batch) offset() int64       { return int64(binary.BigEndian.Uint64(b)) }
func (b batch) end() int64          { return b.offset() + b.number(lastDeltaAt) + 1 }
func (b batch) claimedBytes() int64 { return afterLength + b.number(lengthAt) }

func (b batch) matchesChecksum() bool {
	return b.number(checksumAt) == int64(crc32.Checksum(b[checkedAt:], castagnoli))
}

// batchAt returns the batch at a place, or nil if none can be read there.
func batchAt(content []byte, at int) batch {
	b := batch(content[at:])
	if len(b) < headerBytes || b[magicAt] != magic || b.claimedBytes() < headerBytes || b.claimedBytes() > int64(len(b)) {
		return nil
	}
	b = b[:b.claimedBytes()]
	if !b.matchesChecksum() {
		return nil
	}
	return b
}

// nextBatch finds the first batch from a place on that can follow an offset. It returns -1 where there is none.
func nextBatch(content []byte, from int, offset int64) int {
	for at := from; at+headerBytes <= len(content); at++ {
		lost := batch(content[at:]).offset() - offset
		if lost > 0 && lost <= mostInBatch*int64(1+(at-from)/headerBytes) && batchAt(content, at) != nil {
			return at
		}
	}
	return -1
}

// wasWhole reports whether the unreadable end of a file starts with a batch that was written to its end.
func (b batch) wasWhole(offset int64) bool {
	// A disk loses whole sectors in a power cut.
	const sector = 512
	if len(b) < headerBytes {
		return false
	}
	unwritten := len(b)-len(bytes.TrimRight(b, "\x00")) >= min(sector, len(b)-afterLength)
	return b.matchesChecksum() || batchAt(b, 0) != nil || b.offset() == offset && b.claimedBytes() <= int64(len(b)) && !unwritten
}

// claimedRecords is how many records a damaged batch held. Its header says so twice, and too many does no harm.
func (b batch) claimedRecords() int64 {
	records := int64(1)
	if len(b) < headerBytes {
		return records
	}
	for _, claim := range []int64{b.number(lastDeltaAt) + 1, b.number(recordsAt)} {
		if claim <= mostInBatch {
			records = max(records, claim)
		}
	}
	return records
}
