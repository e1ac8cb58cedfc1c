package overcharge

import (
	"cmp"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/history"
)

// measureSpread finds how far honest firms stray from the yardstick. Two wins of one firm in different years have the
// lasting variance in common, and two in one year also the yearly one. A firm counts by its wins and not by their pairs,
// or the largest would decide.
func (y *yardstick) measureSpread(m *history.Market, residuals []float64) {
	var squares float64
	var wins []win
	for i, at := range y.places {
		squares += residuals[i] * residuals[i]
		t := m.Tender(at)
		seats := m.Seats(t)
		if seat := slices.IndexFunc(seats, func(s history.Seat) bool { return s.Wins() > 0 }); seat >= 0 {
			wins = append(wins, win{m.Rank(seats[seat].Firm), t.Year, residuals[i]})
		}
	}
	slices.SortStableFunc(wins, func(a, b win) int { return cmp.Compare(a.firm, b.firm) })
	var across, within covariance
	for _, firm := range runs(wins, func(w win) int { return w.firm }) {
		var sameYear covariance
		for _, year := range runs(firm, func(w win) int { return int(w.year) }) {
			sameYear.add(pairsOf(year), 1)
		}
		otherYears := pairsOf(firm)
		otherYears.add(sameYear, -1)
		within.add(sameYear, 1/float64(len(firm)))
		across.add(otherYears, 1/float64(len(firm)))
	}
	y.lasting = max(across.mean(), 0)
	if across.pairs == 0 { // one year cannot tell the two apart, and what lasts is the more cautious reading
		y.lasting = max(within.mean(), 0)
	}
	y.yearly = max(within.mean()-y.lasting, 0)
	y.noise = max(squares/y.freedom()-y.lasting-y.yearly, leastNoise)
}

// freedom is the number of tenders, less what the allowances have used up.
func (y *yardstick) freedom() float64 {
	var classes int
	for _, each := range y.classes {
		for _, c := range each {
			if c.tenders > classWeight { // a smaller class has under half of its own allowance
				classes++
			}
		}
	}
	return float64(max(len(y.places)-classes, len(y.places)/2))
}

type win struct {
	firm     int
	year     int16
	residual float64
}

// runs cuts a list wherever a key changes.
func runs[T any](list []T, key func(T) int) (all [][]T) {
	start := 0
	for i := range list {
		if i+1 == len(list) || key(list[i+1]) != key(list[i]) {
			all = append(all, list[start:i+1])
			start = i + 1
		}
	}
	return all
}

// covariance sums the products of some pairs of residuals.
type covariance struct{ products, pairs float64 }

func pairsOf(wins []win) covariance {
	var sum, squares float64
	for _, w := range wins {
		sum += w.residual
		squares += w.residual * w.residual
	}
	return covariance{sum*sum - squares, float64(len(wins) * (len(wins) - 1))}
}

func (c *covariance) add(other covariance, weight float64) {
	c.products += weight * other.products
	c.pairs += weight * other.pairs
}

func (c covariance) mean() float64 {
	if c.pairs == 0 {
		return 0
	}
	return c.products / c.pairs
}
