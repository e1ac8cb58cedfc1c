package featurizer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	// mostHeldBytes bounds the events of one partition's backlog: some 500 tenders of 200 bids. Beyond it, the partition waits.
	mostHeldBytes = 4 << 20
	// shiftLength is how long a goroutine computes before it hands its results over.
	shiftLength = 200 * time.Millisecond
)

// backlog holds large tenders until their features are written. The zero value is ready. It is not for concurrent use.
type backlog struct {
	held      []*largeTender // by offset
	bytes     int
	extractor score.Extractor // belongs to the shift, while one runs
	shift     chan struct{}   // closed when the shift has ended; nil where there is none
}

type largeTender struct {
	kafka.Event[tender.Opening]
	version  tender.Version
	features *tender.Features // nil until computed
}

func (b *backlog) add(e kafka.Event[tender.Opening], version tender.Version) {
	b.held = append(b.held, &largeTender{Event: e, version: version})
	b.bytes += len(e.Record.Value)
}

func (b *backlog) empty() bool { return len(b.held) == 0 }
func (b *backlog) full() bool  { return b.bytes > mostHeldBytes }

// first is the offset of the earliest tender that is not written yet. Without one it is 0, which commits nothing.
func (b *backlog) first() int64 {
	if b.empty() { // a worker that is being stopped asks without having settled
		return 0
	}
	return b.held[0].Record.Offset
}

// wait returns once no shift runs.
func (b *backlog) wait() {
	if b.shift != nil {
		<-b.shift
		b.shift = nil
	}
}

func (b *backlog) busy() bool {
	select {
	case <-b.shift:
		b.shift = nil
	default:
	}
	return b.shift != nil
}

// advance writes what has been computed and starts on the rest, unless a shift still runs.
func (b *backlog) advance(ctx context.Context, out *kafka.Outbox) error {
	if b.empty() || b.busy() {
		return nil
	}
	for _, t := range b.held {
		if t.features == nil {
			continue
		}
		if err := out.Derive(ctx, t.Record, wire.Features, t.features); err != nil {
			return err
		}
		b.bytes -= len(t.Record.Value)
	}
	b.held = slices.DeleteFunc(b.held, func(t *largeTender) bool { return t.features != nil })
	if !b.empty() {
		b.shift = make(chan struct{})
		go b.compute(slices.Clone(b.held), b.shift)
	}
	return nil
}

// compute takes the earliest tender, so that the offset can be committed in the end, and then the smallest.
func (b *backlog) compute(tenders []*largeTender, ended chan<- struct{}) {
	defer close(ended)
	slices.SortStableFunc(tenders[1:], func(x, y *largeTender) int { return cmp.Compare(len(x.Value.Bids), len(y.Value.Bids)) })
	b.extract(tenders[0])
	start := time.Now()
	for _, t := range tenders[1:] {
		if time.Since(start) >= shiftLength {
			return
		}
		b.extract(t)
	}
}

func (b *backlog) extract(t *largeTender) {
	t.features = new(tender.Features)
	b.extractor.Screen(&t.Value, t.features)
	t.features.Version = t.version
}
