package groups

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/wording"
)

const (
	// Firms with like costs bid alike, so a group is compared with honest firms that lean this far, on the normal scale.
	honestCloseness = 0.5
	marginWeight    = 0.5
	// leastPattern is the fewest rounds in which a pattern of margins or wins is looked for.
	leastPattern = 8
)

// closeBids looks at the members' own bids, which an outsider's bid hides from a tender's score. Cover bids lie close
// together, yet leave the chosen winner a safe margin, which firms that merely have like costs do not. Where members bid as
// near to outsiders as to each other, the trade's prices are close, and that is no sign.
func (e *Examiner) closeBids() finding {
	rounds := e.where(func(r *round) bool { return e.showsCover(r.at) })
	if len(rounds) == 0 {
		return finding{}
	}
	s := clearest(rounds, func(r *round) float64 { return e.cover(r) - honestCloseness }, e.chanceOfCover)
	near := chance.Score(mean(s.rounds, func(r *round) float64 { return r.inner.mean() }))
	usual := chance.Score(usualCloseness(s.rounds))
	f := s.finding()
	f.strength = mean(s.rounds, e.cover)
	f.seen = fmt.Sprintf("in %s their bids typically lie closer together than %s of the market's rival bids, where %s would be ordinary",
		s.which, wording.Percent(near, 0), wording.Percent(usual, 0))
	var trios, apart int
	for _, r := range s.rounds {
		if margin, ok := e.margin(r); ok {
			trios++
			if margin > 0 {
				apart++
			}
		}
	}
	if trios > 0 {
		f.seen += fmt.Sprintf(", and the lowest stands apart from the next two in %d of %d, where half would", apart, trios)
	}
	return e.state(f, "close-bids", near, usual)
}

func (e *Examiner) cover(r *round) float64 {
	margin, _ := e.margin(r)
	return r.inner.mean() + marginWeight*margin
}

func (e *Examiner) chanceOfCover(rounds []*round) float64 {
	var variance float64
	for _, r := range rounds {
		variance += r.inner.variance()
		if _, ok := e.margin(r); ok {
			variance += marginWeight * marginWeight
		}
	}
	excess := mean(rounds, e.cover) - usualCloseness(rounds) - honestCloseness
	return chance.Beyond(excess * float64(len(rounds)) / math.Sqrt(variance))
}

// usualCloseness is that of the members' bids to outsiders', drawn towards the ordinary, and never below it.
func usualCloseness(rounds []*round) float64 {
	outer := closeness{pairs: 4}
	for _, r := range rounds {
		outer.sum += r.outer.sum
		outer.pairs += r.outer.pairs
	}
	return max(outer.mean(), 0)
}

// margin says where the members' second bid lies between their first and their third. Among rivals it lies anywhere about
// evenly, which gives a mean of 0 and a deviation of 1. It is 0, and not ok, without three bids that span a range.
func (e *Examiner) margin(r *round) (margin float64, ok bool) {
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

// nearTies looks at the winning margins where members made the two lowest bids. Among rivals the narrowest margins are
// the commonest, since a firm that never nearly lost would raise its bids (Chassang and others, 2022). So of the margins
// up to any width, at least half lie within half of it.
func (e *Examiner) nearTies() finding {
	var margins []float64
	for _, r := range e.rounds {
		if r.LowestPrice && !r.price.atFloor && r.seats[0].Own == 0 && r.seats[0].Wins() > 0 && r.seats[1].Own == 1 && !math.IsNaN(r.Facts.Gap) {
			margins = append(margins, r.Facts.Gap)
		}
	}
	if len(margins) < leastPattern {
		return finding{}
	}
	slices.Sort(margins)
	width := stats.Quantile(margins, 0.75)
	var within, narrow int
	for _, margin := range margins {
		if margin <= width {
			within++
		}
		if margin <= width/2 {
			narrow++
		}
	}
	f := finding{own: chance.Binomial(within-narrow, within, 0.5), seen: fmt.Sprintf(
		"of the %d tenders in which one member beat another by up to %s, the margin was within half of that in %d, where rivals would give %d or more",
		within, wording.ShortPercent(width), narrow, within/2)}
	return e.support(f, "near-ties", float64(narrow), float64(within)/2)
}
