package raster

import (
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Highest is the place of a tender's highest bid. The lowest bid's is 0, and all others lie strictly between.
const Highest = math.MaxUint8

// Dot is a firm's bid beside one rival's.
type Dot struct {
	Own, Rival uint8  // places, from 0 to Highest
	Rivals     uint16 // how many dots this tender gave
}

// View is one firm's plot for a period. The zero value is empty, and one that is Reset and reused does not allocate.
// Nothing made from a view depends on the order in which tenders were added.
type View struct {
	Dots    []Dot
	Tenders int
	// Shaped counts the tenders with two rivals or more. With one rival, a dot says only who bid lower.
	Shaped int
}

// Reset empties the view and keeps its room.
func (v *View) Reset() { *v = View{Dots: v.Dots[:0]} }

// Add plots one tender. Amounts has a bid for each bidder, in any order. The firm's is amounts[own], and those at the
// places in allies are not its rivals'. Add reports false, and plots nothing, where the firm has no rival, all bids
// are equal, or an amount is not finite.
func (v *View) Add(amounts []float64, own int, allies ...int) bool {
	low, high := amounts[own], amounts[own]
	for _, amount := range amounts {
		low, high = min(low, amount), max(high, amount)
	}
	if span := high - low; !(span > 0 && span <= math.MaxFloat64) {
		return false
	}
	first := len(v.Dots)
	x := place(amounts[own], low, high)
	for i, amount := range amounts {
		if i != own && !slices.Contains(allies, i) {
			v.Dots = append(v.Dots, Dot{Own: x, Rival: place(amount, low, high)})
		}
	}
	added := v.Dots[first:]
	for i := range added {
		added[i].Rivals = uint16(min(len(added), math.MaxUint16))
	}
	v.Tenders += min(len(added), 1)
	if len(added) > 1 {
		v.Shaped++
	}
	return len(added) > 0
}

// AddFirm plots a firm's part in one tender, and reports whether it gave any dot.
func (v *View) AddFirm(lineup *tender.Lineup, firm string) bool {
	at, seated := lineup.Find(firm)
	return seated && v.Add(lineup.Amounts, lineup.Seats[at].Own, lineup.Seats[at].Allies...)
}

func place(amount, low, high float64) uint8 {
	switch amount {
	case low:
		return 0
	case high:
		return Highest
	}
	// The nudge keeps a bid that lies on a boundary, such as halfway, on one side of it in every currency.
	const nudge = 1e-6
	return 1 + uint8(min(float64((amount-low)/(high-low)*(Highest-1))+nudge, Highest-2))
}
