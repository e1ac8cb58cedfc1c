package markets

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// publisher knows what stands on the flags and profiles topics, and publishes what differs.
type publisher struct {
	bus      *kafka.Bus
	flags    output[tender.Flag]
	profiles output[tender.Profile]
	// standing holds each market's firms and groups by record key, since those are withdrawn when a pass omits them.
	standing map[string]map[string]*subject
	sequence sequence
	pass     int
}

// subject is a firm or a group that has a profile or a flag.
type subject struct {
	kind              tender.Subject
	bidderID, groupID string
	flag              *tender.Flag // nil where none stands
	pass              int          // the last that listed it
}

// output is one of the two topics, and what stands on it.
type output[T any] struct {
	topic   *wire.Topic[T]
	edition func(*T) *tender.Edition
	digests map[uint64]uint64 // from the hash of a record key to the digest of its latest event
	text    []byte
}

func newPublisher(bus *kafka.Bus) *publisher {
	return &publisher{
		bus: bus, standing: map[string]map[string]*subject{},
		flags:    output[tender.Flag]{topic: wire.Flags, edition: func(f *tender.Flag) *tender.Edition { return &f.Version }, digests: map[uint64]uint64{}},
		profiles: output[tender.Profile]{topic: wire.Profiles, edition: func(p *tender.Profile) *tender.Edition { return &p.Version }, digests: map[uint64]uint64{}},
	}
}

// note records an event as the latest of its key, and reports whether it says anything new. Its version does not count.
func (o *output[T]) note(event *T) bool {
	edition := o.edition(event)
	kept := *edition
	*edition = tender.Edition{}
	o.text = o.topic.AppendJSON(o.text[:0], event)
	*edition = kept
	key, digest := xxhash.Sum64String(o.topic.Key(event)), xxhash.Sum64(o.text)
	if o.digests[key] == digest {
		return false
	}
	o.digests[key] = digest
	return true
}

func (o *output[T]) put(ctx context.Context, p *publisher, out *kafka.Outbox, event *T) error {
	if !o.note(event) {
		return nil
	}
	o.edition(event).Sequence = p.sequence.next()
	err := out.Put(ctx, o.topic, event)
	if wire.IsMalformed(err) { // it comes of no one score, so there is none to send to dead-letters
		p.bus.Log.Error("cannot publish", zap.String("topic", o.topic.Name), zap.String("key", o.topic.Key(event)), zap.Error(err))
		return nil
	}
	return err
}

// sequence follows the clock, so that it also outranks what a consumer holds of a topic that was made anew. It never
// goes back with the clock, since recall raises it above all that was published. It is safe for concurrent use.
type sequence struct {
	mu   sync.Mutex
	last int64
}

func (s *sequence) next() int64 { return s.above(time.Now().UnixMicro()) }

func (s *sequence) above(least int64) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = max(s.last, least) + 1
	return s.last
}

func (p *publisher) subject(key, market string, kind tender.Subject, bidderID, groupID string) *subject {
	if p.standing[market] == nil {
		p.standing[market] = map[string]*subject{}
	}
	if p.standing[market][key] == nil {
		p.standing[market][key] = &subject{kind: kind, bidderID: bidderID, groupID: groupID}
	}
	return p.standing[market][key]
}

// publish brings the topics into line with all the profiles and flags of one market.
func (p *publisher) publish(ctx context.Context, out *kafka.Outbox, review *market.Review, cnn *interaction.Model) error {
	p.pass++
	name := review.Name()
	err := review.All(ctx, cnn, func(profile *tender.Profile, flag *tender.Flag) error {
		if profile.Kind != tender.OfTender {
			s := p.subject(profile.ID(), name, profile.Kind, profile.BidderID, profile.GroupID)
			s.pass = p.pass
			flag = s.replaceFlag(flag, review)
		}
		return p.put(ctx, out, profile, flag)
	})
	if err != nil {
		return err
	}
	for key, s := range p.standing[name] {
		if s.pass == p.pass {
			continue
		}
		delete(p.standing[name], key)
		gone := tender.Profile{
			Kind: s.kind, Market: name, BidderID: s.bidderID, GroupID: s.groupID,
			Status: tender.Withdrawn, Score: math.NaN(), Priority: math.NaN(),
		}
		if err := p.put(ctx, out, &gone, s.replaceFlag(nil, review)); err != nil {
			return err
		}
	}
	return nil
}

// replaceFlag returns the new flag or, where there is none, the withdrawal of the one that stood.
func (s *subject) replaceFlag(flag *tender.Flag, review *market.Review) *tender.Flag {
	before := s.flag
	s.flag = flag
	if flag == nil && before != nil {
		return review.Withdrawal(before)
	}
	return flag
}

func (p *publisher) put(ctx context.Context, out *kafka.Outbox, profile *tender.Profile, flag *tender.Flag) error {
	if err := p.profiles.put(ctx, p, out, profile); err != nil || flag == nil {
		return err
	}
	return p.flags.put(ctx, p, out, flag)
}
