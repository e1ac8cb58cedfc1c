package evaluate

import (
	"fmt"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// Section is one table of an evaluation.
type Section struct {
	Part   string // the part, protocol or split that gave it
	Market string // empty where the rows are of several
	// TrainedOn and TestedOn name the markets, in the protocols that pair them.
	TrainedOn, TestedOn []string
	Title               string
	Rows                []Row
	Charts              []Chart
	// Notes help to read the rows. Skipped says what was not measured, and why.
	Notes, Skipped []string

	// Layout arranges the rows for people. Where it is nil, Lines does.
	Layout func([]Row) *tables.Sheet
}

// Note adds a note, unless the section has it already.
func (s *Section) Note(text string) {
	if !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

// Skip records what was not measured, and why.
func (s *Section) Skip(format string, args ...any) {
	s.Skipped = append(s.Skipped, fmt.Sprintf(format, args...))
}

// Row is what was measured of one method on one sample.
type Row struct {
	Market, Sample     string
	Method, Predictors string
	Detail             string
	Figures            []Figure
}

// Value is the row's figure of the named measure, and NaN where it has none.
func (r Row) Value(measure string) float64 {
	for _, f := range r.Figures {
		if f.Name == measure {
			return f.Value
		}
	}
	return math.NaN()
}

// Cell spells one of the row's figures for people. One that is undefined is empty.
func (r Row) Cell(m *Measure) string {
	if value := r.Value(m.Name); !math.IsNaN(value) {
		return m.spell(value)
	}
	return ""
}

// Figure is a number. Rates are shares of 1, and NaN is undefined.
type Figure struct {
	*Measure
	Value float64
}

// Measure is a kind of figure.
type Measure struct {
	Name    string // in CSV and JSON Lines
	Heading string // in a table, which leaves out a measure that has none
	spell   func(float64) string
}

// Of gives the measure a value.
func (m *Measure) Of(value float64) Figure { return Figure{m, value} }

// Count is a measure in whole numbers.
func Count(name, heading string) *Measure {
	return &Measure{name, heading, func(x float64) string { return wording.Count(int(x)) }}
}

// Number is a measure that tables give with so many decimals.
func Number(name, heading string, decimals int) *Measure {
	return &Measure{name, heading, func(x float64) string { return wording.Fixed(x, decimals) }}
}

// Rate is a share of 1. Tables give it in percent, and leave the sign to the heading.
func Rate(name, heading string) *Measure {
	return &Measure{name, heading, func(x float64) string { return wording.Fixed(100*x, 1) }}
}

// Change is the difference of two rates. Tables give it in points.
func Change(name, heading string) *Measure {
	return &Measure{name, heading, func(x float64) string { return fmt.Sprintf("%+.1f", 100*x) }}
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
