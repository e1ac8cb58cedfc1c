package trainer

import (
	"context"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// mostFirmDrift is for a firm's or a group's score. It is half of 0.01, since the CNN's part is left out here.
	mostFirmDrift = 0.005
	// mostRounds bounds the reviews that search for the few scores that matter. After them, all are replaced.
	mostRounds = 4
)

// firmCheck finds the scores whose drift, however small, changes what is said of a firm or a group. Those rest on sums
// of scores, and a sum may lie at any distance from its threshold, so no limit on drift is safe. It therefore reviews
// the market both ways.
type firmCheck struct {
	history         *history
	scorer          score.Scorer
	right, standing market.Book
	drifted         map[*heldTender]bool
}

func (t *trainer) newFirmCheck(h *history, right score.Scorer) *firmCheck {
	book := market.Book{Links: &t.links, Cores: max(1, runtime.GOMAXPROCS(0)/2)} // the rest are for tenders' flags
	return &firmCheck{history: h, scorer: right, right: book, standing: book, drifted: map[*heldTender]bool{}}
}

// add takes each tender's right score. One that has not merely drifted stands, or soon will.
func (c *firmCheck) add(held *heldTender, right *tender.Score, d difference) {
	c.right.Add(right)
	stands := *right
	if d == drifted {
		c.drifted[held] = true
		stands.Score = held.standing.score
		stands.Version = tender.Version{}
	}
	c.standing.Add(&stands)
}

// decisive lists drifted tenders, such that once their scores are replaced all firms and groups are as they should be.
func (c *firmCheck) decisive(ctx context.Context) (tenders []*heldTender, err error) {
	if !c.right.HasFirms() {
		return nil, nil
	}
	review := c.right.Review(c.history.name)
	right, err := review.Outcomes(ctx)
	if err != nil {
		return nil, err
	}
	for range mostRounds {
		standing, err := c.standing.Review(c.history.name).Outcomes(ctx)
		if err != nil {
			return nil, err
		}
		firms := slices.Concat(unmatched(right, standing), unmatched(standing, right))
		if len(firms) == 0 {
			return tenders, nil
		}
		theirs := c.takeDrifted(review, firms)
		if len(theirs) == 0 {
			break
		}
		tenders = append(tenders, theirs...)
		if err := eachScore(ctx, theirs, c.scorer, c.mend); err != nil {
			return nil, err
		}
	}
	return slices.AppendSeq(tenders, maps.Keys(c.drifted)), nil
}

func (c *firmCheck) mend(_ *heldTender, right *tender.Score) error {
	right.Version.Activation++ // so that it outranks the zero version in any case
	c.standing.Add(right)
	return nil
}

// takeDrifted returns the drifted tenders of some firms, which then count as drifted no longer.
func (c *firmCheck) takeDrifted(review *market.Review, firms []string) (tenders []*heldTender) {
	for _, firm := range slices.Compact(slices.Sorted(slices.Values(firms))) {
		for _, key := range review.TendersOf(firm) {
			if held := c.history.byKey[key.String()]; c.drifted[held] {
				delete(c.drifted, held)
				tenders = append(tenders, held)
			}
		}
	}
	return tenders
}

// unmatched lists the firms of the outcomes that have no like among the others.
func unmatched(outcomes, others map[string]market.Outcome) (firms []string) {
	for id, outcome := range outcomes {
		other, ok := others[id]
		if !ok || other.Status != outcome.Status || math.Abs(other.Score-outcome.Score) > mostFirmDrift {
			firms = append(firms, outcome.Firms...)
		}
	}
	return firms
}
