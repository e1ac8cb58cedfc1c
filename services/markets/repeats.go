package markets

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// repeatFilter knows which tenders' flags an earlier worker has sent. Scores are read again after a kill, and all of them
// where the offsets are lost; without it, a tender that was cancelled long ago would be flagged once more.
type repeatFilter struct {
	bus *kafka.Bus
	// historyEnd is the first offset that no earlier worker can have read.
	historyEnd int64
	// published holds the highest version of a score that was answered, by the hash of the flag's key.
	published map[uint64]tender.Version
}

// wasSent reports whether the flags topic already answers a flag's score, or a later one of its tender.
func (f *repeatFilter) wasSent(ctx context.Context, offset int64, flag *tender.Flag) (bool, error) {
	if offset >= f.historyEnd {
		f.published = nil
		return false, nil
	}
	if f.published == nil {
		if err := f.load(ctx); err != nil {
			return false, err
		}
	}
	answered, found := f.published[xxhash.Sum64String(flag.ID())]
	return found && answered.Compare(flag.Version.Of) >= 0, nil
}

func (f *repeatFilter) load(ctx context.Context) error {
	published := map[uint64]tender.Version{}
	err := f.bus.Replay(ctx, wire.Flags, func(e *kafka.Event[tender.Flag]) error {
		key := xxhash.Sum64(e.Record.Key)
		if before, found := published[key]; !found || e.Value.Version.Of.Compare(before) > 0 {
			published[key] = e.Value.Version.Of
		}
		return nil
	})
	if err == nil {
		f.published = published
	}
	return err
}
