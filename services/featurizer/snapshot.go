package featurizer

import (
	"context"
	"encoding/gob"
	"io"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// SnapshotTopic holds the workers' snapshots. They are so rare that on a topic shared with another service's, a worker
// would have to search through years of those.
var SnapshotTopic = wire.Spec{Name: "snapshots.featurizer"}

// revisionsPart is a snapshot's one part. Rename it when the form of a tender.Holder or the hash of a key changes.
const revisionsPart = "revisions"

// load takes up the latest snapshot. Where that is missing or lost, all openings are left to be read.
func (w *worker) load(ctx context.Context) error {
	saved, err := w.snapshots.Latest(ctx)
	if err != nil {
		return err
	}
	covers := saved.Covers[wire.Openings.Name]
	var held map[uint64]tender.Holder
	if len(covers) > 0 && gob.NewDecoder(w.snapshots.ReadPart(ctx, saved.Parts[revisionsPart])).Decode(&held) == nil {
		w.revisions.held = held
		w.saved = covers[len(covers)-1]
		w.next = w.saved
	}
	return nil
}

// forget drops a snapshot that is ahead of the openings to be handled, which must meet the revisions that held before them.
func (w *worker) forget() {
	clear(w.revisions.held)
	w.saved, w.next = 0, 0
}

func (w *worker) saveIfDue(ctx context.Context) error {
	if !kafka.SnapshotDue(w.next-w.saved, len(w.revisions.held)) {
		return nil
	}
	chunks, err := w.snapshots.WritePart(ctx, func(to io.Writer) error { return gob.NewEncoder(to).Encode(w.revisions.held) })
	if err != nil {
		return err
	}
	w.saved = w.next
	return w.snapshots.Commit(ctx, kafka.Snapshot{
		Covers: map[string]kafka.Offsets{wire.Openings.Name: append(make(kafka.Offsets, w.snapshots.Partition), w.next)},
		Parts:  map[string][]kafka.Chunk{revisionsPart: chunks},
	})
}
