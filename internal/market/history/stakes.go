package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Stakes adds up money, each currency by itself. The zero value is empty.
type Stakes struct{ sums []stake }

type stake struct {
	currency uint32
	tenders  int
	amount   float64
}

// Add counts a tender's stake.
func (s *Stakes) Add(t *Tender) {
	if math.IsNaN(t.Stake) {
		return
	}
	i := slices.IndexFunc(s.sums, func(s stake) bool { return s.currency == t.currency })
	if i < 0 {
		i = len(s.sums)
		s.sums = append(s.sums, stake{currency: t.currency})
	}
	s.sums[i].tenders++
	s.sums[i].amount += t.Stake
}

// Money lists the sums, that of the most tenders first.
func (m *Market) Money(s Stakes) (money []tender.Money) {
	slices.SortStableFunc(s.sums, func(a, b stake) int { return cmp.Compare(b.tenders, a.tenders) })
	for _, sum := range s.sums {
		money = append(money, tender.Money{Amount: sum.amount, Currency: m.words.Text(sum.currency)})
	}
	return money
}
