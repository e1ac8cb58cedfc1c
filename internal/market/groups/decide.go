package groups

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// leastSupport is the chance, for its own group, at which a signal starts to add to another.
	leastSupport = 0.05
	// leastRounds is how many shared tenders a member needs to have taken a real part.
	leastRounds = 2
)

// allowance counts what could have been tried in place of a group: pairs of firms, pairs that met often enough to start a
// group, and groups of firms that keep company.
type allowance struct {
	pairs, candidates, circles float64
	// Two signals have longer tails in real markets than their chances say. A search's allowance covers that. Without one,
	// outsiderPrices allows for so many comparisons, and tenderScores needs so many tenders.
	outsiders   float64
	leastScored int
}

func (e *Examiner) searchOf(circles float64) allowance {
	return allowance{pairs: e.Pairs, candidates: e.candidates, circles: circles}
}

// examine tests some firms as a group. A flag accuses every member, so it leaves out those that took no real part in
// the period of the evidence, and tests the rest again. Circles is how many such groups of firms that keep company the
// search tries.
func (e *Examiner) examine(members []uint32, circles float64) *Group {
	for {
		g := e.decide(members, e.searchOf(circles))
		if !g.Flagged {
			return g
		}
		active := e.tookPart(g)
		if len(active) == len(members) || len(active) < 2 {
			return g
		}
		members = active
	}
}

// tookPart lists the members that have two rounds in a flagged group's period. Where the flag rests on prices alone,
// their own rounds must be dear too, by half of what luck could give.
func (e *Examiner) tookPart(g *Group) (active []uint32) {
	rounds := make([]int, len(e.members))
	borne := make([]float64, len(e.members))
	for _, r := range e.between(g.from, g.to) {
		for _, s := range r.seats {
			rounds[e.place(s)]++
			for _, bearing := range g.bearings {
				borne[e.place(s)] += bearing[r.at]
			}
		}
	}
	onPrices := !slices.ContainsFunc(g.bearings, func(bearing map[int]float64) bool { return bearing == nil })
	for i, firm := range e.members {
		if rounds[i] >= leastRounds && (!onPrices || borne[i] > math.Sqrt(float64(rounds[i]))/2) {
			active = append(active, firm)
		}
	}
	return active
}

// keepCompany reports whether some firms meet each other, or nobody else, beyond chance.
func (e *Examiner) keepCompany(members []uint32) bool {
	e.convene(members)
	met, _ := e.coBidding(e.Pairs)
	return met.Significant || e.closedRing(eachYear, e.Pairs).Significant
}

// decide tests every signal. A group is flagged where
//   - two of these are beyond chance: its company, the outcome of its tenders, and its close bids;
//   - it takes turns to win;
//   - in average-bid auctions it places its bids together, and wins more for it; or else
//   - signals of different kinds are beyond chance together.
func (e *Examiner) decide(members []uint32, tried allowance) *Group {
	e.convene(members)
	met, loyalty := e.coBidding(tried.pairs)
	closed := e.closedRing(eachYear, tried.pairs)
	company := met.Significant || closed.Significant
	// Who keeps company is known without a look at any price, so such a group is one of few that the search could try.
	e.comparisons = tried.candidates
	if company {
		e.comparisons = tried.circles
	}

	records, won := e.records()
	scores, dear, outsiders := e.tenderScores(tried.leastScored), e.highPrices(), e.outsiderPrices(tried.outsiders)
	near, ties := e.closeBids(), e.nearTies()
	turns, loser, split := e.rotation(), e.standingLoser(records), e.evenSplit(records, won)
	placed := e.placedTogether()
	paid := e.winShare(placed)
	if dear.Significant && !company {
		// The prices have allowed for the whole search, so it is this one group that is asked whether it keeps company.
		met, _ = e.coBidding(1)
		closed = e.closedRing(eachYear, 1)
		if !closed.Significant { // a ring that had its years to itself is closed only beside the other years
			closed = e.closedRing(allYears, tried.pairs)
		}
		company = met.Significant || closed.Significant
	}
	outcome := scores.Significant || dear.Significant || outsiders.Significant
	g := e.newGroup(met, closed)
	g.Flagged = company && (outcome || near.Significant) || outcome && near.Significant || turns.Significant || paid.Significant
	var pooled finding
	if !g.Flagged {
		pooled = e.pool([]finding{dear, outsiders}, []finding{near}, []finding{turns, ties, loser, split})
		g.Flagged = pooled.Significant
	}
	g.weigh(loyalty, scores, dear, outsiders, near, ties, turns, loser, split, placed, paid, pooled)
	return g
}

// pool combines the clearest signal of each kind by Fisher's rule, where two kinds or more show anything. Signals of one
// kind read the same figures, but among rivals the price, the closeness of the bids and who wins by how much
// are nearly independent.
func (e *Examiner) pool(kinds ...[]finding) finding {
	pooled := finding{from: lastDay}
	var chances []float64
	var seen []string
	for _, kind := range kinds {
		kind = slices.DeleteFunc(kind, func(f finding) bool { return !f.tested() })
		if len(kind) == 0 {
			continue
		}
		best := slices.MinFunc(kind, func(a, b finding) int { return cmp.Compare(a.own, b.own) })
		chances = append(chances, min(best.own*float64(len(kind)), 1))
		if best.own <= leastSupport {
			seen = append(seen, best.seen)
			pooled.cover(best)
		}
	}
	if len(seen) < 2 {
		return finding{}
	}
	pooled.own = chance.Together(chances...)
	pooled.seen = "taken together: " + strings.Join(seen, "; and ")
	return e.state(pooled, "together", float64(len(seen)), leastSupport*float64(len(chances)))
}

// cover widens a finding to take in another. A pattern over all the days says nothing of when the conduct was.
func (f *finding) cover(other finding) {
	if other.to != lastDay {
		f.from = min(f.from, other.from)
		f.to = max(f.to, other.to)
	}
	f.strength = max(f.strength, other.strength)
}

func (e *Examiner) newGroup(company ...tender.Evidence) *Group {
	g := &Group{Firms: slices.Clone(e.members), evidence: company}
	slices.SortFunc(g.Firms, func(a, b uint32) int { return strings.Compare(e.ID(a), e.ID(b)) })
	members := ids(e.Market, g.Firms)
	g.ID = fmt.Sprintf("%016x", xxhash.Sum64String(tender.Join(members...)))
	g.OneOwner = e.Ties.OneOwner(members)
	return g
}

// weigh gives a group its evidence, its period and its score. Each half of the scale is ordered by how loyal the members
// are to each other, and how marked their conduct is.
func (g *Group) weigh(loyalty float64, findings ...finding) {
	// loyaltyWeight makes fifty loyal meetings count as much as conduct of one deviation.
	const loyaltyWeight = 0.25
	conduct := finding{from: lastDay}
	for _, f := range findings {
		if f.tested() {
			g.evidence = append(g.evidence, f.Evidence)
		}
		if f.Significant {
			conduct.cover(f)
			g.bearings = append(g.bearings, f.bearing)
		}
	}
	g.from, g.to = conduct.from, conduct.to
	if !g.Flagged || g.from > g.to {
		g.from, g.to = 0, lastDay
	}
	weight := loyaltyWeight*math.Log1p(loyalty) + conduct.strength
	g.Score = weight / (1 + weight) / 2
	if g.Flagged {
		g.Score += 0.5
	}
	g.Score = chance.Digits(g.Score, 4)
}
