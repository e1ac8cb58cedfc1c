package index

import (
	"math"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// letterBytes is how much of a dead letter's event, and of its key, is kept. Nearly every event is then whole, and so can say what it
// is about once its schema is known.
const letterBytes = 16 << 10

func (b *Batch) deadLetter(d *wire.DeadLetter, r kafka.Record) {
	c := b.change(report.Ref{Kind: letter, ID: wire.DeadLetters.Key(d)})
	d.Truncated = d.Truncated || len(d.Value) > letterBytes
	d.Key = d.Key[:min(len(d.Key), letterBytes)]
	d.Value = d.Value[:min(len(d.Value), letterBytes)]
	c.Letter = d
	c.body = bytesOf(b, wire.DeadLetters, d, kafka.Record{})
	c.position = r.Offset
}

// AcceptedSince returns the subject of a dead letter, or nil unless an event of the letter's topic on it stands. Since is true if that
// event is the refused one, replayed, or one that came after it.
func (x *Index) AcceptedSince(subject report.Ref, d *wire.DeadLetter) (standing *report.Entry, since bool, err error) {
	e, err := x.Resolve(subject)
	if err != nil {
		return nil, false, err
	}
	// The time guards against a position in another partition.
	follows := func(position int64, written time.Time) bool {
		return position >= d.Offset && written.UnixMilli() >= d.At.UnixMilli()
	}
	switch {
	case d.Topic == wire.Verdicts.Name:
		given, err := x.ListOf(&e.Entry, VerdictsOn, "", math.MaxInt32)
		if len(given.Entries) == 0 {
			return nil, false, err
		}
		return &e.Entry, slices.ContainsFunc(given.Entries, func(v *Entry) bool { return follows(v.position, v.At) }), err
	case e.withdrawn():
	case e.Score != nil:
		return &e.Entry, follows(positionOf(e.Score.Version), e.At), nil
	case e.Recommendation != nil:
		return &e.Entry, follows(positionOf(e.Recommendation.Version), e.At), nil
	}
	return nil, false, nil
}

// positionOf is where the event that has a version stood in its partition.
func positionOf(v tender.Version) int64 {
	if v.Numbered {
		return v.Arrival - 1
	}
	return v.Revision
}
