package kafka

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Surviving calls each, as InOrder does, for the events that would be on a topic had nothing that was withdrawn ever
// been published. It counts the records that are malformed.
func (b *Bus) Surviving[T any](ctx context.Context, topic *wire.Topic[T], ends Offsets, each func(*Event[T]) error) (malformed int, err error) {
	in := cmp.Or(inputOf(topic), &input[T]{topic: topic})
	survivors, err := b.survivors(ctx)
	if err != nil {
		return 0, err
	}
	var event Event[T]
	erased, err := b.erasures(ctx, topic.Spec, ends, func(r Record) (uint64, error) {
		err := b.decode(ctx, topic, r, &event)
		return in.slotOf(&event.Value), err
	})
	if err != nil {
		return 0, err
	}
	err = b.InOrder(ctx, topic.Spec, ends, func(r Record) error {
		if r.Stamp.Generation > 0 { // a withdrawal wrote it
			return nil
		}
		if err := b.decode(ctx, topic, r, &event); wire.IsMalformed(err) {
			malformed++
			return nil
		} else if err != nil {
			return err
		}
		if in.complete != nil {
			in.complete(&event.Value, r.Value)
		}
		slot := in.slotOf(&event.Value)
		if erased.has(slot, r) || !survivors.has(slot, r.Stamp.Publication) {
			return nil
		}
		return each(&event)
	})
	return malformed, err
}

// SurvivingReleases is Surviving for JournalTopic.
func (b *Bus) SurvivingReleases(ctx context.Context, ends Offsets, each func(Record) error) error {
	erased, err := b.erasures(ctx, JournalTopic, ends, func(r Record) (uint64, error) { return xxhash.Sum64(r.Key), nil })
	if err != nil {
		return err
	}
	return b.InOrder(ctx, JournalTopic, ends, func(r Record) error {
		if r.Stamp.Erases || erased.has(xxhash.Sum64(r.Key), r) {
			return nil
		}
		return each(r)
	})
}

// erasures holds the offset at which each slot was last erased.
type erasures map[slotIn]int64

type slotIn struct {
	slot      uint64
	partition int
}

func (e erasures) has(slot uint64, r Record) bool { return r.Position < e[slotIn{slot, r.Partition}] }

func (b *Bus) erasures(ctx context.Context, topic wire.Spec, ends Offsets, slotOf func(Record) (uint64, error)) (erasures, error) {
	found := erasures{}
	return found, (&Cursor{Bus: b, Topic: topic}).ReadTo(ctx, ends, func(r Record) error {
		if !r.Stamp.Erases {
			return nil
		}
		slot, err := slotOf(r)
		found[slotIn{slot, r.Partition}] = r.Offset
		return err
	})
}

// ReadMarketNames returns the names that are in use, and those of the markets that were withdrawn. Unlike MarketNames
// it writes nothing, and so serves for topics that are refused.
func (b *Bus) ReadMarketNames(ctx context.Context) (held, withdrawn []string, err error) {
	names := b.MarketNames()
	err = b.Replay(ctx, wire.MarketNames, func(e *Event[wire.MarketName]) error {
		if e.Value.Released {
			withdrawn = append(withdrawn, e.Value.Market)
		}
		return names.take(e)
	})
	if err == nil && !names.adopted {
		held, err = b.StoredMarkets(ctx)
	}
	held = slices.AppendSeq(held, maps.Keys(names.held))
	slices.Sort(held)
	return slices.Compact(held), slices.DeleteFunc(withdrawn, names.Holds), err
}
