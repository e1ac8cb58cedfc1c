package kafka

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Handover says how a service's workers get the events that another service of the same process derives. Whichever is
// chosen, every event is written to its topic, and a worker reads from there whatever it was not handed.
type Handover int

const (
	// ReadBack leaves all events to be read from the topic.
	ReadBack Handover = iota
	// InMemory hands events over once Kafka has acknowledged them. They are not checked again.
	InMemory
	// Ahead has the writer call Handle before it writes, so that the events and their outputs are written together.
	// Handle must then be safe for concurrent use and need no offset, and an output may be stored before its event.
	Ahead
)

const (
	// inboxBytes bounds the encoded size of what waits for a worker. A worker that falls further behind reads the topic.
	inboxBytes = 16 << 20
	// sharedFor is how long a worker goes on waiting at the broker after it has found another process's records there.
	sharedFor = 5 * time.Second
)

// delivery is a run of records that this process has written.
type delivery[T any] struct {
	from, to int64
	at       time.Time
	events   []Event[T] // nil where they were handled ahead, and their outputs are acknowledged too
	bytes    int
}

// inbox holds what this process has written to a worker's partition, until the worker gets there.
type inbox[T any] struct {
	ahead func(context.Context, []Event[T], *Outbox) error // nil unless the service works Ahead
	news  chan struct{}
	// lastParcel is a little more than the size of the last parcel. The next gets that much room, as events are costly to move.
	lastParcel atomic.Int64

	mu         sync.Mutex
	deliveries []delivery[T] // by offset
	bytes      int
	writes     []chan struct{} // those under way, each closed when it has ended

	// The worker alone uses these: when it last took a delivery, and last found records of another writer.
	took, shared time.Time
}

func newInbox[T any]() *inbox[T] { return &inbox[T]{news: make(chan struct{}, 1)} }

// begin announces a write, so that the worker does not take its records for another's. Call end with what was stored.
func (in *inbox[T]) begin() (end func([]delivery[T])) {
	ended := make(chan struct{})
	in.mu.Lock()
	defer in.mu.Unlock()
	in.writes = append(in.writes, ended)
	return func(stored []delivery[T]) {
		in.mu.Lock()
		defer in.mu.Unlock()
		for _, d := range stored {
			if in.bytes+d.bytes <= inboxBytes {
				in.deliveries = append(in.deliveries, d)
				in.bytes += d.bytes
			}
		}
		slices.SortFunc(in.deliveries, func(a, b delivery[T]) int { return cmp.Compare(a.from, b.from) })
		in.writes = slices.DeleteFunc(in.writes, func(other chan struct{}) bool { return other == ended })
		close(ended)
		select {
		case in.news <- struct{}{}:
		default:
		}
	}
}

// take returns the delivery that begins at an offset. If there is none, it waits for the writes that are under way.
func (in *inbox[T]) take(ctx context.Context, offset int64) (d delivery[T], ok bool) {
	in.mu.Lock()
	writes := slices.Clone(in.writes)
	in.mu.Unlock()
	for {
		if d, ok := in.pop(offset); ok || len(writes) == 0 {
			return d, ok
		}
		select {
		case <-writes[0]:
			writes = writes[1:]
		case <-in.news:
		case <-ctx.Done():
			return d, false
		}
	}
}

// pop also drops the deliveries that the worker has passed.
func (in *inbox[T]) pop(offset int64) (d delivery[T], ok bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for !ok && len(in.deliveries) > 0 && in.deliveries[0].from <= offset {
		d = in.deliveries[0]
		ok = d.from == offset
		in.deliveries = slices.Delete(in.deliveries, 0, 1)
		in.bytes -= d.bytes
	}
	if ok {
		in.took = time.Now()
	}
	return d, ok
}

// span returns where the deliveries begin and end. With none, they begin after any offset and end before any.
func (in *inbox[T]) span() (from, to int64) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.deliveries) == 0 {
		return math.MaxInt64, 0
	}
	return in.deliveries[0].from, in.deliveries[len(in.deliveries)-1].to
}

// await waits briefly for a delivery, and reports true if it waited in vain. It waits only while this process alone
// seems to write to the partition, since another's records show only at the broker.
func (in *inbox[T]) await(ctx context.Context) (timedOut bool) {
	if time.Since(in.took) > longPoll || time.Since(in.shared) < sharedFor {
		return false
	}
	timeout := time.NewTimer(shortPoll)
	defer timeout.Stop()
	for {
		if _, to := in.span(); to > 0 {
			return false
		}
		select {
		case <-in.news:
		case <-timeout.C:
			return true
		case <-ctx.Done():
			return true
		}
	}
}

// read gives a worker what lies at its offset: a delivery if there is one, and else a page that ends before the next.
func (in *inbox[T]) read(ctx context.Context, offset int64, wait time.Duration, fetch func(wait time.Duration) (page, error)) (delivery[T], page, error) {
	if in.await(ctx) {
		wait = 0
	}
	d, ok := in.take(ctx, offset)
	if !ok {
		p, err := fetch(wait)
		if err != nil || len(p.records) == 0 {
			return delivery[T]{}, p, err
		}
		d, ok = in.take(ctx, offset) // the broker may show a record before its writer hears that it is stored
		if !ok {
			in.shared = time.Now()
			next, _ := in.span()
			p.endAt(next)
			return delivery[T]{}, p, nil
		}
	}
	_, end := in.span()
	return d, page{next: d.to, end: max(d.to, end)}, nil
}
