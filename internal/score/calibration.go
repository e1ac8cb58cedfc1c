package score

import (
	"errors"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// leastThreshold is the score of an ordinary tender, which is no lead however quiet its market is.
const leastThreshold = 0.5

// calibration holds the scores of an audit's competitive tenders. They set the threshold in their market, for any budget
// that they are enough for.
type calibration struct {
	Market string `json:"market"`
	Scores ranks  `json:"scores"`
	// Through is the AuditRank at which the sample ended. The tenders beyond it can test the threshold.
	Through uint64 `json:"through"`
	// Of names the model as it was before any audit.
	Of string `json:"of"`
}

func (c *calibration) check() error {
	if c != nil && (len(c.Scores) < MinAudited || !c.Scores.valid()) {
		return errors.New("the audit's scores are too few, or out of order or range")
	}
	return nil
}

func (c *calibration) threshold(budget float64) (threshold float64, ok bool) {
	bar, ok := c.Scores.bar(budget)
	return max(bar, leastThreshold), ok
}

// calibrate lets the model's audit set both thresholds, if it was of this market. A file that names no market may well be.
func (j *judge) calibrate(market string) {
	c := j.content.Calibration
	if c == nil || market != c.Market && market != tender.DefaultMarket {
		return
	}
	threshold, ok := c.threshold(j.budget)
	if !ok { // a smaller budget must not flag more than a larger one
		j.starterThreshold = max(j.starterThreshold, slices.Max(c.Scores))
		j.threshold = max(j.threshold, slices.Max(c.Scores))
		return
	}
	j.auditedBudget = j.budget
	j.starterThreshold = threshold
	if !math.IsNaN(j.threshold) {
		j.threshold = threshold
	}
	j.starterNotes = assumedAudit.when(market != c.Market)
	j.forestNotes = j.forestNotes&^unverifiedForest | j.starterNotes
}

// auditedBar is a threshold that an audit has set, with the scores that set it.
type auditedBar struct {
	threshold float64
	scores    ranks
	through   uint64
	forest    bool // it holds only for the tenders that the forest scores
}

// auditedBar is nil where no audit has set the threshold.
func (j *judge) auditedBar() *auditedBar {
	if j.auditedBudget > 0 {
		c := j.content.Calibration
		return &auditedBar{threshold: j.starterThreshold, scores: c.Scores, through: c.Through}
	}
	if j.learned == nil || j.foreign {
		return nil
	}
	if _, verified := j.learned.threshold(j.budget); !verified {
		return nil
	}
	bar := &auditedBar{threshold: j.threshold, through: j.learned.auditedThrough(), forest: true}
	for _, vote := range j.learned.Audited {
		bar.scores = append(bar.scores, j.learned.score(vote))
	}
	return bar
}

// calibrated returns the model with another calibration. Its scores stay as they are.
func (m *Model) calibrated(c calibration) (*Model, error) {
	c.Of = m.id
	if m.content.Calibration != nil {
		c.Of = m.content.Calibration.Of
	}
	content := m.content
	content.Calibration = &c
	return content.seal()
}
