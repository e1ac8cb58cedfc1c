package kafka

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tally says how some events of one kind compare with what was stored.
type Tally struct {
	Noun      string `json:"noun"`
	New       int    `json:"new"`
	Unchanged int    `json:"unchanged"`
	Revised   int    `json:"revised"`
	// Restored are those that go back to an earlier content, or that had been cancelled or withdrawn.
	Restored int `json:"restored"`
	// Outdated are those whose tender has a higher revision already.
	Outdated int `json:"outdated"`
	// TakenBack are the stored ones that the files no longer have.
	TakenBack int `json:"taken_back"`
}

func (t Tally) String() string {
	total := t.New + t.Unchanged + t.Revised + t.Restored + t.Outdated
	text := fmt.Sprintf("%s: %s new, %s unchanged, %s revised, %s restored", plural(total, t.Noun),
		wording.Count(t.New), wording.Count(t.Unchanged), wording.Count(t.Revised), wording.Count(t.Restored))
	if t.Outdated > 0 {
		text += ", " + wording.Count(t.Outdated) + " older than the revision that holds"
	}
	if t.TakenBack > 0 {
		text += "; " + wording.Count(t.TakenBack) + " taken back, which the files no longer have"
	}
	return text + "."
}

func plural(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && n != 1 {
		return wording.Count(n) + " " + stem + "ies"
	}
	return wording.Plural(n, noun)
}

// lastPosition is beyond any offset.
const lastPosition = math.MaxInt64 - 1

// precedent is what the topic has in the slot of an event that is to be published.
type precedent struct {
	trail trail
	// own is the revision of the event that is to be published.
	own tender.Revision
	// seen is true where its content has been stored before.
	seen bool
	// twin is true where the last event with its revision number is the same as it, and twinOf published that.
	twin   bool
	twinOf string
	// overtaken is true where an event of another slot has come since, and holds in its place.
	overtaken bool
}

func (p *precedent) add(r *Record, next tender.Revision) {
	p.trail.add(r, next)
	p.overtaken = false
	stored, own := next.Version, p.own.Version
	switch {
	case r.Stamp.Erases:
		p.twin = false
	case r.Stamp.Generation == 0:
		p.seen = p.seen || stored.Content == own.Content
		if stored.Numbered && stored.Revision == own.Revision {
			p.twin, p.twinOf = stored.Content == own.Content, r.Stamp.Publication
		}
	}
}

// ruling is what to do with an event.
type ruling struct {
	// stored is true where the topic has it already, from the publication storedBy if from any.
	stored   bool
	storedBy string
	// partition is where its slot's history lies. It is nil where there is none.
	partition *int
}

// rule counts the event, unless it is refused. A nil precedent is that of a new slot.
func (p *precedent) rule(t *Tally) (ruling, error) {
	if p == nil {
		t.New++
		return ruling{}, nil
	}
	held := p.trail.winner()
	send, same := ruling{partition: new(held.partition)}, held.Version.Content == p.own.Version.Content
	if held.stands() && !p.overtaken && (sameRevision(held.Version, p.own.Version) || same && !p.own.Version.Numbered) {
		t.Unchanged++
		return ruling{stored: true, storedBy: held.publication}, nil
	}
	reopens := held.stands() && held.Cancelled() && !p.own.Cancelled()
	switch holds, err := held.Offer(&p.own); {
	case err != nil:
		return ruling{}, err
	case !holds: // it is stored all the same, in case the higher one is withdrawn
		t.Outdated++
		send.stored, send.storedBy = p.twin, p.twinOf
	case reopens || p.overtaken || p.seen && (held.void || !same):
		t.Restored++
	case held.void:
		t.New++
	default:
		t.Revised++
	}
	return send, nil
}

// precedents reads the whole topic, and keeps only what bears on the given events, which have different slots.
func (in *input[T]) precedents(ctx context.Context, b *Bus, n int, event func(int) *T) ([]*precedent, error) {
	found := make([]*precedent, n)
	ends, err := b.Ends(ctx, in.topic.Spec)
	if err != nil || !slices.ContainsFunc(ends, func(end int64) bool { return end > 0 }) {
		return found, err
	}
	places := make(map[uint64]int32, n)
	racers := map[string]int32{}
	for i := range n {
		own := event(i)
		places[in.slotOf(own)] = int32(i)
		if race := in.raceOf(own); race != "" {
			racers[race] = int32(i)
		}
	}
	mayBear := func(r *Record) bool { // only our own keys can be trusted
		if r.Stamp.Publication == "" || in.slot != nil {
			return true
		}
		_, has := places[xxhash.Sum64(r.Key)]
		return has
	}
	return found, in.replay(ctx, b, mayBear, func(e *Event[T]) error {
		if racer, races := racers[in.raceOf(&e.Value)]; races && found[racer] != nil {
			found[racer].overtaken = true // until the event turns out to be of its own slot
		}
		i, has := places[in.slotOf(&e.Value)]
		if !has {
			return nil
		}
		if found[i] == nil {
			found[i] = &precedent{own: in.revisionAt(event(int(i)), lastPosition)}
		}
		found[i].add(&e.Record, in.revisionAt(&e.Value, e.Record.Position))
		return nil
	}, nil)
}

// lastOfEach leaves out the events that a later one in the same slot replaces.
func (in *input[T]) lastOfEach(events []T) (kept []*T) {
	seen := make(map[uint64]bool, len(events))
	for i := range slices.Backward(events) {
		if slot := in.slotOf(&events[i]); !seen[slot] {
			seen[slot] = true
			kept = append(kept, &events[i])
		}
	}
	slices.Reverse(kept)
	return kept
}

// leftOut returns the stored events that some files should have repeated, if they still held, and did not.
func (in *input[T]) leftOut(ctx context.Context, b *Bus, events []*T, expected func(*T) bool) (missing []*T, err error) {
	repeated := make(map[uint64]bool, len(events))
	for _, e := range events {
		repeated[in.slotOf(e)] = true
	}
	places := map[uint64]int{}
	err = in.replay(ctx, b, nil, func(e *Event[T]) error {
		slot := in.slotOf(&e.Value)
		if repeated[slot] || !expected(&e.Value) {
			return nil
		}
		if _, has := places[slot]; !has {
			places[slot] = len(missing)
			missing = append(missing, nil)
		}
		missing[places[slot]] = new(e.Value)
		if e.Record.Stamp.Void {
			missing[places[slot]] = nil
		}
		return nil
	}, nil)
	return slices.DeleteFunc(missing, func(e *T) bool { return e == nil }), err
}
