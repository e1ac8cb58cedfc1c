package groups

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Examiner tests one group at a time. It is not for concurrent use.
type Examiner struct {
	*Network
	places []int // for each firm, one more than its place among the members

	members     []uint32
	rounds      []round
	shared      []int // for each pair of places, the higher first
	tenders     []int // the places of those in which any member bid
	present     []*history.Seat
	comparisons float64 // the groups like this one that the search could have tried
}

// round is a tender in which two members or more bid against each other.
type round struct {
	*history.Tender
	at    int
	seats []*history.Seat // the members', the lowest bid first
	// The sums of closeness over the pairs of rival bids among the members, and between a member and an outsider.
	inner, outer closeness
	placed       closeness // the same as inner, by rank, in an average-bid auction
	price        judged
	alone        bool // nobody but members bid
}

// won reports whether a member won.
func (r *round) won() bool {
	_, winners := r.winner()
	return winners > 0
}

type closeness struct{ sum, pairs float64 }

func (c *closeness) add(deviate float64) {
	c.sum += deviate
	c.pairs++
}

func (c closeness) mean() float64 { return c.sum / c.pairs }

// variance is that of the mean. The pairs of one tender have about a third of their variance in common.
func (c closeness) variance() float64 { return (1 + 2/c.pairs) / 3 }

// NewExaminer makes one for a market.
func NewExaminer(n *Network) *Examiner {
	return &Examiner{Network: n, places: make([]int, n.Numbers())}
}

func (e *Examiner) place(s *history.Seat) int { return e.places[s.Firm] - 1 }

// convene finds the rounds of some firms.
func (e *Examiner) convene(members []uint32) {
	for _, firm := range e.members {
		e.places[firm] = 0
	}
	e.members = members
	e.rounds = e.rounds[:0]
	e.tenders = e.tenders[:0]
	e.present = e.present[:0]
	e.shared = append(e.shared[:0], make([]int, len(members)*len(members))...)
	for i, firm := range members {
		e.places[firm] = i + 1
		for _, b := range e.Bids(firm) {
			e.tenders = append(e.tenders, int(b.At))
		}
	}
	slices.Sort(e.tenders)
	for i := 1; i < len(e.tenders); i++ {
		if at := e.tenders[i]; at == e.tenders[i-1] && (i == 1 || at != e.tenders[i-2]) {
			e.addRound(at)
		}
	}
	e.tenders = slices.Compact(e.tenders)
}

func (e *Examiner) addRound(at int) {
	r := round{Tender: e.Tender(at), at: at, price: e.prices.tenders[at]}
	if Crowded(e.Market, r.Tender) {
		return
	}
	seats := e.Seats(r.Tender)
	start := len(e.present)
	bids := 0 // a consortium's members have one between them
	for i := range seats {
		a := &seats[i]
		if e.place(a) < 0 {
			continue
		}
		if len(e.present) == start || e.present[len(e.present)-1].Own != a.Own {
			bids++
		}
		e.present = append(e.present, a)
		for j := range seats {
			if b := &seats[j]; e.place(b) < e.place(a) && e.Rivals(a, b) {
				e.addPair(&r, a, b)
			}
		}
	}
	r.alone = bids == len(e.Amounts(r.Tender)) && !r.Unlisted
	r.seats = e.present[start:]
	if r.inner.pairs > 0 {
		e.rounds = append(e.rounds, r)
	}
}

// addPair takes a member and a rival that comes before it among the members, or is none.
func (e *Examiner) addPair(r *round, member, rival *history.Seat) {
	amounts := e.Amounts(r.Tender)
	deviate := e.Closeness(amounts[member.Own], amounts[rival.Own]).Deviate
	if e.place(rival) < 0 {
		r.outer.add(deviate)
		return
	}
	r.inner.add(deviate)
	e.shared[e.place(member)*len(e.members)+e.place(rival)]++
	if showsPlacement(e.Market, r.Tender) {
		r.placed.add(placement(amounts, member, rival))
	}
}

// between returns the rounds from one day to another.
func (e *Examiner) between(from, to tender.Date) []round {
	first := func(day tender.Date) int {
		i, _ := slices.BinarySearchFunc(e.rounds, day, func(r round, day tender.Date) int { return int(r.Date - day) })
		return i
	}
	return e.rounds[first(from):first(to+1)]
}

// eachPair calls a function with the places of every two members, and how many tenders they share.
func (e *Examiner) eachPair(each func(a, b, shared int)) {
	for b := range e.members {
		for a := range b {
			each(a, b, e.shared[b*len(e.members)+a])
		}
	}
}

func ids(m *history.Market, firms []uint32) []string {
	ids := make([]string, len(firms))
	for i, firm := range firms {
		ids[i] = m.ID(firm)
	}
	return ids
}
