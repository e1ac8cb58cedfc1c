package tender

// Winner gives the place of the lowest bid that a normalized opening marks as the winner, and reports that it is stated.
// Where none is marked, it gives the one that the lowest price makes the winner, or else -1.
func (o *Opening) Winner() (place int, stated bool) {
	for i := range o.Bids {
		if b := &o.Bids[i]; b.Winner && b.Status.Made() {
			return i, true
		}
	}
	if o.Standing == Cancelled || !o.LowestPriceWins() {
		return -1, false
	}
	return o.lowestEligible(), false
}

// lowestEligible is -1 where rivals tie, where the buyer does not accept the lowest amount, or where any bid that could
// win cannot be compared with the others.
func (o *Opening) lowestEligible() (place int) {
	var lowest *Bid
	for i := range o.Bids {
		b := &o.Bids[i]
		if b.SetAside == LaterRound || b.SetAside == Placeholder {
			return -1
		}
		if !b.Counts() || b.Status == BidDisqualified {
			continue
		}
		if !Positive(b.Amount) || b.Fault != "" || b.Currency != "" || b.Basis == Percent {
			return -1
		}
		if lowest == nil {
			lowest, place = b, i
			continue
		}
		rivals := b.BidderID == "" || b.BidderID != lowest.BidderID
		if rivals && b.Amount == lowest.Amount || b.Basis != lowest.Basis {
			return -1
		}
	}
	if lowest == nil || lowest.Amount < o.Floor || Positive(o.Ceiling) && lowest.Amount > o.Ceiling {
		return -1
	}
	return place
}
