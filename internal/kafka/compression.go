package kafka

import (
	kafkago "github.com/segmentio/kafka-go"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// smallBatchBytes is what gzip compresses in a few milliseconds.
const smallBatchBytes = 128 << 10

// compressionOf picks a batch's codec. Snappy is many times as fast as gzip. But the few profiles that a single tender
// rewrites are most of what it costs to store, no flag waits for them, and gzip leaves a third less of them.
func compressionOf(topic wire.Spec, batch []message) kafkago.Compression {
	if topic != wire.Profiles.Spec {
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
