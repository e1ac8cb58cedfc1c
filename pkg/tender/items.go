package tender

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/stats/divisor"
)

// normalizeItems works on a copy, since the items may be shared.
func (b *Bid) normalizeItems() {
	var items []Item
	for _, item := range b.Items {
		item.Name, item.Unit = spelling.Tidy(item.Name), known(item.Unit)
		if math.IsNaN(item.Amount) {
			item.Amount = dropNoise(item.Quantity * item.UnitPrice)
		}
		if len(b.Items) == 1 && math.IsNaN(item.Amount) {
			item.Amount = b.Amount
		}
		if item != (Item{}) {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, compareItems)
	b.Items = items
}

// stated is false for zero too, which a program leaves in a field that it does not fill.
func stated(x float64) bool { return x != 0 && !math.IsNaN(x) }

// dropNoise rounds away the error of arithmetic in binary, so that equal totals are equal. Thirteen digits keep the
// cents of any amount below 100 billion.
func dropNoise(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 12, 64), 64)
	return x
}

func compareItems(a, b Item) int {
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Unit, b.Unit),
		cmp.Compare(a.Quantity, b.Quantity), cmp.Compare(a.UnitPrice, b.UnitPrice), cmp.Compare(a.Amount, b.Amount))
}

var totalItem = regexp.MustCompile(`(?i)\b(sub[ -]?)?totals?\W*$|^\W*(sub[ -]?total|(grand |contract |project )?total (of|for|bid|base|amount|price|section|contract)\b)`)

// isTotal reports whether a row only sums other rows.
func (b *Bid) isTotal() bool {
	if len(b.Items) != 1 || stated(b.Items[0].UnitPrice) || b.Fault != "" {
		return false
	}
	return totalItem.MatchString(b.Items[0].Name) || RoleOf(b.Items[0].Name) == RoleSummary
}

// dropTotalItems removes the rows that sum items, unless a bidder has no others.
func dropTotalItems(bids []Bid) []Bid {
	itemized := map[string]bool{}
	for i := range bids {
		if b := &bids[i]; len(b.Items) > 0 && !b.isTotal() {
			itemized[b.BidderID], itemized[""] = true, true
		}
	}
	return slices.DeleteFunc(bids, func(b Bid) bool { return itemized[b.BidderID] && b.isTotal() })
}

// partial reports whether a row may be a part of a bid: it has one item, or items and no amount of its own.
func (b *Bid) partial() bool { return len(b.Items) == 1 || len(b.Items) > 1 && !stated(b.Amount) }

// usualCounts says how often each item is listed by the offer that lists it least often, copies of a whole offer aside.
func usualCounts(offers [][]Bid) map[string]int {
	usual := map[string]int{}
	for _, rows := range offers {
		own := map[string]int{}
		for i := range rows {
			for _, item := range rows[i].Items {
				own[item.Name]++
			}
		}
		copies := 0
		for _, count := range own {
			copies = divisor.Greatest(copies, count)
		}
		for name, count := range own {
			usual[name] = min(count/copies, cmp.Or(usual[name], count))
		}
	}
	return usual
}

// joinItems makes one bid of the partial rows of an offer. Rows that all price one item are alternatives, and stay apart.
func joinItems(rows []Bid, usual map[string]int) []Bid {
	var parts, whole []Bid
	for _, b := range rows {
		if b.partial() {
			parts = append(parts, b)
		} else {
			whole = append(whole, b)
		}
	}
	if len(parts) == 0 {
		return whole
	}
	name := parts[0].Items[0].Name
	oneItem := !slices.ContainsFunc(parts, func(b Bid) bool { return len(b.Items) > 1 || b.Items[0].Name != name })
	if !oneItem || name == "" && len(parts) > 1 {
		return append(whole, sumParts(parts, usual))
	}
	for _, b := range parts {
		if !stated(b.Amount) {
			b.Amount = b.Items[0].Amount
		}
		whole = append(whole, b)
	}
	return whole
}

// statusWeight orders the statuses of a bid's priced rows: the heaviest holds for the whole bid.
var statusWeight = map[BidStatus]int{BidPending: 1, BidDisqualified: 2, BidInvited: 3, BidWithdrawn: 4}

func sumParts(parts []Bid, usual map[string]int) Bid {
	priced := slices.DeleteFunc(slices.Clone(parts), func(b Bid) bool {
		return b.Fault == "" && !slices.ContainsFunc(b.Items, func(item Item) bool { return !math.IsNaN(item.Amount) })
	})
	if len(priced) == 0 {
		sum := slices.MaxFunc(parts, func(a, b Bid) int { return statusWeight[a.Status] - statusWeight[b.Status] })
		sum.Items = nil
		return sum
	}
	total, repeatsTotal := repeatedTotal(priced)
	sum := priced[0]
	sum.Items = nil
	for i := range priced {
		sum.absorb(&priced[i], repeatsTotal)
	}
	slices.SortFunc(sum.Items, compareItems)
	sum.Items = dropCopies(sum.Items, usual)
	if name, repeated := allRepeated(sum.Items); repeated {
		sum.Fault = cmp.Or(sum.Fault, fmt.Sprintf("it prices every item, such as %.80q, more than once, so its rows may be of several lots or rounds", name))
	}
	switch {
	case sum.Fault != "":
		sum.Amount, sum.Items = math.NaN(), nil
	case repeatsTotal:
		sum.Amount = total
	default:
		sum.Amount = sumOf(sum.Items)
	}
	return sum
}

