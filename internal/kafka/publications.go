package kafka

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Publication is one use of Publish that stored something, or that vouches for what others had stored.
type Publication struct {
	// Publication is the step with which it began.
	wire.Publication
	// Done is false while it runs, and where it was cut short.
	Done bool
	// Stored counts the events that it wrote.
	Stored int
	// WithdrawnAt is zero while it stands.
	WithdrawnAt time.Time
	WithdrawnBy string

	marks int64 // the sum of its events' marks, once it is done
}

// Withdrawn reports whether its withdrawal has been begun.
func (p *Publication) Withdrawn() bool { return !p.WithdrawnAt.IsZero() }

// State is published, unfinished or withdrawn.
func (p *Publication) State() string {
	switch {
	case p.Withdrawn():
		return "withdrawn"
	case p.Done:
		return "published"
	}
	return "unfinished"
}

// Publications lists them all, the oldest first.
func (b *Bus) Publications(ctx context.Context) (all []*Publication, err error) {
	byID := map[string]*Publication{}
	err = b.Replay(ctx, wire.Publications, func(e *Event[wire.Publication]) error {
		step, p := &e.Value, byID[e.Value.ID]
		switch {
		case p == nil && step.Step == wire.Begun:
			p = &Publication{Publication: *step}
			p.Kept = nil // even an empty one would hold on to its record
			byID[p.ID] = p
			all = append(all, p)
		case p == nil:
		case step.Step == wire.Done:
			p.Done, p.Stored, p.marks = true, step.Events, step.Digest
		case step.Step == wire.Withdrawn && !p.Withdrawn():
			p.WithdrawnAt, p.WithdrawnBy = step.At, step.By
		}
		return nil
	})
	return all, err
}

// findStanding returns the latest of the publications that are not withdrawn and that fit, or nil.
func findStanding(all []*Publication, fits func(*Publication) bool) *Publication {
	for _, p := range slices.Backward(all) {
		if !p.Withdrawn() && fits(p) {
			return p
		}
	}
	return nil
}

// markBytes is the size of a mark in wire.Publication.Kept.
const markBytes = 8

// mark names what a publication stored in a slot, without saying where.
func mark(slot uint64, publication string) uint64 {
	var space [64]byte
	return xxhash.Sum64(append(binary.LittleEndian.AppendUint64(space[:0], slot), publication...))
}

// survivors tells which events outlive the withdrawals.
type survivors struct {
	withdrawn map[string]bool
	kept      map[uint64]bool // the marks of the publications that stand
}

func (b *Bus) survivors(ctx context.Context) (*survivors, error) {
	all, err := b.Publications(ctx)
	if err != nil {
		return nil, err
	}
	s := &survivors{withdrawn: map[string]bool{}, kept: map[uint64]bool{}}
	for _, p := range all {
		s.withdrawn[p.ID] = p.Withdrawn()
	}
	return s, b.Replay(ctx, wire.Publications, func(e *Event[wire.Publication]) error {
		for rest := e.Value.Kept; len(rest) >= markBytes && !s.withdrawn[e.Value.ID]; rest = rest[markBytes:] {
			s.kept[binary.LittleEndian.Uint64(rest)] = true
		}
		return nil
	})
}

func (s *survivors) has(slot uint64, publication string) bool {
	return !s.withdrawn[publication] || s.kept[mark(slot, publication)]
}
