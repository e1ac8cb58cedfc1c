package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/redflags"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tender is what is kept of a tender's latest score. It holds no pointer, so the collector need not read it.
type Tender struct {
	Date tender.Date
	Year int16 // 0 where it is undated

	Flagged, OnPriceAlone, Cancelled bool
	LowestPrice, AverageBid          bool // the award rule, if it is either
	// Unlisted is true where any of its bids is not listed, and PartlyListed where so many are that the rest mislead.
	Unlisted, PartlyListed bool

	Price           price.Observation
	ticket          uint32
	amounts, seats  span
	Deviate         float64 // the score on the normal scale; NaN where there is none
	Score           float64
	Stake           float64
	Facts           redflags.Facts
	Budget          float32 // the share of competitive tenders that would have been flagged
	currency, model uint32
	Version         tender.Version
}

// Status is the tender's own, or Withdrawn where it was cancelled.
func (t *Tender) Status() tender.Status {
	switch {
	case t.Cancelled:
		return tender.Withdrawn
	case t.Flagged:
		return tender.Flagged
	case math.IsNaN(t.Score):
		return tender.NotAssessable
	}
	return tender.Clear
}

type span struct{ start, count uint32 }

// Seat is one firm's part in a tender.
type Seat struct {
	Firm    uint32
	Own     uint32 // the place of its lowest bid among the tender's amounts
	name    uint32
	allies  uint32 // one more than their number, or 0 for none
	Role    redflags.Role
	Suspect bool // its bid is among those that look coordinated
}

// Ledger is one market's history. The zero value is ready.
type Ledger struct {
	timeline    Timeline
	keys, words dictionary.Dictionary
	tenders     []Tender // by the codes of their keys, less one
	amounts     []float64
	seats       []Seat
	allies      [][]int
	// unseated gives, by a tender's place, all its bidders, where its seats do not tell them.
	unseated        map[int]span
	unseatedBidders []named
	known           knownIdentities

	arriving []named
	roles    []redflags.Role
	names    []string
}

// idEnd parts a tender's id from its lot's. It is not part of any UTF-8 text.
const idEnd = "\xff"

func keyOf(k tender.Key) string {
	if k.LotID == "" && k.TenderID != "" {
		return k.TenderID
	}
	return k.TenderID + idEnd + k.LotID
}

// Version returns that of a tender's latest score, and whether there is one.
func (l *Ledger) Version(k tender.Key) (v tender.Version, known bool) {
	code := l.keys.Find(keyOf(k))
	if code == 0 {
		return v, false
	}
	return l.tenders[code-1].Version, true
}

// Add takes a score in place of its tender's earlier one. It reports false, and does nothing, where it has that
// version or a higher one.
func (l *Ledger) Add(s *tender.Score) bool {
	at := int(l.keys.Code(keyOf(s.Key))) - 1
	if at == len(l.tenders) {
		l.tenders = extend(l.tenders, 1)
	} else if s.Version.Compare(l.tenders[at].Version) <= 0 {
		return false
	}
	l.warmNames(s.Bids)
	l.timeline.Set(at, s)
	lineup := &l.timeline.lineup
	t := &l.tenders[at]
	*t = Tender{
		Date: s.Date, Flagged: s.Status == tender.Flagged, OnPriceAlone: s.OnPriceAlone(), Cancelled: s.Standing == tender.Cancelled,
		LowestPrice: s.LowestPriceWins(), AverageBid: s.AverageBidWins(), Unlisted: s.OffersMade() > s.Listed(), PartlyListed: s.PartlyListed(),
		amounts: room(&l.amounts, t.amounts, len(lineup.Amounts)), seats: room(&l.seats, t.seats, len(lineup.Seats)),
		Score: s.Score, Deviate: chance.Deviate(s.Score), Budget: float32(s.FalseAlarmRate()), Stake: s.Stake(),
		currency: l.words.Code(s.Currency), model: l.words.Code(s.Model), Version: s.Version,
	}
	if s.Date.Known() {
		t.Year = int16(s.Date.Time().Year())
	}
	if len(lineup.Amounts) > 1 {
		t.Price = price.Observe(&s.Opening)
		t.ticket = price.Ticket(s.Key)
	}
	readable := &s.Opening
	if len(lineup.Amounts) == 0 {
		readable = &tender.Opening{}
	}
	t.Facts, l.roles = redflags.Read(readable, l.roles[:0])
	copy(l.Amounts(t), lineup.Amounts)
	l.seat(s, l.timeline.biddersOf(uint32(at)), l.Seats(t))
	l.keepUnseated(at, s.Bids)
	return true
}

