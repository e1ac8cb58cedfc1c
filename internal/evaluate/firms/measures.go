package firms

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
)

// Columns are those of CSV and JSON Lines, which have a record for each method.
var Columns = []string{"protocol", "trained_on", "tested_on", "method", "accuracy", "lowest", "highest",
	"collusive", "competitive", "auc", "chance_auc", "runs", "collusive_plots", "competitive_plots"}

// luck is how often labels that mean nothing exceed the chance AUC.
const luck = 0.01

var (
	accuracy = evaluate.Rate("accuracy", "RIGHT %") // the mean of caught and cleared
	lowest   = evaluate.Rate("lowest", "LOWEST")    // accuracy in one run
	highest  = evaluate.Rate("highest", "HIGHEST")
	caught   = evaluate.Rate("collusive", "COLLUSIVE")
	cleared  = evaluate.Rate("competitive", "COMPETITIVE")
	auc      = evaluate.Number("auc", "AUC", 3)

	// A table has these in its title and its notes.
	chanceAUC        = evaluate.Number("chance_auc", "", 3)
	runCount         = evaluate.Count("runs", "")
	collusivePlots   = evaluate.Count("collusive_plots", "")
	competitivePlots = evaluate.Count("competitive_plots", "")
)

// summarise gives no figures unless every run has them: the runs that happen to have plots enough are no fair sample.
func summarise(p pairing, runs []outcome) (s *evaluate.Section, shortage string) {
	s = &evaluate.Section{Part: string(p.protocol), TrainedOn: names(p.learnOn), TestedOn: names(p.testOn)}
	s.Market = strings.Join(s.TrainedOn, " + ")
	if !slices.Equal(s.TrainedOn, s.TestedOn) {
		s.Market = fmt.Sprintf("trained on %s, tested on %s", s.Market, strings.Join(s.TestedOn, " + "))
	}
	var chance float64
	for _, run := range runs {
		if run.shortage != "" {
			return s, run.shortage
		}
		chance += run.chanceAUC
	}
	chance = min(chance/float64(len(runs)), 1)
	tested := runs[0].testPlots
	s.Title = fmt.Sprintf("%s, the first tested on %v plots", wording.Plural(len(runs), "run"), tested)
	for method := range runs[0].results {
		row := meanRow(runs, method)
		row.Figures = append(row.Figures, chanceAUC.Of(chance), runCount.Of(float64(len(runs))),
			collusivePlots.Of(float64(tested.Collusive)), competitivePlots.Of(float64(tested.Competitive)))
		s.Rows = append(s.Rows, row)
	}
	s.Notes = notes(p.protocol, s.Rows[0].Value(auc.Name), chance)
	return s, ""
}

// meanRow averages one method's results over the runs.
func meanRow(runs []outcome, method int) evaluate.Row {
	var sum result
	low, high := 1.0, 0.0
	for _, run := range runs {
		r := run.results[method]
		sum.caught += r.caught
		sum.cleared += r.cleared
		sum.auc += r.auc
		right := (r.caught + r.cleared) / 2
		low, high = min(low, right), max(high, right)
	}
	n := float64(len(runs))
	row := evaluate.Row{Method: runs[0].results[method].method, Figures: []evaluate.Figure{
		accuracy.Of((sum.caught/n + sum.cleared/n) / 2), lowest.Of(low), highest.Of(high),
		caught.Of(sum.caught / n), cleared.Of(sum.cleared / n), auc.Of(sum.auc / n),
	}}
	if math.IsNaN(sum.caught) {
		row.Detail = "too few tenders"
	}
	return row
}

func notes(protocol Protocol, cnnAUC, chance float64) []string {
	byLuck := fmt.Sprintf("Luck alone reaches AUC %.3f once in %.0f times.", chance, 1/luck)
	switch {
	case protocol == Paper:
		return []string{"Training and test plots share tenders, and may differ in their dots alone: these figures flatter."}
	case protocol == Strict:
		return []string{byLuck}
	case cnnAUC > chance:
		return []string{byLuck + " The CNN tells the suspects from the rest.", "That is no new evidence if the tenders were chosen for the pattern of their bids."}
	}
	return []string{byLuck + " The CNN does not tell the suspects from the rest, which does not clear them."}
}

func names(markets []labelled.Market) (names []string) {
	for _, m := range markets {
		names = append(names, m.Name)
	}
	return names
}
