package markets

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// recall reads on in what was published, and returns the markets of which it has learnt something. An earlier worker
// may have stopped in the middle of a pass, so the scores alone do not tell what stands.
func (p *publisher) recall(ctx context.Context) (markets map[string]bool, err error) {
	markets = map[string]bool{}
	if err := p.profiles.recall(ctx, p, func(key string, profile *tender.Profile) {
		markets[profile.Market] = true
		if profile.Kind != tender.OfTender {
			s := p.subject(key, profile.Market, profile.Kind, profile.BidderID, profile.GroupID)
			s.Profiled = profile.Status != tender.Withdrawn
			p.dropIfGone(profile.Market, key)
		}
	}); err != nil {
		return nil, err
	}
	return markets, p.flags.recall(ctx, p, func(key string, flag *tender.Flag) {
		markets[flag.Market] = true
		if flag.Kind == tender.OfTender {
			return
		}
		s := p.subject(key, flag.Market, flag.Kind, flag.BidderID, flag.GroupID)
		s.Flag = nil
		if flag.Status == tender.Flagged {
			s.Flag = new(*flag)
		}
		p.dropIfGone(flag.Market, key)
	})
}

func (p *publisher) dropIfGone(market, key string) {
	if s := p.standing[market][key]; !s.Profiled && s.Flag == nil {
		delete(p.standing[market], key)
	}
}

// recall calls each for every event of the publisher's markets that outranks what is known of its key.
func (o *output[T]) recall(ctx context.Context, p *publisher, each func(key string, event *T)) error {
	decoded := o.cursor.Bus.Decoded(ctx, o.topic, func(e *kafka.Event[T]) error {
		p.sequence.above(o.edition(&e.Value).Sequence)
		if o.note(&e.Value) {
			each(string(e.Record.Key), &e.Value)
		}
		return nil
	})
	return o.cursor.CatchUp(ctx, func(r kafka.Record) error {
		market := tender.IDInKey(r.Key, 1) // after the subject's kind
		if !p.serves(market) {
			return nil
		}
		return decoded(r)
	})
}

// wasSent reports whether the flags topic already answers a flag's score, or a later one of its tender. Scores are read
// again after a kill, and all of them where the offsets are lost; a tender that was cancelled long ago must not then be
// flagged once more.
func (p *publisher) wasSent(flag *tender.Flag) bool {
	answered, found := p.flags.stands[p.flags.hashKey(flag)]
	return found && answered.Edition.Of.Compare(flag.Version.Of) >= 0
}
