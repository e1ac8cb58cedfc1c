package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	batchRecords = 10000
	batchBytes   = 8 << 20
	// batchWait is how long a batch waits for more records.
	batchWait = 50 * time.Millisecond
	// After largeBatch records or more, the index rests restFactor times as long as it worked, which leaves the
	// workers most of its core.
	largeBatch, restFactor = 500, 3
)

// source is a topic that is indexed.
type source struct {
	topic wire.Spec
	// decode gives nil for a record that cannot be read.
	decode func(*Batch, *kafka.Bus, kafka.Record) (*decoded, error)
}

// decoded is an event that a batch is yet to take.
type decoded struct {
	take    func()
	changes report.Ref // if that is known beforehand
}

func sourceOf[T any](topic *wire.Topic[T], take func(*Batch, *T, kafka.Record)) source {
	return source{topic.Spec, func(b *Batch, bus *kafka.Bus, r kafka.Record) (d *decoded, err error) {
		err = bus.Decoded(b.ctx, topic, func(e *kafka.Event[T]) error {
			d = &decoded{take: func() { take(b, &e.Value, e.Record) }}
			switch event := any(&e.Value).(type) {
			case *tender.Score:
				d.changes = report.TenderRef(event.Key)
			case *tender.Profile:
				if event.Kind != tender.OfTender { // whose tender is seldom read
					d.changes = report.ProfileRef(event)
				}
			case *tender.Verdict:
				d.changes = report.SubjectOf(event)
			}
			return nil
		})(r)
		return d, err
	}}
}

// The scores come first. Flags are not read: market.FlagStands tells from the scores and profiles which of them stand.
var sources = []source{
	sourceOf(wire.Scores, (*Batch).Score),
	sourceOf(wire.Profiles, (*Batch).Profile),
	sourceOf(wire.Verdicts, (*Batch).Verdict),
	sourceOf(wire.Links, (*Batch).link),
	sourceOf(wire.Recommendations, (*Batch).Recommendation),
	sourceOf(wire.UnlikelyWinners, (*Batch).unlikelyWinner),
	sourceOf(wire.DeadLetters, (*Batch).deadLetter),
	sourceOf(wire.Retrainings, (*Batch).retraining),
}

var errOtherTopics = errors.New("the topics are not those that it was built from")

// lastRecord is the last record of a partition that was indexed.
type lastRecord struct {
	partition      int
	offset, digest int64
}

func digestOf(r kafka.Record) int64 { return int64(xxhash.Sum64(r.Value)) ^ r.Time.UnixMilli() }

func (x *Index) lastRecords(topic wire.Spec) (marks []lastRecord, err error) {
	err = x.readers.each(func(rows *sql.Rows) error {
		var m lastRecord
		err := rows.Scan(&m.partition, &m.offset, &m.digest)
		marks = append(marks, m)
		return err
	}, "SELECT part, last, digest FROM offsets WHERE topic = ? ORDER BY part", topic.Name)
	return marks, err
}

// Verify empties the index unless each partition still has the last record that was read from it. That tells another
// cluster, and topics that were made anew, from the same topics at another address.
func (x *Index) Verify(ctx context.Context, bus *kafka.Bus) error {
	for _, s := range sources {
		marks, err := x.lastRecords(s.topic)
		if err != nil {
			return err
		}
		for _, m := range marks {
			found, err := m.isOn(ctx, bus, s.topic)
			if err != nil {
				return err
			}
			if !found {
				return x.startOver()
			}
		}
	}
	return nil
}

func (m lastRecord) isOn(ctx context.Context, bus *kafka.Bus, topic wire.Spec) (found bool, err error) {
	ends, err := bus.Ends(ctx, topic)
	if err != nil || m.partition >= len(ends) || m.offset >= ends[m.partition] {
		return false, err
	}
	_, err = bus.Scan(ctx, topic, m.partition, m.offset, m.offset+1, func(r kafka.Record) error {
		found = digestOf(r) == m.digest
		return nil
	})
	return found, err
}

func (x *Index) startOver() error {
	x.config.Log.Info("rebuilding the console's index", zap.String("because", errOtherTopics.Error()))
	return x.empty()
}

// delivery is a record, or with no source the news that a topic has been read as far as it went at the start.
type delivery struct {
	from   *source
	record kafka.Record
}

// Follow indexes the topics until ctx ends. It calls caughtUp once all that they held at the start is indexed.
func (x *Index) Follow(ctx context.Context, bus *kafka.Bus, caughtUp func()) error {
	for {
		x.behind.Store(true)
		deliveries := make(chan delivery, batchRecords)
		running, following := errgroup.WithContext(ctx)
		// A tender's profile costs much less once the tender is stored, so the other topics wait for the scores' history.
		scoresRead := make(chan struct{})
		running.Go(func() error { return x.read(following, bus, &sources[0], deliveries, func() { close(scoresRead) }) })
		for i := 1; i < len(sources); i++ {
			running.Go(func() error {
				select {
				case <-scoresRead:
				case <-following.Done():
				}
				return x.read(following, bus, &sources[i], deliveries, func() {})
			})
		}
		running.Go(func() error { return x.write(following, bus, deliveries, caughtUp) })
		err := running.Wait()
		if errors.Is(err, errOtherTopics) {
			err = x.startOver()
		}
		if err != nil {
			return kafka.UnlessStopped(ctx, fmt.Errorf("indexing for the console: %w", err))
		}
	}
}

