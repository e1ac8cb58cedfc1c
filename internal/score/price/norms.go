package price

import (
	"math"
)

const (
	// A price more than three times the usual one, or under a third of it, points to a slip or to another unit.
	mostCredible = 1.0986 // log 3
	// Estimates suit some trades and places better than others. The mean prices of Michigan's groups of neighbours differ by
	// about tradeDeviation deviations, and no market is taken to do better than leastScale.
	tradeDeviation = 0.4
	// A floor's room is taken to be at least half the usual one and at most twice.
	mostStretch = 2
)

// unsurveyed stands in where a market has too few estimates. Its scale is wider than any market's that was measured,
// since it must also cover the bias of the buyer's estimates.
var unsurveyed = &Norm{Scale: 0.2}

// Norms says what price competition gives in one market. Nil describes a market of which nothing is known.
type Norms map[uint64]*Norm

// Norm describes some comparable tenders. Its figures are logarithms, like an observation's level.
type Norm struct {
	Centre float64 `json:"centre"`
	Scale  float64 `json:"scale"`
	// Trades, Years and Sizes hold the allowance for each.
	Trades map[uint32]float64 `json:"trades,omitempty"`
	Years  map[int16]float64  `json:"years,omitempty"`
	Sizes  [Sizes]float64     `json:"sizes"`
	// Pile is the level up to which prices lie at a floor that is evident from the market. It is 0 where none is.
	Pile float64 `json:"pile,omitempty"`
	// Bound is true where rivalry ends at a floor, in any trade and any year.
	Bound bool `json:"bound,omitempty"`
	// Room is the usual distance from the floor to the basis. It is 0 unless stated floors set the market's prices.
	Room float64 `json:"room,omitempty"`
}

// Valid reports whether norms that were read from a file can be used.
func (n Norms) Valid() bool {
	for _, norm := range n {
		if norm == nil || !(norm.Scale > 0) || norm.Room < 0 {
			return false
		}
	}
	return true
}

// Judgement is how a price compares.
type Judgement struct {
	// Deviate is the price's place on the normal scale: 0 is what competition gives, and more is dearer. It is NaN
	// where the price cannot be judged.
	Deviate float64
	// Excess is the logarithm of the price over that of comparable tenders, or NaN.
	Excess float64
	// Lasting is how far the mean deviates of honest groups of firms differ, however many tenders they have.
	Lasting float64
	// AtFloor is true where the price could hardly be lower, so that the bidders were competing.
	AtFloor bool
	// Surveyed is false where the market has too few comparable tenders.
	Surveyed bool
	// Incredible is true where the price is too far from its basis for both to be right.
	Incredible bool
}

// Judge compares one price.
func (n Norms) Judge(o Observation) Judgement {
	norm := n[o.comparison()]
	j := Judgement{Deviate: math.NaN(), Excess: math.NaN(), AtFloor: norm.atFloor(o), Surveyed: norm != nil}
	if norm == nil && o.Basis == Estimate {
		norm = unsurveyed
	}
	if norm == nil {
		return j
	}
	usual := norm.Centre + norm.Trades[o.trade] + norm.Years[o.year] + norm.Sizes[o.size]
	stretch := norm.stretch(o)
	excess := float64(o.Level) - usual/stretch
	if math.Abs(excess) > mostCredible {
		j.Incredible = o.Basis != Amount
		return j
	}
	j.Excess = excess
	j.Deviate = excess * stretch / norm.Scale
	j.Lasting = tradeDeviation
	if !norm.Bound {
		j.Lasting = max(tradeDeviation, leastScale/norm.Scale)
	}
	if j.AtFloor {
		j.Deviate = min(j.Deviate, 0)
	}
	return j
}

// atFloor may be asked of a nil norm.
func (n *Norm) atFloor(o Observation) bool {
	if o.hasFloor() {
		return o.OverFloor <= logRatio(1+FloorMargin, 1)
	}
	return n != nil && n.Pile < 0 && float64(o.Level) <= n.Pile
}

// stretch puts a discount on the scale of a tender with the usual floor. Where the floor is 10% down and not 20%, a
// discount of 10% is all that rivalry can give.
func (n *Norm) stretch(o Observation) float64 {
	if n.Room == 0 || !(o.room() > 0) {
		return 1
	}
	return min(max(n.Room/o.room(), 1.0/mostStretch), mostStretch)
}
