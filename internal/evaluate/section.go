package evaluate

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// Section is one table of an evaluation.
type Section struct {
	Part   Part
	Market string // empty where the rows are of several
	Title  string
	Rows   []Row
	Charts []Chart
	// Notes help to read the rows. Skipped says what was not measured, and why.
	Notes, Skipped []string

	// sheet lays the rows out for people. Where it is nil, each gets a line.
	sheet func([]Row) *tables.Sheet
}

// Row is what was measured of one method on some tenders.
type Row struct {
	Market             string
	Sample             Sample
	Method, Predictors string
	Detail             string
	Figures            []Figure
}

// Figure is a number. Rates are shares of 1, and NaN is undefined.
type Figure struct {
	*Measure
	Value float64
}

// Measure is a kind of figure.
type Measure struct {
	Name    string
	heading string
	spell   func(float64) string
}

func count(x float64) string    { return wording.Count(int(x)) }
func percent(x float64) string  { return wording.Fixed(100*x, 1) }
func decimals(x float64) string { return wording.Fixed(x, 3) }

// Prevalence is the share of rigged tenders at which precision is stated.
const Prevalence = 0.02

var (
	tenderCount   = &Measure{"tenders", "TENDERS", count}
	unlabelled    = &Measure{"unlabelled", "NO LABEL", count}
	notAssessable = &Measure{"not_assessable", "NOT ASSESSABLE", count}
	fewBids       = &Measure{"two_or_three_bids", "2-3 BIDS", count}
	collusive     = &Measure{"collusive", "COLLUSIVE", count}
	competitive   = &Measure{"competitive", "COMPETITIVE", count}
	flaggedShare  = &Measure{"flagged", "FLAGGED %", percent}

	auc         = &Measure{"auc", "AUC", decimals}
	correct     = &Measure{"correct", "CORRECT %", percent}
	deviation   = &Measure{"correct_deviation", "SD", percent}
	caught      = &Measure{"caught", "CAUGHT %", percent}
	cleared     = &Measure{"cleared", "CLEARED %", percent}
	falseAlarms = &Measure{"false_alarms", "FALSE ALARMS %", percent}
	precision   = &Measure{"precision", "PRECISION %", percent}
	change      = &Measure{"change", "CHANGE", func(x float64) string { return fmt.Sprintf("%+.1f", 100*x) }}

	caughtAlone      = &Measure{"caught_alone", "CAUGHT ALONE %", percent}
	falseAlarmsAlone = &Measure{"false_alarms_alone", "ALARMS ALONE %", percent}
	caughtByLowCV    = &Measure{"caught_by_low_cv", "LOW CV %", percent}

	importance     = &Measure{"importance", "IMPORTANCE %", percent}
	collusiveShare = &Measure{"collusive_share", "COLLUSIVE %", percent}
)

// Legend explains the columns that most tables share.
const Legend = `CAUGHT is the share of collusive tenders flagged, CLEARED the share of competitive ones not flagged, CORRECT their mean,
and SD its deviation over the repeats. PRECISION is the share of flags that would be right if 2% of tenders were rigged.
It rests on the count of false alarms, so it is rough where those are few: 100 means only that there was none.`

func sizes(ts tenders) []Figure {
	c := ts.counts()
	return []Figure{{collusive, float64(c.Collusive)}, {competitive, float64(c.Competitive)}}
}

func (o *outcome) figures(g group) []Figure {
	return append(sizes(g.tenders),
		Figure{auc, stat.Mean(o.aucs, nil)}, Figure{correct, o.correctRate()}, Figure{deviation, stat.StdDev(o.correct, nil)},
		Figure{caught, o.CatchRate()}, Figure{cleared, 1 - o.FalseAlarmRate()}, Figure{precision, o.Precision(Prevalence)})
}

// Chart is a plot's content: ROC curves, or else bars.
type Chart struct {
	Subject string // what sets it apart from the section's other charts
	Curves  []Curve
	Bars    []Bar // the longest first
}

// Curve is a ROC curve: the share caught at even steps of false alarms from 0 to 1, averaged over the repeats.
type Curve struct {
	Name   string
	AUC    float64
	Caught []float64
}

// Bar is a predictor's importance.
type Bar struct {
	Name  string
	Share float64
}

func newSection(m *Market, format string, args ...any) *Section {
	return &Section{Market: m.name, Title: fmt.Sprintf(format, args...)}
}

func (section *Section) note(text string) {
	if !slices.Contains(section.Notes, text) {
		section.Notes = append(section.Notes, text)
	}
}

func (section *Section) skip(format string, args ...any) {
	section.Skipped = append(section.Skipped, fmt.Sprintf(format, args...))
}

func (section *Section) add(g group, m method, figures ...Figure) {
	section.Rows = append(section.Rows, Row{g.market.name, g.sample, m.name, m.predictors, g.detail, figures})
}

// draw adds a curve to the group's chart.
func (section *Section) draw(g group, m method, o *outcome) {
	if n := len(section.Charts); n == 0 || section.Charts[n-1].Subject != g.String() {
		section.Charts = append(section.Charts, Chart{Subject: g.String()})
	}
	chart := &section.Charts[len(section.Charts)-1]
	chart.Curves = append(chart.Curves, Curve{strings.TrimSpace(m.name + " " + m.predictors), stat.Mean(o.aucs, nil), o.mean(o.curve)})
}
