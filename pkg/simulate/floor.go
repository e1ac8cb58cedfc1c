package simulate

const (
	// nearEstimate is the least share of a published estimate that a cartel asks when nobody else bids.
	nearEstimate = 0.95
	maxFloor     = nearEstimate // any higher, and the cartel's bid could be beneath it
	floorRoom    = 0.03         // how far above the floor a firm usually aims against a single rival
	missShare    = 0.05         // of the bids aimed at the floor, which a slip in the sums puts beneath it
	missDepth    = 0.01
)

// mindFloor is the bid of a firm that would ask the given price if there were no floor. One that could go lower aims
// just above the floor, and the more rivals may do the same, the less room it dares to leave. The first bid never
// misses, so that the tender has a winner.
func (a *auction) mindFloor(price float64) float64 {
	aim := a.floor * (1 + floorRoom*a.factor(0.8)/float64(max(a.expected-1, 1)))
	if price < aim && len(a.entries) > 0 && a.chance(missShare) {
		return a.round(a.floor * a.between(1-missDepth, 1))
	}
	bid := a.round(max(price, aim))
	if bid < a.floor {
		return a.round(bid + a.step)
	}
	return bid
}
