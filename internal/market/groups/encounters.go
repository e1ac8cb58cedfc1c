package groups

import "math"

// Encounter is a tender in which any member of a group bid.
type Encounter struct {
	At int // the tender's place in the order of dates
	// Shared is true where two members or more bid against each other. The other fields describe only such a tender.
	Shared     bool
	Won, Alone bool // a member won; nobody but members bid
	// Cover is how far the members' bids look like cover bids, on the normal scale. It is NaN where they could not.
	Cover float64
}

// Encounters lists the tenders of some firms by date.
func (e *Examiner) Encounters(firms []uint32) []Encounter {
	e.convene(firms)
	encounters := make([]Encounter, len(e.tenders))
	rounds := e.rounds
	for i, at := range e.tenders {
		encounters[i] = Encounter{At: at, Cover: math.NaN()}
		if len(rounds) == 0 || rounds[0].at != at {
			continue
		}
		r := &rounds[0]
		rounds = rounds[1:]
		encounters[i] = Encounter{At: at, Shared: true, Won: r.won(), Alone: r.alone, Cover: math.NaN()}
		if e.showsCover(at) {
			encounters[i].Cover = e.cover(r)
		}
	}
	return encounters
}

// Priced reports whether the price of the tender at a place can be set beside those of others.
func (n *Network) Priced(at int) bool { return n.prices.tenders[at].known() }
