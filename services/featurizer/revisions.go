package featurizer

import (
	"context"
	"errors"
	"hash/maphash"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var errRepeated = errors.New("a withdrawal has written this already")

// revisions knows which revision holds of each tender in one partition.
type revisions struct {
	names *kafka.MarketNames
	// namesRead is false until the names have been read after a fetch, which shows any that was freed before it.
	namesRead bool
	seed      maphash.Seed
	held      map[uint64]tender.Holder // by a hash of the key, so that the collector need not read it
}

func newRevisions(names *kafka.MarketNames) *revisions {
	return &revisions{names: names, seed: maphash.MakeSeed(), held: map[uint64]tender.Holder{}}
}

// admit returns the version of an opening. It fails with tender.ErrConflict where the opening is refused.
func (r *revisions) admit(ctx context.Context, e *kafka.Event[tender.Opening]) (tender.Version, error) {
	if !r.namesRead {
		if err := r.names.Sync(ctx); err != nil {
			return tender.Version{}, err
		}
		r.namesRead = true
	}
	if !e.Record.Stamp.Void && !r.names.Holds(e.Value.Market) {
		if err := r.names.Claim(ctx, e.Value.Market); err != nil {
			return tender.Version{}, err
		}
	}
	return r.offer(e)
}

// restore goes over an opening that was admitted or refused before.
func (r *revisions) restore(e *kafka.Event[tender.Opening]) error {
	if e.Record.Stamp.Void || r.names.Holds(e.Value.Market) {
		_, _ = r.offer(e) // a refused one has its dead letter already
	}
	return nil
}

func (r *revisions) offer(e *kafka.Event[tender.Opening]) (tender.Version, error) {
	key := maphash.Comparable(r.seed, e.Value.Key)
	held, next := r.held[key], e.Value.RevisionAt(e.Record.Position)
	holds, err := kafka.Admit(&held, &next, e.Record.Stamp)
	if holds {
		r.held[key] = held
	} else if e.Record.Stamp.Generation > 0 {
		err = errRepeated
	}
	return next.Version, err
}
