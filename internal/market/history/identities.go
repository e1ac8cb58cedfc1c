package history

import (
	"iter"
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Identities is who a market's bidders are, and what joins them. It is zero where neither a link nor a name gives
// cause to look.
type Identities struct {
	Identity *identity.Firms
	Ties     *ties.Index
	// Disputed has the firms whose links contradict each other.
	Disputed map[string]bool
}

// Identify resolves a market's bidders.
func Identify(market string, bidders iter.Seq[identity.Bidder], links *tender.Links) Identities {
	firms := identity.Resolve(bidders, links.In(market))
	disputed := map[string]bool{}
	for _, conflict := range firms.Conflicts() {
		for _, link := range conflict.Same {
			disputed[firms.ID(link.BidderID)] = true
			disputed[firms.ID(link.OtherID)] = true
		}
	}
	return Identities{firms, ties.New(firms, links.Latest(market)), disputed}
}

// naming is a set of the ways in which bids name their bidders.
type naming uint8

const (
	idAlone naming = 1 << iota
	nameAsID
	idAndName
)

// noteBidders takes what identities need to know of a tender whose lineup has been set. A bidder that has no seat, as when it
// withdrew, gets a number too, since its id may be the one that its firm goes by.
func (t *Timeline) noteBidders(bids []tender.Bid) {
	t.allSeated = len(bids) == len(t.lineup.Seats)
	for i := range bids {
		t.allSeated = t.allSeated && len(bids[i].Members) == 0
		switch b := &bids[i]; {
		case b.BidderID == "":
		case b.BidderName == "":
			t.naming |= idAlone
		case b.BidderName == b.BidderID:
			t.naming |= nameAsID
		default:
			t.naming |= idAndName
		}
	}
	if t.allSeated {
		return
	}
	for b := range BiddersOf(bids) {
		t.firms.Code(b.ID)
		if b.Name == "" {
			t.naming |= idAlone
		}
	}
}

// BiddersOf yields all that some bids name, with each member of a consortium.
func BiddersOf(bids []tender.Bid) iter.Seq[identity.Bidder] {
	return func(yield func(identity.Bidder) bool) {
		for i := range bids {
			b := &bids[i]
			if b.BidderID != "" && !yield(identity.Bidder{ID: b.BidderID, Name: b.BidderName}) {
				return
			}
			for _, member := range b.Members {
				if !yield(identity.Bidder{ID: member}) {
					return
				}
			}
		}
	}
}

// HasSpellings reports whether some bidder may be known by its name only. Where none is, only a link can merge two.
func (t *Timeline) HasSpellings() bool {
	if t.naming&^idAndName == 0 {
		return false
	}
	for firm := 1; firm < t.firms.Len(); firm++ {
		id := t.firms.Text(uint32(firm))
		if t.naming&nameAsID != 0 && tender.NameOnly(id, id) || t.naming&idAlone != 0 && tender.NameOnly(id, "") {
			return true
		}
	}
	return false
}

// Bidders yields every bidder that was ever set, and reports whether it can. A timeline keeps no names, so it can only
// where the ids tell them.
func (t *Timeline) Bidders() (all iter.Seq[identity.Bidder], ok bool) {
	return func(yield func(identity.Bidder) bool) {
		for firm := 1; firm < t.firms.Len(); firm++ {
			b := identity.Bidder{ID: t.firms.Text(uint32(firm))}
			if t.naming == nameAsID {
				b.Name = b.ID
			}
			if !yield(b) {
				return
			}
		}
	}, t.naming == idAlone || t.naming == nameAsID
}

// mayHaveLinks returns a quick test of whether two bidders of the tender at a place can be linked.
func (t *Timeline) mayHaveLinks(index *ties.Index) func(at int) bool {
	if index == nil {
		return func(int) bool { return false }
	}
	linked := make([]bool, t.firms.Len())
	for firm := range linked {
		linked[firm] = index.Has(t.firms.Text(uint32(firm)))
	}
	return func(at int) bool {
		count := 0
		for _, firm := range t.biddersOf(uint32(at)) {
			if linked[firm] {
				count++
			}
		}
		return count > 1
	}
}

// named is a bidder by the codes of its id and its name.
type named uint64

func namedBy(firm, name uint32) named { return named(firm)<<32 | named(name) }

// knownIdentities is what a ledger's last layout found, with what that rests on.
type knownIdentities struct {
	Identities
	bidders []named
	links   *tender.Links
	edition int
}

// keepUnseated keeps the bidders of a tender whose seats do not tell them all.
func (l *Ledger) keepUnseated(at int, bids []tender.Bid) {
	l.arriving = l.arriving[:0]
	if !l.timeline.allSeated {
		for b := range BiddersOf(bids) {
			l.arriving = append(l.arriving, namedBy(l.timeline.firms.Code(b.ID), l.words.Code(b.Name)))
		}
	}
	if len(l.arriving) == 0 {
		delete(l.unseated, at)
		return
	}
	if l.unseated == nil {
		l.unseated = map[int]span{}
	}
	place := room(&l.unseatedBidders, l.unseated[at], len(l.arriving))
	copy(l.unseatedBidders[place.start:], l.arriving)
	l.unseated[at] = place
}

// bidders lists, sorted and each once, those of the tenders' latest revisions.
func (l *Ledger) bidders() (all []named) {
	last := make([]named, l.timeline.firms.Len())
	add := func(b named) {
		if last[b>>32] != b {
			last[b>>32] = b
			all = append(all, b)
		}
	}
	for at := range l.tenders {
		if place, kept := l.unseated[at]; kept {
			for _, b := range l.unseatedBidders[place.start:][:place.count] {
				add(b)
			}
			continue
		}
		for _, s := range l.Seats(&l.tenders[at]) {
			add(namedBy(s.Firm, s.name))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// identify resolves the bidders, unless they and the links are as they were the last time.
func (l *Ledger) identify(market string, links *tender.Links) Identities {
	edition := links.Edition(market)
	if edition == 0 && !l.timeline.HasSpellings() {
		return Identities{}
	}
	bidders := l.bidders()
	if l.known.links == links && l.known.edition == edition && slices.Equal(l.known.bidders, bidders) {
		return l.known.Identities
	}
	found := Identify(market, func(yield func(identity.Bidder) bool) {
		for _, b := range bidders {
			if !yield(identity.Bidder{ID: l.timeline.firms.Text(uint32(b >> 32)), Name: l.words.Text(uint32(b))}) {
				return
			}
		}
	}, links)
	l.known = knownIdentities{found, bidders, links, edition}
	return found
}

// TiesOn finds the ties between the rivals in the tender at a place.
func (m *Market) TiesOn(at int) []ties.Tie {
	place := int(m.order[at])
	if !m.tieFinder.MayHave(place) {
		return nil
	}
	var bidders []ties.Bidder
	for _, s := range m.written.Seats(&m.written.tenders[place]) {
		bidders = append(bidders, ties.Bidder{ID: m.ID(s.Firm), Name: m.words.Text(s.name), Bid: int(s.Own), Allies: m.written.Allies(&s)})
	}
	return m.tieFinder.On(place, m.Key(at), bidders)
}
