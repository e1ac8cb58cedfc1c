package kafka

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// shortPoll is the wait for news while a commit or a settlement is owed.
	shortPoll = 25 * time.Millisecond
	// flushEvery bounds the work that a crash or a rebalance can undo, when events are slow to handle.
	flushEvery = 500 * time.Millisecond
	// drainGrace is how long a stopping worker may take to write what it holds.
	drainGrace = 5 * time.Second
)

// worker is the loop of one partition: fetch, handle, write, commit.
type worker[T any] struct {
	Service[T]
	committer
	bus       *Bus
	partition int
	handler   Handler[T]
	out       *Outbox
	inbox     *inbox[T] // nil where all is read back
	events    []Event[T]
	written   []time.Time // when each event of this step was written

	next   int64 // all before it is handled
	done   int64 // all before it is handled, settled and written
	intact bool  // the handler is open, and was not stopped in the middle of a call

	forgotten    bool // the group has no offset: it is new, or the offset has expired
	bookmarked   int64
	bookmarkedAt time.Time
}

func (w *worker[T]) resumable(committed int64) bool {
	return w.intact && w.committed <= committed && committed <= w.next
}

// run works until ctx ends or something fails. It calls loaded once the handler is open.
func (w *worker[T]) run(ctx context.Context, loaded func()) error {
	defer w.bus.Monitor.Released(w.Name, w.partition)
	defer loaded()
	if !w.intact {
		if err := w.open(ctx); err != nil {
			return err
		}
	}
	if w.inbox != nil {
		here := destination{w.Input.Name, w.partition}
		w.bus.inboxes.Store(here, w.inbox)
		defer w.bus.inboxes.CompareAndDelete(here, w.inbox)
	}
	loaded()
	if w.handler.Release != nil {
		defer func() { w.intact = w.handler.Release() && w.intact }()
	}
	// Writing outlives ctx a little, so that a stop repeats no work.
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(drainGrace, stopWriting) })()

	defer w.saveBookmark(writing)

	var p page
	for {
		idle, err := w.step(ctx, writing, &p)
		if err != nil {
			return cmp.Or(w.finish(w.done), err)
		}
		if err := w.advance(w.done, idle); err != nil {
			return err
		}
		if w.bookmarkDue(idle) {
			w.saveBookmark(writing)
		}
	}
}

func (w *worker[T]) open(ctx context.Context) (err error) {
	if w.forgotten {
		if err := w.resumeAtBookmark(ctx); err != nil {
			return err
		}
	}
	w.bookmarkedAt = time.Now()
	w.handler, err = w.Open(ctx, w.partition)
	if err != nil {
		return err
	}
	if w.handler.Forget != nil && w.handler.RestoreFrom > w.next {
		w.handler.Forget()
		w.handler.RestoreFrom = 0
	}
	if w.handler.Restore != nil {
		ends, err := w.bus.Ends(ctx, w.Input.Spec)
		if err != nil {
			return err
		}
		restore := w.bus.Decoded(ctx, w.Input, w.handler.Restore)
		if _, err := w.bus.Scan(ctx, w.Input.Spec, w.partition, w.handler.RestoreFrom, min(w.next, ends[w.partition]), restore); err != nil {
			return err
		}
	}
	if w.Handover != ReadBack {
		w.inbox = newInbox[T]()
	}
	if w.Handover == Ahead {
		w.inbox.ahead = w.handleBatches
	}
	w.done = w.next
	w.intact = true
	return nil
}

// read returns what lies at the worker's offset: events that this process has derived, or else a page of records.
func (w *worker[T]) read(ctx context.Context) (delivery[T], page, error) {
	wait := longPoll
	if w.committed != w.next {
		wait = shortPoll
	}
	fetch := func(wait time.Duration) (page, error) {
		return w.bus.fetch(ctx, w.Input.Spec, w.partition, w.next, wait, w.out.consulted)
	}
	if w.inbox == nil {
		p, err := fetch(wait)
		return delivery[T]{}, p, err
	}
	d, p, err := w.inbox.read(ctx, w.next, wait, fetch)
	if d.events != nil {
		w.out.consulted.expire()
	}
	return d, p, err
}

// step deals with the rest of a page, or with a new one. It reports whether there was nothing to read.
func (w *worker[T]) step(ctx, writing context.Context, p *page) (idle bool, err error) {
	var d delivery[T]
	if len(p.records) == 0 {
		d, *p, err = w.read(ctx)
		if err != nil {
			return false, err
		}
		idle = p.next == w.next
	}
	w.intact = false
	w.written = w.written[:0]
	w.bus.Monitor.Lag(w.Name, w.partition, p.end-w.next)
	if p.gap != nil {
		if err := w.out.Reject(ctx, Record{Topic: w.Input.Name, Partition: w.partition, Position: w.next}, p.gap); err != nil {
			return false, err
		}
	}
	if err := w.handleBatches(ctx, d.events, w.out); err != nil {
		return false, err
	}
	for range d.to - d.from {
		w.written = append(w.written, d.at)
	}
	for start := time.Now(); len(p.records) > 0 && ctx.Err() == nil && time.Since(start) < flushEvery; {
		n := min(len(p.records), max(1, w.Batch))
		if err := w.handle(ctx, p.records[:n]); err != nil {
			return false, err
		}
		w.next = p.records[n-1].Offset + 1
		p.records = p.records[n:]
	}
	if len(p.records) == 0 {
		w.next = p.next
	}
	settled := w.handler.Settle == nil
	if !settled && ctx.Err() == nil {
		settled, err = w.handler.Settle(ctx, w.next >= p.end, w.out)
		if err != nil {
			return false, err
		}
	}
	if err := w.out.Flush(writing); err != nil {
		return false, err
	}
	w.bus.Monitor.Handled(w.Name, w.written)
	w.bus.Monitor.Lag(w.Name, w.partition, p.end-w.next)
	w.intact = true
	if settled {
		w.done = w.next
	} else if w.handler.Settled != nil {
		w.done = max(w.done, w.handler.Settled())
	}
	return idle, ctx.Err()
}

func (w *worker[T]) handle(ctx context.Context, records []Record) error {
	w.events = w.events[:0]
	for _, r := range records {
		w.events = append(w.events, Event[T]{})
		w.written = append(w.written, r.Time)
		last := len(w.events) - 1
		err := w.bus.decode(ctx, w.Input, r, &w.events[last])
		if wire.IsMalformed(err) {
			w.events = w.events[:last]
			err = w.out.Reject(ctx, r, err)
		}
		if err != nil {
			return err
		}
	}
	return w.handleBatches(ctx, w.events, w.out)
}

func (w *worker[T]) handleBatches(ctx context.Context, events []Event[T], out *Outbox) error {
	for batch := range slices.Chunk(events, max(1, w.Batch)) {
		if err := w.handler.Handle(ctx, batch, out); err != nil {
			return err
		}
	}
	return nil
}
