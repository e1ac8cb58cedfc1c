package groups

import (
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// rotation asks how often the member that led was the one that had waited longest. Among honest firms that is rarer than
// equal chances would make it, since the weakest waits longest. The test is the likelihood ratio of turns that are kept
// half of the time, and by Ville's inequality it exceeds x with a chance of at most 1/x from any one start.
func (e *Examiner) rotation() finding {
	turns := e.turns()
	var run chance.Run
	for _, t := range turns {
		run.Add(t.day, TurnGain(t.kept > 0, t.chance))
	}
	evidence, from, to := run.Best()
	var kept, expected, n float64
	for _, t := range turns {
		if evidence == 0 || from <= t.day && t.day <= to {
			kept += t.kept
			expected += t.chance
			n++
		}
	}
	if n == 0 {
		return finding{}
	}
	f := finding{own: float64(len(turns)) * math.Exp(-evidence), from: from, to: to}
	f.strength = chance.Deviate((kept+1)/(n+2)) - chance.Deviate(expected/n)
	f.seen = fmt.Sprintf("the member that had waited longest for its turn won, or bid lowest of them, in %.0f of %s, where equal chances would give %s",
		kept, sharedTenders(int(n), len(turns), from, to), chance.Count(expected))
	return e.state(f, "rotation", kept, expected)
}

// turn is a round in which some of the members present had waited longer than others.
type turn struct {
	day          tender.Date
	kept, chance float64
}

func (e *Examiner) turns() (turns []turn) {
	led := make([]tender.Date, len(e.members)) // the last day on which each led, before the day in hand
	for rest := e.rounds; len(rest) > 0; {
		day := e.between(rest[0].Date, rest[0].Date)
		for i := range day {
			if t, ok := e.turn(&day[i], led); ok {
				turns = append(turns, t)
			}
		}
		for i := range day {
			if leader := e.leader(&day[i]); leader != nil {
				led[e.place(leader)] = day[i].Date
			}
		}
		rest = rest[len(day):]
	}
	return turns
}

func (e *Examiner) turn(r *round, led []tender.Date) (t turn, ok bool) {
	leader := e.leader(r)
	if leader == nil {
		return t, false
	}
	earliest, due := tender.Date(math.MaxInt32), 0
	for _, s := range r.seats {
		if day := led[e.place(s)]; day < earliest {
			earliest, due = day, 1
		} else if day == earliest {
			due++
		}
	}
	t = turn{day: r.Date, chance: float64(due) / float64(len(r.seats))}
	if led[e.place(leader)] == earliest {
		t.kept = 1
	}
	return t, due < len(r.seats)
}

// leader is the one member that won or, where an outsider undercut them all, the one that bid lowest. It may be nil.
func (e *Examiner) leader(r *round) *history.Seat {
	winner, winners := r.winner()
	amounts := e.Amounts(r.Tender)
	switch {
	case winners == 1:
		return winner
	case winners == 0 && r.LowestPrice && amounts[r.seats[0].Own] < amounts[r.seats[1].Own]:
		return r.seats[0]
	}
	return nil
}

// winner returns the first member that won, and how many did.
func (r *round) winner() (first *history.Seat, winners int) {
	for _, s := range r.seats {
		winners += s.Wins()
		if first == nil && winners > 0 {
			first = s
		}
	}
	return first, winners
}
