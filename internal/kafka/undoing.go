package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unique"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// mostRounds bounds how often a topic is mended while others keep writing the same keys.
const mostRounds = 10

// undoing brings what holds in some markets in line with what has not been withdrawn.
type undoing struct {
	bus    *Bus
	covers func(market string) bool
	// erases is true where nothing of those markets is to remain.
	erases bool

	undone Undone
	// standing has the markets that were met, and says whether anything of each has survived.
	standing map[string]bool
	freed    bool
	err      error
}

func (u *undoing) run(ctx context.Context) error {
	u.standing = map[string]bool{}
	u.mend(ctx, openingsInput)
	u.mend(ctx, noticesInput)
	u.mend(ctx, awardsInput)
	u.mend(ctx, companiesInput)
	u.mend(ctx, verdictsInput)
	u.mend(ctx, linksInput)
	u.mend(ctx, casesInput)
	return u.err
}

// mend looks again after writing, since what it wrote may have covered an event that came meanwhile.
func (u *undoing) mend[T any](ctx context.Context, in *input[T]) {
	for round := 0; u.err == nil; round++ {
		var repairs map[place]*dispute
		if repairs, u.err = u.survey(ctx, in, round == 0); u.err != nil || len(repairs) == 0 {
			return
		}
		if round == mostRounds {
			u.err = fmt.Errorf("%s keeps changing where it is to be mended; withdraw again", u.bus.named(in.topic.Name))
			return
		}
		if round == 0 {
			u.count(in.noun, repairs)
		}
		if u.err = u.repair(ctx, in, repairs); u.erases {
			return
		}
	}
}

func (u *undoing) count(noun string, repairs map[place]*dispute) {
	r := Reversal{Noun: noun}
	for _, d := range repairs {
		if d.restores {
			r.Restored++
		} else {
			r.Gone++
		}
	}
	u.undone.Counts = append(u.undone.Counts, r)
}

// dispute compares what holds in a slot with what would, if only the surviving events had come.
type dispute struct {
	market       string
	held, wanted trail
	restores     bool
}

func (d *dispute) add(r *Record, next tender.Revision, survives bool) {
	d.held.add(r, next)
	switch {
	case r.Stamp.Erases:
		*d.wanted.in(r.Partition) = holding{partition: r.Partition}
	case r.Stamp.Generation == 0 && survives:
		d.wanted.add(r, next)
	}
}

// source returns the record to make the repair of, if one is needed.
func (d *dispute) source(erases bool) (from place, needed bool) {
	held, wanted := d.held.winner(), d.wanted.winner()
	// A partition is behind where a withdrawal was cut short.
	behind := slices.ContainsFunc(d.held, func(h holding) bool { return h.Version.Generation < held.Version.Generation })
	d.restores = wanted.Known() && !erases
	if d.restores {
		return wanted.place, behind || !held.stands() || !sameRevision(held.Version, wanted.Version)
	}
	return held.place, behind || held.stands() || wanted.Known()
}

// survey returns the slots that need repair, each by the record to make it of.
func (u *undoing) survey[T any](ctx context.Context, in *input[T], first bool) (map[place]*dispute, error) {
	survivors, err := u.bus.survivors(ctx)
	if err != nil {
		return nil, err
	}
	disputes := map[uint64]*dispute{}
	err = in.replay(ctx, u.bus, nil, func(e *Event[T]) error {
		if market := in.market(&e.Value); u.covers(market) {
			slot := in.slotOf(&e.Value)
			if disputes[slot] == nil {
				disputes[slot] = &dispute{market: unique.Make(market).Value()}
			}
			disputes[slot].add(&e.Record, in.revisionAt(&e.Value, e.Record.Position), survivors.has(slot, e.Record.Stamp.Publication))
		}
		return nil
	}, func(cause error) {
		if first && (errors.Is(cause, wire.ErrUnknownSchema) || errors.Is(cause, wire.ErrNoRegistry)) {
			u.undone.Undecoded++
		}
	})
	repairs := map[place]*dispute{}
	for _, d := range disputes {
		if from, needed := d.source(u.erases); needed {
			repairs[from] = d
		}
		u.standing[d.market] = u.standing[d.market] || d.restores
	}
	return repairs, err
}

// repair writes to every partition that has the slot, so that each one's worker learns of the new generation.
func (u *undoing) repair[T any](ctx context.Context, in *input[T], repairs map[place]*dispute) error {
	out := u.bus.NewOutbox("withdraw")
	isSource := func(r *Record) bool { return repairs[place{r.Partition, r.Offset}] != nil }
	if err := in.replay(ctx, u.bus, isSource, func(e *Event[T]) error {
		d := repairs[place{e.Record.Partition, e.Record.Offset}]
		out.Stamp = Stamp{Generation: d.held.winner().Version.Generation + 1, Void: !d.restores, Erases: u.erases}
		if d.restores {
			out.Stamp.Publication = e.Record.Stamp.Publication
		} else {
			in.void(&e.Value)
		}
		partitions, err := u.bus.homes(ctx, in.topic.Spec, in.topic.Key(&e.Value), d.held)
		for i := 0; i < len(partitions) && err == nil; i++ {
			out.Partition = &partitions[i]
			err = out.Put(ctx, in.topic, &e.Value)
		}
		return err
	}, nil); err != nil {
		return err
	}
	return out.Flush(ctx)
}

// homes lists the partitions that a key was found in, and the one that the gateway would write it to.
func (b *Bus) homes(ctx context.Context, topic wire.Spec, key string, found trail) ([]int, error) {
	if _, known := b.recorded()[topic.Name]; !known {
		if _, err := b.writable(ctx, topic); err != nil {
			return nil, err
		}
	}
	partitions := []int{partitionOf([]byte(key), b.recorded()[topic.Name].Partitions)}
	for _, h := range found {
		if h.partition != partitions[0] {
			partitions = append(partitions, h.partition)
		}
	}
	return partitions, nil
}
