package groups

import (
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// coBidding tests the group's average pair, and returns a member's meetings with the others, each weighed by loyalty.
func (e *Examiner) coBidding(comparisons float64) (tender.Evidence, float64) {
	var shared, expected, loyal, pairs float64
	e.eachPair(func(a, b, count int) {
		shared += float64(count)
		expected += e.Expected(e.members[a], e.members[b])
		loyal += float64(count) * e.loyalty(e.members[a], e.members[b], float64(count))
		pairs++
	})
	shared /= pairs
	expected /= pairs
	who := "they"
	if pairs > 1 {
		who = "the average pair of them"
	}
	seen := fmt.Sprintf("%s met in %s in all, where firms as busy would meet in %s", who, wording.Plural(int(math.Round(shared)), "tender"), chance.Count(expected))
	return chance.Evidence("co-bidding", shared, expected, chance.Among(comparisons, chance.Poisson(shared, expected)), seen), 2 * loyal / float64(len(e.members))
}

func eachYear(year int) int { return year }

func allYears(int) int { return 0 }

// closedRing counts the tenders in which the members met nobody else, which Wachs and Kertész (2019) call exclusivity.
// It sees a ring whose pairs meet too seldom to stand out, or that makes up much of its market. By chance, each bid
// would be a member's as often as the members' share of the bids of its period, which period gives for each year.
func (e *Examiner) closedRing(period func(year int) int, comparisons float64) tender.Evidence {
	own, all := map[int]float64{}, map[int]float64{}
	for _, firm := range e.members {
		for _, year := range e.years[firm] {
			own[period(year.year)] += year.contested
		}
	}
	for year, bids := range e.bids {
		all[period(year)] += bids
	}
	var contested, alone int
	var expected float64
	for _, at := range e.tenders {
		t := e.Tender(at)
		bids := float64(len(e.Amounts(t)))
		if bids < 2 || Crowded(e.Market, t) {
			continue
		}
		contested++
		if !t.Unlisted && int(bids) <= len(e.members) {
			share := min(own[period(int(t.Year))]/all[period(int(t.Year))], 1)
			expected += math.Pow(share, bids) / (1 - math.Pow(1-share, bids))
		}
	}
	for i := range e.rounds {
		if e.rounds[i].alone {
			alone++
		}
	}
	// The bidders of any one tender were alone in it, so the first does not count.
	p := chance.Among(comparisons, chance.Binomial(alone-1, contested, expected/float64(max(contested, 1))))
	return chance.Evidence("closed-ring", float64(alone), expected, p, fmt.Sprintf(
		"nobody but members bid in %d of the %s in which any of them had a rival, where firms as busy would be alone in %s",
		alone, wording.Plural(contested, "tender"), chance.Count(expected)))
}