// warmNames lets the look-ups of a tender's bidders wait for memory together.
func (l *Ledger) warmNames(bids []tender.Bid) {
	l.names = l.names[:0]
	for i := range bids {
		l.names = append(l.names, bids[i].BidderName)
	}
	l.words.Warm(l.names)
}

// extend adds zero items to a list. Append grows a long list by a quarter, and so copies each item five times. This
// doubles it, up to a length at which the spare room would matter more.
func extend[T any](list []T, count int) []T {
	const doubledBelow = 1 << 18
	if len(list)+count > cap(list) && len(list) < doubledBelow {
		list = slices.Grow(list, len(list)+count)
	}
	return append(list, make([]T, count)...)
}

// room reuses the place of an earlier revision where that is large enough.
func room[T any](store *[]T, earlier span, count int) span {
	if count <= int(earlier.count) {
		return span{earlier.start, uint32(count)}
	}
	*store = extend(*store, count)
	return span{uint32(len(*store) - count), uint32(count)}
}

func (l *Ledger) seat(s *tender.Score, firms []uint32, seats []Seat) {
	lineup := &l.timeline.lineup
	for i, from := range lineup.Seats {
		seats[i] = Seat{Firm: firms[i], Own: uint32(from.Own)}
		if len(from.Allies) > 0 {
			l.allies = append(l.allies, slices.Clone(from.Allies))
			seats[i].allies = uint32(len(l.allies))
		}
	}
	for place, role := range l.roles {
		b := &s.Bids[place]
		mark := func(firm, name string) {
			i, seated := lineup.Find(firm)
			if !seated || !b.Counts() {
				return
			}
			seats[i].Role |= role
			seats[i].Suspect = seats[i].Suspect || !s.OnPriceAlone() && slices.Contains(s.Subgroup, place)
			seats[i].name = cmp.Or(l.words.Code(name), seats[i].name)
		}
		mark(b.BidderID, b.BidderName)
		for _, member := range b.Members {
			mark(member, "")
		}
	}
	slices.SortStableFunc(seats, func(a, b Seat) int { return cmp.Compare(a.Own, b.Own) })
}

// Amounts are a tender's bids, ascending, one for each bidder. There are none where any was unreadable.
func (l *Ledger) Amounts(t *Tender) []float64 { return l.amounts[t.amounts.start:][:t.amounts.count] }

// Seats are a tender's firms, the lowest bidder first. A consortium's members each have one.
func (l *Ledger) Seats(t *Tender) []Seat { return l.seats[t.seats.start:][:t.seats.count] }

// Allies are the places, among the amounts, of the other bids that a firm or its partners have a part in.
func (l *Ledger) Allies(s *Seat) []int {
	if s.allies == 0 {
		return nil
	}
	return l.allies[s.allies-1]
}

// Rivals reports whether two firms of one tender bid against each other.
func (l *Ledger) Rivals(a, b *Seat) bool {
	if a.allies|b.allies == 0 { // nearly always so, in the search's innermost loop
		return a.Own != b.Own
	}
	return tender.Seat{Own: int(a.Own), Allies: l.Allies(a)}.Rivals(tender.Seat{Own: int(b.Own), Allies: l.Allies(b)})
}

// HasFirms reports whether any readable bid has named its bidder.
func (l *Ledger) HasFirms() bool { return len(l.seats) > 0 }

// Model names the model that scored a tender.
func (l *Ledger) Model(t *Tender) string { return l.words.Text(t.model) }
