package ties

import (
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Bidder is a firm's part in one tender, under the id and the name that its bid gives.
type Bidder struct {
	ID, Name string
	// Bid is the place of its lowest bid, and Allies those of the other bids that it or its partners have a part in.
	Bid    int
	Allies []int
}

func (b *Bidder) seat() tender.Seat { return tender.Seat{Own: b.Bid, Allies: b.Allies} }

// Party is one end of a tie.
type Party struct {
	Firm string // the one id that stands for all its spellings
	// ID and Name are as its bid gives them.
	ID, Name string
}

// Tie joins two rivals in one tender.
type Tie struct {
	Kind string
	A, B Party
	// Ground goes on from "A and B", as in "share an owner".
	Ground string
	// prices stands in place of Ground in a tie of unit prices.
	prices *priceMatch
}

// shownRunes bounds each name and detail in a text, so that a profile's ties fit in one event.
const shownRunes = 120

func (p Party) label(other Party) string {
	switch p.Name {
	case "", p.ID:
		return wording.Shorten(p.ID, shownRunes)
	case other.Name:
		return fmt.Sprintf("%s (%s)", wording.Shorten(p.Name, shownRunes), wording.Shorten(p.ID, shownRunes))
	}
	return wording.Shorten(p.Name, shownRunes)
}

// event words the tie. What is said goes on from "A and B".
func (t *Tie) event(tenders int, said string) tender.Tie {
	return tender.Tie{
		Kind: t.Kind, BidderID: t.A.Firm, OtherID: t.B.Firm, Tenders: tenders,
		Text: fmt.Sprintf("%s and %s %s", t.A.label(t.B), t.B.label(t.A), said),
	}
}

const asRivals = ", and bid against each other in "

func (t *Tie) onTender() tender.Tie {
	if t.prices != nil {
		return t.event(1, t.prices.onTender())
	}
	return t.event(1, t.Ground+asRivals+"this tender")
}

// OnTender words the ties of one tender.
func OnTender(ties []Tie) (events []tender.Tie) {
	for i := range ties {
		events = append(events, ties[i].onTender())
	}
	return events
}

// Notes adds the first few of a subject's ties to its notes, which it does not change.
func Notes(notes []string, ties []tender.Tie) []string {
	notes = slices.Clip(notes)
	for i, tie := range ties {
		if i == tender.MaxListed {
			return append(notes, "there are more ties between rivals than are listed here")
		}
		notes = append(notes, tie.Text)
	}
	return notes
}
