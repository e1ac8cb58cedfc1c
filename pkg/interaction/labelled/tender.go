package labelled

import (
	"math/rand/v2"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The classes, which index all that is kept by label.
const (
	Competitive = iota
	Collusive
)

// Tender is one tender, with the seats in it that have a label.
type Tender struct {
	Key     tender.Key
	Amounts []float64        // ascending
	Seats   [2][]tender.Seat // by class
}

// Market is one market's tenders, in the order of their keys.
type Market struct {
	Name      string
	Tenders   []*Tender
	Simulated bool
}

// Split returns the tenders that fail a test, and those that pass it.
func Split(tenders []*Tender, test func(*Tender) bool) (no, yes []*Tender) {
	for _, t := range tenders {
		if test(t) {
			yes = append(yes, t)
		} else {
			no = append(no, t)
		}
	}
	return no, yes
}

// Class is collusive where any of the tender's seats is.
func (t *Tender) Class() int { return min(len(t.Seats[Collusive]), 1) }

// Count counts a tender under each label that a seat in it has.
func Count(tenders []*Tender) score.Counts {
	var n [2]int
	for _, t := range tenders {
		for class, seats := range t.Seats {
			n[class] += min(len(seats), 1)
		}
	}
	return score.Counts{Collusive: n[Collusive], Competitive: n[Competitive]}
}

// Independent is how many plots of each label these tenders give that share neither a tender nor a firm. Plots that
// do share them are no new evidence, however many are drawn.
func Independent(tenders []*Tender) score.Counts {
	dice := rand.New(rand.NewPCG(0, 0))
	n := Count(tenders)
	return score.Counts{
		Collusive:   min(n.Collusive/MinTenders, len(Firms(tenders, Collusive, dice))),
		Competitive: min(n.Competitive/MinTenders, len(Firms(tenders, Competitive, dice))),
	}
}
