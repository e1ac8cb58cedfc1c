package tenders

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/report/tables"
)

// Columns are those of CSV and JSON Lines, which have a record for each figure.
var Columns = []string{"part", "market", "sample", "method", "predictors", "detail", "measure", "value"}

// Prevalence is the share of rigged tenders at which precision is stated.
const Prevalence = 0.02

var (
	tenderCount   = evaluate.Count("tenders", "TENDERS")
	unlabelled    = evaluate.Count("unlabelled", "NO LABEL")
	notAssessable = evaluate.Count("not_assessable", "NOT ASSESSABLE")
	fewBids       = evaluate.Count("two_or_three_bids", "2-3 BIDS")
	collusive     = evaluate.Count("collusive", "COLLUSIVE")
	competitive   = evaluate.Count("competitive", "COMPETITIVE")
	flaggedShare  = evaluate.Rate("flagged", "FLAGGED %")

	auc         = evaluate.Number("auc", "AUC", 3)
	correct     = evaluate.Rate("correct", "CORRECT %")
	deviation   = evaluate.Rate("correct_deviation", "SD")
	caught      = evaluate.Rate("caught", "CAUGHT %")
	cleared     = evaluate.Rate("cleared", "CLEARED %")
	falseAlarms = evaluate.Rate("false_alarms", "FALSE ALARMS %")
	precision   = evaluate.Rate("precision", "PRECISION %")
	change      = evaluate.Change("change", "CHANGE")

	caughtAlone      = evaluate.Rate("caught_alone", "CAUGHT ALONE %")
	falseAlarmsAlone = evaluate.Rate("false_alarms_alone", "ALARMS ALONE %")
	caughtByLowCV    = evaluate.Rate("caught_by_low_cv", "LOW CV %")

	importance     = evaluate.Rate("importance", "IMPORTANCE %")
	collusiveShare = evaluate.Rate("collusive_share", "COLLUSIVE %")
)

// Legend explains the columns that most tables share.
const Legend = `CAUGHT is the share of collusive tenders flagged, CLEARED the share of competitive ones not flagged, CORRECT their mean,
and SD its deviation over the repeats. PRECISION is the share of flags that would be right if 2% of tenders were rigged.
It rests on the count of false alarms, so it is rough where those are few: 100 means only that there was none.`

func sizes(ts tenders) []evaluate.Figure {
	c := ts.counts()
	return []evaluate.Figure{collusive.Of(float64(c.Collusive)), competitive.Of(float64(c.Competitive))}
}

func (o *outcome) figures(g group) []evaluate.Figure {
	return append(sizes(g.tenders),
		auc.Of(stat.Mean(o.aucs, nil)), correct.Of(o.correctRate()), deviation.Of(stat.StdDev(o.correct, nil)),
		caught.Of(o.CatchRate()), cleared.Of(1-o.FalseAlarmRate()), precision.Of(o.Precision(Prevalence)))
}

func newSection(m *Market, format string, args ...any) *evaluate.Section {
	return &evaluate.Section{Market: m.name, Title: fmt.Sprintf(format, args...)}
}

func addRow(section *evaluate.Section, g group, m method, figures ...evaluate.Figure) {
	section.Rows = append(section.Rows, evaluate.Row{
		Market: g.market.name, Sample: string(g.sample), Method: m.name, Predictors: m.predictors, Detail: g.detail, Figures: figures,
	})
}

// addCurve adds a curve to the group's chart.
func addCurve(section *evaluate.Section, g group, m method, o *outcome) {
	if n := len(section.Charts); n == 0 || section.Charts[n-1].Subject != g.String() {
		section.Charts = append(section.Charts, evaluate.Chart{Subject: g.String()})
	}
	chart := &section.Charts[len(section.Charts)-1]
	chart.Curves = append(chart.Curves, evaluate.Curve{Name: strings.TrimSpace(m.name + " " + m.predictors), AUC: stat.Mean(o.aucs, nil), Caught: o.mean(o.curve)})
}

// paperTable is the paper's table: a line for each sample, and a correct rate for each of so many methods.
func paperTable(methods int) func([]evaluate.Row) *tables.Sheet {
	return func(rows []evaluate.Row) *tables.Sheet {
		headings := each(rows[:methods], func(r evaluate.Row) string { return cmp.Or(r.Predictors, strings.ToUpper(r.Method)) })
		sheet := tables.NewSheet(append([]string{"SAMPLE", collusive.Heading, competitive.Heading}, headings...)...)
		for line := range slices.Chunk(rows, methods) {
			sheet.Add(append([]string{line[0].Sample, line[0].Cell(collusive), line[0].Cell(competitive)},
				each(line, func(r evaluate.Row) string { return r.Cell(correct) })...)...)
		}
		return sheet
	}
}
