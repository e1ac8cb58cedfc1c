package market

import (
	"maps"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Identified returns some labelled tenders with each firm under one id, so that a CNN learns from the firms that it will
// be shown. The links may be nil.
func Identified(source interaction.Source, links *tender.Links) interaction.Source {
	bidders := map[string]map[identity.Bidder]bool{}
	var o tender.Opening
	for i := range source.Len() {
		source.Opening(i, &o)
		if bidders[o.Market] == nil {
			bidders[o.Market] = map[identity.Bidder]bool{}
		}
		for b := range history.BiddersOf(o.Bids) {
			bidders[o.Market][b] = true
		}
	}
	firms := map[string]*identity.Firms{}
	for market, seen := range bidders {
		firms[market] = identity.Resolve(maps.Keys(seen), links.In(market))
	}
	return identified{source, firms}
}

type identified struct {
	interaction.Source
	firms map[string]*identity.Firms // by market
}

func (s identified) Opening(i int, into *tender.Opening) int64 {
	position := s.Source.Opening(i, into)
	RenameBidders(into.Bids, s.firms[into.Market].ID)
	return position
}

// RenameBidders changes the id of each bidder and each member of a consortium. It copies the lists of members, which may be
// shared.
func RenameBidders(bids []tender.Bid, rename func(id string) string) {
	for i := range bids {
		b := &bids[i]
		b.BidderID = rename(b.BidderID)
		var members []string
		for _, member := range b.Members {
			members = append(members, rename(member))
		}
		b.Members = members
	}
}
