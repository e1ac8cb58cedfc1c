package transfer

import (
	"context"
	"reflect"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// plain writes Avro that needs no registry, and so can be read anywhere.
var plain wire.Codec

// input is a topic of the record, whatever the type of its events.
type input interface {
	spec() wire.Spec
	survey(context.Context, *exporter) error
	export(context.Context, *exporter) error
	keyOf(ctx context.Context, value []byte) (string, error)
}

// events says what an export does with the events of one topic. Any of its functions may be nil.
type events[T any] struct {
	topic  *wire.Topic[T]
	market func(*T) string
	// meet tells an eraser of the firms in an event.
	meet func(*eraser, *T)
	// erase takes the erased firms out of an event, and reports whether anything is left.
	erase func(*eraser, *T) (kept bool)
	// narrow takes the markets that are left out from an event of another market, or of several.
	narrow func(*exporter, *T)
	// recover yields what the topic held before it was deleted.
	recover func(context.Context, *exporter, func(*kafka.Event[T]) error) error
}

// inputs are in the order of an import. Links and verdicts come before the tenders that they bear on.
var inputs = []input{
	&events[wire.Publication]{topic: wire.Publications, narrow: narrowPublication},
	&events[tender.Link]{
		topic: wire.Links, market: func(l *tender.Link) string { return l.Market },
		meet: (*eraser).meetLink, erase: (*eraser).keepsLink,
	},
	&events[tender.Verdict]{
		topic: wire.Verdicts, market: func(v *tender.Verdict) string { return v.Market },
		meet:  func(e *eraser, v *tender.Verdict) { e.market(v.Market).cited[v.BidderID] = true },
		erase: func(e *eraser, v *tender.Verdict) bool { return !v.OnFirm() || !e.erases(v.Market, v.BidderID) },
	},
	&events[tender.Company]{
		topic: wire.Companies, market: func(c *tender.Company) string { return c.Market },
		meet:  func(e *eraser, c *tender.Company) { e.meet(c.Market, c.CompanyID, c.Name) },
		erase: func(e *eraser, c *tender.Company) bool { return !e.erases(c.Market, c.CompanyID) },
	},
	&events[tender.Award]{
		topic: wire.Awards, market: func(a *tender.Award) string { return a.Market },
		meet:  func(e *eraser, a *tender.Award) { e.meet(a.Market, a.WinnerID, a.WinnerName) },
		erase: func(e *eraser, a *tender.Award) bool { return !e.erases(a.Market, a.WinnerID) },
	},
	&events[tender.Opening]{
		topic: wire.Openings, market: func(o *tender.Opening) string { return o.Market },
		meet: func(e *eraser, o *tender.Opening) {
			for b := range history.BiddersOf(o.Bids) {
				e.meet(o.Market, b.ID, b.Name)
			}
		},
		erase: func(e *eraser, o *tender.Opening) bool {
			e.eraseBids(o)
			return true
		},
		recover: recoverOpenings,
	},
	&events[tender.Notice]{topic: wire.Notices, market: func(n *tender.Notice) string { return n.Market }},
	&events[tender.CaseChange]{
		topic: wire.Cases, market: func(c *tender.CaseChange) string { return c.Market },
		meet: (*eraser).meetCase, erase: (*eraser).keepsCaseChange, narrow: narrowCaseChange,
	},
}

// marketNames are not copied, but written as they stand.
var marketNames = &events[wire.MarketName]{topic: wire.MarketNames}

var importable = append([]input{marketNames}, inputs...)

// recordTopics are those that hold what was published.
func recordTopics() []wire.Spec {
	topics := []wire.Spec{kafka.JournalTopic}
	for _, in := range inputs {
		topics = append(topics, in.spec())
	}
	return topics
}

func (t *events[T]) spec() wire.Spec { return t.topic.Spec }

func (t *events[T]) keyOf(ctx context.Context, value []byte) (string, error) {
	var event T
	err := t.topic.Decode(ctx, &plain, value, &event)
	return t.topic.Key(&event), err
}

// each passes over what was withdrawn, and the markets that are left out.
func (t *events[T]) each(ctx context.Context, x *exporter, use func(*kafka.Event[T]) error) (malformed int, err error) {
	unlessLeftOut := func(e *kafka.Event[T]) error {
		if t.market != nil && x.leavesOut(t.market(&e.Value)) {
			return nil
		}
		return use(e)
	}
	if t.recover != nil && x.remade[t.topic.Spec] {
		if err := t.recover(ctx, x, unlessLeftOut); err != nil {
			return 0, err
		}
	}
	return x.bus.Surviving(ctx, t.topic, x.ends[t.topic.Spec], unlessLeftOut)
}

func (t *events[T]) survey(ctx context.Context, x *exporter) error {
	if t.market == nil {
		return nil
	}
	_, err := t.each(ctx, x, func(e *kafka.Event[T]) error {
		x.eraser.market(t.market(&e.Value))
		if t.meet != nil {
			t.meet(x.eraser, &e.Value)
		}
		return nil
	})
	return err
}

func (t *events[T]) export(ctx context.Context, x *exporter) error {
	malformed, err := t.each(ctx, x, func(e *kafka.Event[T]) error {
		if t.narrow != nil {
			t.narrow(x, &e.Value)
		}
		if x.eraser != nil {
			if t.erase != nil && !t.erase(x.eraser, &e.Value) {
				return nil
			}
			x.eraser.scrubFields(reflect.ValueOf(&e.Value), identifier)
		}
		return t.write(ctx, x, e)
	})
	if malformed > 0 {
		x.notef("Left out %s of %s that cannot be read.", wording.Plural(malformed, "record"), t.topic.Name)
	}
	return err
}

func (t *events[T]) write(ctx context.Context, x *exporter, e *kafka.Event[T]) error {
	value, err := t.topic.Encode(ctx, &plain, nil, &e.Value)
	if wire.IsMalformed(err) {
		x.notef("Left out %s of %s: %v.", t.topic.Key(&e.Value), t.topic.Name, err)
		return nil
	} else if err != nil {
		return err
	}
	return x.write(&entry{Topic: t.topic.Name, At: e.Record.Time, Stamp: e.Record.Stamp, value: value})
}

// narrowPublication keeps even one that has nothing left, since it may vouch for what another stored.
func narrowPublication(x *exporter, p *wire.Publication) {
	if slices.ContainsFunc(p.Markets, x.leavesOut) {
		p.Markets = slices.DeleteFunc(p.Markets, x.leavesOut)
		p.Files = nil // which are often named after the market
	}
}

// recoverOpenings takes each tender's latest revision from its features, which repeat the opening.
func recoverOpenings(ctx context.Context, x *exporter, use func(*kafka.Event[tender.Opening]) error) error {
	read := func(each func(*kafka.Event[tender.Features]) error) error {
		return x.bus.InOrder(ctx, wire.Features.Spec, x.ends[wire.Features.Spec], x.bus.Decoded(ctx, wire.Features, each))
	}
	highest := map[tender.Key]tender.Version{}
	if err := read(func(e *kafka.Event[tender.Features]) error {
		if version, known := highest[e.Value.Key]; !known || e.Value.Version.Compare(version) > 0 {
			highest[e.Value.Key] = e.Value.Version
		}
		return nil
	}); err != nil {
		return err
	}
	return read(func(e *kafka.Event[tender.Features]) error {
		r := &e.Value
		if version, waits := highest[r.Key]; !waits || version != r.Version || r.Withdrawn {
			return nil
		}
		delete(highest, r.Key)
		return use(&kafka.Event[tender.Opening]{Value: r.Opening, Record: kafka.Record{Time: e.Record.Time}})
	})
}
