package kafka

import (
	"compress/gzip"
	"slices"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/compress"
	"github.com/segmentio/kafka-go/compress/snappy"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// CompressFaster lowers the level of snappy: kafka-go's default takes half as long again, and finds little more
// in events. The level belongs to the whole process, so this is for main to call, before anything is written.
func CompressFaster() {
	compress.SnappyCodec.Compression = snappy.FasterCompression
	compress.GzipCodec.Level = gzip.BestCompression // it gets only small batches, for the sake of their size
}

// smallBatchBytes is what gzip compresses in a few milliseconds.
const smallBatchBytes = 128 << 10

// compressionOf picks a batch's codec. Snappy is many times as fast as gzip. But the few profiles, and flags on firms
// and groups, that a single tender rewrites are most of what it costs to store. No tender's flag waits for them, and gzip
// leaves a third less of them.
func compressionOf(topic wire.Spec, batch []message) kafkago.Compression {
	onTender := func(m message) bool { return string(tender.IDInKey(m.key, 0)) == string(tender.OfTender) }
	fromPass := topic == wire.Profiles.Spec || topic == wire.Flags.Spec && !slices.ContainsFunc(batch, onTender)
	if !fromPass {
		return kafkago.Snappy
	}
	bytes := 0
	for _, m := range batch {
		bytes += len(m.value)
	}
	if bytes > smallBatchBytes {
		return kafkago.Snappy
	}
	return kafkago.Gzip
}
