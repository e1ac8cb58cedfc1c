package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Extractor computes records. The zero value is ready. It is not for concurrent use.
type Extractor struct {
	calculator screens.Calculator
	amounts    []float64
}

// Extract fills r from a normalized opening, whose bids it shares. Position is the opening's place in its
// input, which stands in for a missing revision.
func (e *Extractor) Extract(o *tender.Opening, position int64, r *tender.Features) {
	e.Screen(o, r)
	r.Version = o.Version(position)
}

// Screen is Extract without the version, whose hash takes longer than a small tender's predictors.
func (e *Extractor) Screen(o *tender.Opening, r *tender.Features) {
	r.Opening, r.Obstacle = *o, e.collect(o)
	r.Version, r.Sampled, r.Notes = tender.Version{}, false, nil
	if len(o.Bids) > screens.MaxBids && !r.Assessable() {
		r.Bids = nil // a refused tender's bids might not fit in an event
	}
	if r.Assessable() {
		if err := e.calculator.Compute(e.amounts, &r.Predictors); err != nil {
			r.Obstacle = err.Error()
		}
	}
	if !r.Assessable() {
		for i := range r.Predictors {
			r.Predictors[i] = math.NaN()
		}
		return
	}
	if len(e.amounts) == 1 {
		r.Obstacle = onlyOne(o)
		return
	}
	r.Sampled = len(e.amounts) > screens.MaxExactBids
	r.Notes = e.notes(o)
}

// obstacle is the Obstacle that Screen would find, without the predictors.
func (e *Extractor) obstacle(o *tender.Opening) string {
	obstacle := e.collect(o)
	if obstacle == "" && len(e.amounts) == 1 {
		return onlyOne(o)
	}
	return obstacle
}

func onlyOne(o *tender.Opening) (obstacle string) {
	if slices.ContainsFunc(o.Bids, func(b tender.Bid) bool { return b.SetAside == tender.Alternative }) {
		return "only one bidder: its several offers are not rivals"
	}
	return "only one bid: there is nothing to compare it with"
}

// collect gathers the amounts that count, or says why they cannot be screened.
func (e *Extractor) collect(o *tender.Opening) (obstacle string) {
	e.amounts = e.amounts[:0]
	if o.Withdrawn {
		return "its publication or its market was withdrawn"
	}
	if o.Standing == tender.Cancelled {
		return "the tender was cancelled"
	}
	var currency string
	for i := range o.Bids {
		b := &o.Bids[i]
		if !b.Counts() {
			continue
		}
		if fault := amountFault(b); fault != "" {
			return fault
		}
		own := cmp.Or(b.Currency, o.Currency)
		if len(e.amounts) > 0 && own != currency {
			return fmt.Sprintf("the bids are in more than one currency (%s and %s)", min(own, currency), max(own, currency))
		}
		currency = own
		e.amounts = append(e.amounts, b.Amount)
	}
	if reason := o.Incomparable(); reason != "" {
		return reason
	}
	switch n := len(e.amounts); {
	case n == 0:
		return "no bids"
	case n > screens.MaxBids:
		return fmt.Sprintf("%d bids: the limit is %d", n, screens.MaxBids)
	}
	return ""
}

func amountFault(b *tender.Bid) string {
	if b.Fault == tender.AuctionFault { // it was read, and the sentence stands alone
		return b.Fault
	}
	if b.Fault != "" {
		return "a bid could not be read: " + b.Fault
	}
	if tender.Positive(b.Amount) || b.Basis == tender.Percent {
		return ""
	}
	whose := "a bid"
	if b.Bidder() != "" {
		whose = "the bid of " + b.Bidder()
	}
	if math.IsNaN(b.Amount) {
		return whose + " has no amount"
	}
	return fmt.Sprintf("%s has the amount %s, which is not a positive, finite number", whose, strconv.FormatFloat(b.Amount, 'g', 12, 64))
}

func (e *Extractor) notes(o *tender.Opening) (notes []string) {
	if len(e.amounts) > screens.MaxExactBids {
		notes = append(notes, fmt.Sprintf("subgroups were drawn from %d of the %d bids, evenly spaced by rank", screens.MaxExactBids, len(e.amounts)))
	}
	if len(o.Bids) == len(e.amounts) {
		return notes
	}
	for _, cause := range omissions {
		left := 0
		for i := range o.Bids {
			if b := &o.Bids[i]; !b.Counts() && b.SetAside == cause.setAside {
				left++
			}
		}
		if left > 0 {
			notes = append(notes, fmt.Sprintf("left out as %s: %d of %d bids", cause.words, left, len(o.Bids)))
		}
	}
	return notes
}

// omissions are the reasons why a bid is not screened.
var omissions = [...]struct {
	setAside tender.SetAside
	words    string
}{
	{"", "withdrawn or only invited"},
	{tender.LaterRound, "made in a later round"},
	{tender.Alternative, "further offers of a bidder, of which one is screened"},
	{tender.Unpriced, "disqualified with no price"},
	{tender.Placeholder, "placeholders, such as 1 or 99999999, and no prices"},
}
