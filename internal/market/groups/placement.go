package groups

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// Honest firms that guess the mean alike bid alike, so a group is compared with one that leans this far, on the normal scale.
const honestPlacement = 0.4

// showsPlacement reports whether a tender is an average-bid auction with bids enough to have places among.
func showsPlacement(m *history.Market, t *history.Tender) bool {
	const leastBids = 5
	return t.AverageBid && len(m.Amounts(t)) >= leastBids
}

// placement says how near two of some ascending amounts lie in their order, against all pairs of them, on the normal
// scale. It goes by rank, since the spread of the bids differs from one such auction to the next.
func placement(amounts []float64, a, b *history.Seat) float64 {
	n := float64(len(amounts))
	apart := math.Abs(midRank(amounts, a.Own) - midRank(amounts, b.Own))
	nearer := max(apart*(2*n-apart)-n, 1) / (n * (n - 1)) // with half of the pairs that are as near
	return min(max(-chance.Deviate(nearer), -mostDeviate), mostDeviate)
}

func midRank(amounts []float64, place uint32) float64 {
	first, _ := slices.BinarySearch(amounts, amounts[place])
	last := int(place)
	for last+1 < len(amounts) && amounts[last+1] == amounts[place] {
		last++
	}
	return float64(first+last) / 2
}

// placedTogether asks whether the members send their bids to the same part of the range, which moves the mean that
// decides an average-bid auction (Conley and Decarolis, 2016).
func (e *Examiner) placedTogether() finding {
	rounds := e.where(func(r *round) bool { return r.placed.pairs > 0 })
	if len(rounds) == 0 {
		return finding{}
	}
	placed := func(r *round) float64 { return r.placed.mean() }
	s := clearest(rounds, func(r *round) float64 { return placed(r) - honestPlacement }, func(rounds []*round) float64 {
		// Ranks have no spread in common, so the pairs of k bids say at least as much as k - 1 independent ones.
		variance := mean(rounds, func(r *round) float64 { return 1 / float64(len(r.seats)-1) }) / float64(len(rounds))
		return chance.Beyond((mean(rounds, placed) - honestPlacement) / math.Sqrt(variance))
	})
	f := s.finding()
	f.strength = mean(s.rounds, placed)
	f.seen = fmt.Sprintf("in %s, all average-bid auctions, their bids typically lie nearer in order than %s of the pairs of bids there, where 50%% would be ordinary",
		s.which, wording.Percent(chance.Score(f.strength), 0))
	return e.state(f, "placed-together", chance.Score(f.strength), 0.5)
}

// winShare asks whether placing their bids together pays the members. Related firms often file their bids as one, and
// only those that move the award harm the buyer. It is asked only of a group whose placement is beyond chance, so it
// needs no further allowance for the search.
func (e *Examiner) winShare(placed finding) finding {
	if !placed.Significant {
		return finding{}
	}
	var rounds, wins int
	var expected float64
	for _, r := range e.between(placed.from, placed.to) {
		if r.placed.pairs > 0 {
			rounds++
			expected += float64(len(r.seats)) / float64(len(e.Amounts(r.Tender)))
			if r.won() {
				wins++
			}
		}
	}
	f := finding{own: chance.Binomial(wins, rounds, expected/float64(rounds)), from: placed.from, to: placed.to}
	f.Evidence = chance.Evidence("win-share", float64(wins), expected, chance.Among(1, f.own), fmt.Sprintf(
		"they won %d of those %d auctions, where their share of the bids would give %s", wins, rounds, chance.Count(expected)))
	return f
}
