package markets

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// requests follows the trainer's reports. After one on a requested rescoring, its markets are left with no drift at all.
type requests struct {
	cursor kafka.Cursor
	owed   []rescoring
	// unsaved is true where one was met, and no snapshot says so yet.
	unsaved bool
}

// rescoring is a report whose scores a pass has yet to cover.
type rescoring struct {
	offset    int64
	markets   []string // empty: all
	scoresEnd int64
}

// done is the offset before which all reports have been dealt with.
func (r *requests) done() kafka.Offsets {
	if len(r.owed) > 0 {
		return kafka.Offsets{r.owed[0].offset}
	}
	return kafka.Offsets{sum(r.cursor.Next)}
}

// readRescorings calls each for every further report on a requested rescoring.
func readRescorings(ctx context.Context, cursor *kafka.Cursor, each func(offset int64, markets []string) error) error {
	return cursor.CatchUp(ctx, cursor.Bus.Decoded(ctx, wire.Retrainings, func(e *kafka.Event[wire.Retraining]) error {
		if !e.Value.Done || !e.Value.Rescore {
			return nil
		}
		return each(e.Record.Offset, slices.Clone(e.Value.Markets))
	}))
}

// takeRescored returns the markets that a pass over the scores before covers is to publish exactly.
func (s *marketState) takeRescored(ctx context.Context, covers int64) (map[string]bool, error) {
	r := &s.requests
	if err := readRescorings(ctx, &r.cursor, func(offset int64, markets []string) error {
		ends, err := s.bus.Ends(ctx, wire.Scores.Spec)
		if err == nil {
			r.owed = append(r.owed, rescoring{offset, markets, ends[s.snapshots.Partition]})
		}
		return err
	}); err != nil {
		return nil, err
	}
	exact := map[string]bool{}
	for ; len(r.owed) > 0; r.owed = r.owed[1:] {
		if waiting, err := s.hasScores(ctx, covers, r.owed[0].scoresEnd); err != nil || waiting {
			return exact, err
		}
		for _, name := range s.book.Markets() {
			if len(r.owed[0].markets) == 0 || slices.Contains(r.owed[0].markets, name) {
				exact[name] = true
			}
		}
		r.unsaved = true
	}
	return exact, nil
}

var errFound = errors.New("found")

// hasScores looks at the records, since no pass covers a malformed one.
func (s *marketState) hasScores(ctx context.Context, from, to int64) (bool, error) {
	stop := s.bus.Decoded(ctx, wire.Scores, func(*event) error { return errFound })
	_, err := s.bus.Scan(ctx, wire.Scores.Spec, s.snapshots.Partition, from, to, stop)
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

// Await returns once the service has dealt with all scores that are now on their topic, and with every rescoring
// that the trainer has reported. It tells progress how many scores remain.
func Await(ctx context.Context, bus *kafka.Bus, progress func(behind int64)) error {
	if err := bus.Await(ctx, Name, wire.Scores.Spec, progress); err != nil {
		return err
	}
	var reportsEnd int64
	if err := readRescorings(ctx, &kafka.Cursor{Bus: bus, Topic: wire.Retrainings.Spec}, func(offset int64, _ []string) error {
		reportsEnd = offset + 1
		return nil
	}); err != nil || reportsEnd == 0 {
		return err
	}
	partitions, err := bus.Ends(ctx, wire.Scores.Spec)
	if err != nil {
		return err
	}
	for partition := range partitions {
		if err := awaitReports(ctx, kafka.Snapshots{Bus: bus, Service: Name, Partition: partition}, reportsEnd); err != nil {
			return err
		}
	}
	return nil
}

// awaitReports does not wait for a service that is stopped. That finds the reports when it starts.
func awaitReports(ctx context.Context, snapshots kafka.Snapshots, end int64) error {
	for {
		saved, err := snapshots.Latest(ctx)
		if err != nil || sum(saved.Covers[wire.Retrainings.Name]) >= end || !snapshots.Bus.Runs(ctx, Name) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(leastPause):
		}
	}
}
