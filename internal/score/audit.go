package score

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// IntervalLevel is that of a false-alarm rate's interval.
const IntervalLevel = 0.95

// minMeasured competitive tenders give a rate. With fewer, even none flagged leaves a rate of one in six possible.
const minMeasured = 20

// Rate is a share of competitive tenders that are flagged, with its interval.
type Rate struct{ Share, Low, High float64 }

// Flags counts some tenders, and those of them that are flagged.
type Flags struct{ Tenders, Flagged int }

func (f *Flags) add(flagged bool) {
	f.Tenders++
	if flagged {
		f.Flagged++
	}
}

// Audit is what a market's audit sample says of the model in use.
type Audit struct {
	Market, Model string
	Budget        float64
	// Size is how many of the drawn tenders count. The four counts of Flags add up to it.
	Size                                             int
	Competitive, Collusive, Inconclusive, Unreviewed Flags
	// Rate is nil where the sample gives none. It is Expected where the sample set the threshold, and so cannot test it.
	Rate     *Rate
	Expected bool

	judge   judge
	reviews []Review // each with the score of a model that had not seen it
	bar     *auditedBar
	// tested are the competitive tenders that can test the threshold, and gaps the unreviewed ones among which they lie.
	tested, gaps Flags
	// Of the competitive tenders, taught are judged out of bag, and unjudged cannot be.
	taught, unjudged int
	outdated         int // have another model's score
}

// Audit measures the scorer's model on a market's sample.
func (s Scorer) Audit(market string, sample *Sample) *Audit {
	a := &Audit{Market: market, Model: s.Model.id, Budget: s.Budget, Size: sample.size, judge: s.Model.judge(market, nil, s.Budget)}
	a.bar = a.judge.auditedBar()
	for _, r := range sample.reviews() {
		a.add(r)
	}
	switch {
	case a.Size == 0 || a.outdated > 0:
	case a.bar != nil && a.tested.Tenders < MinAudited:
		a.Rate = a.bar.expected()
		a.Expected = true
	case a.tested.Tenders >= minMeasured:
		a.Rate = a.measured()
	}
	return a
}

func (a *Audit) add(r Review) {
	if !a.judge.gave(r) {
		a.outdated++
	}
	score, taught := a.judge.unseenScore(r)
	judged := !math.IsNaN(score)
	if judged {
		r.Score = score
		a.reviews = append(a.reviews, r)
	}
	flagged := r.Score > r.Threshold
	tests := judged && (a.bar == nil || AuditRank(r.Key) > a.bar.through)
	switch r.Label {
	case tender.Collusive:
		a.Collusive.add(flagged)
	case tender.Inconclusive:
		a.Inconclusive.add(flagged)
	case tender.Competitive:
		a.Competitive.add(flagged)
		if tests {
			a.tested.add(flagged)
		}
		if !judged {
			a.unjudged++
		} else if taught {
			a.taught++
		}
	default:
		a.Unreviewed.add(flagged)
		if tests {
			a.gaps.add(flagged)
		}
	}
}

// gave reports whether a score is of this model and this budget.
func (j *judge) gave(r Review) bool {
	return r.Model == j.id && (r.Threshold == j.starterThreshold || j.learned != nil && r.Threshold == j.threshold)
}

// unseenScore is a tender's score by the trees that did not learn from it, since a forest hardly ever flags what it was
// taught is competitive. It is NaN where the forest may have learned from the tender and kept no record.
func (j *judge) unseenScore(r Review) (score float64, taught bool) {
	if j.learned == nil || j.foreign || math.IsNaN(j.threshold) || HeldBack(r.Key) {
		return r.Score, false
	}
	if j.learned.OutOfBag == nil {
		return math.NaN(), false
	}
	if vote, taught := j.learned.OutOfBag[AuditRank(r.Key)]; taught {
		return j.learned.score(vote), true
	}
	return r.Score, false
}

// measured widens the interval by the verdicts on the unreviewed tenders that would move each end furthest, so that it
// holds whichever tenders a reviewer chose to pass over.
func (a *Audit) measured() *Rate {
	flagged, n := a.tested.Flagged, a.tested.Tenders
	low, _ := stats.ShareInterval(flagged, n+a.gaps.Tenders-a.gaps.Flagged, IntervalLevel)
	_, high := stats.ShareInterval(flagged+a.gaps.Flagged, n+a.gaps.Flagged, IntervalLevel)
	return &Rate{float64(flagged) / float64(n), low, high}
}

// expected is the rate among the competitive tenders that did not set the threshold.
func (b *auditedBar) expected() *Rate {
	n := len(b.scores)
	above, level := 0, 0
	for _, score := range b.scores {
		if score > b.threshold {
			above++
		} else if score == b.threshold {
			level++
		}
	}
	if level == 1 { // the threshold is one tender's score, and a further tender is as likely to take any place among them
		low, high := stats.TailInterval(above+1, n, IntervalLevel)
		return &Rate{float64(above+1) / float64(n+1), low, high}
	}
	low, high := stats.ShareInterval(above, n, IntervalLevel)
	return &Rate{float64(above) / float64(n), low, high}
}

// CalibrationError says why an audit cannot set the threshold.
type CalibrationError struct{ Cause string }

func (e *CalibrationError) Error() string { return "the audit cannot set the threshold: " + e.Cause }

// Proposal is the threshold that an audit would set.
type Proposal struct {
	Threshold float64
	// Rate is what to expect of it.
	Rate *Rate
	// Collusive is how it does on the sample's tenders that were found collusive.
	Collusive Flags

	model       *Model
	calibration calibration
}

// Propose fails with a *CalibrationError.
func (a *Audit) Propose() (*Proposal, error) {
	p := &Proposal{model: a.judge.Model, calibration: calibration{Market: a.Market}}
	c := &p.calibration
	for _, r := range a.reviews {
		c.Through = max(c.Through, AuditRank(r.Key))
		if r.Label == tender.Competitive {
			c.Scores = append(c.Scores, r.Score)
		}
	}
	slices.Sort(c.Scores)
	if cause := a.obstacle(c); cause != "" {
		return nil, &CalibrationError{cause}
	}
	p.Threshold, _ = c.threshold(a.Budget)
	p.Rate = (&auditedBar{threshold: p.Threshold, scores: c.Scores}).expected()
	for _, r := range a.reviews {
		if r.Label == tender.Collusive {
			p.Collusive.add(r.Score > p.Threshold)
		}
	}
	return p, nil
}

func (a *Audit) obstacle(c *calibration) string {
	threshold, enough := c.threshold(a.Budget)
	switch {
	case a.outdated > 0:
		return "the sample is still to be scored by the model in use"
	case len(c.Scores) < MinAudited || !enough:
		needed := max(MinAudited, int(math.Ceil(1/a.Budget))-1)
		return fmt.Sprintf("that takes %d competitive tenders at a budget of %s, and it has %d", needed, percent(a.Budget), len(c.Scores))
	case a.Unreviewed.Tenders > 0:
		return fmt.Sprintf("of the first %d tenders drawn, %d must still be reviewed", a.Size, a.Unreviewed.Tenders)
	case a.bar != nil && a.tested.Tenders == 0 && (threshold == a.bar.threshold || len(c.Scores) == len(a.bar.scores)):
		return "it has set it already"
	}
	return ""
}

// Model returns the model in use with the proposed threshold.
func (p *Proposal) Model() (*Model, error) { return p.model.calibrated(p.calibration) }
