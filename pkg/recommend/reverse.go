package recommend

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Opportunity is a notice worth a company's bid. The rank is the notice's, among that company's.
type Opportunity struct {
	Notice *tender.Notice
	tender.Candidate
}

// Awarded reports whether the model knows who won a tender.
func (m *Model) Awarded(k tender.Key) bool {
	market := m.market(k.Market)
	return market != nil && market.awarded[ledger.KeyOf(k)]
}

// Opportunities ranks normalized notices for one company, the best first. It leaves out those that are awarded
// already, and those that nothing links to the company. It fails for a company that is unknown or inactive.
func (m *Model) Opportunities(ctx context.Context, companyID string, notices []tender.Notice) ([]Opportunity, error) {
	rows, known := map[*marketModel]int{}, false
	for _, market := range m.markets {
		row := market.register.Find(companyID)
		if _, past := market.numbers[companyID]; past || row >= 0 {
			known = true
			if row < 0 || market.register.Active[row] {
				rows[market] = row
			}
		}
	}
	if !known {
		return nil, fmt.Errorf("no award or entry of the register has the company id %q", companyID)
	} else if len(rows) == 0 {
		return nil, fmt.Errorf("the register says that company %q is inactive", companyID)
	}
	found := make([]Opportunity, len(notices))
	if err := Parallel(ctx, len(notices), func(i int) {
		n := &notices[i]
		if row, ok := rows[m.market(n.Market)]; ok && !m.Awarded(n.Key) {
			found[i] = Opportunity{n, m.market(n.Market).match(n, companyID, row)}
		}
	}); err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(o Opportunity) bool { return o.CompanyID == "" })
	slices.SortFunc(found, func(a, b Opportunity) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Notice.Key.Compare(b.Notice.Key))
	})
	for i := range found {
		found[i].Rank = i + 1
	}
	return found, nil
}

// match is the zero Candidate where nothing links a company, in the given row of the register, to a notice.
func (m *marketModel) match(n *tender.Notice, id string, row int) tender.Candidate {
	r := m.rank(n)
	defer r.Close()
	if place := r.place(id); place >= 0 {
		return r.explain(r.ranked[place])
	}
	if row >= 0 {
		for _, e := range r.examples() {
			if !e.Passes(row) {
				continue
			}
			l := m.lookalike(&r.query, &e, row)
			l.fit *= r.suitability(l)
			if l.fit > 0 {
				return m.introduce(&r.query, l)
			}
		}
	}
	return tender.Candidate{}
}
