package listing

import (
	"cmp"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// addFacts fills the columns from date to winner_stated. Without a winner, the amount is the money at stake.
func addFacts(row *tables.Row, o *tender.Opening) {
	winner := winnerOf(o)
	if winner == nil {
		winner = &tender.Bid{Amount: o.Stake()}
	}
	row.Text(o.Date.String()).Text(o.Buyer).Text(o.Title).Text(winner.Bidder()).Number(winner.Amount).Number(o.Estimate).
		Number(float64(o.Listed())).Text(cmp.Or(winner.Currency, o.Currency)).Text(winner.BidderID).Bool(winner.Winner)
}

// winnerOf is the lowest bid that is marked as the winner, or else the one that the lowest price makes so. It is nil
// where there is neither.
func winnerOf(o *tender.Opening) *tender.Bid {
	for i := range o.Bids {
		if b := &o.Bids[i]; b.Winner && b.Status.Made() {
			return b
		}
	}
	if o.Standing == tender.Cancelled || !o.LowestPriceWins() {
		return nil
	}
	return lowestEligible(o)
}

// lowestEligible is nil where bids tie, or where any that could win cannot be compared with the others.
func lowestEligible(o *tender.Opening) (lowest *tender.Bid) {
	for i := range o.Bids {
		b := &o.Bids[i]
		if b.SetAside == tender.LaterRound || b.SetAside == tender.Placeholder {
			return nil
		}
		if !b.Counts() || b.Status == tender.BidDisqualified {
			continue
		}
		if !tender.Positive(b.Amount) || b.Fault != "" || b.Currency != "" || b.Basis == tender.Percent {
			return nil
		}
		if lowest == nil {
			lowest = b
		} else if b.Amount == lowest.Amount || b.Basis != lowest.Basis {
			return nil
		}
	}
	return lowest
}
