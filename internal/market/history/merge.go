package history

import (
	"cmp"
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/market/redflags"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// renumbering gives, for the number of each id, that of its firm's id.
func (t *Timeline) renumbering(firms *identity.Firms) []uint32 {
	numbers := make([]uint32, t.firms.Len())
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	for spelling, id := range firms.Renamed() {
		if number := t.firms.Find(spelling); number != 0 {
			numbers[number] = cmp.Or(t.firms.Find(id), number)
		}
	}
	return numbers
}

// Merged returns the timeline with each firm under one id. It is only to be read, and until t changes.
func (t *Timeline) Merged(firms *identity.Firms) *Timeline {
	if !firms.Merges() {
		return t
	}
	numbers := t.renumbering(firms)
	merged := &Timeline{firms: t.firms, entries: slices.Clone(t.entries), bidders: slices.Clone(t.bidders)}
	for at := range merged.entries {
		bidders := merged.biddersOf(uint32(at))
		for i, firm := range bidders {
			bidders[i] = numbers[firm]
		}
		slices.Sort(bidders)
		merged.entries[at].bidders.count = uint32(len(slices.Compact(bidders)))
	}
	return merged
}

// merged returns the ledger with each firm under one id. The ledger itself keeps the ids as they were written, so that a
// merge can be undone.
func (l *Ledger) merged(firms *identity.Firms) *Ledger {
	if !firms.Merges() {
		return l
	}
	numbers := l.timeline.renumbering(firms)
	merged := *l
	merged.timeline = *l.timeline.Merged(firms)
	merged.seats = slices.Clone(l.seats)
	merged.allies = slices.Clip(l.allies)
	var doubled []int // the tenders in which a firm now has several seats
	for at := range l.tenders {
		seats := merged.Seats(&l.tenders[at])
		for i := range seats {
			seats[i].Firm = numbers[seats[i].Firm]
		}
		if len(merged.timeline.biddersOf(uint32(at))) < len(seats) {
			doubled = append(doubled, at)
		}
	}
	if len(doubled) > 0 {
		merged.tenders = slices.Clone(l.tenders)
	}
	for _, at := range doubled {
		merged.rereadFacts(&merged.tenders[at])
		merged.joinSeats(&merged.tenders[at])
	}
	return &merged
}

// rereadFacts finds a tender's red flags again, since a firm is neither its own runner-up nor its own rival at one price.
func (l *Ledger) rereadFacts(t *Tender) {
	seats := l.Seats(t)
	judged := slices.ContainsFunc(seats, func(s Seat) bool { return s.Role&redflags.Contender != 0 })
	o := tender.Opening{AwardRule: "unknown"}              // so that no winner is assumed anew
	if t.LowestPrice && seats[0].Role&redflags.Tied != 0 { // a tie with itself hid that it won
		o.AwardRule = tender.LowestPrice
	}
	for _, amount := range l.Amounts(t) {
		o.Bids = append(o.Bids, tender.Bid{Amount: amount, Status: tender.BidValid})
	}
	for _, s := range seats {
		b := &o.Bids[s.Own]
		b.BidderID += l.timeline.firms.Text(s.Firm) + idEnd // a consortium is all its members
		b.Winner = b.Winner || s.Wins() > 0
		if judged && s.Role&redflags.Contender == 0 {
			b.Status = tender.BidDisqualified
		}
	}
	facts, roles := redflags.Read(&o, nil)
	t.Facts = facts
	for i := range seats {
		seats[i].Role = roles[seats[i].Own] | seats[i].Role&redflags.Assumed
	}
}

// joinSeats leaves each firm the seat of its lowest bid. As in a lineup, bids that share a firm become each other's allies.
func (l *Ledger) joinSeats(t *Tender) {
	seats := l.Seats(t)
	bidsOf := map[uint32][]int{}
	for _, s := range seats {
		bidsOf[s.Firm] = append(bidsOf[s.Firm], int(s.Own))
	}
	sharing := map[uint32][]int{} // from a bid to those that share a firm with it
	for _, s := range seats {
		sharing[s.Own] = append(sharing[s.Own], bidsOf[s.Firm]...)
	}
	var kept []Seat
	places := map[uint32]int{}
	allies := map[uint32][]int{}
	for _, s := range seats {
		allies[s.Firm] = append(append(allies[s.Firm], l.Allies(&s)...), sharing[s.Own]...)
		place, seated := places[s.Firm]
		if !seated {
			places[s.Firm] = len(kept)
			kept = append(kept, s)
			continue
		}
		kept[place].Role |= s.Role
		kept[place].Suspect = kept[place].Suspect || s.Suspect
	}
	for i := range kept {
		l.ally(&kept[i], allies[kept[i].Firm])
	}
	t.seats.count = uint32(copy(seats, kept))
}

func (l *Ledger) ally(s *Seat, bids []int) {
	slices.Sort(bids)
	bids = slices.DeleteFunc(slices.Compact(bids), func(bid int) bool { return bid == int(s.Own) })
	if len(bids) > 0 {
		l.allies = append(l.allies, slices.Clone(bids))
		s.allies = uint32(len(l.allies))
	}
}
