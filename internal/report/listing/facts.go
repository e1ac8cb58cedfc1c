package listing

import (
	"cmp"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// addFacts fills the columns from date to winner_stated. Without a winner, the amount is the money at stake.
func addFacts(row *tables.Row, o *tender.Opening) {
	winner := &tender.Bid{Amount: o.Stake()}
	place, stated := o.Winner()
	if place >= 0 {
		winner = &o.Bids[place]
	}
	row.Text(o.Date.String()).Text(o.Buyer).Text(o.Title).Text(winner.Bidder()).Number(winner.Amount).Number(o.Estimate).
		Number(float64(o.Listed())).Text(cmp.Or(winner.Currency, o.Currency)).Text(winner.BidderID).Bool(stated)
}
