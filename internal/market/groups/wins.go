package groups

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// record is how a member fared in the rounds that members won.
type record struct {
	rounds, wins int
	expected     float64 // under equal chances
}

func (e *Examiner) records() (records []record, won int) {
	records = make([]record, len(e.members))
	for _, r := range e.rounds {
		if _, winners := r.winner(); winners != 1 {
			continue
		}
		won++
		for _, s := range r.seats {
			own := &records[e.place(s)]
			own.rounds++
			own.wins += s.Wins()
			own.expected += 1 / float64(len(r.seats))
		}
	}
	return records, won
}

// standingLoser looks for a member that keeps bidding against the others and hardly ever wins, as one does that is there
// to make up the numbers. An honest weak firm is taken to have half of an equal chance.
func (e *Examiner) standingLoser(records []record) finding {
	const weakFirm = 0.5
	f, loser := finding{own: math.Inf(1)}, 0
	for i, own := range records {
		if own.rounds < leastPattern {
			continue
		}
		p := chance.Binomial(own.rounds-own.wins, own.rounds, 1-weakFirm*own.expected/float64(own.rounds))
		if p < f.own || p == f.own && e.Rank(e.members[i]) < e.Rank(e.members[loser]) {
			f.own, loser = p, i
		}
	}
	if math.IsInf(f.own, 1) {
		return finding{}
	}
	own := records[loser]
	f.own *= float64(len(records))
	f.seen = fmt.Sprintf("%s, the member that fares worst, won %d of its %s that a member won, where equal chances would give %s",
		wording.Firm(e.FirmName(e.members[loser])), own.wins, wording.Plural(own.rounds, "shared tender"), chance.Count(own.expected))
	return e.support(f, "standing-loser", float64(own.wins), own.expected)
}

// evenSplit asks whether the wins are shared out more evenly than lots would, by the lower tail of Pearson's statistic.
// Half a win is added to each difference, since wins are whole.
func (e *Examiner) evenSplit(records []record, won int) finding {
	var statistic, widest, members float64
	for _, own := range records {
		if own.rounds > 0 {
			difference := math.Abs(float64(own.wins) - own.expected)
			statistic += (difference + 0.5) * (difference + 0.5) / own.expected
			widest = max(widest, difference)
			members++
		}
	}
	if won < leastPattern {
		return finding{}
	}
	f := finding{own: distuv.ChiSquared{K: members - 1}.CDF(statistic), seen: fmt.Sprintf(
		"of the %s that a member won, no member's wins differ from an equal share by more than %.1f", wording.Plural(won, "shared tender"), max(math.Ceil(10*widest-1e-9), 0)/10)}
	return e.support(f, "even-split", statistic, members-1)
}
