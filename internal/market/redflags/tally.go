package redflags

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Anyone is the role to give where a tender is counted for itself, and not for one of its bidders.
const Anyone = ^Role(0)

// Tally counts the tenders that show each indicator.
type Tally struct {
	Fences                             *Fences
	single, close, identical, discount int
}

// Add counts a tender for a bidder that had the given role in it.
func (t *Tally) Add(f Facts, role Role) {
	if f.Single {
		t.single++
	}
	if f.Gap <= t.Fences.Close && role&(Winner|RunnerUp) != 0 {
		t.close++
	}
	if f.Identical && role&Tied != 0 {
		t.identical++
	}
	if f.Gap >= t.Fences.Discount && role&Winner != 0 {
		t.discount++
	}
}

// Flags lists the indicators that showed. record is the firm's, or zero where the tally is not of one firm.
func (t *Tally) Flags(record Record) (flags []tender.RedFlag) {
	add := func(code, name string, tenders int, seen string) {
		flags = append(flags, tender.RedFlag{Code: code, Name: name, Tenders: tenders, Text: name + " in " + wording.Plural(tenders, "tender") + ": " + seen})
	}
	if t.single > 0 {
		add("R018", "single bid", t.single, "nobody else bid")
	}
	if t.close > 0 {
		add("R024", "close to the winner", t.close, "the runner-up was unusually near the winning price for this market")
	}
	if bids := float64(record.Bids); bids >= t.Fences.Busy && float64(record.Wins)/bids <= t.Fences.Losing {
		add("R025", "serial loser", record.Bids, fmt.Sprintf("it won %d, unusually few for so busy a firm", record.Wins))
	}
	if t.identical > 0 {
		add("R028", "identical prices", t.identical, "different bidders asked the same price")
	}
	if t.discount > 0 {
		add("R058", "heavy discount", t.discount, "the winner was unusually far below the runner-up for this market")
	}
	return flags
}
