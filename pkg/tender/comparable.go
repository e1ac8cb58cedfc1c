package tender

// Incomparable says why the amounts of a normalized opening are not rivals' prices for one thing, though each may be
// sound. It is empty where they are.
func (o *Opening) Incomparable() (reason string) {
	var counted, winners, alternatives, placeholders int
	var withVAT, withoutVAT bool
	var first float64
	identical := true
	for i := range o.Bids {
		switch b := &o.Bids[i]; {
		case b.SetAside == Placeholder && b.Winner:
			return "the winning amount is a placeholder, such as 1 or 99999999, and no price"
		case b.SetAside == Placeholder:
			placeholders++
		case b.SetAside == Alternative:
			alternatives++
		case !b.Counts():
		case b.Basis == Percent:
			return "the amounts are percentages, such as discounts, and not prices"
		default:
			if counted == 0 {
				first = b.Amount
			}
			counted++
			winners += int(bit(b.Winner))
			identical = identical && b.Amount == first
			withVAT, withoutVAT = withVAT || b.Basis == WithVAT, withoutVAT || b.Basis == WithoutVAT
		}
	}
	switch {
	case placeholders > 0 && counted < 2:
		return "fewer than two amounts are prices: the others are placeholders, such as 1 or 99999999"
	case withVAT && withoutVAT:
		return "some amounts include VAT and others are without it"
	case counted > 1 && identical && winners == counted:
		return "every bid has the same amount and wins, so it is the value of a framework or a shared award, and no one's price"
	case alternatives > 0 && o.RowsInDoubt():
		return "at least half of the bidders have several amounts, and nothing says whether those are items, lots, rounds or variants"
	case o.unlikeItems():
		return unlikeItemsReason
	}
	return ""
}

// RowsInDoubt reports whether so many bidders of a normalized opening have several prices, with nothing to tell them
// apart, that the rows are probably not whole bids for one thing.
func (o *Opening) RowsInDoubt() bool {
	all := biddersOf(o.Bids)
	unexplained := map[bidder]bool{}
	for i := range o.Bids {
		if b := &o.Bids[i]; b.SetAside == Alternative && b.Variant == "" && Positive(b.Amount) && b.Status != BidDisqualified {
			unexplained[all[b.BidderID]] = true
		}
	}
	doubtful := 0
	for i := range o.Bids {
		if b := &o.Bids[i]; b.Counts() && b.Variant == "" && len(b.Items) < 2 && unexplained[all[b.BidderID]] {
			doubtful++
		}
	}
	return doubtful > 1 && 2*doubtful >= o.Listed()
}
