package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/redflags"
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
func (s *Stakes) Add(t *Tender) { s.add(t, t.Stake) }

// AddWin counts the bid with which a firm won. That lies above the tender's stake where a lower bid won too, or where the
// lowest was disqualified and no winner is stated.
func (s *Stakes) AddWin(m *Market, t *Tender, winner *Seat) {
	s.add(t, max(t.Stake, m.Amounts(t)[winner.Own]))
}

func (s *Stakes) add(t *Tender, amount float64) {
	if math.IsNaN(amount) {
		return
	}
	i := slices.IndexFunc(s.sums, func(s stake) bool { return s.currency == t.currency })
	if i < 0 {
		i = len(s.sums)
		s.sums = append(s.sums, stake{currency: t.currency})
	}
	s.sums[i].tenders++
	s.sums[i].amount += amount
}

// AssumedWins is 1 where the firm is taken to have won a tender that states no winner, and otherwise 0.
func (s *Seat) AssumedWins() int {
	if s.Role&redflags.Assumed != 0 {
		return 1
	}
	return 0
}

// Money lists the sums, that of the most tenders first.
func (m *Market) Money(s Stakes) (money []tender.Money) {
	slices.SortStableFunc(s.sums, func(a, b stake) int { return cmp.Compare(b.tenders, a.tenders) })
	for _, sum := range s.sums {
		money = append(money, tender.Money{Amount: sum.amount, Currency: m.words.Text(sum.currency)})
	}
	return money
}
