package overcharge

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Series is a group's prices over time, beside its market's. A price is a share of its Basis, or a bare amount.
type Series struct {
	Basis price.Basis
	// Wins has each dated shared tender that a member won. Group has their means, and Market those of the other tenders.
	Wins, Group, Market []Price
	// ByQuarter is true where a mean is of a quarter, and not of a year.
	ByQuarter bool
}

// Price is that of one tender, or the geometric mean of several at their mean date.
type Price struct {
	Date    tender.Date
	Value   float64
	Tenders int
}

// Series gives the prices behind an estimate, with no allowances. It is nil where none is dated.
func (x *Estimator) Series(e *Estimate) *Series {
	shared, trades := map[int]bool{}, map[uint32]bool{}
	usable := func(at int) bool {
		t := x.network.Tender(at)
		return x.network.Priced(at) && t.Price.Basis == e.basis && t.Date.Known()
	}
	var wins, others []*history.Tender
	for _, encounter := range x.examiner.Encounters(e.firms) {
		shared[encounter.At] = encounter.Shared
		if encounter.Won && usable(encounter.At) {
			t := x.network.Tender(encounter.At)
			wins = append(wins, t)
			trades[t.Price.Trade()] = true
		}
	}
	if len(wins) == 0 {
		return nil
	}
	for at := range x.network.Len() {
		if t := x.network.Tender(at); usable(at) && !shared[at] && (e.basis != price.Amount || trades[t.Price.Trade()]) {
			others = append(others, t)
		}
	}
	s := &Series{Basis: e.basis, ByQuarter: fillQuarters(wins)}
	factor := byYear
	if s.ByQuarter {
		factor = byQuarter
	}
	s.Wins = meansOf(slices.Collect(slices.Chunk(wins, 1)))
	s.Group = meansOf(runsBy(wins, factor))
	s.Market = meansOf(runsBy(others, factor))
	return s
}

// fillQuarters reports whether some tenders are dated finely enough, and are many enough, for quarterly means.
func fillQuarters(tenders []*history.Tender) bool {
	const leastPerQuarter = 5
	quarters := len(runsBy(tenders, byQuarter))
	return quarters > len(runsBy(tenders, byYear)) && len(tenders) >= leastPerQuarter*quarters
}

func runsBy(tenders []*history.Tender, factor int) [][]*history.Tender {
	return runs(tenders, func(t *history.Tender) int { return int(classOf(t, factor)) })
}

func meansOf(sets [][]*history.Tender) (means []Price) {
	for _, tenders := range sets {
		var days int
		var level float64
		for _, t := range tenders {
			days += int(t.Date)
			level += float64(t.Price.Level)
		}
		means = append(means, Price{tender.Date(days / len(tenders)), math.Exp(level / float64(len(tenders))), len(tenders)})
	}
	return means
}
