package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	onlyALead   = "this is a lead to check, not proof of collusion"
	mostDrivers = 3
	// leastCitedOdds is what about a quarter of competitive tenders reach. Weaker evidence is no reason for a flag.
	leastCitedOdds = 1
)

// explainStarter gives the evidence that speaks for a flag, the strongest first. Each one's contribution is the
// log-odds of the score that it would give by itself.
func (j *judge) explainStarter(r *tender.Features, e *evidence, a *tender.Assessment) {
	s, p := &j.content.Starter, &r.Predictors
	rivals := s.rivals(e)
	type kind struct {
		predictor int
		odds      float64
	}
	kinds := [...]kind{
		{priceDeviate, priceOdds(e)},
		{closest(p), rivals.logOdds(e.closeness)},
		{screens.RDALT, s.GapWeight * e.gap / rivals.Scale},
	}
	slices.SortStableFunc(kinds[:], func(x, y kind) int { return cmp.Compare(y.odds, x.odds) })
	a.Reasons = make([]string, 0, len(kinds)+2)
	for rank, k := range kinds {
		switch {
		case !(k.odds > 0), rank > 0 && k.odds < leastCitedOdds:
		case k.predictor == priceDeviate:
			drivePrice(a, e, k.odds)
		case k.predictor == screens.RDALT:
			j.drive(a, j.gapReason(p), p, k.predictor, k.odds)
		default:
			j.drive(a, j.closenessReason(p, e), p, k.predictor, k.odds)
		}
	}
	if len(a.Reasons) == 0 { // only under a budget so large that two bids can be flagged without a price
		a.Reasons = append(a.Reasons, rangeReason(p))
	}
	conclude(r, a)
}

// closest names the screen that shows a tender's closeness best.
func closest(p *screens.Predictors) int {
	if p[screens.Median3CV] < p[screens.CV] {
		return screens.Median3CV
	}
	return screens.CV
}

// explainForest names the predictors that added most to the forest's vote, the strongest of each aspect. It passes over
// those that an investigator could not check: one that is undefined, or a price that is not high. It uses up the credits.
func (j *judge) explainForest(r *tender.Features, e *evidence, credits []float64, a *tender.Assessment) {
	l, p := j.learned, &r.Predictors
	a.Reasons = append(make([]string, 0, mostDrivers+3), fmt.Sprintf(
		"it is more like the tenders that were found collusive than %.0f%% of the competitive ones are", math.Floor(100*a.Score)))
	for len(a.Drivers) < mostDrivers {
		strongest := slices.Max(credits)
		if !(strongest > 0) {
			break
		}
		at := slices.Index(credits, strongest)
		predictor := l.columns[at]
		switch {
		case predictor >= priceDeviate && e.price.Deviate > 0:
			drivePrice(a, e, strongest)
		case predictor < priceDeviate && !math.IsNaN(p[predictor]):
			w := &phrasings[predictor]
			j.drive(a, w.subject+" is "+w.format(p[predictor])+j.versus(predictor), p, predictor, strongest)
		default:
			credits[at] = 0
			continue
		}
		for i, column := range l.columns {
			if phrasings[column].aspect == phrasings[predictor].aspect {
				credits[i] = 0
			}
		}
	}
	conclude(r, a)
}

func (j *judge) drive(a *tender.Assessment, reason string, p *screens.Predictors, predictor int, contribution float64) {
	a.Reasons = append(a.Reasons, reason)
	a.Drivers = append(a.Drivers, tender.Driver{
		Predictor: screens.Name(predictor), Value: p[predictor], MarketMedian: j.baseline.Median(predictor), Contribution: contribution,
	})
}

// drivePrice adds the reason and the driver for a price above the usual one.
func drivePrice(a *tender.Assessment, e *evidence, contribution float64) {
	won := math.Exp(float64(e.observed.Level))
	usual := won / math.Exp(e.price.Excess)
	var reason string
	switch {
	case e.observed.Basis == price.Amount:
		reason = fmt.Sprintf("the winning bid is %s above those of this market's comparable tenders", percent(won/usual-1))
	case e.price.Surveyed:
		reason = fmt.Sprintf("the winning bid is %s of the %v, where this market's comparable tenders are won at about %s", percent(won), e.observed.Basis, percent(usual))
	default:
		reason = fmt.Sprintf("the winning bid is %s above the estimate", percent(won-1))
	}
	a.Reasons = append(a.Reasons, reason)
	a.Drivers = append(a.Drivers, tender.Driver{Predictor: tender.PricePredictor, Value: rounded(won), MarketMedian: rounded(usual), Contribution: contribution})
}

func conclude(r *tender.Features, a *tender.Assessment) {
	var sentence string
	a.Subgroup, sentence = subgroup(r, a.OnPriceAlone())
	if sentence != "" {
		a.Reasons = append(a.Reasons, sentence)
	}
	a.Reasons = append(a.Reasons, onlyALead)
}

func rangeReason(p *screens.Predictors) string {
	if p[screens.SPD] == 0 {
		return fmt.Sprintf("the %.0f bids are identical", p[screens.NbrBids])
	}
	return fmt.Sprintf("the %.0f bids lie within %s of each other", p[screens.NbrBids], percent(p[screens.SPD]))
}

// closenessReason compares the range with the market's where that shows the closeness. It does not where most of the
// market is rigged, or where an outsider's bid widens the range.
func (j *judge) closenessReason(p *screens.Predictors, e *evidence) string {
	if p[screens.SPD] < j.baseline.Median(screens.SPD)/2 || p[screens.SPD] == 0 || j.baseline == nil && p[screens.SPD] < usualSpread {
		return rangeReason(p) + j.versus(screens.SPD)
	}
	rivals := j.baseline.rivalSpread() * math.Exp(-j.content.Starter.rivals(e).Centre)
	return fmt.Sprintf("the %d bids lie close together: they typically stray %s from their mean, where rivals' bids would stray about %s",
		e.bids, percent(spreadOf(p)), percent(rivals))
}

func (j *judge) gapReason(p *screens.Predictors) string {
	if losersTie(p) {
		return fmt.Sprintf("the %.0f losing bids are identical and %s above the lowest, as cover bids would be", p[screens.NbrBids]-1, percent(p[screens.DIFFP]))
	}
	reason := fmt.Sprintf("the second bid is %s above the lowest, which is %s times the usual step between the losing bids",
		percent(p[screens.DIFFP]), number(p[screens.RDALT]))
	if p[screens.RDALT] > j.baseline.Median(screens.RDALT) {
		return reason + j.versus(screens.RDALT)
	}
	return reason
}

// versus is the clause that gives the market's median, where there is one.
func (j *judge) versus(predictor int) string {
	median := j.baseline.Median(predictor)
	if math.IsNaN(median) {
		return ""
	}
	return "; this market's median is " + phrasings[predictor].format(median)
}
