package price

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Basis is what a price is measured against. Stored baselines hold these numbers.
type Basis uint8

// A tender takes the first of Estimate, Ceiling and Floor that it states. With none of them it has only its Amount.
const (
	None Basis = iota
	Estimate
	Ceiling
	Floor
	Amount
)

func (b Basis) String() string {
	return [...]string{"nothing", "estimate", "ceiling", "floor", "amount"}[b]
}

// FloorMargin is how far above a floor a price still counts as at it. Rivals aim a little high, since a bid beneath
// the floor is lost.
const FloorMargin = 0.02

// Observation is what a tender says of its price. It holds no pointer, and the zero value says nothing.
type Observation struct {
	Level     float32 // the logarithm of the winning price over its basis
	OverFloor float32 // the same over the stated floor, or NaN
	trade     uint32
	year      int16
	size      uint8
	Basis     Basis
}

// Observe reads a normalized opening whose bids are readable. Only where the lowest price wins, and rivals could have
// undercut it, does a price show how hard they tried.
func Observe(o *tender.Opening) Observation {
	won := o.Stake()
	offers := o.OffersMade()
	if math.IsNaN(won) || offers < 2 || !o.LowestPriceWins() {
		return Observation{}
	}
	seen := Observation{OverFloor: logRatio(won, o.Floor), size: Size(offers)}
	if o.Date.Known() {
		seen.year = int16(o.Date.Time().Year())
	}
	trade := xxhash.Sum64String(o.Category)
	switch {
	case tender.Positive(o.Estimate):
		seen.Basis = Estimate
		seen.Level = logRatio(won, o.Estimate)
	case tender.Positive(o.Ceiling):
		seen.Basis = Ceiling
		seen.Level = logRatio(won, o.Ceiling)
	case tender.Positive(o.Floor):
		seen.Basis = Floor
		seen.Level = seen.OverFloor
	default:
		seen.Basis = Amount
		seen.Level = logRatio(won, 1)
		trade += xxhash.Sum64String(o.Currency) >> 1
	}
	seen.trade = uint32(trade)
	return seen
}

// logRatio keeps six decimals, so that the last bits of a currency's conversion do not move it. It is NaN without b.
func logRatio(a, b float64) float32 {
	if !tender.Positive(b) {
		return float32(math.NaN())
	}
	return float32(math.Round((math.Log(a)-math.Log(b))*1e6) / 1e6)
}

// Sizes counts the bands of Size.
const Sizes = 5

// Size puts a number of bids in one of the bands 2, 3, 4, 5-6 and more. Each further rival lowers the price less.
func Size(bids int) uint8 {
	return [...]uint8{0, 0, 0, 1, 2, 3, 3, 4}[min(bids, 7)]
}

// Size is the band of the tender's number of bids.
func (o Observation) Size() uint8 { return o.size }

// Trade numbers the tender's category, and also its currency where it has only its Amount.
func (o Observation) Trade() uint32 { return o.trade }

// hasFloor reports whether the tender states a floor.
func (o Observation) hasFloor() bool { return o.Basis != None && !math.IsNaN(float64(o.OverFloor)) }

// room is the logarithm of the basis over the floor: how far rivals can go down. It is NaN without a floor.
func (o Observation) room() float64 { return float64(o.OverFloor - o.Level) }

// comparison names the tenders that a price can be set beside. Ratios can be compared across trades, with an allowance
// for each, but bare amounts only within one trade and currency.
func (o Observation) comparison() uint64 {
	if o.Basis == Amount {
		return uint64(o.trade)<<8 | uint64(Amount)
	}
	return uint64(o.Basis)
}
