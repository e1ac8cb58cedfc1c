package kafka

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// ProgressTopic holds a copy of the workers' offsets, in JSON. Kafka forgets a group's own after a week with no
// member, and all history would then be handled again.
var ProgressTopic = wire.Spec{Name: "progress", Ordered: true}

const (
	// An offset is copied at most this often, by a worker that has nothing to read and by one that has.
	bookmarkIdleEvery, bookmarkBusyEvery = 5 * time.Second, time.Minute
	// Fewer than bookmarkRecords are quickly handled again, and a copy for each would add a twentieth to what a tender costs
	// to store. They wait for bookmarkFewEvery, or for the worker's stop.
	bookmarkRecords, bookmarkFewEvery = 100, 24 * time.Hour
	// bookmarkTimeout keeps a failing broker from holding up a worker's stop.
	bookmarkTimeout = 2 * time.Second
	// bookmarkWindow is how many records are searched at a time, from the newest back.
	bookmarkWindow = 10_000
)

// bookmark is a record of ProgressTopic. Its key is service|partition.
type bookmark struct {
	// TopicID is that of the service's input. An offset means nothing in another topic of the same name.
	TopicID string `json:"topic_id"`
	Offset  int64  `json:"offset"`
}

func (w *worker[T]) bookmarkKey() string { return tender.Join(w.Name, strconv.Itoa(w.partition)) }

func (w *worker[T]) bookmarkDue(idle bool) bool {
	waited := time.Since(w.bookmarkedAt)
	if w.committed-w.bookmarked < bookmarkRecords {
		return waited >= bookmarkFewEvery
	}
	return idle && waited >= bookmarkIdleEvery || waited >= bookmarkBusyEvery
}

// saveBookmark copies the committed offset. A failure costs only work that is done twice, so it stops nothing.
func (w *worker[T]) saveBookmark(ctx context.Context) {
	if w.committed == w.bookmarked || w.bus.refusal() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, bookmarkTimeout)
	defer cancel()
	w.bookmarkedAt = time.Now()
	value, _ := json.Marshal(bookmark{w.bus.recorded()[w.Input.Name].ID, w.committed}) // it holds only text and a number
	_, err := w.bus.partitions(ctx, ProgressTopic)
	if err == nil {
		_, err = w.bus.produce(ctx, ProgressTopic, 0, []message{{key: []byte(w.bookmarkKey()), value: value}})
	}
	if err != nil {
		w.bus.Log.Debug("could not copy an offset", zap.String("service", w.Name), zap.Error(err))
		return
	}
	w.bookmarked = w.committed
}

// resumeAtBookmark moves a worker whose group has no offset to the last copy of one, if there is any.
func (w *worker[T]) resumeAtBookmark(ctx context.Context) error {
	ends, err := w.bus.Ends(ctx, ProgressTopic) // first, so that a new store has the topic before its disk can fill
	if err != nil {
		return err
	}
	inputEnds, err := w.bus.Ends(ctx, w.Input.Spec)
	if err != nil || inputEnds[w.partition] == 0 {
		return err
	}
	key, id := w.bookmarkKey(), w.bus.recorded()[w.Input.Name].ID
	take := func(r Record) error {
		var mark bookmark
		if string(r.Key) == key && json.Unmarshal(r.Value, &mark) == nil && mark.TopicID == id {
			w.next = max(0, mark.Offset)
		}
		return nil
	}
	for to := ends[0]; to > 0 && w.next == 0; to -= bookmarkWindow {
		if _, err := w.bus.Scan(ctx, ProgressTopic, 0, max(0, to-bookmarkWindow), to, take); err != nil {
			return err
		}
	}
	if w.next > 0 {
		w.bus.Log.Info("Kafka has forgotten the group's offset; going on from its copy",
			zap.String("service", w.Name), zap.Int("partition", w.partition), zap.Int64("offset", w.next))
	}
	return nil
}
