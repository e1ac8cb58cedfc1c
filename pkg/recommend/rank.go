package recommend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/evidence"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The length of a list: by default, and at most.
const (
	DefaultTop = 30
	MaxTop     = 1000
)

// Recommend ranks up to top companies for a normalized notice. A shorter list is the start of a longer one.
// A nil model answers that there is no history.
func (m *Model) Recommend(n *tender.Notice, top int) tender.Recommendation {
	market := m.market(n.Market)
	if market == nil {
		return noHistory(n)
	}
	r := market.rank(n)
	defer r.Close()
	return m.answer(n, r.list(min(top, MaxTop)), r.notes())
}

func noHistory(n *tender.Notice) tender.Recommendation {
	return tender.Recommendation{Notice: *n, Status: tender.NoHistory, Message: fmt.Sprintf("market %q has no award history to recommend from", n.Market)}
}

func (m *Model) answer(n *tender.Notice, companies []tender.Candidate, notes []string) tender.Recommendation {
	r := tender.Recommendation{Notice: *n, Status: tender.Recommended, Companies: companies, Notes: notes, Model: m.id}
	for i := range companies {
		companies[i].Rank = i + 1
	}
	if len(companies) == 0 {
		r.Status, r.Message = tender.NoCompanies, "the history has no active company for this notice"
	}
	return r
}

// ranking is a notice's active candidates in order. Close it when done.
type ranking struct {
	*evidence.Search
	*marketModel
	query    ledger.Query
	ranked   []chance
	outsider float64 // the chance that none of them wins

	// These are worked out when first needed.
	examples      func() []example
	homeProvinces func() map[string]bool
}

type chance struct {
	company int32
	chance  float64
}

func (m *marketModel) rank(n *tender.Notice) *ranking {
	r := &ranking{marketModel: m, query: ledger.NewQuery(n)}
	r.examples, r.homeProvinces = sync.OnceValue(r.findExamples), sync.OnceValue(r.findHomeProvinces)
	r.Search = m.index.Search(&r.query)
	active := slices.DeleteFunc(r.Candidates, func(c int32) bool { return !m.active(c) })
	rows, scores := describe(r.Search, active)
	m.ranker.Correct(rows, scores)
	r.favourThoseInReach(active, scores)
	softmax(scores)
	r.ranked, r.outsider = make([]chance, len(active)), float64(scores[len(active)])
	for i, c := range active {
		r.ranked[i] = chance{c, float64(scores[i])}
	}
	slices.SortFunc(r.ranked, func(a, b chance) int {
		return cmp.Or(cmp.Compare(b.chance, a.chance), cmp.Compare(a.company, b.company))
	})
	return r
}

// active is false only where the register says so.
func (m *marketModel) active(company int32) bool {
	return m.rows[company] < 0 || m.register.Active[m.rows[company]]
}

// place is a company's place among the ranked, from 0, or -1.
func (r *ranking) place(id string) int {
	company, ok := r.numbers[id]
	return slices.IndexFunc(r.ranked, func(c chance) bool { return ok && c.company == company })
}

// candidate names one of the ledger's companies, as the register does where it can.
func (m *marketModel) candidate(company int32, score float64, reasons []string) tender.Candidate {
	name := m.ledger.Names.At(int(company))
	if row := m.rows[company]; row >= 0 {
		name = cmp.Or(m.register.Names.At(row), name)
	}
	return tender.Candidate{CompanyID: m.ledger.IDs.At(int(company)), Name: name, Score: score, Reasons: reasons}
}

func (r *ranking) explain(c chance) tender.Candidate {
	return r.candidate(c.company, c.chance, r.Reasons(c.company))
}

// Companies that never won have no past to be ranked by, yet inviting them is how competition grows. So they
// get every tenth place, and those of companies with next to no chance.
const (
	newcomerEvery  = 10
	newcomerChance = 0.0005
)

func (r *ranking) list(top int) []tender.Candidate {
	var list []tender.Candidate
	ranked, newcomers := r.ranked, r.newcomers(top)
	for len(list) < top && len(ranked)+len(newcomers) > 0 {
		var next float64
		if len(ranked) > 0 {
			next = ranked[0].chance
		}
		if len(newcomers) == 0 || len(ranked) > 0 && next >= newcomers[0].score() && (len(list)+1)%newcomerEvery != 0 {
			list = append(list, r.explain(ranked[0]))
			ranked = ranked[1:]
			continue
		}
		c := r.introduce(&r.query, newcomers[0])
		c.Score = max(c.Score, next)
		if len(list) > 0 { // so that scores never rise down the list
			c.Score = min(c.Score, list[len(list)-1].Score)
		}
		list = append(list, c)
		newcomers = newcomers[1:]
	}
	return list
}

func (r *ranking) notes() []string {
	notes := r.lacks(&r.query, true)
	if !r.ranker.Learned() {
		notes = append(notes, "the market's history is too short to learn an order from, so a fixed one is used and scores are rough")
	}
	if r.Local() {
		notes = append(notes, r.localNote())
	}
	if r.register.Len() > 0 && len(r.examples()) == 0 {
		notes = append(notes, "the register shows no trade that is typical of the winners of similar tenders, so it could suggest no new company")
	}
	return notes
}

// lacks says what a notice and the history could not give.
func (m *marketModel) lacks(q *ledger.Query, readsTitle bool) (notes []string) {
	for _, facet := range []struct {
		number int
		name   string
	}{{ledger.Buyer, "buyer"}, {ledger.Category, "category"}} {
		if value := q.Facets[facet.number]; value == "" {
			notes = append(notes, "the notice has no "+facet.name)
		} else if _, found := m.ledger.Facets[facet.number].Values.Find(value); !found {
			notes = append(notes, "the "+facet.name+" is unknown: no past tender has it")
		}
	}
	if readsTitle && strings.TrimSpace(q.Title) == "" {
		notes = append(notes, "the notice has no title")
	}
	if math.IsNaN(float64(q.Measures[ledger.Estimate])) {
		notes = append(notes, "the notice has no price estimate")
	}
	if m.register.Len() == 0 {
		notes = append(notes, "there is no register of companies, so none is added from it and none is known to be inactive")
	}
	return notes
}
