package redflags

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Role is the parts that a bid plays in the indicators.
type Role uint8

// A contender made a valid bid in a tender with one winner. The runner-up made the lowest of those that lost. A tied bid
// has the same price as another bidder's. A win is assumed where the tender states no winner.
const (
	Winner Role = 1 << iota
	Contender
	RunnerUp
	Tied
	Assumed
)

// Facts is what the indicators need of one tender.
type Facts struct {
	// Gap is how far the runner-up lies above the winner, as a share of the winning bid. It is NaN where either is
	// missing, or the runner-up is the lower.
	Gap       float64
	Single    bool
	Identical bool
}

// Read returns the facts of a normalized opening whose bids are all readable and in one currency, and appends each
// bid's role. Where no bid is marked as the winner, tender.Opening.Winner decides.
func Read(o *tender.Opening, roles []Role) (Facts, []Role) {
	roles = append(roles, make([]Role, len(o.Bids))...)
	own := roles[len(roles)-len(o.Bids):]
	facts, first, previous := Facts{Gap: math.NaN()}, -1, -1
	for i := range o.Bids {
		b := &o.Bids[i]
		if !b.Counts() {
			continue
		}
		if b.Winner {
			own[i] |= Winner
		}
		if first < 0 {
			first, facts.Single = i, true
		}
		facts.Single = facts.Single && sameBidder(o, first, i)
		if previous >= 0 && b.Amount == o.Bids[previous].Amount && (own[previous]&Tied != 0 || !sameBidder(o, previous, i)) {
			own[previous] |= Tied
			own[i] |= Tied
			facts.Identical = true
		}
		previous = i
	}
	if winner := soleWinner(o, own); winner >= 0 {
		facts.Gap = contend(o, winner, own)
	}
	return facts, roles
}

func sameBidder(o *tender.Opening, i, j int) bool {
	return i == j || o.Bids[i].BidderID != "" && o.Bids[i].BidderID == o.Bids[j].BidderID
}

// soleWinner returns the place of a winning bid, or -1 where no bidder or several won.
func soleWinner(o *tender.Opening, roles []Role) int {
	winner := slices.IndexFunc(roles, func(r Role) bool { return r&Winner != 0 })
	if winner < 0 {
		assumed, stated := o.Winner()
		if assumed < 0 || stated {
			return -1
		}
		winner = assumed
		roles[winner] |= Winner | Assumed
	}
	for i, role := range roles {
		if role&Winner != 0 && !sameBidder(o, winner, i) {
			return -1
		}
	}
	return winner
}

// contend marks the contenders and the runner-up, and returns the gap.
func contend(o *tender.Opening, winner int, roles []Role) float64 {
	won, lost := math.NaN(), math.NaN()
	for i := range o.Bids {
		b := &o.Bids[i]
		if b.Status != tender.BidValid {
			continue
		}
		roles[i] |= Contender
		switch {
		case sameBidder(o, winner, i):
			if math.IsNaN(won) {
				won = b.Amount
			}
		case math.IsNaN(lost) || b.Amount == lost:
			lost = b.Amount
			roles[i] |= RunnerUp
		}
	}
	if !(lost >= won) {
		return math.NaN()
	}
	return float64(float32((lost - won) / won)) // so that equal gaps are equal in every currency
}
