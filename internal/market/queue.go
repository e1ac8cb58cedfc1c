package market

import (
	"iter"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// queue is what a Ranking knows of one market, by its tenders' places in the order of the run.
type queue struct {
	priorities []history.Priority
	ties       *history.TieFinder
}

// newQueues empties timelines as it goes, so that each is freed as soon as it can be.
func newQueues(run *score.Run, timelines map[string]*history.Timeline) map[string]*queue {
	bidders := biddersToIdentify(run, timelines)
	queues := make(map[string]*queue, len(timelines))
	for market, timeline := range timelines {
		var known history.Identities
		if bidders[market] != nil {
			known = history.Identify(market, bidders[market], run.Links)
		}
		queues[market] = &queue{priorities: timeline.Merged(known.Identity).Priorities(), ties: timeline.TieFinder(known)}
		delete(timelines, market)
	}
	return queues
}

// biddersToIdentify gives the bidders of each market that has links or spellings. It reads the tenders again only for
// names that the timelines cannot tell.
func biddersToIdentify(run *score.Run, timelines map[string]*history.Timeline) map[string]iter.Seq[identity.Bidder] {
	bidders := map[string]iter.Seq[identity.Bidder]{}
	unread := map[string]map[identity.Bidder]bool{}
	for market, timeline := range timelines {
		if run.Links.Edition(market) == 0 && !timeline.HasSpellings() {
			continue
		}
		all, told := timeline.Bidders()
		if !told {
			unread[market] = map[identity.Bidder]bool{}
			all = maps.Keys(unread[market])
		}
		bidders[market] = all
	}
	if len(unread) == 0 {
		return bidders
	}
	var o tender.Opening
	for i := range run.Tenders.Len() {
		run.Tenders.Opening(i, &o)
		if seen := unread[o.Market]; seen != nil {
			for b := range history.BiddersOf(o.Bids) {
				seen[b] = true
			}
		}
	}
	return bidders
}

// tiesOn finds in the run's tender i, which is at a place in the queue, what history.Market.TiesOn would.
func (q *queue) tiesOn(run *score.Run, i, place int) []tender.Tie {
	var o tender.Opening
	var lineup tender.Lineup
	run.Tenders.Opening(i, &o)
	lineup.Set(&o)
	bidders := make([]ties.Bidder, len(lineup.Seats))
	for at, s := range lineup.Seats {
		bidders[at] = ties.Bidder{ID: s.Firm, Bid: s.Own, Allies: s.Allies}
	}
	for _, b := range o.Bids {
		if at, seated := lineup.Find(b.BidderID); seated && b.Counts() && b.BidderName != "" {
			bidders[at].Name = b.BidderName
		}
	}
	slices.SortStableFunc(bidders, func(a, b ties.Bidder) int { return a.Bid - b.Bid })
	return ties.OnTender(q.ties.On(place, o.Key, bidders))
}
