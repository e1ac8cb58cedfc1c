package groups

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	namedBeforehand = "these firms were named, so the chances make no allowance for a search; that holds only if they were chosen without a look at these bids, as from a tip"
	namedAfterwards = "these firms were chosen after a look at the bids, so the chances allow for all the comparisons in the market"
	foundAnyway     = "the search finds these firms too, and the chances allow for all the comparisons in the market"
	notCleared      = "not flagged: the bids give too little evidence of conduct, which does not show that there was none; neighbours in one trade meet often, so keeping company never flags"
)

// Beforehand gives the profile of two firms or more that were named without a look at the bids. No other set could have
// been tried in their place, so the chances are this one's own. None is left out, whatever part it took.
func (e *Examiner) Beforehand(firms []uint32, found []*Group) *tender.Profile {
	// Real neighbours reach the line of outsiderPrices five to ten times as often as its chance says.
	const outsidersDiscount = 10
	g := e.decide(e.byID(firms), allowance{
		pairs: 1, candidates: 1, circles: 1,
		outsiders: float64(min(outsidersDiscount, len(found))), leastScored: leastPriced,
	})
	if same := sameAs(g.Firms, found); same != nil && same.Flagged && !g.Flagged {
		return e.suspects(same, foundAnyway)
	}
	g.beforehand = true
	return e.suspects(g, namedBeforehand)
}

// Afterwards is Beforehand for firms that were picked from what the bids show, as the search picks its own.
func (e *Examiner) Afterwards(firms []uint32, found []*Group) *tender.Profile {
	firms = e.byID(firms)
	g := sameAs(firms, found)
	if g == nil {
		g = e.decide(firms, e.searchOf(e.companions))
	}
	return e.suspects(g, namedAfterwards)
}

// sameAs returns the group that has just these firms, in the order of their ids, or nil.
func sameAs(firms []uint32, found []*Group) *Group {
	for _, g := range found {
		if slices.Equal(g.Firms, firms) {
			return g
		}
	}
	return nil
}

func (e *Examiner) byID(firms []uint32) []uint32 {
	return slices.SortedFunc(slices.Values(firms), func(a, b uint32) int { return strings.Compare(e.ID(a), e.ID(b)) })
}

func (e *Examiner) suspects(g *Group, chosen string) *tender.Profile {
	e.convene(g.Firms)
	if shared := len(e.rounds); shared < leastShared {
		return e.unassessed(g, shared)
	}
	p := e.profile(g)
	if i := slices.Index(p.Notes, neighbours); i >= 0 {
		p.Notes[i] = notCleared
	}
	p.Notes = slices.Insert(p.Notes, 0, chosen)
	return p
}

// unassessed is the profile of firms that met too seldom for any test.
func (e *Examiner) unassessed(g *Group, shared int) *tender.Profile {
	p := e.profile(&Group{ID: g.ID, Firms: g.Firms, Score: math.NaN(), OneOwner: g.OneOwner, beforehand: g.beforehand, to: lastDay})
	p.Status = tender.NotAssessable
	p.Reasons = append(p.Reasons, fmt.Sprintf("they bid against each other in %s, and the tests need %d", wording.Plural(shared, "tender"), leastShared))
	p.Notes = []string{"firms that divide up regions or withhold bids seldom meet, but neither do honest firms of other places or trades, and the bids cannot tell them apart"}
	return p
}
