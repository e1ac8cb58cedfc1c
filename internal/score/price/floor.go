package price

import (
	"math"
	"slices"
)

const (
	// leastPile is the share of a market's prices that must lie together to show a floor.
	leastPile = 0.2
	// highestPile is log 0.92. A pile any nearer to the estimate or the ceiling is what a cartel leaves.
	highestPile = -0.0834
)

// evidentFloor looks among ascending levels for a floor that nobody states, and returns the top of its pile, or 0. That
// is a band of FloorMargin that holds more prices than lie beneath it, and over twice as many as either band beside it.
func evidentFloor(levels []float64) (top float64) {
	below := func(level float64) int {
		count, _ := slices.BinarySearch(levels, level)
		return count
	}
	largest := int(math.Ceil(leastPile*float64(len(levels)))) - 1
	for _, bottom := range levels[:below(highestPile-FloorMargin)] {
		beneath := below(bottom)
		pile := below(bottom+FloorMargin) - beneath
		beside := max(beneath-below(bottom-FloorMargin), below(bottom+2*FloorMargin)-beneath-pile)
		if pile > max(largest, beneath, 2*beside) {
			largest = pile
			top = bottom + FloorMargin
		}
	}
	return top
}

// floorBinds reports whether at least half of the better contested tenders are won at a floor.
func (n *Norm) floorBinds(all []priced) bool {
	var contested, atFloor int
	for _, p := range all {
		if !p.contested {
			continue
		}
		contested++
		if n.atFloor(p.Observation) {
			atFloor++
		}
	}
	return 2*atFloor >= contested
}

// allowForFloors stretches each discount to the usual floor's room.
func (n *Norm) allowForFloors(all []priced) {
	room := median(all, priced.room)
	if room > 0 {
		n.Room = room
	}
	for i := range all {
		all[i].net *= n.stretch(all[i].Observation)
	}
}
