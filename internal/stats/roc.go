package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

// ROC returns the share of false alarms and the share caught as the threshold falls through every score, from
// (0, 0) to (1, 1). Tied scores move together, and a NaN score ranks below all others. Without both classes there
// is no curve.
func ROC(scores []float64, collusive []bool) (falseAlarms, caught []float64) {
	if !slices.Contains(collusive, true) || !slices.Contains(collusive, false) {
		return nil, nil
	}
	scores, collusive = slices.Clone(scores), slices.Clone(collusive)
	for i, score := range scores {
		if math.IsNaN(score) {
			scores[i] = -math.MaxFloat64
		}
	}
	stat.SortWeightedLabeled(scores, collusive, nil)
	caught, falseAlarms, _ = stat.ROC(nil, scores, collusive, nil)
	return falseAlarms, caught
}

// AUC is the area under ROC: the chance that a collusive tender outscores a competitive one, a tie counting half.
// It is NaN without both classes.
func AUC(scores []float64, collusive []bool) float64 {
	falseAlarms, caught := ROC(scores, collusive)
	if len(caught) == 0 {
		return math.NaN()
	}
	return integrate.Trapezoidal(falseAlarms, caught)
}

// ChanceAUC is the AUC that scores unrelated to the labels exceed with probability p, given the size of each
// class. It is the normal approximation to the Mann-Whitney test, which ties only make stricter.
func ChanceAUC(collusive, competitive int, p float64) float64 {
	m, n := float64(collusive), float64(competitive)
	return 0.5 + math.Sqrt2*math.Erfcinv(2*p)*math.Sqrt((m+n+1)/(12*m*n))
}

// Tally counts flags by class. The zero value is ready.
type Tally struct {
	Collusive   int `json:"collusive"`
	Caught      int `json:"caught"` // collusive and flagged
	Competitive int `json:"competitive"`
	FalseAlarms int `json:"false_alarms"` // competitive and flagged
}

// Add counts one tender.
func (t *Tally) Add(collusive, flagged bool) {
	total, flags := &t.Competitive, &t.FalseAlarms
	if collusive {
		total, flags = &t.Collusive, &t.Caught
	}
	*total++
	if flagged {
		*flags++
	}
}

// CatchRate is the share of collusive tenders that were flagged. It is NaN without any.
func (t Tally) CatchRate() float64 { return float64(t.Caught) / float64(t.Collusive) }

// FalseAlarmRate is the share of competitive tenders that were flagged. It is NaN without any.
func (t Tally) FalseAlarmRate() float64 { return float64(t.FalseAlarms) / float64(t.Competitive) }

// Precision is the share of flags that would be right where this share of all tenders is rigged.
func (t Tally) Precision(prevalence float64) float64 {
	right := prevalence * t.CatchRate()
	return right / (right + (1-prevalence)*t.FalseAlarmRate())
}
