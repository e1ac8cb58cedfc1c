package groups

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Honest trades differ, and firms with like costs bid alike. So a group is not compared with the ordinary, but with
// honest firms that lean this far, on the normal scale. Otherwise any small difference would be significant in the end.
const (
	honestScores    = 0.5
	honestCloseness = 0.5
)

// finding is a test of the stretch of days that looks worst. The zero value is a test that could not be made.
type finding struct {
	tender.Evidence
	from, to tender.Date
	strength float64 // how marked the conduct is, on the normal scale
}

// coBidding tests the group's average pair, and returns a member's meetings with the others, each weighed by loyalty.
func (e *examiner) coBidding() (tender.Evidence, float64) {
	var shared, expected, loyal, pairs float64
	e.eachPair(func(a, b, count int) {
		shared = shared + float64(count)
		expected = expected + e.Expected(e.members[a], e.members[b])
		pairs = pairs + 1
		loyal += float64(count) * loyalty(e.Network, e.members[a], e.members[b], float64(count))
	})
	shared, expected = shared/pairs, expected/pairs
	who := "they"
	if pairs > 1 {
		who = "the average pair of them"
	}
	seen := fmt.Sprintf("%s met in %s in all, where firms as busy would meet in %s", who, wording.Plural(int(math.Round(shared)), "tender"), chance.Count(expected))
	return chance.Evidence("co-bidding", shared, expected, e.Chance(shared, expected), seen), 2 * loyal / float64(len(e.members))
}

// worst returns, of the rounds that count, those of the stretch in which gains add up to the most, or all where none gains.
// It also says which they are.
func (e *examiner) worst(counts func(*history.Tender) bool, gain func(*round) float64) (rounds []*round, which string) {
	var run chance.Run
	for i := range e.rounds {
		if r := &e.rounds[i]; counts(r.Tender) {
			run.Add(r.Date, gain(r))
			rounds = append(rounds, r)
		}
	}
	all := len(rounds)
	if sum, from, to := run.Best(); sum > 0 {
		rounds = slices.DeleteFunc(rounds, func(r *round) bool { return r.Date < from || r.Date > to })
	}
	if len(rounds) == 0 {
		return nil, ""
	}
	return rounds, stretch(len(rounds), all, rounds[0].Date, rounds[len(rounds)-1].Date)
}

func (e *examiner) tenderScores() finding {
	scored := func(t *history.Tender) bool { return !math.IsNaN(t.Deviate) }
	rounds, which := e.worst(scored, func(r *round) float64 { return r.Deviate - HighScores })
	if len(rounds) == 0 {
		return finding{}
	}
	var sum, flagged, budget float64
	for _, r := range rounds {
		sum = sum + r.Deviate
		budget = budget + float64(r.Budget)
		if r.Flagged {
			flagged++
		}
	}
	n := float64(len(rounds))
	f := finding{from: rounds[0].Date, to: rounds[len(rounds)-1].Date, strength: sum / n}
	p := chance.Among(e.Meetings, chance.Score(-(f.strength-honestScores)*math.Sqrt(n)))
	f.Evidence = chance.Evidence("tender-scores", chance.Score(f.strength), 0.5, p, fmt.Sprintf(
		"in %s the typical score is %.2f, where 0.50 is ordinary, and the flags number %.0f, where false alarms would give %s",
		which, chance.Score(f.strength), flagged, chance.Count(budget)))
	if f.Significant && e.bystanders(rounds) {
		f.Significant = false
		f.Text += "; this is not held against them, since it is the other bidders whose bids lie close together"
	}
	return f
}

// bystanders reports whether other bidders account for the scores of some rounds. Honest firms that keep
// bidding against a cartel share its rigged tenders too.
func (e *examiner) bystanders(rounds []*round) bool {
	var lead float64 // of the others' closeness over the members'
	var others []float64
	for _, r := range rounds {
		others = others[:0]
		for place, amount := range e.Amounts(r.Tender) {
			if !slices.ContainsFunc(r.seats, func(s *history.Seat) bool { return int(s.Own) == place }) {
				others = append(others, amount)
			}
		}
		var theirs closeness
		for i, a := range others {
			for _, b := range others[:i] {
				theirs.add(e.Closeness(a, b).Deviate)
			}
		}
		if theirs.pairs > 0 {
			lead += theirs.sum/theirs.pairs - r.inner.sum/r.inner.pairs
		}
	}
	return lead/float64(len(rounds)) > NearBids
}

