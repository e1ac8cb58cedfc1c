package market

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/market/firms"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Outcome is what a review makes of a firm or a group.
type Outcome struct {
	Status tender.Status
	Score  float64  // without the CNN's part
	Firms  []string // the firm itself, or the members
}

// Outcomes lists all firms and groups by the ids of their profiles. It asks no CNN, which is slow and decides no status.
func (r *Review) Outcomes(ctx context.Context) (map[string]Outcome, error) {
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	outcomes := map[string]Outcome{}
	for p := range groups.Profiles(r.network, r.groups) {
		outcomes[p.ID()] = Outcome{p.Status, p.Score, p.Members}
	}
	for p := range firms.Profiles(r.network, r.groups, firms.BlankPlots(r.history)) {
		outcomes[p.ID()] = Outcome{p.Status, p.Score, []string{p.BidderID}}
	}
	return outcomes, ctx.Err()
}

// TendersOf lists the tenders in which a firm bid.
func (r *Review) TendersOf(bidderID string) (keys []tender.Key) {
	firm, ok := r.history.Find(bidderID)
	if !ok {
		return nil
	}
	for _, b := range r.history.Bids(firm) {
		keys = append(keys, r.history.Key(int(b.At)))
	}
	return keys
}
