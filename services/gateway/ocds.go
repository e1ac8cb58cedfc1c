package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// posting is one request's OCDS on its way to the topics.
type posting struct {
	*Gateway
	reader
	request *request
	posted  histories
	// alone is what the body yields with no earlier release.
	alone *releaseEvents
}

// submitOCDS publishes each process of the body as it stands after all its releases, the earlier ones too: a
// release may state only what changed, while an event replaces the one before it whole.
func (g *Gateway) submitOCDS(r *request) ([]byte, error) {
	p := &posting{Gateway: g, request: r}
	if err := p.check(); err != nil {
		return nil, err
	}
	ctx, stop := g.kafkaDeadline(r)
	defer stop()
	if err := g.claim(ctx, p.market); err != nil {
		return nil, err
	}
	var sent *encodedEvents
	// If another request added to a process meanwhile, ours may have been the last word and yet be stale. Whoever
	// writes last sees that, and writes again.
	for merged := -1; ; {
		places, err := g.journal.find(ctx, p.posted.keys)
		if err != nil {
			return nil, err
		}
		if len(places) == merged {
			return json.Marshal(sent)
		}
		var added int
		if sent, added, err = p.publish(ctx, places); err != nil {
			return nil, err
		}
		merged = len(places) + added
	}
}

// check reads the body by itself, so that an error counts the caller's own releases.
func (p *posting) check() (err error) {
	r := p.request
	p.market, p.decimal = r.market, r.options.Get("decimal")
	if p.decimal != "" && p.decimal != spelling.Point && p.decimal != spelling.Comma {
		return refuse(http.StatusBadRequest, "the parameter decimal is point or comma")
	}
	if p.companies, err = strconv.ParseBool(cmp.Or(r.options.Get("companies"), "false")); err != nil {
		return refuse(http.StatusBadRequest, "the parameter companies is true or false")
	}
	if p.alone, err = p.read(r.body); err != nil {
		return err
	}
	if p.alone.flaws != nil {
		return p.alone.flaws
	}
	objects, err := values(r.body)
	if err != nil {
		return err
	}
	return p.posted.unwrap(p.market, objects, 0)
}

// publish merges the body with the journal's releases at the given places, and writes first the releases that
// the journal lacks, which it counts, and then the events.
func (p *posting) publish(ctx context.Context, places []place) (events *encodedEvents, added int, err error) {
	earlier, err := p.journal.read(ctx, places, func() error { return p.countAsHeavy(p.request) })
	if err != nil {
		return nil, 0, err
	}
	var all histories
	for _, key := range p.posted.keys {
		for _, release := range earlier[key] {
			all.add(key, release)
		}
	}
	before := all.lines()
	var fresh []record
	for _, key := range p.posted.keys {
		for _, release := range p.posted.releases[key] {
			if all.add(key, release) {
				r, err := p.journal.record(key, release)
				if err != nil {
					return nil, 0, badInput(err)
				}
				fresh = append(fresh, r)
			}
		}
	}
	yield := p.alone
	if len(before) > 0 {
		if yield, err = p.revise(before, all.lines()); err != nil {
			return nil, 0, err
		}
	}
	if events, err = p.pack(ctx, yield, &all); err != nil {
		return nil, 0, badInput(err)
	}
	if err := p.send(ctx, fresh); err != nil {
		return nil, 0, err
	}
	return events, len(fresh), p.send(ctx, events.records)
}

// revise returns what processes yield now. It cancels the openings that they no longer have, as when bids move to
// a lot, so that no flag outlives its bids, and likewise the awards.
func (p *posting) revise(before, now []byte) (*releaseEvents, error) {
	h, err := p.read(now)
	if err != nil || len(now) == len(before) {
		return h, err
	}
	old, err := p.read(before)
	if err != nil {
		return nil, err
	}
	stands := map[tender.Key]bool{}
	for i := range h.openings {
		stands[h.openings[i].Key] = true
	}
	for i := range old.openings {
		if key := old.openings[i].Key; !stands[key] {
			h.openings = append(h.openings, tender.Opening{Key: key, Standing: tender.Cancelled, Estimate: math.NaN()})
		}
	}
	h.awards = append(h.awards, ocds.TakeBack(old.awards, h.awards)...)
	h.links = changedLinks(old.links, h.links)
	return h, nil
}

// changedLinks gives the links that are new or corrected, and withdraws those that are gone. To send the others again
// would undo a person's withdrawal.
func changedLinks(before, now []tender.Link) (changed []tender.Link) {
	held := map[string]tender.Link{}
	for _, link := range before {
		held[link.Subject()] = link
	}
	for _, link := range now {
		if held[link.Subject()] != link {
			changed = append(changed, link)
		}
		delete(held, link.Subject())
	}
	for _, link := range before {
		if _, gone := held[link.Subject()]; gone {
			link.Withdrawn, link.Detail = true, ""
			changed = append(changed, link)
		}
	}
	return changed
}

// pack encodes the events of some releases. Where a process began before the journal knew of it, an opening with no price or a
// notice with no title is only a fragment, and would replace the whole one that came by another way.
func (p *posting) pack(ctx context.Context, h *releaseEvents, all *histories) (*encodedEvents, error) {
	events := newEncodedEvents()
	fragment := func(k tender.Key, empty bool, what string) bool {
		empty = empty && all.lacksStart(k)
		if empty {
			events.HeldBack = append(events.HeldBack, fmt.Sprintf("%s: %s, and no release tagged tender has been posted", k, what))
		}
		return empty
	}
	openings := slices.DeleteFunc(slices.Clone(h.openings), func(o tender.Opening) bool {
		priced := slices.ContainsFunc(o.Bids, func(b tender.Bid) bool { return !math.IsNaN(b.Amount) })
		return fragment(o.Key, !priced && o.Standing != tender.Cancelled, "the opening has no amounts")
	})
	notices := slices.DeleteFunc(slices.Clone(h.notices), func(n tender.Notice) bool { return fragment(n.Key, n.Title == "", "the notice has no title") })
	codec := p.bus.Codec
	if err := packAll(ctx, events, codec, wire.Openings, openings); err != nil {
		return nil, err
	}
	if err := packAll(ctx, events, codec, wire.Notices, notices); err != nil {
		return nil, err
	}
	if err := packAll(ctx, events, codec, wire.Awards, h.awards); err != nil {
		return nil, err
	}
	if err := packAll(ctx, events, codec, wire.Links, h.links); err != nil {
		return nil, err
	}
	return events, packAll(ctx, events, codec, wire.Companies, h.companies)
}

func packAll[T any](ctx context.Context, p *encodedEvents, codec *wire.Codec, topic *wire.Topic[T], events []T) error {
	for i := range events {
		if err := pack(ctx, p, codec, topic, &events[i]); err != nil {
			return fmt.Errorf("%s: %w", topic.Key(&events[i]), err)
		}
	}
	return nil
}
