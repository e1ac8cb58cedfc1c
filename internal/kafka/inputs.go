package kafka

import (
	"context"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// JournalTopic holds each OCDS release or record that was posted, as it came, in a Zstandard frame. The key is
// market|ocid. A record whose stamp erases is empty, and voids those of its key before it.
var JournalTopic = wire.Spec{Name: "ocds.releases"}

// input says how the events of an input topic replace each other, and how they are taken back.
type input[T any] struct {
	topic  *wire.Topic[T]
	noun   string
	market func(*T) string
	// void turns an event into one that takes it back.
	void func(*T)
	// The rest may be nil. The events that share a slot, by default their key, replace each other.
	slot func(*T) string
	// race is the same for events of different slots of which the last published holds. It is empty for any other event.
	race func(*T) string
	// revision is by default the position, with a hash of the whole event.
	revision func(event *T, position int64) tender.Revision
	// complete adds to a decoded event what only its record tells.
	complete func(event *T, value []byte)
}

var (
	openingsInput = &input[tender.Opening]{
		topic: wire.Openings, noun: "tender", revision: (*tender.Opening).RevisionAt,
		market: func(o *tender.Opening) string { return o.Market },
		void: func(o *tender.Opening) {
			*o = tender.Opening{Key: o.Key, Withdrawn: true}
			_ = o.Normalize() // cannot fail: the key was checked when it was read
		},
	}
	noticesInput = &input[tender.Notice]{
		topic: wire.Notices, noun: "notice",
		market: func(n *tender.Notice) string { return n.Market },
		void:   func(*tender.Notice) {}, // only its stamp tells
	}
	awardsInput = &input[tender.Award]{
		topic: wire.Awards, noun: "award",
		market: func(a *tender.Award) string { return a.Market },
		void:   func(a *tender.Award) { a.Standing = tender.Cancelled },
	}
	companiesInput = &input[tender.Company]{
		topic: wire.Companies, noun: "register entry",
		market: func(c *tender.Company) string { return c.Market },
		void:   func(c *tender.Company) { c.Active = false },
	}
	verdictsInput = &input[tender.Verdict]{
		topic: wire.Verdicts, noun: "verdict", slot: verdictSlot, race: verdictRace, revision: verdictRevision, complete: wire.InferOrigin,
		market: func(v *tender.Verdict) string { return v.Market },
		void:   func(v *tender.Verdict) { v.Withdrawn = true },
	}
	linksInput = &input[tender.Link]{
		topic: wire.Links, noun: "link",
		market: func(l *tender.Link) string { return l.Market },
		void:   func(l *tender.Link) { l.Withdrawn, l.Void = true, true },
	}
	casesInput = &input[tender.CaseChange]{
		topic: wire.Cases, noun: "case",
		market: func(c *tender.CaseChange) string { return c.Market },
		void: func(c *tender.CaseChange) {
			*c = tender.CaseChange{ID: c.ID + "-withdrawn", CaseID: c.CaseID, Market: c.Market, Step: tender.CaseWithdrawn}
		},
	}
)

// inputOf returns nil for a topic that is no input.
func inputOf[T any](*wire.Topic[T]) *input[T] {
	for _, candidate := range [...]any{openingsInput, noticesInput, awardsInput, companiesInput, verdictsInput, linksInput, casesInput} {
		if in, ok := candidate.(*input[T]); ok {
			return in
		}
	}
	return nil
}

// MarketOf returns the market of an event of an input topic.
func MarketOf[T any](topic *wire.Topic[T], event *T) string { return inputOf(topic).market(event) }

// verdictSlot lets a tender's labels replace each other. A finding has a slot of its own, since every finding stays on
// the record, and so a file of findings that is published again overturns no later one.
func verdictSlot(v *tender.Verdict) string {
	if v.Origin == tender.FileLabel {
		return v.Subject()
	}
	return tender.Join(v.Subject(), v.BidderID, string(v.Label), string(v.Selection), strconv.FormatInt(v.DecidedAt.UnixNano(), 10),
		v.DecidedBy, v.Note, string(v.Origin))
}

// verdictRace sets a subject's findings with no time against each other, so that a file can go back to an earlier one.
// The console and the gateway give each of theirs a time.
func verdictRace(v *tender.Verdict) string {
	if v.Origin == tender.FileLabel || !v.DecidedAt.IsZero() || v.Withdrawn {
		return ""
	}
	return v.Subject()
}

// verdictRevision takes a label as the same whoever uploaded it.
func verdictRevision(v *tender.Verdict, position int64) tender.Revision {
	return revisionOf(position, xxhash.Sum64String(string(v.Label)+strconv.FormatBool(v.Withdrawn)))
}

func revisionOf(position int64, content uint64) tender.Revision {
	return tender.Revision{Version: tender.Version{Revision: position, Content: content}}
}

// slotOf is a hash. Two of ten million slots share one with a chance of three in a million.
func (in *input[T]) slotOf(event *T) uint64 {
	if in.slot != nil {
		return xxhash.Sum64String(in.slot(event))
	}
	return xxhash.Sum64String(in.topic.Key(event))
}

func (in *input[T]) raceOf(event *T) string {
	if in.race == nil {
		return ""
	}
	return in.race(event)
}

func (in *input[T]) revisionAt(event *T, position int64) tender.Revision {
	if in.revision != nil {
		return in.revision(event, position)
	}
	return revisionOf(position, xxhash.Sum64(in.topic.AppendJSON(nil, event)))
}

// replay calls each for the topic's events, a partition at a time. It decodes only the records that wanted takes, and
// tells undecoded why it could not decode one.
func (in *input[T]) replay(ctx context.Context, b *Bus, wanted func(*Record) bool, each func(*Event[T]) error, undecoded func(error)) error {
	var event Event[T]
	return (&Cursor{Bus: b, Topic: in.topic.Spec}).CatchUp(ctx, func(r Record) error {
		if event.Record = r; wanted != nil && !wanted(&event.Record) {
			return nil
		}
		switch err := b.decode(ctx, in.topic, r, &event); {
		case wire.IsMalformed(err):
			if undecoded != nil {
				undecoded(err)
			}
			return nil
		case err != nil:
			return err
		}
		if in.complete != nil {
			in.complete(&event.Value, r.Value)
		}
		return each(&event)
	})
}

// Admit offers a record's revision to what holds of its key in its partition. The revision is given its final version.
func Admit(held *tender.Holder, next *tender.Revision, stamp Stamp) (holds bool, err error) {
	if stamp.Generation > 0 {
		return held.Restore(next, stamp.Generation), nil
	}
	return held.Offer(next)
}

// holding is the event that holds in one slot and one partition.
type holding struct {
	tender.Holder
	place
	publication string
	void        bool
}

type place struct {
	partition int
	offset    int64
}

// stands reports whether there is an event, and it has not been withdrawn.
func (h *holding) stands() bool { return h.Known() && !h.void }

// trail follows one slot through a topic just as the workers do: each partition apart, with the highest version winning.
// It has several parts only where a producer has placed a key by another rule than ours.
type trail []holding

// in returns the part for a partition. Partitions must come one after another.
func (t *trail) in(partition int) *holding {
	if n := len(*t); n == 0 || (*t)[n-1].partition != partition {
		*t = append(*t, holding{partition: partition})
	}
	return &(*t)[len(*t)-1]
}

func (t *trail) add(r *Record, next tender.Revision) {
	h := t.in(r.Partition)
	if holds, _ := Admit(&h.Holder, &next, r.Stamp); holds { // a refused event changes nothing
		h.offset, h.publication, h.void = r.Offset, r.Stamp.Publication, r.Stamp.Void
	}
}

func (t trail) winner() (best holding) {
	for _, h := range t {
		if h.Known() && (!best.Known() || h.Version.Compare(best.Version) > 0) {
			best = h
		}
	}
	return best
}

// sameRevision disregards when and how often each arrived.
func sameRevision(a, b tender.Version) bool {
	return a.Content == b.Content && a.Numbered == b.Numbered && (!a.Numbered || a.Revision == b.Revision)
}