// absorb adds a row's priced items to a bid. The amount of a row with one item is that item's, unless it is the total.
func (b *Bid) absorb(row *Bid, repeatsTotal bool) {
	for _, item := range row.Items {
		if repeatsTotal {
			item.Amount = dropNoise(item.Quantity * item.UnitPrice)
		} else if len(row.Items) == 1 && stated(row.Amount) {
			item.Amount = row.Amount
		}
		if repeatsTotal || !math.IsNaN(item.Amount) {
			b.Items = append(b.Items, item)
		}
	}
	b.Winner = b.Winner || row.Winner
	b.Fault = cmp.Or(b.Fault, row.Fault)
	if statusWeight[row.Status] > statusWeight[b.Status] {
		b.Status = row.Status
	}
	if row.Currency != b.Currency || row.Basis != b.Basis {
		b.Fault = cmp.Or(b.Fault, "its items differ in currency or in VAT")
	}
}

// repeatedTotal finds the bid's total where its rows state that in place of each item's amount, as their unit prices show:
// on all rows, or on one of each copy of the bid if the items add up to it.
func repeatedTotal(rows []Bid) (total float64, found bool) {
	var sum float64
	stating := 0
	for i := range rows {
		row, item := &rows[i], &rows[i].Items[0]
		extended := item.Quantity * item.UnitPrice
		sum += extended
		switch {
		case len(row.Items) > 1 || stated(row.Amount) && total != 0 && row.Amount != total:
			return 0, false
		case stated(row.Amount):
			total = row.Amount
			found = found || stated(extended) && !near(extended, total)
			stating++
		}
	}
	return total, found && (stating == len(rows) || near(sum, total*float64(stating)))
}

// dropCopies thins out equal items: where the whole list is there several times, or an item more often than in rivals' bids.
// Other equal items stay, since a schedule can have the same line in two sections.
func dropCopies(sorted []Item, usual map[string]int) (kept []Item) {
	copies := 0
	counts := map[string]int{}
	var runs []int
	for i, item := range sorted {
		if i == 0 || compareItems(item, sorted[i-1]) != 0 {
			runs = append(runs, 0)
		}
		runs[len(runs)-1]++
		counts[item.Name]++
	}
	for _, run := range runs {
		copies = divisor.Greatest(copies, run)
	}
	for _, run := range runs {
		item, keep := sorted[0], run/copies
		if item.Name != "" {
			keep = max(1, keep-max(0, counts[item.Name]/copies-usual[item.Name]))
		}
		kept = append(kept, sorted[:keep]...)
		sorted = sorted[run:]
	}
	return kept
}

// allRepeated reports whether each named item is listed more than once, and names one.
func allRepeated(sorted []Item) (name string, repeated bool) {
	for i, item := range sorted {
		before, after := i > 0 && sorted[i-1].Name == item.Name, i+1 < len(sorted) && sorted[i+1].Name == item.Name
		if item.Name == "" || !before && !after {
			return "", false
		}
	}
	if len(sorted) == 0 {
		return "", false
	}
	return sorted[0].Name, true
}

func sumOf(items []Item) (sum float64) {
	for _, item := range items {
		sum += item.Amount
	}
	return dropNoise(sum)
}

// The shares of a bid that may lie in items that some rival did not price.
const (
	// mostUnmatched holds where a rival priced nothing in their place. More would pass for a gap between the bids.
	mostUnmatched = 0.01
	// mostAlternative holds where each bidder priced some, as when the buyer allows asphalt or concrete.
	mostAlternative = 0.5
)

// unlikeItems reports whether the bids that count are for different goods, so that their totals cannot be compared.
func (o *Opening) unlikeItems() bool {
	var itemized []*Bid
	for i := range o.Bids {
		if b := &o.Bids[i]; len(b.Items) > 0 && b.Counts() {
			itemized = append(itemized, b)
		}
	}
	if len(itemized) < 2 {
		return false
	}
	pricedBy := map[string]int{}
	for _, b := range itemized {
		for i, item := range b.Items {
			if i == 0 || item.Name != b.Items[i-1].Name {
				pricedBy[item.Name]++
			}
		}
	}
	least, most := math.Inf(1), 0.0
	for _, b := range itemized {
		share := 0.0
		for _, item := range b.Items {
			if pricedBy[item.Name] < len(itemized) && stated(item.Amount) {
				share += math.Abs(item.Amount / b.Amount)
			}
		}
		least, most = min(least, share), max(most, share)
	}
	return most > mostAlternative || most > mostUnmatched && least == 0
}

// MaxItemBytes bounds what a tender's items may take in an event, which must fit in a Kafka record. Each takes its
// texts and itemOverhead, that of its numbers and keys in JSON.
const (
	MaxItemBytes = 750_000
	itemOverhead = 80
)

const unlikeItemsReason = "the bidders priced different items, so their totals cannot be compared"

// limitItems keeps only the totals of a tender with too many items.
func (o *Opening) limitItems() {
	size := 0
	for i := range o.Bids {
		for _, item := range o.Bids[i].Items {
			size += len(item.Name) + len(item.Unit) + itemOverhead
		}
	}
	if size <= MaxItemBytes {
		return
	}
	unlike := o.unlikeItems()
	for i := range o.Bids {
		b := &o.Bids[i]
		if unlike && b.Counts() {
			b.Fault = cmp.Or(b.Fault, unlikeItemsReason)
		}
		b.Items = nil
	}
}
