package score

import (
	"fmt"
	"math"
	"slices"
)

// DefaultBudget is the share of competitive tenders that may be flagged.
const DefaultBudget = 0.05

// MinAudited is the number of competitive tenders of the audit sample that can set a threshold, or test one.
const MinAudited = 40

// CheckBudget says what is wrong with a false-alarm budget, if anything.
func CheckBudget(budget float64) error {
	if !(budget > 0 && budget <= 0.5) {
		return fmt.Errorf("the false-alarm budget is %v: it must be a share above 0 and at most 0.5, such as 0.05 for 5%%", budget)
	}
	return nil
}

// ranks are scores of competitive tenders, ascending, each from trees that had not seen the tender.
type ranks []float64

// bar is the lowest of the scores that one more such tender exceeds with a chance of at most budget, however few they
// are: the ⌈(n+1)(1-budget)⌉th. With fewer than 1/budget - 1 scores there is none.
func (r ranks) bar(budget float64) (score float64, ok bool) {
	above := min(int(math.Floor(float64(len(r)+1)*budget+1e-9)), len(r))
	if above < 1 {
		return 0, false
	}
	return r[len(r)-above], true
}

// share maps a forest's vote onto the starter's scale, the share of competitive tenders below it. It rises strictly
// with the vote, so it keeps the order even beyond the highest of them.
func (r ranks) share(vote float64) float64 {
	below, _ := slices.BinarySearch(r, vote)
	low, high := 0.0, 1.0
	if below > 0 {
		low = r[below-1]
	}
	if below < len(r) {
		high = r[below]
	}
	if high == low {
		return 0
	}
	return (float64(below) + (vote-low)/(high-low)) / float64(len(r)+1)
}

func (r ranks) valid() bool {
	return slices.IsSorted(r) && (len(r) == 0 || r[0] >= 0 && r[len(r)-1] <= 1)
}
