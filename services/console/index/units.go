package index

import (
	"cmp"
	"maps"
	"slices"
)

// Unit is what amounts must share to be compared: a currency, or a market where its tenders state none. It is zero where
// nothing is known to be at stake.
type Unit struct{ Currency, Market string }

// Unit is that of the amount by which a flag is ranked.
func (e *Entry) Unit() Unit {
	if e.Rank().Second == 0 {
		return Unit{}
	}
	var currency string
	if e.Score != nil {
		currency = e.Score.Currency
	} else {
		currency = e.Profile.Stakes[0].Currency
	}
	if currency == "" {
		return Unit{Market: e.Market}
	}
	return Unit{Currency: currency}
}

// unitInQueue is what the queue knows of a Unit.
type unitInQueue struct {
	flags int
	// rank puts the units in order, the highest first: the currencies, the markets that state none, and the zero Unit.
	rank float64
}

func (q *queue) unit(u Unit) *unitInQueue {
	if q.units[u] == nil {
		q.units[u] = &unitInQueue{}
		for place, known := range slices.SortedFunc(maps.Keys(q.units), Unit.compare) {
			if known != (Unit{}) {
				q.units[known].rank = float64(len(q.units) - place)
			}
		}
	}
	return q.units[u]
}

func (u Unit) compare(o Unit) int {
	return cmp.Or(cmp.Compare(u.Market, o.Market), cmp.Compare(u.Currency, o.Currency))
}
