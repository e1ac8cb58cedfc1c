package recommend

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// A winner is unlikely where its own chance was small, and so was that of any winner at least as unexpected. The
// second keeps out the many notices for which a first-time winner is nothing unusual.
const unlikelyChance, unlikelyTail = 0.01, 0.05

// Among past winners alone the limit is halved, since in simulated markets they won from the tail twice as often as its
// chance said. Where the outsider has more than mostOutsider, the history says too little to compare them alone.
const unlikelyTailAmongWinners, mostOutsider = unlikelyTail / 2, 0.5

const expectedShown = 5

// Saw reports whether the model learned from an award, and so cannot judge it.
func (m *Model) Saw(a *tender.Award) bool {
	market := m.market(a.Market)
	if market == nil {
		return false
	}
	company, known := market.numbers[a.WinnerID]
	return known && market.index.WonTender(company, ledger.KeyOf(a.Key))
}

// Judge returns a note if a normalized award went to an unlikely winner, and otherwise nil. A model that is nil,
// or that saw the award, notes nothing. Nor does one that would itself have invited the winner as a new company.
func (m *Model) Judge(a *tender.Award) *tender.UnlikelyWinner {
	market := m.market(a.Market)
	if market == nil || m.Saw(a) {
		return nil
	}
	r := market.rank(&a.Notice)
	defer r.Close()
	note := &tender.UnlikelyWinner{Award: *a, Rank: math.NaN(), Model: m.id}
	ahead, expected := len(r.ranked), expectation{tail: r.outsider, limit: unlikelyTail}
	verdict := "the winner was not among the candidates"
	if place := r.place(a.WinnerID); place >= 0 {
		if r.ranked[place].chance > unlikelyChance {
			return nil
		}
		expected = r.expectationAt(place)
		ahead, note.Rank, verdict = place, float64(place+1), fmt.Sprintf("the winner was number %d among the candidates", place+1)
	}
	if expected.tail > expected.limit || slices.ContainsFunc(r.list(DefaultTop), func(c tender.Candidate) bool { return c.New && c.CompanyID == a.WinnerID }) {
		return nil
	}
	together := math.Floor(100*(1-expected.tail)) / 100 // rounded down, so that it never reads as certainty
	note.Reasons = []string{verdict, "the history gave those ahead of it a chance of " + wording.Percent(together, 0) + " together" + expected.condition}
	switch company, known := r.numbers[a.WinnerID]; {
	case !known:
		note.Reasons = append(note.Reasons, "it had never won in this market")
	case !r.active(company):
		note.Reasons = append(note.Reasons, "the register says that it is inactive")
	}
	for i, c := range r.ranked[:min(ahead, expectedShown)] {
		note.Expected = append(note.Expected, r.explain(c))
		note.Expected[i].Rank = i + 1
	}
	return note
}

// expectation is the chance of a winner as unexpected as the one at hand, and the limit up to which that is unlikely.
type expectation struct {
	tail, limit float64
	condition   string // what the chance takes as given, in words
}

// expectationAt is that of the candidate in a place. Where every past winner is a candidate, the outsider is a first-time
// winner. How usual those are says nothing of which past winner wins, so they are left out.
func (r *ranking) expectationAt(place int) expectation {
	var tail float64
	for _, c := range r.ranked[place:] {
		tail += c.chance
	}
	if len(r.Candidates) < len(r.numbers) || r.outsider > mostOutsider {
		return expectation{tail: tail + r.outsider, limit: unlikelyTail}
	}
	return expectation{tail / (1 - r.outsider), unlikelyTailAmongWinners, ", should a past winner win"}
}
