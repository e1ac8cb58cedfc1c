package listing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// How much of a file is shown as it was read: enough to hold against the file, and to fit a screen.
const (
	sampledTenders = 2
	sampledBids    = 5
)

// sample shows the first tenders as they were read, with the bids that are screened first.
func sample(bids *read.Bids) string {
	var lines []string
	var o tender.Opening
	for i := range min(bids.Len(), sampledTenders) {
		bids.Opening(i, &o)
		lines = append(lines, "  "+describeTender(&o))
		screened := slices.DeleteFunc(slices.Clone(o.Bids), func(b tender.Bid) bool { return !b.Counts() })
		o.Bids = append(screened, slices.DeleteFunc(o.Bids, func(b tender.Bid) bool { return b.Counts() })...)
		for j := range min(len(o.Bids), sampledBids) {
			b := &o.Bids[j]
			lines = append(lines, fmt.Sprintf("  %18s  %s", describeAmount(b.Amount, cmp.Or(b.Currency, o.Currency), b.Basis), describeBid(b)))
		}
		if more := len(o.Bids) - sampledBids; more > 0 {
			lines = append(lines, fmt.Sprintf("  %18s  and %s more", "", wording.Count(more)))
		}
	}
	if lines == nil {
		return ""
	}
	for i, line := range lines {
		lines[i] = wording.Printable(line)
	}
	return "The first tenders, as they were read:\n" + strings.Join(lines, "\n") + "\n\n"
}

func describeTender(o *tender.Opening) string {
	parts := []string{o.TenderID}
	if o.LotID != "" {
		parts = append(parts, "lot "+o.LotID)
	}
	if o.Date.Known() {
		parts = append(parts, o.Date.String())
	}
	if tender.Positive(o.Estimate) {
		parts = append(parts, "estimate "+describeAmount(o.Estimate, o.Currency, ""))
	}
	if o.Standing == tender.Cancelled {
		parts = append(parts, string(o.Standing))
	}
	return strings.Join(parts, ", ")
}

func describeAmount(amount float64, currency string, basis tender.Basis) string {
	if math.IsNaN(amount) {
		return "no amount"
	}
	if basis == tender.Percent {
		currency = "%"
	}
	return strings.TrimSpace(string(wording.AppendExact(nil, amount)) + " " + currency)
}

func describeBid(b *tender.Bid) string {
	var traits []string
	note := func(holds bool, trait string) {
		if holds {
			traits = append(traits, trait)
		}
	}
	note(len(b.Items) > 1, wording.Plural(len(b.Items), "item"))
	note(len(b.Members) > 0, wording.Plural(len(b.Members), "member"))
	note(b.Round > 0, fmt.Sprint("round ", b.Round))
	note(b.Variant != "", b.Variant)
	note(b.Winner, "winner")
	note(b.Status != tender.BidValid, string(b.Status))
	note(b.SetAside != "", "not screened: "+string(b.SetAside))
	note(b.Fault != "", "unreadable")
	name := cmp.Or(b.Bidder(), "no bidder named")
	if traits == nil {
		return name
	}
	return name + " (" + strings.Join(traits, ", ") + ")"
}
