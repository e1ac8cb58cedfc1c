package groups

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
)

// Honest trades differ, so a group's scores are compared with those of one that leans this far, on the normal scale.
// Otherwise any small difference would be significant in the end.
const honestScores = 0.5

// tenderScores asks whether the shared tenders look rigged to the model that scored them. It leaves to highPrices those
// that have a price and no pattern.
func (e *Examiner) tenderScores(leastTenders int) finding {
	scored := e.where(func(r *round) bool { return !math.IsNaN(r.Deviate) && (e.showsCover(r.at) || !r.price.known()) })
	if len(scored) == 0 {
		return finding{}
	}
	deviate := func(r *round) float64 { return r.Deviate }
	s := clearest(scored, func(r *round) float64 { return r.Deviate - HighScores }, func(rounds []*round) float64 {
		if len(rounds) < leastTenders {
			return 1
		}
		return chance.Beyond((mean(rounds, deviate) - honestScores) * math.Sqrt(float64(len(rounds))))
	})
	var flagged int
	var budget float64
	for _, r := range s.rounds {
		budget += float64(r.Budget)
		if r.Flagged {
			flagged++
		}
	}
	f := s.finding()
	f.strength = mean(s.rounds, deviate)
	f.seen = fmt.Sprintf("in %s the typical score is %.2f, where 0.50 is ordinary, and the flags number %d, where false alarms would give %s",
		s.which, chance.Score(f.strength), flagged, chance.Count(budget))
	f = e.state(f, "tender-scores", chance.Score(f.strength), 0.5)
	if f.Significant && mean(s.rounds, e.othersLead) > NearBids {
		f.Significant = false
		f.Text += "; this is not held against them, since it is the other bidders whose bids lie close together"
	}
	return f
}

// othersLead is how much closer together the other bids of a round lie than the members'. Honest firms that keep bidding
// against a cartel share its rigged tenders too.
func (e *Examiner) othersLead(r *round) float64 {
	var others []float64
	var theirs closeness
	for place, amount := range e.Amounts(r.Tender) {
		if slices.ContainsFunc(r.seats, func(s *history.Seat) bool { return int(s.Own) == place }) {
			continue
		}
		for _, other := range others {
			theirs.add(e.Closeness(amount, other).Deviate)
		}
		others = append(others, amount)
	}
	if theirs.pairs == 0 {
		return 0
	}
	return theirs.mean() - r.inner.mean()
}
