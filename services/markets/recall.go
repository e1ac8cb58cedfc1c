package markets

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// recall reads back what was published on some markets. An earlier worker may have stopped in the middle of a pass, so
// the scores alone do not tell which firms and groups are standing.
func (p *publisher) recall(ctx context.Context, markets []string) error {
	ours := map[string]bool{}
	for _, market := range markets {
		ours[tender.Join(market)] = true
	}
	err := p.profiles.recall(ctx, p, ours, func(key string, profile *tender.Profile) {
		if profile.Status == tender.Withdrawn {
			delete(p.standing[profile.Market], key)
		} else if profile.Kind != tender.OfTender {
			p.subject(key, profile.Market, profile.Kind, profile.BidderID, profile.GroupID)
		}
	})
	if err != nil {
		return err
	}
	return p.flags.recall(ctx, p, ours, func(key string, flag *tender.Flag) {
		if s := p.standing[flag.Market][key]; s != nil {
			s.flag = nil
		}
		if flag.Kind != tender.OfTender && flag.Status == tender.Flagged {
			p.subject(key, flag.Market, flag.Kind, flag.BidderID, flag.GroupID).flag = new(*flag)
		}
	})
}

// recall calls each for every event of our markets that outranks the earlier ones of its key.
func (o *output[T]) recall(ctx context.Context, p *publisher, ours map[string]bool, each func(key string, event *T)) error {
	highest := map[uint64]tender.Edition{}
	decoded := p.bus.Decoded(ctx, o.topic, func(e *kafka.Event[T]) error {
		edition, key := *o.edition(&e.Value), xxhash.Sum64(e.Record.Key)
		p.sequence.above(edition.Sequence)
		if edition.Compare(highest[key]) > 0 {
			highest[key] = edition
			o.note(&e.Value)
			each(string(e.Record.Key), &e.Value)
		}
		return nil
	})

	return (&kafka.Cursor{Bus: p.bus, Topic: o.topic.Spec}).CatchUp(ctx, func(r kafka.Record) error {
		if !ours[string(marketIn(r.Key))] {
			return nil
		}
		return decoded(r)
	})
}

// marketIn returns the second part of a key that tender.Join made, as it is spelled there.
func marketIn(key []byte) []byte {
	for i, start := 0, 0; i < len(key); i++ {
		switch {
		case key[i] == '\\':
			i++
		case key[i] == '|' && start > 0:
			return key[start:i]
		case key[i] == '|':
			start = i + 1
		}
	}
	return nil
}
