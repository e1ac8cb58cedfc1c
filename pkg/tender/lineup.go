package tender

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/smallset"
)

// Lineup is who faced whom in one tender. One that is Set again reuses its room.
type Lineup struct {
	// Amounts ascend, one for each bidder: of two bids with one id, the lower. Bids with no id are here as rivals.
	Amounts []float64
	// Seats ascend by firm. A consortium's members each have one, and the consortium itself has none.
	Seats []Seat

	taken smallset.Set[string]
}

// Seat is one firm's part in a tender.
type Seat struct {
	Firm string
	Own  int // the place in Amounts of the lowest bid that the firm has a part in
	// Allies are the places of its other bids, and of those by firms that it is in a consortium with.
	Allies []int
}

// Set reads a normalized opening. A tender that was cancelled, or has an unreadable bid, several currencies or
// amounts that cannot be compared, leaves the field empty.
func (f *Lineup) Set(o *Opening) {
	f.Amounts, f.Seats = f.Amounts[:0], f.Seats[:0]
	if o.Standing == Cancelled || o.Incomparable() != "" {
		return
	}
	f.taken.Reset()
	var currency string
	for i := range o.Bids {
		b := &o.Bids[i]
		if !b.Counts() {
			continue
		}
		if len(f.Amounts) == 0 {
			currency = b.Currency
		}
		if b.Fault != "" || !Positive(b.Amount) || b.Currency != currency {
			f.Amounts, f.Seats = f.Amounts[:0], f.Seats[:0]
			return
		}
		if b.BidderID == "" || f.taken.Add(b.BidderID) {
			f.seat(b)
		}
	}
	slices.SortFunc(f.Seats, func(a, b Seat) int { return cmp.Or(strings.Compare(a.Firm, b.Firm), a.Own-b.Own) })
	f.ally()
}

func (f *Lineup) seat(b *Bid) {
	seats := len(f.Seats)
	for _, member := range b.Members {
		if member != "" {
			f.Seats = append(f.Seats, Seat{Firm: member, Own: len(f.Amounts)})
		}
	}
	if b.BidderID != "" && len(f.Seats) == seats {
		f.Seats = append(f.Seats, Seat{Firm: b.BidderID, Own: len(f.Amounts)})
	}
	f.Amounts = append(f.Amounts, b.Amount)
}

// ally leaves one seat to a firm that has a part in several bids, and tells it and its partners of them all.
func (f *Lineup) ally() {
	var linked map[int][]int // from a bid to those that share a firm with it
	for i, start := 1, 0; i < len(f.Seats); i++ {
		if f.Seats[i].Firm != f.Seats[start].Firm {
			start = i
			continue
		}
		if linked == nil {
			linked = map[int][]int{}
		}
		for _, earlier := range f.Seats[start:i] {
			a, b := earlier.Own, f.Seats[i].Own
			linked[a], linked[b] = append(linked[a], b), append(linked[b], a)
		}
	}
	if linked == nil {
		return
	}
	kept := f.Seats[:0]
	for _, s := range f.Seats {
		if len(kept) == 0 || kept[len(kept)-1].Firm != s.Firm {
			kept = append(kept, s)
		}
		last := &kept[len(kept)-1]
		last.Allies = append(last.Allies, linked[s.Own]...)
	}
	for i := range kept {
		s := &kept[i]
		slices.Sort(s.Allies)
		s.Allies = slices.DeleteFunc(slices.Compact(s.Allies), func(bid int) bool { return bid == s.Own })
	}
	f.Seats = kept
}

// Find returns the place in Seats of a firm's seat, and whether it has one.
func (f *Lineup) Find(firm string) (at int, seated bool) {
	return slices.BinarySearchFunc(f.Seats, firm, func(s Seat, firm string) int { return strings.Compare(s.Firm, firm) })
}
