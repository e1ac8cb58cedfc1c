package score

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	minAlike    = 10   // tenders of an award rule, or of a size, before the forest is trusted with them
	rangeMargin = 1.25 // how far beyond the spreads that it saw the forest is trusted
)

// sizeBands are the least numbers of bids of the sizes that count as alike.
var sizeBands = [...]float64{2, 3, 4, 7, 31}

// learned is one market's forest, with the limits of its experience and what sets its threshold.
type learned struct {
	Market     string      `json:"market"`
	Predictors screens.Set `json:"predictors"`
	Prices     bool        `json:"prices,omitempty"` // the predictors of price follow the screens
	Forest     []byte      `json:"forest"`
	Lesson     string      `json:"lesson"` // a digest of the examples and options that made it; empty in format 1

	AwardRules  []string            `json:"award_rules"`
	Sizes       [len(sizeBands)]int `json:"sizes"` // tenders learned from, by band
	LeastSpread float64             `json:"least_spread"`
	MostSpread  float64             `json:"most_spread"`

	// The votes for competitive tenders: out of bag for those that it learned from.
	Competitive ranks `json:"competitive"`
	HeldBack    ranks `json:"held_back"`
	Audited     ranks `json:"audited"`
	// OutOfBag holds, by AuditRank, the votes for the competitive tenders that it learned from, for a later audit to use.
	// AuditedThrough is the rank at which Audited ends. Earlier releases kept neither.
	OutOfBag       map[uint64]float64 `json:"out_of_bag,omitzero"`
	AuditedThrough uint64             `json:"audited_through,omitzero"`

	forest  *forest.Forest
	columns []int
}

// open checks what was read from a file, and makes it ready to score.
func (l *learned) open() (err error) {
	if l.forest, err = forest.Unmarshal(l.Forest); err != nil {
		return err
	}
	l.listColumns()
	if l.forest.Width() != len(l.columns) || l.forest.Classes() != 2 {
		return errors.New("the forest does not fit its predictors")
	}
	if !l.Competitive.valid() || !l.HeldBack.valid() || !l.Audited.valid() {
		return errors.New("the scores that set the threshold are out of order or range")
	}
	return nil
}

func (l *learned) listColumns() {
	l.columns = l.Predictors.Columns()
	if l.Prices {
		l.columns = append(slices.Clip(l.columns), priceDeviate, priceRatio, floorRatio)
	}
}

func sizeBand(p *screens.Predictors) int {
	band := len(sizeBands) - 1
	for band > 0 && p[screens.NbrBids] < sizeBands[band] {
		band--
	}
	return band
}

// unlike says how an assessable tender differs from all that the forest learned from, if it does. A forest gives a
// confident vote for anything, so it must not be asked about those.
func (l *learned) unlike(r *tender.Features) note {
	switch spread := spreadOf(&r.Predictors); {
	case !slices.Contains(l.AwardRules, awardRule(r)):
		return unseenRule
	case l.Sizes[sizeBand(&r.Predictors)] < minAlike:
		return unseenSize
	case spread*rangeMargin < l.LeastSpread || spread > l.MostSpread*rangeMargin:
		return unseenSpread
	}
	return 0
}

// appendRow appends the forest's input for one tender.
func (l *learned) appendRow(rows []float32, r *tender.Features, e *evidence) []float32 {
	for _, column := range l.columns {
		rows = append(rows, screens.Round(predictorOf(r, e, column)))
	}
	return rows
}

func (l *learned) score(vote float64) float64 { return l.Competitive.share(min(max(vote, 0), 1)) }

// auditedThrough takes in every tender where it is not known.
func (l *learned) auditedThrough() uint64 { return cmp.Or(l.AuditedThrough, math.MaxUint64) }

// threshold rests on the best evidence that is large enough for the budget: the audit sample, which alone verifies the
// rate; else the held-back competitive tenders; else those together with the out-of-bag ones. Else it is NaN.
func (l *learned) threshold(budget float64) (threshold float64, verified bool) {
	if vote, ok := l.Audited.bar(budget); ok && len(l.Audited) >= MinAudited {
		return l.score(vote), true
	}
	for _, evidence := range [...]ranks{l.HeldBack, l.Competitive} {
		if vote, ok := evidence.bar(budget); ok {
			return l.score(vote), false
		}
	}
	return math.NaN(), false
}
