package groups

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// examiner tests one group at a time.
type examiner struct {
	*Network
	places []int // for each firm, one more than its place among the members

	members []uint32
	rounds  []round
	shared  []int // for each pair of places, the higher first
	ats     []uint32
	present []*history.Seat
}

// round is a tender in which two members or more bid against each other.
type round struct {
	*history.Tender
	at    int
	seats []*history.Seat // the members', the lowest bid first
	// The sums of closeness over the pairs of rival bids among the members, and between a member and an outsider.
	inner, outer closeness
}

type closeness struct{ sum, pairs float64 }

func (c *closeness) add(deviate float64) { c.sum, c.pairs = c.sum+deviate, c.pairs+1 }

func newExaminer(n *Network) *examiner {
	return &examiner{Network: n, places: make([]int, n.Numbers())}
}

func (e *examiner) place(s *history.Seat) int { return e.places[s.Firm] - 1 }

// convene finds the rounds of some firms.
func (e *examiner) convene(members []uint32) {
	for _, firm := range e.members {
		e.places[firm] = 0
	}
	e.members = members
	e.rounds = e.rounds[:0]
	e.ats = e.ats[:0]
	e.present = e.present[:0]
	e.shared = append(e.shared[:0], make([]int, len(members)*len(members))...)
	for i, firm := range members {
		e.places[firm] = i + 1
		for _, b := range e.Bids(firm) {
			e.ats = append(e.ats, b.At)
		}
	}
	slices.Sort(e.ats)
	for i := 1; i < len(e.ats); i++ {
		if at := e.ats[i]; at == e.ats[i-1] && (i == 1 || at != e.ats[i-2]) {
			e.addRound(int(at))
		}
	}
}

func (e *examiner) addRound(at int) {
	r := round{Tender: e.Tender(at), at: at}
	if Crowded(e.Market, r.Tender) {
		return
	}
	seats := e.Seats(r.Tender)
	amounts := e.Amounts(r.Tender)
	start := len(e.present)
	for i := range seats {
		a := &seats[i]
		if e.place(a) < 0 {
			continue
		}
		e.present = append(e.present, a)
		for j := range seats {
			if b := &seats[j]; e.place(b) < e.place(a) && e.Rivals(a, b) {
				deviate := e.Closeness(amounts[a.Own], amounts[b.Own]).Deviate
				if e.place(b) < 0 {
					r.outer.add(deviate)
				} else {
					r.inner.add(deviate)
					e.shared[e.place(a)*len(e.members)+e.place(b)]++
				}
			}
		}
	}
	r.seats = e.present[start:]
	if r.inner.pairs > 0 {
		e.rounds = append(e.rounds, r)
	}
}

// between returns the rounds from one day to another.
func (e *examiner) between(from, to tender.Date) []round {
	first := func(day tender.Date) int {
		i, _ := slices.BinarySearchFunc(e.rounds, day, func(r round, day tender.Date) int { return int(r.Date - day) })
		return i
	}
	return e.rounds[first(from):first(to+1)]
}

// eachPair calls a function with the places of every two members, and how many tenders they share.
func (e *examiner) eachPair(each func(a, b, shared int)) {
	for b := range e.members {
		for a := range b {
			each(a, b, e.shared[b*len(e.members)+a])
		}
	}
}

// examine tests some firms as a group. A flag accuses every member, so it leaves out those that took no real part in
// the period of the evidence, and tests the rest again.
func (e *examiner) examine(members []uint32) *Group {
	const leastRounds = 2
	for {
		g, rounds := e.test(members), make([]int, len(members))
		for _, r := range e.between(g.from, g.to) {
			for _, s := range r.seats {
				rounds[e.place(s)]++
			}
		}
		active := slices.DeleteFunc(slices.Clone(members), func(firm uint32) bool { return rounds[e.places[firm]-1] < leastRounds })
		if !g.Flagged || len(active) == len(members) || len(active) < 2 {
			return g
		}
		members = active
	}
}

func (e *examiner) test(members []uint32) *Group {
	e.convene(members)
	met, loyalty := e.coBidding()
	scores, near, turns := e.tenderScores(), e.closeBids(), e.rotation()
	g := &Group{Firms: slices.Clone(members), evidence: []tender.Evidence{met}, from: math.MaxInt32}
	slices.SortFunc(g.Firms, func(a, b uint32) int { return strings.Compare(e.ID(a), e.ID(b)) })
	g.ID = fmt.Sprintf("%016x", xxhash.Sum64String(tender.Join(ids(e.Market, g.Firms)...)))
	g.Flagged = turns.Significant || scores.Significant && near.Significant || met.Significant && (scores.Significant || near.Significant)

	var conduct float64
	for _, f := range []finding{scores, near, turns} {
		if f.Signal != "" {
			g.evidence = append(g.evidence, f.Evidence)
		}
		if f.Significant {
			g.from = min(g.from, f.from)
			g.to = max(g.to, f.to)
			conduct = max(conduct, f.strength)
		}
	}
	if !g.Flagged {
		g.from, g.to = 0, math.MaxInt32-1
	}
	// Each half of the scale is ordered by how loyal the members are to each other, and how marked their conduct is.
	weight := math.Log1p(loyalty)/4 + conduct
	g.Score = weight / (1 + weight) / 2
	if g.Flagged {
		g.Score += 0.5
	}
	g.Score = chance.Digits(g.Score, 4)
	return g
}

func ids(m *history.Market, firms []uint32) []string {
	ids := make([]string, len(firms))
	for i, firm := range firms {
		ids[i] = m.ID(firm)
	}
	return ids
}
