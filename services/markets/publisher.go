package markets

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// publisher knows what stands on the flags and profiles topics, and publishes what differs.
type publisher struct {
	serves   func(market []byte) bool
	flags    output[tender.Flag]
	profiles output[tender.Profile]
	// standing holds each market's firms and groups by record key, since those are withdrawn when a pass omits them.
	standing map[string]map[string]*subject
	sequence sequence
	pass     int
}

// subject is a firm or a group that has a profile or a flag. Its exported fields are stored in snapshots.
type subject struct {
	Kind              tender.Subject
	BidderID, GroupID string
	Profiled          bool
	Flag              *tender.Flag // nil where none stands
	pass              int          // the last that listed it
}

func newPublisher(bus *kafka.Bus, serves func(market []byte) bool) *publisher {
	return &publisher{
		serves: serves, standing: map[string]map[string]*subject{},
		flags:    newOutput(bus, wire.Flags, func(f *tender.Flag) *tender.Edition { return &f.Version }, (*figures).takeFlag),
		profiles: newOutput(bus, wire.Profiles, func(p *tender.Profile) *tender.Edition { return &p.Version }, (*figures).takeProfile),
	}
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
		p.standing[market][key] = &subject{Kind: kind, BidderID: bidderID, GroupID: groupID}
	}
	return p.standing[market][key]
}

// publish brings the topics into line with all the profiles and flags of one market. least is the smallest
// change that is written.
func (p *publisher) publish(ctx context.Context, out *kafka.Outbox, review *market.Review, cnn *interaction.Model, least change) error {
	p.pass++
	name := review.Name()
	err := review.All(ctx, cnn, func(profile *tender.Profile, flag *tender.Flag) error {
		if profile.Kind != tender.OfTender {
			s := p.subject(profile.ID(), name, profile.Kind, profile.BidderID, profile.GroupID)
			s.pass = p.pass
			s.Profiled = true
			flag = s.replaceFlag(flag, review)
		}
		return p.put(ctx, out, profile, flag, least)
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
			Kind: s.Kind, Market: name, BidderID: s.BidderID, GroupID: s.GroupID,
			Status: tender.Withdrawn, Score: math.NaN(), Priority: math.NaN(),
		}
		if err := p.put(ctx, out, &gone, s.replaceFlag(nil, review), least); err != nil {
			return err
		}
	}
	return nil
}

// replaceFlag returns the new flag or, where there is none, the withdrawal of the one that stood.
func (s *subject) replaceFlag(flag *tender.Flag, review *market.Review) *tender.Flag {
	before := s.Flag
	s.Flag = flag
	if flag == nil && before != nil {
		return review.Withdrawal(before)
	}
	return flag
}

// put writes a subject's profile and flag together, so that they never show different figures.
func (p *publisher) put(ctx context.Context, out *kafka.Outbox, profile *tender.Profile, flag *tender.Flag, least change) error {
	profileDraft, flagDraft := p.profiles.draft(profile), p.flags.draft(flag)
	if max(profileDraft.change, flagDraft.change) < least {
		return nil
	}
	if err := p.profiles.put(ctx, out, &p.sequence, profileDraft); err != nil {
		return err
	}
	return p.flags.put(ctx, out, &p.sequence, flagDraft)
}
