package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	onlyALead   = "this is a lead to check, not proof of collusion"
	mostDrivers = 3
)

// explainStarter gives each predictor's contribution as the log-odds that it adds to the score of a tender whose spread
// and gap are those of a typical competitive one.
func (j *judge) explainStarter(r *tender.Features, a *tender.Assessment) {
	p, s := &r.Predictors, j.content.Starter
	closeness := func(predictor int) float64 {
		return (-math.Log(rounded(p[predictor])+leastCV) - j.tightness - s.Centre) / s.Scale
	}
	a.Reasons = make([]string, 0, 5)
	a.Drivers = make([]tender.Driver, 0, mostDrivers)
	a.Reasons = append(a.Reasons, j.rangeReason(p))
	if p[screens.NbrBids] < 4 {
		j.drive(a, p, screens.CV, closeness(screens.CV))
	} else {
		j.drive(a, p, screens.CV, closeness(screens.CV)/2)
		j.drive(a, p, screens.Median3CV, closeness(screens.Median3CV)/2)
		if p[screens.Median3CV] < p[screens.CV]*0.75 { // most bids are closer than the range suggests
			a.Reasons = append(a.Reasons, j.predictorReason(p, screens.Median3CV))
		}
	}
	gap := gapOf(p)
	j.drive(a, p, screens.RDALT, s.GapWeight*gap/s.Scale)
	slices.SortStableFunc(a.Drivers, func(x, y tender.Driver) int { return cmp.Compare(y.Contribution, x.Contribution) })
	switch {
	case len(a.Drivers) > 0 && a.Drivers[0].Predictor == screens.Name(screens.RDALT):
		a.Reasons = slices.Insert(a.Reasons, 0, j.gapReason(p))
	case gap > math.Ln2:
		a.Reasons = append(a.Reasons, j.gapReason(p))
	}
	conclude(r, a)
}

// explainForest names the predictors that added most to the forest's vote, the strongest of each aspect.
func (j *judge) explainForest(r *tender.Features, a *tender.Assessment) {
	l := j.learned
	var space [screens.Count]float32
	credits := make([]float64, len(l.columns))
	l.forest.Contributions(l.appendRow(space[:0], r), credits)
	a.Reasons = append(make([]string, 0, mostDrivers+3), j.rangeReason(&r.Predictors))
	for len(a.Drivers) < mostDrivers {
		strongest := slices.Max(credits)
		if !(strongest > 0) {
			break
		}
		predictor := l.columns[slices.Index(credits, strongest)]
		j.drive(a, &r.Predictors, predictor, strongest)
		if predictor != screens.SPD {
			a.Reasons = append(a.Reasons, j.predictorReason(&r.Predictors, predictor))
		}
		for i, column := range l.columns {
			if phrasings[column].aspect == phrasings[predictor].aspect {
				credits[i] = 0
			}
		}
	}
	conclude(r, a)
}

func (j *judge) drive(a *tender.Assessment, p *screens.Predictors, predictor int, contribution float64) {
	if contribution > 0 {
		a.Drivers = append(a.Drivers, tender.Driver{
			Predictor: screens.Name(predictor), Value: p[predictor], MarketMedian: j.baseline.Median(predictor), Contribution: contribution,
		})
	}
}

func conclude(r *tender.Features, a *tender.Assessment) {
	var sentence string
	a.Subgroup, sentence = subgroup(r)
	if sentence != "" {
		a.Reasons = append(a.Reasons, sentence)
	}
	a.Reasons = append(a.Reasons, onlyALead)
}

func (j *judge) rangeReason(p *screens.Predictors) string {
	if p[screens.SPD] == 0 {
		return fmt.Sprintf("the %.0f bids are identical: their range is 0%%%s", p[screens.NbrBids], j.versus(screens.SPD))
	}
	return fmt.Sprintf("the %.0f bids lie within %s of each other%s", p[screens.NbrBids], percent(p[screens.SPD]), j.versus(screens.SPD))
}

func (j *judge) gapReason(p *screens.Predictors) string {
	if losersTie(p) {
		return fmt.Sprintf("the %.0f losing bids are identical and %s above the lowest, as cover bids would be", p[screens.NbrBids]-1, percent(p[screens.DIFFP]))
	}
	return fmt.Sprintf("the second bid is %s above the lowest, which is %s times the usual step between the losing bids%s",
		percent(p[screens.DIFFP]), number(p[screens.RDALT]), j.versus(screens.RDALT))
}

func (j *judge) predictorReason(p *screens.Predictors, predictor int) string {
	w := &phrasings[predictor]
	if math.IsNaN(p[predictor]) {
		return w.subject + " is undefined, since the bids are tied or too few" + j.versus(predictor)
	}
	return w.subject + " is " + w.format(p[predictor]) + j.versus(predictor)
}

// versus is the clause that gives the market's median, where there is one.
func (j *judge) versus(predictor int) string {
	median := j.baseline.Median(predictor)
	if math.IsNaN(median) {
		return ""
	}
	return "; this market's median is " + phrasings[predictor].format(median)
}
