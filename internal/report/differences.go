package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostDifferences bounds those that are listed for one revision.
const mostDifferences = 50

// fact is something that an opening or a bid says, in words. It is empty where it is not stated.
type fact struct{ name, value string }

func quoted(text string) string {
	const mostRunes = 200
	if text == "" {
		return ""
	}
	return "“" + wording.Shorten(text, mostRunes) + "”"
}

func factsOfTender(o *tender.Opening) []fact {
	return []fact{
		{"title", quoted(o.Title)}, {"buyer", quoted(o.Buyer)}, {"date", o.Date.String()}, {"category", quoted(o.Category)},
		{"region", quoted(o.Region)}, {"award rule", o.AwardRule}, {"currency", o.Currency}, {"estimate", wording.Amount(o.Estimate, "")},
		{"floor", wording.Amount(o.Floor, "")}, {"ceiling", wording.Amount(o.Ceiling, "")}, {"number of offers", wording.Amount(o.Offers, "")},
	}
}

func factsOfBid(b *tender.Bid) []fact {
	outcome := "not marked as the winner"
	if b.Winner {
		outcome = "marked as the winner"
	}
	return []fact{
		{"amount", wording.Amount(b.Amount, b.Currency)}, {"status", string(b.Status)}, {"outcome", outcome}, {"name", quoted(b.BidderName)},
		{"consortium", quoted(strings.Join(b.Members, ", "))}, {"basis", string(b.Basis)}, {"fault", quoted(b.Fault)},
	}
}

// changed words each fact that differs. Whose goes before the fact's name.
func changed(whose string, earlier, later []fact) (changes []string) {
	const unstated = "not stated"
	for i, was := range earlier {
		if now := later[i]; now != was {
			changes = append(changes, fmt.Sprintf("%s %s was %s, and became %s", whose, was.name, cmp.Or(was.value, unstated), cmp.Or(now.value, unstated)))
		}
	}
	return changes
}

// differences words what a revision changed.
func differences(earlier, later *tender.Opening) (changes []string) {
	cancels := later.Standing == tender.Cancelled
	switch {
	case later.Withdrawn:
		changes = append(changes, "the tender was withdrawn, as one that should never have been published")
	case cancels && earlier.Standing != tender.Cancelled:
		changes = append(changes, "the tender was cancelled")
	case !cancels && earlier.Standing == tender.Cancelled:
		changes = append(changes, "the tender was restored")
	}
	if cancels && len(later.Bids) == 0 { // it need not repeat the tender, so what it leaves out has not changed
		return changes
	}
	changes = slices.Concat(changes, changed("the", factsOfTender(earlier), factsOfTender(later)), bidDifferences(earlier.Bids, later.Bids))
	if more := len(changes) - mostDifferences; more > 0 {
		return append(changes[:mostDifferences], "and "+wording.Plural(more, "more difference"))
	}
	return changes
}

// bidDifferences pairs the bids of one bidder, round and variant. Those that name no bidder can be paired only where
// they are the same.
func bidDifferences(earlier, later []tender.Bid) (changes []string) {
	earlier, later = unpaired(earlier, later, wholeOf, func(_, _ *tender.Bid) {})
	earlier, later = unpaired(earlier, later, identityOf, func(was, now *tender.Bid) {
		whose := "in " + bidName(now) + ", the"
		changes = append(changes, changed(whose, factsOfBid(was), factsOfBid(now))...)
		if fmt.Sprint(was.Items) != fmt.Sprint(now.Items) {
			changes = append(changes, whose+" items or their prices changed")
		}
	})
	for i := range earlier {
		changes = append(changes, bidName(&earlier[i])+atAmount(&earlier[i])+" was removed")
	}
	for i := range later {
		changes = append(changes, bidName(&later[i])+atAmount(&later[i])+" was added")
	}
	return changes
}

// unpaired calls paired with bids that have the same key, unless that is empty, and returns the others.
func unpaired(earlier, later []tender.Bid, key func(*tender.Bid) string, paired func(was, now *tender.Bid)) (removed, added []tender.Bid) {
	waiting := map[string][]int{}
	for i := range later {
		waiting[key(&later[i])] = append(waiting[key(&later[i])], i)
	}
	delete(waiting, "")
	taken := make([]bool, len(later))
	for i := range earlier {
		k := key(&earlier[i])
		if len(waiting[k]) == 0 {
			removed = append(removed, earlier[i])
			continue
		}
		paired(&earlier[i], &later[waiting[k][0]])
		taken[waiting[k][0]] = true
		waiting[k] = waiting[k][1:]
	}
	for i, b := range later {
		if !taken[i] {
			added = append(added, b)
		}
	}
	return removed, added
}

func identityOf(b *tender.Bid) string {
	if b.BidderID == "" {
		return ""
	}
	return tender.Join(b.BidderID, b.Variant, fmt.Sprint(b.Round))
}

func wholeOf(b *tender.Bid) string { return fmt.Sprint(identityOf(b), factsOfBid(b), b.Items) }

func bidName(b *tender.Bid) string {
	name := "the bid of " + wording.Firm(b.Bidder())
	if b.Bidder() == "" {
		name = "a bid that names no bidder"
	}
	if b.Variant != "" {
		name += ", variant " + quoted(b.Variant)
	}
	if b.Round > 1 {
		name += fmt.Sprintf(", round %d", b.Round)
	}
	return name
}

func atAmount(b *tender.Bid) string {
	if math.IsNaN(b.Amount) {
		return ""
	}
	return " (" + wording.Amount(b.Amount, b.Currency) + ")"
}
