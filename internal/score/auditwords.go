package score

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/wording"
)

func (r *Rate) String() string {
	return fmt.Sprintf("%s (%s)", wording.Percent(r.Share, 1), r.Interval())
}

// Interval words the rate's interval.
func (r *Rate) Interval() string {
	return fmt.Sprintf("%s interval %s to %s", wording.Percent(IntervalLevel, 0), wording.Percent(r.Low, 1), wording.Percent(r.High, 1))
}

// Sentences say what the audit shows, the rate or the cause of its absence first.
func (a *Audit) Sentences() []string {
	if a.Size == 0 {
		return []string{"there is no false-alarm rate yet: the sample counts from its first tender on, as far as it has been reviewed"}
	}
	if a.outdated > 0 {
		return []string{fmt.Sprintf("there is no false-alarm rate yet: the trainer has still to score %s of the sample with the model and budget in use",
			wording.Plural(a.outdated, "tender"))}
	}
	sentences := append(a.rateSentences(), a.makeup())
	say := func(holds bool, format string, args ...any) {
		if holds {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	measured := a.Rate != nil && !a.Expected
	say(measured && a.gaps.Tenders > 0, "the interval allows for any verdicts on the unreviewed tenders")
	say(measured && a.Inconclusive.Flagged > 0, "the rate leaves out the inconclusive tenders, of which the model flags %d, so it is too low if those are competitive",
		a.Inconclusive.Flagged)
	say(a.taught > 0, "the model learned from %d of the competitive tenders, so each of those is judged by the trees that had not seen it", a.taught)
	say(a.unjudged > 0, "the model is of an earlier release and does not say which tenders it learned from, so the rate leaves out %s that it may have seen",
		wording.Plural(a.unjudged, "competitive tender"))
	say(a.Rate != nil && a.Collusive.Tenders > 0, "of the %s found collusive, the model flags %d", wording.Plural(a.Collusive.Tenders, "tender"), a.Collusive.Flagged)
	return sentences
}

func (a *Audit) rateSentences() []string {
	tested := wording.Plural(a.tested.Tenders, "competitive tender")
	switch {
	case a.Rate == nil:
		return []string{fmt.Sprintf("there is no false-alarm rate yet: that takes %d competitive tenders, and the sample has %d", minMeasured, a.tested.Tenders)}
	case a.Expected:
		others := "further competitive tenders"
		if a.bar.forest {
			others += " that the forest scores"
		}
		return []string{
			fmt.Sprintf("the false-alarm rate to expect among %s is %v", others, a.Rate),
			fmt.Sprintf("that is no measurement: the threshold was set on %d competitive tenders of this sample, so they cannot test it; %d further ones can, and %d have been reviewed",
				len(a.bar.scores), MinAudited, a.tested.Tenders),
		}
	case a.bar != nil:
		tested += " that were drawn after those that set its threshold"
	}
	return []string{fmt.Sprintf("the false-alarm rate is %v: the model flags %d of the %s", a.Rate, a.tested.Flagged, tested), a.againstBudget()}
}

func (a *Audit) againstBudget() string {
	relation := "is consistent with"
	if a.Rate.Low > a.Budget {
		relation = "is clearly above"
	} else if a.Rate.High < a.Budget {
		relation = "is clearly below"
	}
	return fmt.Sprintf("that %s the budget of %s", relation, percent(a.Budget))
}

func (a *Audit) makeup() string {
	text := fmt.Sprintf("the sample is the first %s drawn: %d competitive, %d collusive",
		wording.Plural(a.Size, "tender"), a.Competitive.Tenders, a.Collusive.Tenders)
	if a.Inconclusive.Tenders > 0 {
		text += fmt.Sprintf(", %d inconclusive", a.Inconclusive.Tenders)
	}
	if a.Unreviewed.Tenders > 0 {
		text += fmt.Sprintf(", %d unreviewed", a.Unreviewed.Tenders)
	}
	return text
}

// Sentences say what setting the threshold would do.
func (p *Proposal) Sentences() []string {
	sentences := []string{fmt.Sprintf("set on the sample's %d competitive tenders, the threshold is %s, and the false-alarm rate to expect among further ones is %v",
		len(p.calibration.Scores), wording.Fixed(p.Threshold, 3), p.Rate)}
	if p.Collusive.Tenders > 0 {
		sentences = append(sentences, fmt.Sprintf("that threshold flags %d of the %s found collusive", p.Collusive.Flagged, wording.Plural(p.Collusive.Tenders, "tender")))
	}
	return sentences
}
