package groups

import (
	"cmp"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// linker finds one firm's links at a time, so that the market's pairs are never all in memory.
type linker struct {
	*Network
	places []int32 // for each firm, one more than its place in met
	met    []meeting
}

type meeting struct {
	rival            uint32
	shared           int32
	tie              float64
	placed           float64
	near, high, dear chance.Run
	turns            turns
}

// turns follows whether two firms win by turns. A day on which both won says nothing.
type turns struct {
	chance.Run
	day          tender.Date
	before, last int8 // who won on the day before this one, and on this: 1 the firm, 2 its rival, 3 both
}

func (t *turns) add(day tender.Date, winner int8) {
	if day != t.day {
		t.day = day
		t.before = t.last
		t.last = 0
	}
	t.last |= winner
	if t.before == 1 || t.before == 2 {
		t.Add(day, TurnGain(winner != t.before, 0.5))
	}
}

// TurnGain is the log-likelihood ratio of firms that keep turns half of the time, against firms with equal chances, for
// a tender in which the turn was kept or not. Equal chances would have kept it with the given chance.
func TurnGain(kept bool, chance float64) float64 {
	if !kept {
		return -math.Ln2
	}
	return math.Log((1 + 1/chance) / 2)
}

func (l *linker) link(firm uint32) {
	l.met = l.met[:0]
	for _, b := range l.Bids(firm) {
		if t, own := l.Open(b); !Crowded(l.Market, t) {
			l.meet(int(b.At), own)
		}
	}
	main := &l.main[firm]
	outranks := func(a, b Rival) bool { return a.tie > b.tie || a.tie == b.tie && l.Rank(a.Firm) < l.Rank(b.Firm) }
	for _, m := range l.met {
		l.places[m.rival] = 0
		if r := (Rival{m.rival, m.shared, m.tie}); outranks(r, main[0]) {
			main[0], main[1] = r, main[0]
		} else if outranks(r, main[1]) {
			main[1] = r
		}
	}
	kept := slices.DeleteFunc(l.met, func(m meeting) bool { return m.shared < 2 })
	if len(kept) > mostLinks {
		slices.SortFunc(kept, func(a, b meeting) int {
			return cmp.Or(cmp.Compare(b.shared, a.shared), cmp.Compare(b.tie, a.tie), l.Rank(a.rival)-l.Rank(b.rival))
		})
		kept = kept[:mostLinks]
	}
	links := make([]Link, len(kept))
	for i, m := range kept {
		near, _, _ := m.near.Best()
		high, _, _ := m.high.Best()
		dear, _, _ := m.dear.Best()
		turns, _, _ := m.turns.Best()
		links[i] = Link{
			Rival: m.rival, Shared: m.shared, Expected: float32(l.Expected(firm, m.rival)),
			Tie: float32(m.tie), Suspicion: float32(max(near, high, dear, turns)), Placed: float32(m.placed),
		}
	}
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(b.Surprise(), a.Surprise()), cmp.Compare(b.Tie, a.Tie), l.Rank(a.Rival)-l.Rank(b.Rival))
	})
	l.links[firm] = links
}

func (l *linker) meet(at int, own *history.Seat) {
	t := l.Tender(at)
	price := l.prices.tenders[at]
	seats := l.Seats(t)
	amounts := l.Amounts(t)
	showsCover := l.showsCover(at)
	for i := range seats {
		rival := &seats[i]
		if !l.Rivals(own, rival) {
			continue
		}
		if l.places[rival.Firm] == 0 {
			l.met = append(l.met, meeting{rival: rival.Firm})
			l.places[rival.Firm] = int32(len(l.met))
		}
		m := &l.met[l.places[rival.Firm]-1]
		closeness := l.Closeness(amounts[own.Own], amounts[rival.Own])
		m.shared++
		m.tie += closeness.Weight
		if own.Wins() != rival.Wins() {
			m.turns.add(t.Date, int8(1+rival.Wins()))
		}
		if showsCover {
			m.near.Add(t.Date, closeness.Deviate-NearBids)
		}
		if !math.IsNaN(t.Deviate) {
			m.high.Add(t.Date, t.Deviate-HighScores)
		}
		if price.known() {
			m.dear.Add(t.Date, float64(price.deviate)-HighPrices)
		}
		if showsPlacement(l.Market, t) {
			m.placed += placement(amounts, own, rival)
		}
	}
}
