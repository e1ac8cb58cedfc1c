package ties

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostOnTender bounds the ties that are looked for in one tender, as its pairs grow with the square of its bidders.
const mostOnTender = 5000

// Index holds the ties that one market's links and identities give. It does not change, and a nil one has no ties.
type Index struct {
	firms *identity.Firms
	// circles has the circles of each firm that is in any, in the order of their ranks.
	circles map[string][]*circle
	// denied are the pairs whose link was taken back, which holds over whatever else would join them.
	denied map[pairing]bool
}

// New indexes a market's links as tender.Links.Latest gives them. It returns nil where no firm can have a tie.
func New(firms *identity.Firms, links []tender.Link) *Index {
	s := newStatements(firms, links)
	x := &Index{firms: firms, circles: map[string][]*circle{}, denied: s.denied()}
	for _, c := range s.circles() {
		for _, firm := range c.firms {
			x.circles[firm] = append(x.circles[firm], c)
		}
	}
	if len(x.circles) == 0 {
		return nil
	}
	return x
}

// Has reports whether the firm with some id or spelling can have a tie.
func (x *Index) Has(id string) bool { return x != nil && len(x.circles[x.firms.ID(id)]) > 0 }

// Among finds the ties between a tender's rivals, one for each kind and pair of firms. The bidders must be in the order of
// their bids.
func (x *Index) Among(bidders []Bidder) (ties []Tie) {
	if x == nil {
		return nil
	}
	parties := make([]Party, len(bidders))
	earlier := map[*circle][]int{}
	found := map[pairing]bool{}
	for i := range bidders {
		parties[i] = Party{x.firms.ID(bidders[i].ID), bidders[i].ID, bidders[i].Name}
		for _, c := range x.circles[parties[i].Firm] {
			for _, j := range earlier[c] {
				pair := pairingOf(string(c.relation), parties[j].Firm, parties[i].Firm)
				if found[pair] || !x.joins(c, pair) || !bidders[i].seat().Rivals(bidders[j].seat()) {
					continue
				}
				found[pair] = true
				ties = append(ties, Tie{Kind: pair.kind, A: parties[j], B: parties[i], Ground: c.ground()})
				if len(ties) == mostOnTender {
					return ties
				}
			}
			earlier[c] = append(earlier[c], i)
		}
	}
	return ties
}

// joins reports whether a circle ties two of its firms. That a firm shares its owner with itself is no news.
func (x *Index) joins(c *circle, pair pairing) bool {
	return (pair.a == pair.b) == (c.relation == tender.Same) && !x.denied[pair]
}

// OneOwner reports whether the links put all of some firms under common ownership.
func (x *Index) OneOwner(firms []string) bool {
	if x == nil {
		return false
	}
	for i, a := range firms {
		if slices.ContainsFunc(firms[:i], func(b string) bool { return x.denied[pairingOf(string(tender.SharedOwner), a, b)] }) {
			return false
		}
	}
	return slices.ContainsFunc(x.circles[firms[0]], func(c *circle) bool {
		outside := func(firm string) bool { return !slices.Contains(x.circles[firm], c) }
		return c.relation == tender.SharedOwner && !slices.ContainsFunc(firms, outside)
	})
}
