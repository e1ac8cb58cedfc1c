package overcharge

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// These and the functions beneath them say why something cannot be estimated.
const (
	withoutDates     = "too few of their shared tenders have a date"
	ofOneDate        = "all their tenders have one date"
	noPeriod         = "no period stands out in their prices or in how their bids lie"
	noneAlike        = "their tenders state no estimate, and the market has too few others of the same category and year"
	nothingToCompare = "too few tenders before, after or elsewhere show what competition gives"
)

func tooFewShared(count int) string {
	return fmt.Sprintf("they bid against each other in %s, and it takes %d", wording.Plural(count, "tender"), leastTenders)
}

func tooFewWins(count int) string {
	return fmt.Sprintf("members won %d of their shared tenders, and it takes %d", count, leastTenders)
}

func tooFewWinsInPeriod(count int) string {
	return fmt.Sprintf("in the likeliest period members won %s whose price can be compared, and it takes %d", wording.Plural(count, "shared tender"), leastTenders)
}

// whyUnpriced takes the basis of most of a group's wins.
func whyUnpriced(basis price.Basis) string {
	switch basis {
	case price.None:
		return "the lowest price does not decide most of the tenders that they won, so the price does not show how hard they competed"
	case price.Amount:
		return "most of their wins state no estimate, ceiling or floor, and the market's contracts are too few, or differ too much in size, for bare amounts to be compared"
	}
	return fmt.Sprintf("too few of their wins have a price that can be compared, which takes a credible %s and %d tenders in the market that state one", basis, price.MinTenders)
}

// Day spells a date of the estimate, as a year where the tenders' dates give no more.
func (e *Estimate) Day(d tender.Date) string {
	if e.yearsOnly && d.Known() {
		return strconv.Itoa(d.Time().Year())
	}
	return d.String()
}

// When says when the conduct began and ended, or why that cannot be told.
func (e *Estimate) When() string {
	if e.undated != "" {
		return "the dates cannot be estimated: " + e.undated
	}
	began := e.spellBound(e.Began, "began", "was under way by their first shared tender")
	ended := e.spellBound(e.Ended, "ended", "lasted to their latest shared tender")
	return "any conduct most likely " + began + ", and " + ended
}

func (e *Estimate) spellBound(b Bound, verb, open string) string {
	text := verb + " about " + e.Day(b.Day)
	switch {
	case b.Open:
		text = open + ", in " + b.Day.Time().Format("2006")
	case e.yearsOnly:
		text = verb + " with their tenders of " + e.Day(b.Day)
	}
	switch {
	case b.Earliest.Known() && b.Latest.Known():
		return fmt.Sprintf("%s (90%% interval: %s to %s)", text, e.Day(b.Earliest), e.Day(b.Latest))
	case b.Earliest.Known():
		return fmt.Sprintf("%s (90%% interval: from %s on)", text, e.Day(b.Earliest))
	case b.Latest.Known():
		return fmt.Sprintf("%s (90%% interval: up to %s)", text, e.Day(b.Latest))
	}
	return text
}

// Share spells an overcharge or a bound of one.
func Share(x float64) string {
	return strings.Replace(strings.Replace(wording.Percent(x, 1), "-0.0%", "0.0%", 1), "-", "−", 1)
}

// Interval spells the overcharge's.
func (e *Estimate) Interval() string {
	return "90% interval: " + Share(e.Low) + " to " + Share(e.High)
}

// HowMuch gives the overcharge, or says why it cannot be estimated.
func (e *Estimate) HowMuch() string {
	if !e.Known() {
		return "the overcharge cannot be estimated: " + e.unpriced
	}
	which := wording.Plural(e.wins, "shared tender") + " with a comparable price that members won"
	if e.undated == "" {
		which += " in that period"
	} else {
		which += ", taken all together"
	}
	text := fmt.Sprintf("in the %s, the overcharge is estimated at %s (%s)", which, Share(e.Overcharge), e.Interval())
	if e.Low <= 0 {
		return text + ", so the prices do not show that there was one"
	}
	var sums []string
	for _, paid := range e.paid {
		excess := func(share float64) float64 { return chance.Digits(paid.Amount*share/(1+share), 2) }
		sums = append(sums, wording.Money(excess(e.Low), "")+" to "+wording.Money(excess(e.High), paid.Currency))
	}
	if e.basis == price.Amount || len(sums) == 0 { // bare amounts are mostly prices of one unit, whose sum means nothing
		return text
	}
	return text + ", which is " + strings.Join(sums, " and ")
}

// Basis says what the prices were compared with, or else why they could not be.
func (e *Estimate) Basis() string {
	if !e.Known() {
		return e.HowMuch()
	}
	var with []string
	if e.otherWins > 0 {
		with = append(with, fmt.Sprintf("the %s that members won outside that period", wording.Plural(e.otherWins, "shared tender")))
	}
	if e.others > 0 {
		with = append(with, fmt.Sprintf("%s in the market that neither they nor a flagged group shared, allowing for the date, the category and the number of bids",
			wording.Plural(e.others, "tender")))
	}
	text := "each winning bid"
	if e.basis != price.Amount {
		text += ", as a share of its tender's " + e.basis.String() + ","
	}
	text += " was compared with " + strings.Join(with, ", and with ")
	if len(e.tainted) > 0 {
		years := make([]string, len(e.tainted))
		for i, year := range e.tainted {
			years[i] = strconv.Itoa(year)
		}
		text += "; the market's tenders of " + strings.Join(years, ", ") + " were left out, since most of them are flagged"
	}
	return text
}

// Sentences say all that there is to say of the estimate.
func (e *Estimate) Sentences() []string {
	switch {
	case e.Known():
		return []string{e.When(), e.HowMuch(), e.Basis()}
	case e.undated == e.unpriced:
		return []string{"neither the dates nor the overcharge can be estimated: " + e.undated}
	}
	return []string{e.When(), e.HowMuch()}
}