func (x *Index) read(ctx context.Context, bus *kafka.Bus, s *source, deliveries chan<- delivery, caughtUp func()) error {
	marks, err := x.lastRecords(s.topic)
	if err != nil {
		return err
	}
	cursor := kafka.Cursor{Bus: bus, Topic: s.topic}
	next := map[int]int64{}
	for _, m := range marks {
		cursor.Next = append(cursor.Next, make(kafka.Offsets, m.partition-len(cursor.Next))...)
		cursor.Next = append(cursor.Next, m.offset+1)
		next[m.partition] = m.offset + 1
	}
	send := func(d delivery) error {
		select {
		case deliveries <- d:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	deliver := func(r kafka.Record) error {
		if r.Offset < next[r.Partition] {
			return errOtherTopics
		}
		next[r.Partition] = r.Offset + 1
		return send(delivery{s, r})
	}
	if err := cursor.CatchUp(ctx, deliver); err != nil {
		return err
	}
	caughtUp()
	if err := send(delivery{}); err != nil {
		return err
	}
	return cursor.Follow(ctx, func(records []kafka.Record) error {
		for _, r := range records {
			if err := deliver(r); err != nil {
				return err
			}
		}
		return nil
	})
}

func (x *Index) write(ctx context.Context, bus *kafka.Bus, deliveries <-chan delivery, caughtUp func()) error {
	for waiting := len(sources); ; {
		batch, ended, full := nextBatch(ctx, deliveries)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		work := func() error {
			if len(batch) > 0 {
				if err := x.Write(ctx, func(b *Batch) { b.records(bus, batch) }); err != nil {
					return err
				}
			}
			if waiting == 0 { // history would count as slow
				bus.Monitor.Handled("console", timesOf(batch))
			}
			waiting -= ended
			x.behind.Store(full || waiting > 0)
			if waiting == 0 {
				caughtUp()
			}
			return nil
		}
		var err error
		if waiting == 0 && len(batch) >= largeBatch {
			err = workThenRest(ctx, bus, work)
		} else {
			err = work()
		}
		if err != nil {
			return err
		}
	}
}

// workThenRest works, and then rests if the workers wrote scores meanwhile.
func workThenRest(ctx context.Context, bus *kafka.Bus, work func() error) error {
	before, err := bus.Ends(ctx, wire.Scores.Spec)
	if err != nil {
		return err
	}
	started := time.Now()
	if err := work(); err != nil {
		return err
	}
	rest := restFactor * time.Since(started)
	after, err := bus.Ends(ctx, wire.Scores.Spec)
	if err == nil && !slices.Equal(before, after) {
		select {
		case <-time.After(rest):
		case <-ctx.Done():
		}
	}
	return err
}

func timesOf(batch []delivery) []time.Time {
	times := make([]time.Time, len(batch))
	for i := range batch {
		times[i] = batch[i].record.Time
	}
	return times
}

func nextBatch(ctx context.Context, deliveries <-chan delivery) (batch []delivery, ended int, full bool) {
	var enough <-chan time.Time
	for size := 0; len(batch) < batchRecords && size < batchBytes; {
		select {
		case d := <-deliveries:
			if d.from == nil {
				ended++
			} else {
				batch = append(batch, d)
				size += len(d.record.Value)
			}
			if enough == nil {
				enough = time.After(batchWait)
			}
		case <-enough:
			if len(deliveries) == 0 {
				return batch, ended, false
			}
			enough = nil // a busy machine must not get small batches, which cost more for each record
		case <-ctx.Done():
			return nil, 0, false
		}
	}
	return batch, ended, true
}

// records indexes records, and stores their offsets in the same transaction.
func (b *Batch) records(bus *kafka.Bus, deliveries []delivery) {
	type partition struct {
		topic  string
		number int
	}
	last := map[partition]kafka.Record{}
	var events []*decoded
	var changing []report.Ref
	for _, d := range deliveries {
		event, err := d.from.decode(b, bus, d.record)
		b.fail(err)
		if event != nil {
			events = append(events, event)
			changing = append(changing, event.changes)
		}
		last[partition{d.record.Topic, d.record.Partition}] = d.record
	}
	b.expect(changing)
	for _, event := range events {
		event.take()
	}
	for _, r := range last {
		b.exec("REPLACE INTO offsets VALUES (?, ?, ?, ?)", r.Topic, r.Partition, r.Offset, digestOf(r))
	}
}
