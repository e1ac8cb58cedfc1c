package transfer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// entriesPerMark bounds what an import that was killed writes twice.
const entriesPerMark = 10_000

// OccupiedError means that a store cannot take an import.
type OccupiedError struct{ Cause string }

func (e *OccupiedError) Error() string { return "the store is not empty: " + e.Cause }

type importer struct {
	bus      *kafka.Bus
	out      *kafka.Outbox
	models   *registry.Registry
	squeezer *zstd.Encoder
	// keepsTimes is false where the broker puts its own time on verdicts.
	keepsTimes bool
	lastTopic  string
}

// Import loads an export into an empty store, or finishes loading it. It checks all of the file before it writes.
// Progress may be nil.
func Import(ctx context.Context, bus *kafka.Bus, path string, progress func(done, total int)) (Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return Report{}, err
	}
	defer file.Close()
	export, err := newFileReader(file)
	if err != nil {
		return Report{}, fmt.Errorf("%s: %w", path, err)
	}
	report, total, err := check(ctx, export)
	if err != nil {
		return Report{}, fmt.Errorf("%s: %w", path, err)
	}
	done, err := claim(ctx, bus, export.checksum)
	if err != nil {
		return Report{}, err
	}
	m, err := newImporter(ctx, bus)
	if err != nil {
		return Report{}, err
	}
	err = export.each(func(number int, e *entry) error {
		if number <= done {
			return nil
		}
		if progress != nil {
			progress(number, total)
		}
		if err := m.put(ctx, e); err != nil || number%entriesPerMark != 0 {
			return err
		}
		return m.markProgress(ctx, mark{Export: export.checksum, Entries: number})
	})
	if err != nil {
		return Report{}, err
	}
	return report, m.markProgress(ctx, mark{Export: export.checksum, Entries: total, Finished: true})
}

// check reads every entry as the import will, and counts them.
func check(ctx context.Context, export *fileReader) (report Report, entries int, err error) {
	report.Events = map[string]int{}
	err = export.each(func(number int, e *entry) error {
		entries = number
		if err := report.count(ctx, e); err != nil {
			return fmt.Errorf("entry %d, of %s: %w", number, e.Topic, err)
		}
		return ctx.Err()
	})
	return report, entries, err
}

func (r *Report) count(ctx context.Context, e *entry) error {
	if e.Model == nil {
		r.Events[e.Topic]++
		_, _, err := placeOf(ctx, e)
		return err
	}
	if manifest := e.Model.Manifest; manifest != nil {
		r.Models++
		if registry.Checksum(e.value) != manifest.SHA256 {
			return registry.ErrDamaged
		}
	}
	return nil
}

// placeOf gives an event's or a release's topic and key.
func placeOf(ctx context.Context, e *entry) (wire.Spec, string, error) {
	if e.Topic == kafka.JournalTopic.Name {
		return kafka.JournalTopic, e.Key, nil
	}
	for _, in := range importable {
		if in.spec().Name == e.Topic {
			key, err := in.keyOf(ctx, e.value)
			return in.spec(), key, err
		}
	}
	return wire.Spec{}, "", errors.New("this release imports no such topic")
}

func newImporter(ctx context.Context, bus *kafka.Bus) (*importer, error) {
	squeezer, err := zstd.NewWriter(nil)
	if err != nil {
		return nil, err
	}
	m := &importer{
		bus: bus, out: bus.NewOutbox("import"), models: registry.New(bus), squeezer: squeezer,
		keepsTimes: bus.KeepsTimes(ctx, wire.Verdicts.Spec),
	}
	return m, m.models.Sync(ctx)
}

func (m *importer) put(ctx context.Context, e *entry) error {
	if e.Model != nil {
		return m.models.Restore(ctx, *e.Model, e.value)
	}
	topic, key, err := placeOf(ctx, e)
	if err != nil {
		return err
	}
	if topic.Name != m.lastTopic { // a reader of one topic may need all of those before it
		m.lastTopic = topic.Name
		if err := m.out.Flush(ctx); err != nil {
			return err
		}
	}
	m.out.Stamp = e.Stamp
	m.out.At = e.At
	if now := time.Now(); e.At.After(now) { // which a broker may refuse
		m.out.At = now
	}
	switch {
	case topic == kafka.JournalTopic:
		e.value = m.squeezer.EncodeAll(e.value, nil)
	case topic == wire.Verdicts.Spec && !m.keepsTimes:
		return m.putDated(ctx, e)
	}
	return m.out.PutBytes(ctx, topic, []byte(key), e.value)
}

// putDated writes into a verdict the time from which it counts, which its record would not keep.
func (m *importer) putDated(ctx context.Context, e *entry) error {
	var v tender.Verdict
	if err := wire.Verdicts.Decode(ctx, &plain, e.value, &v); err != nil {
		return err
	}
	v.DecidedAt = v.CountsFrom(e.At)
	return m.out.Put(ctx, wire.Verdicts, &v)
}

func (m *importer) markProgress(ctx context.Context, reached mark) error {
	if err := m.out.Flush(ctx); err != nil {
		return err
	}
	return reached.write(ctx, m.bus)
}
