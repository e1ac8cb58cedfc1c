package tender

import (
	"cmp"
	"math"
	"slices"
)

// open reports whether a bid counts so far, and may be set aside. One with a fault may not: nothing about it is sure.
func (b *Bid) open() bool { return b.Counts() && b.Fault == "" }

// setAside marks the bids that were made but say nothing of how rivals priced against each other.
func (o *Opening) setAside() {
	first := math.MaxInt
	for i := range o.Bids {
		if b := &o.Bids[i]; b.Counts() {
			first = min(first, max(b.Round, 1))
		}
	}
	for i := range o.Bids {
		switch b := &o.Bids[i]; {
		case !b.open():
		case b.Round > first:
			b.SetAside = LaterRound
		case b.Status == BidDisqualified && !stated(b.Amount) && !b.Winner:
			b.SetAside = Unpriced
		}
	}
	o.setPlaceholdersAside()
}

// How far from every real price an amount that looks like a placeholder must lie to be one.
const (
	tokenRatio = 100
	ninesRatio = 5
	// leastNines is the least row of nines that can be a placeholder. Below surelyNines, it is one only beside real prices:
	// rivals may all bid just under a threshold.
	leastNines  = 9999
	surelyNines = 99_999_999
)

func isToken(x float64) bool { return x == 1 || x == 0.01 }

// isNines holds for 99999 and 99999.99.
func isNines(x float64) bool {
	if x < leastNines || x > 1e15 || int64(x)%10_000 != leastNines {
		return false
	}
	whole := int64(x)
	for whole%10 == 9 {
		whole /= 10
	}
	return whole == 0
}

func (o *Opening) setPlaceholdersAside() {
	lowest, highest, suspects := math.Inf(1), 0.0, 0
	for i := range o.Bids {
		switch b := &o.Bids[i]; {
		case !b.open() || !Positive(b.Amount):
		case isToken(b.Amount) || isNines(b.Amount):
			suspects++
		default:
			lowest, highest = min(lowest, b.Amount), max(highest, b.Amount)
		}
	}
	if suspects == 0 || suspects == 1 && highest == 0 {
		return
	}
	if highest == 0 {
		highest = surelyNines / ninesRatio
		if Positive(o.Estimate) {
			highest = o.Estimate
		}
	}
	for i := range o.Bids {
		b := &o.Bids[i]
		token := isToken(b.Amount) && b.Amount*tokenRatio <= lowest
		if b.open() && b.Basis != Percent && (token || isNines(b.Amount) && b.Amount >= highest*ninesRatio) {
			b.SetAside = Placeholder
		}
	}
}

// setAlternativesAside leaves each bidder one bid that counts, which is the winner if the bidder won in any round.
func (o *Opening) setAlternativesAside() {
	all := biddersOf(o.Bids)
	best, won := map[bidder]*Bid{}, map[bidder]bool{}
	for i := range o.Bids {
		b := &o.Bids[i]
		who := all[b.BidderID]
		won[who] = won[who] || b.Winner && b.SetAside == LaterRound
		if !b.open() || b.BidderID == "" {
			continue
		}
		other := best[who]
		if other == nil || compareAlternatives(b, other) < 0 {
			best[who], b = b, other
		}
		if b != nil {
			b.SetAside = Alternative
		}
	}
	for who, b := range best {
		b.Winner = b.Winner || won[who]
	}
}

// compareAlternatives puts first the bid of a bidder that best stands for it. Of equals, that is the lowest.
func compareAlternatives(a, b *Bid) int {
	merits := func(b *Bid) []byte {
		return []byte{bit(Positive(b.Amount)), bit(len(b.Items) > 0), bit(b.Winner), bit(b.Status != BidDisqualified), bit(b.Variant == "")}
	}
	return cmp.Or(slices.Compare(merits(b), merits(a)), cmp.Compare(a.Amount, b.Amount))
}
