package trainer

import (
	"context"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// history is an index of the topics: where each tender's latest features lie, and the verdicts that hold.
// The features themselves stay on Kafka.
type history struct {
	bus                *kafka.Bus
	features, verdicts kafka.Cursor
	tenders            map[string]latest // by record key
	findings           tender.Findings
	awards             awardHistory
	markets            map[string]*marketProgress
}

type latest struct {
	version    tender.Version
	market     *marketProgress
	offset     int64
	partition  int32
	assessable bool
}

// marketProgress counts what has happened in a market since the trainer last worked on it.
type marketProgress struct {
	name       string
	tenders    int
	assessable int
	labelled   int // tenders with features and a verdict, at the last training
	relabelled int // changes to those since
	stale      bool
	// The first change not yet worked on, the last change, and the last training.
	since, changed, trained time.Time
}

func (m *marketProgress) touch(now time.Time) {
	if !m.stale {
		m.stale, m.since = true, now
	}
	m.changed = now
}

func newHistory(bus *kafka.Bus) *history {
	return &history{
		bus:      bus,
		features: kafka.Cursor{Bus: bus, Topic: wire.Features.Spec}, verdicts: kafka.Cursor{Bus: bus, Topic: wire.Verdicts.Spec},
		tenders: map[string]latest{}, markets: map[string]*marketProgress{},
	}
}

func (h *history) market(name string) *marketProgress {
	if h.markets[name] == nil {
		h.markets[name] = &marketProgress{name: name, trained: time.Now()}
	}
	return h.markets[name]
}

func (h *history) catchUp(ctx context.Context) error {
	if err := h.features.CatchUp(ctx, h.bus.Decoded(ctx, wire.Features, h.addFeatures)); err != nil {
		return err
	}
	if err := h.verdicts.CatchUp(ctx, h.bus.Decoded(ctx, wire.Verdicts, h.addVerdict)); err != nil {
		return err
	}
	return h.awards.catchUp(ctx, h)
}

func (h *history) addFeatures(e *kafka.Event[tender.Features]) error {
	r, key := &e.Value, e.Value.Key.String()
	version := r.Version
	version.Activation = 0 // a record sent again is no new revision
	before, known := h.tenders[key]
	if known && version.Compare(before.version) <= 0 {
		return nil
	}
	m := h.market(r.Market)
	h.tenders[key] = latest{version, m, e.Record.Offset, int32(e.Record.Partition), r.Assessable()}
	if known && version.Content == before.version.Content {
		return nil
	}
	if !known {
		m.tenders++
	}
	if before.assessable {
		m.assessable--
	}
	if r.Assessable() {
		m.assessable++
	}
	if _, ok := h.findings.OnTender(r.Key); ok {
		m.relabelled++
	}
	m.touch(time.Now())
	return nil
}

func (h *history) addVerdict(e *kafka.Event[tender.Verdict]) error {
	v := &e.Value
	if !h.findings.Add(*v, e.Record.Time) {
		return nil
	}
	m := h.market(v.Market)
	if _, known := h.tenders[v.Key.String()]; known || v.OnFirm() {
		m.relabelled++
	}
	m.touch(time.Now())
	return nil
}

// replay calls each for the latest revision of every tender in the given markets. It decodes no other.
func (h *history) replay(ctx context.Context, in map[*marketProgress]*work, each func(*work, *kafka.Event[tender.Features]) error) error {
	var current *work
	decode := h.bus.Decoded(ctx, wire.Features, func(e *kafka.Event[tender.Features]) error { return each(current, e) })
	from := kafka.Cursor{Bus: h.bus, Topic: wire.Features.Spec}
	return from.ReadTo(ctx, h.features.Next, func(r kafka.Record) error {
		l := h.tenders[string(r.Key)]
		current = in[l.market]
		if current == nil || l.offset != r.Offset || int(l.partition) != r.Partition {
			return nil
		}
		return decode(r)
	})
}
