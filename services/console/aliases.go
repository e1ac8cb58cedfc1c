package console

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// suggestionCache holds the bidders and the suggestions of the market that was last asked for. It reads one at a time,
// which bounds the memory that they take.
type suggestionCache struct {
	mu     sync.Mutex
	market string
	freshness
	bidders   map[identity.Bidder]bool
	suggested []identity.Alias
}

// aliases is who a market's firms are, as the aliases command would say.
type aliases struct {
	firms     *identity.Firms
	links     []tender.Link // of same and distinct
	suggested []identity.Alias
}

func (s *suggestionCache) aliases(ctx context.Context, x *index.Index, market string) (a aliases, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var reading freshness
	reading.begin(x)
	if a.links, err = x.IdentityLinks(market); err != nil {
		return a, err
	}
	if s.bidders != nil && s.market == market && s.serves(x) {
		a.firms = identity.Resolve(maps.Keys(s.bidders), a.links)
		a.suggested = a.undecided(s.suggested)
		return a, nil
	}
	bidders, err := x.Bidders(ctx, market)
	if err != nil {
		return a, err
	}
	a.firms = identity.Resolve(maps.Keys(bidders), a.links)
	if a.suggested, err = a.firms.Suggested(ctx); err != nil {
		return a, err
	}
	reading.end()
	s.market, s.freshness = market, reading
	s.bidders, s.suggested = bidders, a.suggested
	return a, nil
}

// undecided leaves out the suggestions that a link has since confirmed or rejected.
func (a *aliases) undecided(suggested []identity.Alias) []identity.Alias {
	pairOf := func(x, y string) [2]string {
		x, y = a.firms.ID(x), a.firms.ID(y)
		return [2]string{min(x, y), max(x, y)}
	}
	linked := map[[2]string]bool{}
	for _, link := range a.links {
		linked[pairOf(link.BidderID, link.OtherID)] = true
	}
	return slices.DeleteFunc(slices.Clone(suggested), func(alias identity.Alias) bool {
		pair := pairOf(alias.ID, alias.Other)
		return pair[0] == pair[1] || linked[pair]
	})
}

// mergedBy returns a link of same that names a spelling, or nil where the names alone have merged it.
func (a *aliases) mergedBy(spelling string) *tender.Link {
	i := slices.IndexFunc(a.links, func(l tender.Link) bool {
		return l.Relation == tender.Same && (l.BidderID == spelling || l.OtherID == spelling)
	})
	if i < 0 {
		return nil
	}
	return &a.links[i]
}
