package recommend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// example is a likely winner, with the filter that finds companies like it in the register.
type example struct {
	*register.Filter
	company  int32
	row      int
	weight   float64
	standing string // what it has to do with the notice
}

// halfPlace is the place among the ranked, from 0, at which an example counts for half.
const halfPlace = 4

func (m *marketModel) example(q *ledger.Query, company int32, place int, by register.Factors) example {
	site := register.Site{Latitude: q.Measures[ledger.Latitude], Longitude: q.Measures[ledger.Longitude]}
	if q.Date.Known() {
		site.Year = q.Date.Time().Year()
	}
	return example{m.register.Like(m.rows[company], site, by), company, m.rows[company], halfPlace / float64(halfPlace+place), "a likely winner"}
}

// lookalike is a company of the register that passes an example's filter.
type lookalike struct {
	like *example
	row  int
	fit  float64 // from 0 to 1
}

func (l lookalike) score() float64 { return l.fit * newcomerChance }

// halfFit is the distance in kilometres that halves a company's fit.
const halfFit = 50

// Where no distance is known, these stand in for it. They are the fits at about 5, 50 and 200 km.
const sameTownFit, sameProvinceFit, elsewhereFit = 0.9, 0.5, 0.2

// lookalike weighs a company by its example's place, the codes that they share, and how near it is.
func (m *marketModel) lookalike(q *ledger.Query, e *example, row int) lookalike {
	near := halfFit / (halfFit + e.Distance(row))
	if math.IsNaN(near) {
		wanted := cmp.Or(q.Facets[ledger.Province], m.register.Province(e.row))
		switch town, province := m.register.Near(row, q.Facets[ledger.Municipality], wanted); {
		case town:
			near = sameTownFit
		case province, wanted == "":
			near = sameProvinceFit
		default:
			near = elsewhereFit
		}
	}
	return lookalike{e, row, e.weight * near * float64(1+e.Shared(row)) / float64(1+e.Codes())}
}

// eachLookalike gives each company that is like any of the examples, once, under the first.
func (m *marketModel) eachLookalike(examples []example, each func(e *example, row int)) {
	if len(examples) == 0 {
		return
	}
	met := make([]uint64, m.register.Len()/64+1)
	for i := range examples {
		for row := range examples[i].All() {
			if bit := uint64(1) << (row % 64); met[row/64]&bit == 0 {
				met[row/64] |= bit
				each(&examples[i], row)
			}
		}
	}
}

// bestLookalikes returns the k that fit best. Each fit is multiplied by a weight from 0 to 1, and 0 bars a company.
func (m *marketModel) bestLookalikes(q *ledger.Query, examples []example, k int, weight func(lookalike) float64) (best []lookalike) {
	if k <= 0 {
		return nil
	}
	m.eachLookalike(examples, func(e *example, row int) {
		if len(best) == k && e.weight*halfFit < best[k-1].fit*(halfFit+e.AtLeast(row)) {
			return // not even all the codes would do
		}
		l := m.lookalike(q, e, row)
		least := 0.0
		if len(best) == k {
			least = best[k-1].fit
		}
		if l.fit <= least {
			return
		}
		l.fit *= weight(l)
		if l.fit <= least {
			return
		}
		at := sort.Search(len(best), func(i int) bool { return best[i].fit < l.fit })
		best = slices.Insert(best[:min(len(best), k-1)], at, l)
	})
	return best
}

func (m *marketModel) introduce(q *ledger.Query, l lookalike) tender.Candidate {
	id, like := m.register.IDs.At(l.row), m.candidate(l.like.company, 0, nil)
	reason := "is large enough beside "
	switch shared := l.like.SharedCodes(l.row); {
	case len(shared) == 1:
		reason = "shares the activity code " + shared[0] + " with "
	case len(shared) > 1:
		reason = fmt.Sprintf("shares %d activity codes, such as %s, with ", len(shared), shared[0])
	}
	reason += cmp.Or(like.Name, like.CompanyID) + ", " + l.like.standing
	c := tender.Candidate{CompanyID: id, Name: m.register.Names.At(l.row), Score: l.score(), Reasons: []string{reason}, New: true}
	switch town, province := m.register.Near(l.row, q.Facets[ledger.Municipality], q.Facets[ledger.Province]); {
	case !math.IsNaN(l.like.Distance(l.row)):
		c.Reasons = append(c.Reasons, fmt.Sprintf("lies %.0f km from the tender", l.like.Distance(l.row)))
	case town:
		c.Reasons = append(c.Reasons, "is seated in the tender's municipality")
	case province:
		c.Reasons = append(c.Reasons, "is seated in the tender's province")
	}
	_, won := m.numbers[id]
	c.New = !won
	return c
}
