package recommend

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Identities says which ids and spellings are one company in each market, by the rules that hold for bidders.
type Identities struct{ markets map[string]marketIdentities }

type marketIdentities struct {
	mayMerge bool
	firms    func() *identity.Firms // resolves on first use, which a large register of true ids is mostly spared
}

// companyNames yields companies' ids, each with a name.
type companyNames = func(yield func(id, name string) bool)

func identify(links []tender.Link, sources ...companyNames) marketIdentities {
	bidders := func(yield func(identity.Bidder) bool) {
		for _, source := range sources {
			for id, name := range source {
				if !yield(identity.Bidder{ID: id, Name: name}) {
					return
				}
			}
		}
	}
	return marketIdentities{
		mayMerge: identity.MayMerge(bidders, links),
		firms:    sync.OnceValue(func() *identity.Firms { return identity.Resolve(bidders, links) }),
	}
}

// Identities resolves the history's winners and registered companies. Links may be nil. Nothing may be added to the
// history while the result is in use.
func (h *History) Identities(links *tender.Links) Identities {
	ids := Identities{map[string]marketIdentities{}}
	for name, market := range h.markets {
		ids.markets[name] = identify(links.In(name), market.tenders.Winners, market.companies.Companies)
	}
	return ids
}

// Identities resolves the companies that a model holds, of which it keeps the latest names. Links may be nil.
func (m *Model) Identities(links *tender.Links) Identities {
	ids := Identities{map[string]marketIdentities{}}
	for i, market := range m.markets {
		ids.markets[m.names[i]] = identify(links.In(m.names[i]), market.companyNames)
	}
	return ids
}

func (m *marketModel) companyNames(yield func(id, name string) bool) {
	for id, number := range m.numbers {
		if !yield(id, m.ledger.Names.At(int(number))) {
			return
		}
	}
	for row := range m.register.Len() {
		if !yield(m.register.IDs.At(row), m.register.Names.At(row)) {
			return
		}
	}
}

// ID is the one id of the company that has an id in a market's history.
func (ids Identities) ID(market, id string) string {
	if m := ids.markets[market]; m.mayMerge {
		return m.firms().ID(id)
	}
	return id
}

// Conflicts tells of the links that contradict each other, in a sentence each.
func (ids Identities) Conflicts() (sentences []string) {
	for _, m := range ids.markets {
		if !m.mayMerge {
			continue
		}
		for _, conflict := range m.firms().Conflicts() {
			sentences = append(sentences, conflict.String())
		}
	}
	slices.Sort(sentences)
	return slices.Compact(sentences)
}

// Renamed returns the history with one id for each company, which is the one to train on. It shares what is unchanged
// with h, so nothing may be added to it.
func (h *History) Renamed(ids Identities) *History {
	renamed := &History{markets: map[string]*marketHistory{}}
	for name, market := range h.markets {
		if m := ids.markets[name]; m.mayMerge && m.firms().Merges() {
			market = &marketHistory{tenders: market.tenders.Renamed(m.firms().ID), companies: market.companies.Renamed(m.firms().ID)}
		}
		renamed.markets[name] = market
	}
	return renamed
}

// OpportunitiesOf is Opportunities for a company that is given by any of its ids, names or spellings.
func (m *Model) OpportunitiesOf(ctx context.Context, ids Identities, spelling string, notices []tender.Notice) ([]Opportunity, error) {
	idIn := m.idsOf(ids, spelling)
	if len(idIn) == 0 {
		return m.Opportunities(ctx, spelling, notices) // which says that it is unknown
	}
	var all []Opportunity
	var refusal error
	answered := false
	for _, market := range m.names {
		id, known := idIn[market]
		if !known {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(notices), func(n tender.Notice) bool { return n.Market != market })
		found, err := m.Opportunities(ctx, id, own)
		all, refusal, answered = append(all, found...), cmp.Or(refusal, err), answered || err == nil
	}
	if !answered {
		return nil, refusal
	}
	slices.SortStableFunc(all, func(a, b Opportunity) int { return cmp.Compare(b.Score, a.Score) })
	for i := range all {
		all[i].Rank = i + 1
	}
	return all, ctx.Err()
}

// idsOf gives a company's id in each market that knows it.
func (m *Model) idsOf(ids Identities, spelling string) map[string]string {
	idIn := map[string]string{}
	for i, market := range m.markets {
		id := spelling
		if resolved, found := ids.markets[m.names[i]]; found && !market.knows(id) {
			id = resolved.firms().ID(spelling)
		}
		if market.knows(id) {
			idIn[m.names[i]] = id
		}
	}
	return idIn
}

func (m *marketModel) knows(id string) bool {
	_, won := m.numbers[id]
	return won || m.register.Find(id) >= 0
}
