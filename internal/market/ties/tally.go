package ties

import (
	"cmp"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tally counts the tenders in which each tie shows. The zero value is ready.
type Tally struct {
	counts map[pairing]*count
	byFirm map[string][]*count
}

// pairing is a kind of tie between two firms, the lesser id first.
type pairing struct{ kind, a, b string }

func pairingOf(kind, a, b string) pairing { return pairing{kind, min(a, b), max(a, b)} }

type count struct {
	latest  Tie
	tenders int
	prices  priceHistory
}

func (c *count) event() tender.Tie {
	if last := c.latest.prices; last != nil {
		return c.latest.event(c.tenders, c.prices.text(last, c.tenders))
	}
	return c.latest.event(c.tenders, c.latest.Ground+asRivals+wording.Plural(c.tenders, "tender"))
}

// Add counts one tender's ties, which must differ in their kind or their firms. Tenders go in the order of their dates,
// as a tie is worded with the names of the last.
func (t *Tally) Add(ties []Tie) {
	for _, tie := range ties {
		if tie.B.Firm < tie.A.Firm {
			tie.A, tie.B = tie.B, tie.A
		}
		c := t.countOf(pairingOf(tie.Kind, tie.A.Firm, tie.B.Firm))
		c.latest = tie
		c.tenders++
		if tie.prices != nil {
			c.prices.add(tie.prices)
		}
	}
}

func (t *Tally) countOf(p pairing) *count {
	if c := t.counts[p]; c != nil {
		return c
	}
	if t.counts == nil {
		t.counts = map[pairing]*count{}
		t.byFirm = map[string][]*count{}
	}
	c := new(count)
	t.counts[p] = c
	t.byFirm[p.a] = append(t.byFirm[p.a], c)
	if p.b != p.a {
		t.byFirm[p.b] = append(t.byFirm[p.b], c)
	}
	return c
}

// Of lists a firm's ties, those of the most tenders first.
func (t *Tally) Of(firm string) []tender.Tie { return listed(t.byFirm[firm]) }

// Among lists the ties between some firms, those of the most tenders first.
func (t *Tally) Among(firms []string) []tender.Tie {
	var inner []*count
	for _, firm := range firms {
		for _, c := range t.byFirm[firm] {
			if c.latest.A.Firm == firm && slices.Contains(firms, c.latest.B.Firm) {
				inner = append(inner, c)
			}
		}
	}
	return listed(inner)
}

func listed(counts []*count) (events []tender.Tie) {
	for _, c := range counts {
		events = append(events, c.event())
	}
	slices.SortFunc(events, func(a, b tender.Tie) int {
		return cmp.Or(b.Tenders-a.Tenders, cmp.Compare(a.BidderID, b.BidderID), cmp.Compare(a.OtherID, b.OtherID), cmp.Compare(a.Kind, b.Kind))
	})
	return events
}
