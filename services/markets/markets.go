// Package markets is the service that reads scores and links, and writes flags and profiles. It is the only worker with state, and
// that is a cache, rebuilt from a snapshot, the later scores of its partition, and all the links.
//
// A tender's flag goes out at once. Priorities, firms and groups follow in a pass over each market that has changed,
// which runs beside the flags and publishes only what has changed by more than drift. A score's offset is committed only
// after a pass has covered it.
package markets

import (
	"context"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Name is the service's name, and that of its consumer group.
const Name = "markets"

// The pause after a pass is a multiple of what the pass took, so passes take a bounded share of the time however large
// the market. It is longer while scores are flowing or waiting, since those would outdate the next pass anyway.
const (
	leastPause, pauseFactor             = 100 * time.Millisecond, 2
	leastPauseFlowing, leastPauseBehind = 5 * time.Second, 30 * time.Second
	pauseFactorIfBusy                   = 10
	// lull is how long no score must have come for the flow to count as ended.
	lull = 100 * time.Millisecond
	// lookEvery spaces out the looks for new links or a new CNN while no score arrives.
	lookEvery = time.Second
	// mostWaiting bounds the scores that are held during a pass. Further ones stay on the topic until it ends.
	mostWaiting = 50_000
)

// Run serves until ctx ends.
func Run(ctx context.Context, bus *kafka.Bus) error {
	models := registry.New(bus)
	cnns := models.CNNs()
	open := func(ctx context.Context, partition int) (kafka.Handler[tender.Score], error) {
		ends, err := bus.Ends(ctx, wire.Scores.Spec)
		if err != nil {
			return kafka.Handler[tender.Score]{}, err
		}
		state, next, err := openMarketState(ctx, kafka.Snapshots{Bus: bus, Service: Name, Partition: partition}, models, cnns)
		if err != nil {
			return kafka.Handler[tender.Score]{}, err
		}
		w := &worker{state: state, next: next, historyEnd: ends[partition], passed: time.Now()}
		return kafka.Handler[tender.Score]{
			Restore: w.restore, RestoreFrom: next,
			Handle: w.handle, Settle: w.settle, Settled: func() int64 { return w.covered }, Release: w.release,
		}, nil
	}
	return kafka.Service[tender.Score]{Name: Name, Input: wire.Scores, Batch: 512, Handover: kafka.InMemory, Open: open}.Run(ctx, bus)
}

// worker serves the markets of one partition.
type worker struct {
	state   *marketState // while a pass runs, that alone may change it
	running *pass
	sent    []*tender.Flag // at once, since the last pass began

	// An earlier worker may have published from all the scores before historyEnd. No pass starts until they are read, so
	// that an older state is never published over a newer one.
	covered, next, historyEnd int64

	passed, looked, scored time.Time
	owed                   time.Time     // when the first score came that no pass has covered
	cost                   time.Duration // of the last pass that had work to do
}

// pass is a review that runs in a goroutine of its own.
type pass struct {
	covers   int64 // the offsets before this
	arrivals *market.Arrivals
	cancel   context.CancelFunc
	ended    chan struct{}
	cost     time.Duration // valid once it has ended, as is err
	err      error
}

type event = kafka.Event[tender.Score]

func (w *worker) add(e *event) *tender.Flag {
	w.next = e.Record.Offset + 1
	if w.running != nil {
		return w.running.arrivals.Add(&e.Value)
	}
	return w.state.add(&e.Value)
}

func (w *worker) restore(e *event) error {
	w.add(e)
	return nil
}

func (w *worker) handle(ctx context.Context, scores []event, out *kafka.Outbox) error {
	if w.running != nil && len(w.running.arrivals.Scores) >= mostWaiting {
		if err := w.join(); err != nil {
			return err
		}
	}
	w.scored = time.Now()
	if w.covered == w.next {
		w.owed = w.scored
	}
	for i := range scores {
		flag := w.add(&scores[i])
		if flag == nil || w.wasSent(scores[i].Record.Offset, flag) {
			continue
		}
		flag.Version.Sequence = w.state.publisher.sequence.next()
		w.sent = append(w.sent, flag)
		if err := out.Derive(ctx, scores[i].Record, wire.Flags, flag); err != nil {
			return err
		}
	}
	return nil
}

// wasSent asks only about scores that an earlier worker can have read. Those come before any pass, which would own the publisher.
func (w *worker) wasSent(offset int64, flag *tender.Flag) bool {
	return offset < w.historyEnd && w.running == nil && w.state.publisher.wasSent(flag)
}

func (w *worker) settle(ctx context.Context, caughtUp bool, out *kafka.Outbox) (settled bool, err error) {
	if w.running != nil {
		select {
		case <-w.running.ended:
			if err := w.join(); err != nil {
				return false, err
			}
		default:
		}
	} else if w.due(caughtUp) {
		if err := out.Flush(ctx); err != nil { // the pass may read these flags back
			return false, err
		}
		w.start(ctx)
	}
	return w.covered == w.next, nil
}

func (w *worker) due(caughtUp bool) bool {
	waited := time.Since(w.passed)
	flowed := min(waited, time.Since(w.owed)) // or a flood after a quiet time would begin with a pass
	switch {
	case !caughtUp && w.next < w.historyEnd:
		return false
	case w.covered == w.next:
		return time.Since(w.looked) >= lookEvery && waited >= pauseFactor*w.cost
	case caughtUp && time.Since(w.scored) < lull:
		return flowed >= leastPauseFlowing+pauseFactorIfBusy*w.cost
	case caughtUp:
		return waited >= leastPause+pauseFactor*w.cost
	}
	return flowed >= leastPauseBehind+pauseFactorIfBusy*w.cost
}

func (w *worker) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	p := &pass{covers: w.next, arrivals: w.state.book.Arrivals(), cancel: cancel, ended: make(chan struct{})}
	w.running = p
	sent := w.sent
	w.sent = nil
	go func() {
		defer close(p.ended)
		defer cancel()
		p.cost, p.err = w.state.review(ctx, p.covers, sent)
	}()
}

// join waits for the pass to end, and adds the scores that came meanwhile to the state.
func (w *worker) join() error {
	p := w.running
	<-p.ended
	if p.err != nil {
		return p.err
	}
	w.running = nil
	w.covered = p.covers
	w.looked = time.Now()
	if p.cost > 0 {
		w.passed, w.cost = w.looked, p.cost
	}
	for i := range p.arrivals.Scores {
		w.state.add(&p.arrivals.Scores[i])
	}
	return nil
}

// release stops the pass. After one that was cut short, the publisher no longer knows what stands on the topics.
func (w *worker) release() (intact bool) {
	if w.running == nil {
		return true
	}
	w.running.cancel()
	return w.join() == nil
}
