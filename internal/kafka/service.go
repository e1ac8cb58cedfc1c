package kafka

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Service reads one topic as a consumer group, so its workers share the partitions.
type Service[T any] struct {
	Name  string
	Input *wire.Topic[T]
	// Batch is the most events in one call of Handle. Keep a call short: offsets are committed, and a
	// partition is handed over, only between calls.
	Batch int
	// Handover is for the events that another service of this process derives.
	Handover Handover
	// Open makes the handler of a partition that this worker was given.
	Open func(ctx context.Context, partition int) (Handler[T], error)
}

// Handler works on one partition. Its functions are called one at a time, and only Handle is required. An
// error from any of them stops the worker; bad data is for Outbox.Reject.
type Handler[T any] struct {
	// Restore gets, before anything else, each event that was dealt with before, to rebuild a cache from.
	Restore func(*Event[T]) error
	// RestoreFrom is the offset at which Restore begins, where the handler has a snapshot of what came before.
	RestoreFrom int64
	// Forget, if set, drops a snapshot that is ahead of the group's offset. Restore then begins at the start.
	Forget func()
	// Handle turns events into outputs. The slice is reused afterwards; what the events point to is not.
	Handle func(ctx context.Context, events []Event[T], out *Outbox) error
	// Settle is called after each fetch, even an empty one, and is told whether the partition has been read
	// to its end. While it reports false, outputs are owed and the offset is not committed.
	Settle func(ctx context.Context, caughtUp bool, out *Outbox) (settled bool, err error)
	// Settled gives an offset before which nothing is owed. It is committed even while Settle reports false.
	Settled func() int64
	// Release is called when the worker stops or must join its group again, and ends all work in the background.
	// Unless it reports true, the handler is never called again.
	Release func() (intact bool)
}

// Run serves until ctx ends, then finishes the batch in hand and returns nil. It returns an error only for
// what retrying cannot mend.
func (s Service[T]) Run(ctx context.Context, b *Bus) error {
	joined := b.Monitor.Begin(s.Name, "has not joined its group")
	defer joined()
	// A member that joins before its topic exists may keep an empty assignment.
	if _, err := b.writable(ctx, s.Input.Spec); err != nil {
		return UnlessStopped(ctx, err)
	}
	group, err := kafkago.NewConsumerGroup(kafkago.ConsumerGroupConfig{
		ID: b.named(s.Name), Brokers: b.Brokers, Topics: []string{b.named(s.Input.Name)},
		Dialer:            &kafkago.Dialer{ClientID: clientID, Timeout: dialTimeout, TLS: b.TLS, SASLMechanism: b.SASL},
		GroupBalancers:    []kafkago.GroupBalancer{kafkago.RangeGroupBalancer{}},
		HeartbeatInterval: 500 * time.Millisecond, SessionTimeout: 6 * time.Second, JoinGroupBackoff: 250 * time.Millisecond,
		WatchPartitionChanges: true,
	})
	if err != nil {
		return err
	}
	serving, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var workers map[int]*worker[T]
	for serving.Err() == nil {
		var generation *kafkago.Generation
		err := b.retry(serving, "joining the group of "+s.Name, func() (err error) {
			generation, err = group.Next(serving)
			return err
		})
		if err == nil { // new partitions bring a new generation
			err = b.check(serving, b.recorded())
		}
		if err != nil {
			fail(err)
			break
		}
		workers = s.serve(serving, fail, b, generation, workers, joined)
	}
	leave(group)
	if err := UnlessStopped(ctx, context.Cause(serving)); err != nil {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	return nil
}

// leave does not wait long: a member in the middle of joining would wait for the whole rebalance.
func leave(group *kafkago.ConsumerGroup) {
	left := make(chan struct{})
	go func() {
		defer close(left)
		_ = group.Close()
	}()
	select {
	case <-left:
	case <-time.After(drainGrace):
	}
}

// serve works on a generation's partitions until it ends. A worker of the last generation keeps its
// cache if nobody else has moved its partition on.
func (s Service[T]) serve(ctx context.Context, fail context.CancelCauseFunc, b *Bus, generation *kafkago.Generation, last map[int]*worker[T], assigned func()) map[int]*worker[T] {
	topic := b.named(s.Input.Name)
	workers := map[int]*worker[T]{}
	var running sync.WaitGroup
	var committing sync.Mutex // requests that share kafka-go's connection spin while another's answer is first
	for _, share := range generation.Assignments[topic] {
		committed := max(0, share.Offset)
		w := last[share.ID]
		if w == nil || !w.resumable(committed) {
			w = &worker[T]{Service: s, bus: b, partition: share.ID, next: committed, forgotten: share.Offset < 0, out: b.NewOutbox(s.Name)}
		}
		w.committer = committer{committed: committed, sentAt: time.Now(), send: func(offset int64) error {
			committing.Lock()
			defer committing.Unlock()
			return generation.CommitOffsets(map[string]map[int]int64{topic: {share.ID: offset}})
		}}
		workers[share.ID] = w
		loaded := b.Monitor.Await(s.Name + " is loading its models and state")
		running.Add(1)
		generation.Start(func(membership context.Context) {
			defer running.Done()
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(membership, cancel)()
			err := UnlessStopped(ctx, w.run(ctx, loaded))
			if errors.Is(err, errCommitRefused) { // usual in a rebalance; joining again tells who owns the partition now
				b.Log.Debug("commit refused", zap.String("service", s.Name), zap.Error(err))
			} else if err != nil {
				fail(err)
			}
		})
	}
	b.Log.Debug("partitions assigned", zap.String("service", s.Name), zap.Int("count", len(workers)))
	assigned()
	running.Wait()
	return workers
}

// UnlessStopped drops an error that came only of ctx having ended.
func UnlessStopped(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}
