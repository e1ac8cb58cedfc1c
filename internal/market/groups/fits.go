package groups

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// mostFits bounds the firms that are suggested for a group.
const mostFits = 8

// Fit is a firm that might belong with a group.
type Fit struct {
	BidderID, Name string
	Why            string
	pull           float64
}

// Fits lists the firms that the search would let join some others, the best first. Where the members' shared tenders look
// suspicious, a firm's tenders with them must too, since a rival that merely bids there keeps their company as well.
func (e *Examiner) Fits(firms []uint32) (fits []Fit) {
	e.convene(firms)
	if len(e.rounds) < leastShared {
		return nil
	}
	how := "and those look at least half as suspicious as the members' own"
	pulls := e.pulls(e.leastBond(), suspicion)
	if pulls == nil {
		pulls = e.pulls(e.leastBond(), e.placing)
	}
	if pulls == nil {
		how = "which is close company, but no sign of conduct"
		pulls = e.pulls(0, e.company)
	}
	for firm, pull := range pulls {
		if met := e.metBy(firm); met >= leastShared {
			why := fmt.Sprintf("it bid against a member in %s of its %s, %s", wording.Count(met), wording.Plural(len(e.Bids(firm)), "tender"), how)
			fits = append(fits, Fit{e.ID(firm), e.FirmName(firm), why, pull})
		}
	}
	slices.SortFunc(fits, func(a, b Fit) int { return cmp.Or(cmp.Compare(b.pull, a.pull), cmp.Compare(a.BidderID, b.BidderID)) })
	return fits[:min(len(fits), mostFits)]
}

// pulls gives the mean bond with the members of each outsider whose bond is strong enough to join them. It is nil where
// the members' mean bond with each other is under the least.
func (e *Examiner) pulls(least float64, bond bond) map[uint32]float64 {
	size := float64(len(e.members))
	pulls := map[uint32]float64{}
	var inner float64
	for _, firm := range e.members {
		for _, l := range e.Links(firm) {
			if e.places[l.Rival] > 0 {
				inner += bond(firm, l) / (size * (size - 1))
			} else {
				pulls[l.Rival] += bond(firm, l) / size
			}
		}
	}
	if inner < least {
		return nil
	}
	maps.DeleteFunc(pulls, func(_ uint32, pull float64) bool { return pull == 0 || pull < cohesion*inner })
	return pulls
}

// metBy counts the tenders in which an outsider bid against a member.
func (e *Examiner) metBy(firm uint32) (count int) {
	for _, b := range e.Bids(firm) {
		t, own := e.Open(b)
		if slices.ContainsFunc(e.Seats(t), func(s history.Seat) bool { return e.place(&s) >= 0 && e.Rivals(own, &s) }) {
			count++
		}
	}
	return count
}
