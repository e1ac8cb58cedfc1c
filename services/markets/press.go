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
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// press knows what stands on the flags and profiles topics, and publishes what differs.
type press struct {
	bus      *kafka.Bus
	flags    column[tender.Flag]
	profiles column[tender.Profile]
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

// column is one of the two topics.
type column[T any] struct {
	topic   *wire.Topic[T]
	edition func(*T) *tender.Edition
	said    map[uint64]uint64 // from the hash of a record key to the digest of its latest event
	text    []byte
}

func newPress(bus *kafka.Bus) *press {
	return &press{
		bus: bus, standing: map[string]map[string]*subject{},
		flags:    column[tender.Flag]{topic: wire.Flags, edition: func(f *tender.Flag) *tender.Edition { return &f.Version }, said: map[uint64]uint64{}},
		profiles: column[tender.Profile]{topic: wire.Profiles, edition: func(p *tender.Profile) *tender.Edition { return &p.Version }, said: map[uint64]uint64{}},
	}
}

// note records an event as the latest of its key, and reports whether it says anything new. Its version does not count.
func (c *column[T]) note(event *T) bool {
	edition := c.edition(event)
	kept := *edition
	*edition = tender.Edition{}
	c.text = c.topic.AppendJSON(c.text[:0], event)
	*edition = kept
	key, digest := xxhash.Sum64String(c.topic.Key(event)), xxhash.Sum64(c.text)
	if c.said[key] == digest {
		return false
	}
	c.said[key] = digest
	return true
}

func (c *column[T]) put(ctx context.Context, p *press, out *kafka.Outbox, event *T) error {
	if !c.note(event) {
		return nil
	}
	c.edition(event).Sequence = p.sequence.next()
	err := kafka.Put(ctx, out, c.topic, event)
	if wire.IsMalformed(err) { // it comes of no one score, so there is none to send to dead-letters
		p.bus.Log.Error("cannot publish", zap.String("topic", c.topic.Name), zap.String("key", c.topic.Key(event)), zap.Error(err))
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

func (p *press) subject(key, market string, kind tender.Subject, bidderID, groupID string) *subject {
	if p.standing[market] == nil {
		p.standing[market] = map[string]*subject{}
	}
	if p.standing[market][key] == nil {
		p.standing[market][key] = &subject{kind: kind, bidderID: bidderID, groupID: groupID}
	}
	return p.standing[market][key]
}

// publish brings the topics into line with all the profiles and flags of one market.
func (p *press) publish(ctx context.Context, out *kafka.Outbox, market string, all func(market.Visit) error) error {
	p.pass++
	err := all(func(profile *tender.Profile, flag *tender.Flag) error {
		if profile.Kind != tender.OfTender {
			s := p.subject(profile.ID(), market, profile.Kind, profile.BidderID, profile.GroupID)
			s.pass, flag = p.pass, s.replaceFlag(flag)
		}
		return p.put(ctx, out, profile, flag)
	})
	if err != nil {
		return err
	}
	for key, s := range p.standing[market] {
		if s.pass == p.pass {
			continue
		}
		delete(p.standing[market], key)
		gone := tender.Profile{
			Kind: s.kind, Market: market, BidderID: s.bidderID, GroupID: s.groupID,
			Status: tender.Withdrawn, Score: math.NaN(), Priority: math.NaN(),
		}
		if err := p.put(ctx, out, &gone, s.replaceFlag(nil)); err != nil {
			return err
		}
	}
	return nil
}

// replaceFlag returns the new flag or, where there is none, the withdrawal of the one that stood.
func (s *subject) replaceFlag(flag *tender.Flag) *tender.Flag {
	before := s.flag
	if s.flag = flag; flag == nil && before != nil {
		return market.Withdrawal(before)
	}
	return flag
}

func (p *press) put(ctx context.Context, out *kafka.Outbox, profile *tender.Profile, flag *tender.Flag) error {
	if err := p.profiles.put(ctx, p, out, profile); err != nil || flag == nil {
		return err
	}
	return p.flags.put(ctx, p, out, flag)
}