// closeBids looks at the members' own bids, which an outsider's bid hides from a tender's score. Cover bids lie close
// together, yet leave the chosen winner a safe margin, which firms that merely have like costs do not. Where members bid as
// near to outsiders as to each other, the trade's prices are close, and that is no sign.
func (e *examiner) closeBids() finding {
	const marginWeight = 0.5
	cover := func(r *round) float64 {
		margin, _ := e.margin(r)
		return r.inner.sum/r.inner.pairs + marginWeight*margin
	}
	showsCover := func(t *history.Tender) bool { return ShowsCover(e.Market, t) }
	rounds, which := e.worst(showsCover, func(r *round) float64 { return cover(r) - honestCloseness })
	if len(rounds) == 0 {
		return finding{}
	}
	var sum, near, variance float64
	var outer closeness
	var trios, apart int
	for _, r := range rounds {
		sum = sum + cover(r)
		near = near + r.inner.sum/r.inner.pairs
		variance += (1 + 2/r.inner.pairs) / 3 // the pairs of one tender have about a third of their variance in common
		outer.sum = outer.sum + r.outer.sum
		outer.pairs = outer.pairs + r.outer.pairs
		if margin, ok := e.margin(r); ok {
			variance = variance + marginWeight*marginWeight
			trios = trios + 1
			if margin > 0 {
				apart++
			}
		}
	}
	n := float64(len(rounds))
	usual := max(outer.sum/(outer.pairs+leastShared), 0)
	f := finding{from: rounds[0].Date, to: rounds[len(rounds)-1].Date, strength: sum / n}
	seen := fmt.Sprintf("in %s their bids typically lie closer together than %s of the market's rival bids, where %s would be ordinary",
		which, wording.Percent(chance.Score(near/n), 0), wording.Percent(chance.Score(usual), 0))
	if trios > 0 {
		seen += fmt.Sprintf(", and the lowest stands apart from the next two in %d of %d, where half would", apart, trios)
	}
	p := chance.Among(e.Meetings, chance.Score(-(sum-n*(usual+honestCloseness))/math.Sqrt(variance)))
	f.Evidence = chance.Evidence("close-bids", chance.Score(near/n), chance.Score(usual), p, seen)
	return f
}

// margin says where the members' second bid lies between their first and their third. Among rivals it lies anywhere about
// evenly, which gives a mean of 0 and a deviation of 1. It is 0, and not ok, without three bids that span a range.
func (e *examiner) margin(r *round) (margin float64, ok bool) {
	amounts, lowest := e.Amounts(r.Tender), make([]float64, 0, 3)
	for i, s := range r.seats {
		if len(lowest) < 3 && (i == 0 || e.Rivals(s, r.seats[i-1])) {
			lowest = append(lowest, amounts[s.Own])
		}
	}
	if len(lowest) < 3 || lowest[0] == lowest[2] {
		return 0, false
	}
	place := float32((lowest[1] - lowest[0]) / (lowest[2] - lowest[0])) // so that halfway is halfway in every currency
	return (float64(place) - 0.5) * math.Sqrt(12), true
}

// stretch names some of all the shared tenders that a test could use, and says so where they were picked from more.
func stretch(some, all int, from, to tender.Date) string {
	var days string
	switch {
	case !to.Known():
	case !from.Known():
		days = " up to " + to.String()
	case from == to:
		days = " on " + to.String()
	default:
		days = " from " + from.String() + " to " + to.String()
	}
	if some < all {
		days += " (the worst stretch of " + wording.Count(all) + ")"
	}
	return wording.Plural(some, "shared tender") + days
}
