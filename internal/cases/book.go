package cases

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Book is a view of the topic cases. It is safe for concurrent use. A Case that it has returned never changes.
type Book struct {
	bus *kafka.Bus

	reading *semaphore.Weighted // a lock whose wait ends with the context
	cursor  kafka.Cursor
	taken   map[string]bool // the ids of the steps, since delivery is at least once

	mu    sync.RWMutex
	cases map[string]*Case
}

// NewBook returns a view that is empty until Sync.
func NewBook(bus *kafka.Bus) *Book {
	return &Book{
		bus: bus, reading: semaphore.NewWeighted(1), cursor: kafka.Cursor{Bus: bus, Topic: wire.Cases.Spec},
		taken: map[string]bool{}, cases: map[string]*Case{},
	}
}

// Sync brings the view up to all that was written before the call.
func (b *Book) Sync(ctx context.Context) error {
	ends, err := b.bus.Ends(ctx, wire.Cases.Spec)
	if err != nil {
		return err
	}
	return b.readTo(ctx, ends)
}

func (b *Book) readTo(ctx context.Context, ends kafka.Offsets) error {
	if err := b.reading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.reading.Release(1)
	return b.cursor.ReadTo(ctx, ends, b.bus.Decoded(ctx, wire.Cases, func(e *kafka.Event[tender.CaseChange]) error {
		step := e.Value
		if step.At.IsZero() {
			step.At = e.Record.Time
		}
		b.take(&step)
		return nil
	}))
}

// take passes over a step of a case that was never opened or has been withdrawn.
func (b *Book) take(step *tender.CaseChange) {
	if b.taken[step.ID] {
		return
	}
	b.taken[step.ID] = true
	b.mu.Lock()
	defer b.mu.Unlock()
	held, known := b.cases[step.CaseID]
	switch {
	case !known && step.Step == tender.CaseOpened:
		b.cases[step.CaseID] = (&Case{ID: step.CaseID, Market: step.Market}).after(step)
	case !known || step.Market != held.Market:
	case step.Step == tender.CaseWithdrawn:
		delete(b.cases, step.CaseID)
	default:
		b.cases[step.CaseID] = held.after(step)
	}
}

// Record gives a step its id and its time, and writes it. It returns once the view shows it, and fails with a
// *tender.FieldError where the step makes no sense.
func (b *Book) Record(ctx context.Context, step tender.CaseChange) error {
	step.ID = rand.Text()
	step.At = time.Now().UTC()
	if err := step.Normalize(); err != nil {
		return err
	}
	offset, err := b.bus.Append(ctx, wire.Cases, &step)
	if err != nil {
		return err
	}
	// The step is stored, so it must not be reported as failed. The next Sync shows it.
	_ = b.readTo(ctx, kafka.Offsets{offset + 1})
	return nil
}

// Case returns nil for an id that no case has.
func (b *Book) Case(id string) *Case {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.cases[id]
}

// All lists the cases, the one that was last changed first.
func (b *Book) All() []*Case {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.SortedFunc(maps.Values(b.cases), func(x, y *Case) int {
		return cmp.Or(y.Latest().At.Compare(x.Latest().At), cmp.Compare(x.ID, y.ID))
	})
}
