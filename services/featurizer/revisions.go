package featurizer

import (
	"context"
	"errors"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

var errRepeated = errors.New("a withdrawal has written this already")

// revisions knows which revision holds of each tender in one partition.
type revisions struct {
	names    *kafka.MarketNames
	namesEnd int64                    // an end of their topic that names has been read to
	held     map[uint64]tender.Holder // by a hash of the key, so that the collector need not read it
}

func newRevisions(names *kafka.MarketNames) *revisions {
	return &revisions{names: names, held: map[uint64]tender.Holder{}}
}

// syncNames takes up any name that was freed before the openings in hand were written.
func (r *revisions) syncNames(ctx context.Context, out *kafka.Outbox) error {
	end, err := out.End(ctx, wire.MarketNames.Spec)
	if err != nil || end == r.namesEnd {
		return err
	}
	r.namesEnd = end
	return r.names.Sync(ctx)
}

// admit returns the version of an opening. It fails with tender.ErrConflict where the opening is refused.
func (r *revisions) admit(ctx context.Context, e *kafka.Event[tender.Opening]) (tender.Version, error) {
	if !e.Record.Stamp.Void && !r.names.Holds(e.Value.Market) {
		if err := r.names.Claim(ctx, e.Value.Market); err != nil {
			return tender.Version{}, err
		}
	}
	return r.offer(e)
}

// restore goes over an opening that was admitted or refused before.
func (r *revisions) restore(e *kafka.Event[tender.Opening]) {
	if e.Record.Stamp.Void || r.names.Holds(e.Value.Market) {
		_, _ = r.offer(e) // a refused one has its dead letter already
	}
}

func (r *revisions) offer(e *kafka.Event[tender.Opening]) (tender.Version, error) {
	key := xxhash.Sum64String(e.Value.Key.String())
	held, next := r.held[key], e.Value.RevisionAt(e.Record.Position)
	holds, err := kafka.Admit(&held, &next, e.Record.Stamp)
	if holds {
		r.held[key] = held
	} else if e.Record.Stamp.Generation > 0 {
		err = errRepeated
	}
	return next.Version, err
}
