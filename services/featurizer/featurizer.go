// Package featurizer is the service that turns tenders.opened into features. It remembers which revision of each tender
// holds, so that one which cannot replace it goes to dead-letters, and rebuilds that memory from a snapshot and the
// openings since.
//
// Large tenders are computed beside the others, so that they delay no other tender's flag. Features may therefore be
// written out of order, which their versions make harmless.
package featurizer

import (
	"context"
	"errors"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Name is the service's name, and that of its consumer group.
const Name = "featurizer"

// A tender's cost grows with the fourth power of its bids: mostQuickBids take about a millisecond, and 200 up to a second.
const mostQuickBids = 40

// Run serves until ctx ends.
func Run(ctx context.Context, bus *kafka.Bus) error {
	names := bus.MarketNames()
	return kafka.Service[tender.Opening]{
		Name:  Name,
		Input: wire.Openings,
		Batch: 1, // a call may wait for a large tender
		Open: func(ctx context.Context, partition int) (kafka.Handler[tender.Opening], error) {
			w, err := openWorker(ctx, bus, names, partition)
			if err != nil {
				return kafka.Handler[tender.Opening]{}, err
			}
			return kafka.Handler[tender.Opening]{
				Restore: w.restore, RestoreFrom: w.saved, Forget: w.forget,
				Handle: w.handle, Settle: w.settle, Settled: w.large.first, Release: w.release,
			}, nil
		},
	}.Run(ctx, bus)
}

// worker serves one partition.
type worker struct {
	revisions *revisions
	extractor score.Extractor
	record    tender.Features
	large     backlog

	snapshots kafka.Snapshots
	// The revisions hold the openings before next, and the snapshot in force those before saved.
	next, saved int64
}

func openWorker(ctx context.Context, bus *kafka.Bus, names *kafka.MarketNames, partition int) (*worker, error) {
	if err := names.Sync(ctx); err != nil {
		return nil, err
	}
	w := &worker{revisions: newRevisions(names), snapshots: kafka.Snapshots{Bus: bus, Topic: SnapshotTopic, Service: Name, Partition: partition}}
	return w, w.load(ctx)
}

func (w *worker) restore(e *kafka.Event[tender.Opening]) error {
	w.next = e.Record.Offset + 1
	w.revisions.restore(e)
	return nil
}

func (w *worker) handle(ctx context.Context, openings []kafka.Event[tender.Opening], out *kafka.Outbox) error {
	if err := w.revisions.syncNames(ctx, out); err != nil {
		return err
	}
	for i := range openings {
		if err := w.take(ctx, &openings[i], out); err != nil {
			return err
		}
	}
	for w.large.full() {
		w.large.wait()
		if err := w.large.advance(ctx, out); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) take(ctx context.Context, e *kafka.Event[tender.Opening], out *kafka.Outbox) error {
	w.next = e.Record.Offset + 1
	version, err := w.revisions.admit(ctx, e)
	switch {
	case errors.Is(err, errRepeated):
		return nil
	case errors.Is(err, tender.ErrConflict):
		return out.Reject(ctx, e.Record, err)
	case err != nil:
		return err
	case len(e.Value.Bids) > mostQuickBids:
		w.large.add(*e, version)
		return nil
	}
	w.extractor.Screen(&e.Value, &w.record)
	w.record.Version = version
	return out.Derive(ctx, e.Record, wire.Features, &w.record)
}

func (w *worker) settle(ctx context.Context, _ bool, out *kafka.Outbox) (settled bool, err error) {
	if err := w.saveIfDue(ctx); err != nil {
		return false, err
	}
	err = w.large.advance(ctx, out)
	return w.large.empty(), err
}

func (w *worker) release() (intact bool) {
	w.large.wait()
	return true
}
