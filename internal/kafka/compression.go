package kafka

import (
	"slices"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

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
