package report

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"time"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/internal/wording"
)

const (
	// A market's charts go by month, quarter or year: the first whose periods have so many tenders on average, and
	// are not too many to draw.
	tendersInPeriod = 20
	mostPeriods     = 120
	fewPeriods      = 12 // so few are drawn however few tenders they have
	labelledPeriods = 18 // so few have room for a label each
	// mostMonths bounds what a view reads, whatever dates the tenders have.
	mostMonths    = 1200
	mostObstacles = 100
)

// Market is the view of a market.
type Market struct {
	Name string
	Tally
	Groups, Firms int // flagged
	Census        Census
	// Obstacles are the commonest. Unexplained counts the tenders that have another.
	Obstacles   []*Entry
	Unexplained int
	Periods     []Period
	Unit        string
	// The periods leave out the tenders that have no date, and those that lie so far before the rest that they would squeeze them.
	Undated, Stray int
	Excess         string // from ExcessOfFlags
}

// Census counts a market's firms.
type Census struct {
	Assessed, Unassessed int
	// Listed are some of the unassessed, those with the most tenders first and then by DateTie.
	Listed []*Entry
}

// Period is a month, a quarter or a year of a market.
type Period struct {
	Month
	Name string
	// Year is set on the first period of each year, and on all periods of a short series.
	Year string
}

// SummarizeMarket reads only the counts of a market's view.
func SummarizeMarket(from Source, name string) (m *Market, err error) {
	m = &Market{Name: name}
	if _, m.Groups, err = from.Flags(KindGroup, name, 0); err != nil {
		return nil, err
	}
	if _, m.Firms, err = from.Flags(KindFirm, name, 0); err != nil {
		return nil, err
	}
	m.Tally, err = from.Total(name)
	return m, err
}

// ViewMarket reads a market's view.
func ViewMarket(from Source, name string, budget float64) (*Market, error) {
	m, err := SummarizeMarket(from, name)
	if err != nil {
		return nil, err
	}
	m.Excess = ExcessOfFlags(m.Flagged, m.Assessed(), budget)
	if m.Obstacles, err = from.Obstacles(name, mostObstacles); err != nil {
		return nil, err
	}
	m.Unexplained = m.Unassessed
	for _, obstacle := range m.Obstacles {
		m.Unexplained -= obstacle.Count
	}
	if m.Census, err = from.Census(name, 0); err != nil {
		return nil, err
	}
	months, err := from.Months(name, mostMonths)
	if err != nil {
		return nil, err
	}
	m.Undated = m.Tenders
	for _, month := range months {
		m.Undated -= month.Tenders
	}
	if len(months) > 0 {
		m.divide(months)
	}
	return m, nil
}

// ExcessOfFlags says what it may mean that a market has far more flags than its budget explains. It is empty otherwise.
func ExcessOfFlags(flagged, assessed int, budget float64) string {
	const farMore = 2 // times the budget, beyond chance
	if chance.Binomial(flagged, assessed, farMore*budget) > chance.Level {
		return ""
	}
	return fmt.Sprintf("%s of the assessed tenders are flagged, far more than the %s that false alarms should give. "+
		"Either much of this market is rigged, or the model misreads it: it may mix unlike trades, have a floor that the data does not state, "+
		"or have firms with much the same costs. Review a random audit sample before you rely on a single flag.",
		wording.Percent(float64(flagged)/float64(assessed), 0), wording.FigurePercent(budget))
}

// unit is a length of period.
type unit struct {
	name   string
	months int
	label  func(year, month int) string // of the period that starts in a month, from 0 for January
}

var (
	byMonth   = unit{"month", 1, func(year, month int) string { return fmt.Sprintf("%.3s %d", time.Month(month+1), year) }}
	byQuarter = unit{"quarter", 3, func(year, month int) string { return fmt.Sprintf("Q%d %d", month/3+1, year) }}
	byYear    = unit{"year", 12, func(year, _ int) string { return strconv.Itoa(year) }}
)

// unitFor chooses the length of the periods. The months are the latest first.
func (m *Market) unitFor(months []*Month) unit {
	first, last := months[len(months)-1].Number, months[0].Number
	if first != last && !slices.ContainsFunc(months, func(m *Month) bool { return m.Number%12 != last%12 }) {
		return byYear // the dates tell only the year
	}
	for _, u := range []unit{byMonth, byQuarter} {
		count := last/u.months - first/u.months + 1
		if count <= fewPeriods || count <= mostPeriods && m.Tenders-m.Undated >= tendersInPeriod*count {
			return u
		}
	}
	return byYear
}

// divide adds months up into periods. The months are the latest first.
func (m *Market) divide(months []*Month) {
	u := m.unitFor(months)
	last := months[0].Number / u.months
	// A stray date far in the past must not squeeze the rest into a corner.
	for last-months[len(months)-1].Number/u.months >= mostPeriods {
		m.Stray += months[len(months)-1].Tenders
		months = months[:len(months)-1]
	}
	first := months[len(months)-1].Number / u.months
	m.Unit = u.name
	m.Periods = make([]Period, last-first+1)
	for _, month := range months {
		m.Periods[month.Number/u.months-first].Add(month)
	}
	for i := range m.Periods {
		p := &m.Periods[i]
		start := (first + i) * u.months
		p.Name = u.label(start/12, start%12)
		if len(m.Periods) <= labelledPeriods {
			p.Year = p.Name
		} else if start%12 == 0 {
			p.Year = strconv.Itoa(start / 12)
		}
	}
}

// Dispersion draws how far apart the bids were in each period.
func (m *Market) Dispersion() template.HTML {
	s := chart.Series{Description: "The median variation of bids in each " + m.Unit, Width: 1100, Top: 0.01, Format: wording.FigurePercent}
	for i := range m.Periods {
		p := &m.Periods[i]
		s.Points = append(s.Points, chart.Point{
			Label: p.Year, Value: p.Spread(0.5), Low: p.Spread(0.25), High: p.Spread(0.75),
			Title: fmt.Sprintf("%s: %s in %s", p.Name, wording.RoughPercent(p.Spread(0.5)), wording.Plural(p.Assessed(), "tender")),
		})
	}
	return s.Line()
}

// FlagRates draws the share of each period's tenders that are flagged.
func (m *Market) FlagRates() template.HTML {
	s := chart.Series{
		Description: "The share of tenders flagged in each " + m.Unit, Width: 1100, Top: 0.1, Format: wording.FigurePercent, Rule: m.FlagRate(),
	}
	for i := range m.Periods {
		p := &m.Periods[i]
		s.Points = append(s.Points, chart.Point{Label: p.Year, Value: p.FlagRate(), Title: fmt.Sprintf("%s: %d of %d tenders", p.Name, p.Flagged, p.Assessed())})
	}
	return s.Bars()
}
