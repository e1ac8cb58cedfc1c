package console

import (
	"time"

	"github.com/bidscreen/bidscreen/services/console/index"
)

// A market that takes over slowReading to read is read again only after rereadFactor times as long, so that a person
// who works through its pages does not wait after each change.
const slowReading, rereadFactor = 2 * time.Second, 20

// freshness says how long a reading of a whole market can serve.
type freshness struct {
	changes        int64 // of the index, when the reading began
	started, until time.Time
}

func (f *freshness) begin(x *index.Index) {
	*f = freshness{changes: x.Changes(), started: time.Now()}
}

func (f *freshness) end() {
	if cost := time.Since(f.started); cost > slowReading {
		f.until = time.Now().Add(rereadFactor * cost)
	}
}

func (f *freshness) serves(x *index.Index) bool {
	return f.changes == x.Changes() || time.Now().Before(f.until)
}
