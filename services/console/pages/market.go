package pages

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"time"

	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/services/console/index"
)

const (
	// A market's charts go by month, quarter or year: the first whose periods have so many tenders on average, and
	// are not too many to draw.
	tendersInPeriod = 20
	mostPeriods     = 120
	ranked          = 5
)

// Market is the page of a market.
type Market struct {
	Name string
	index.Tally
	Groups, Firms int // flagged
	Obstacles     []*index.Entry
	// Rankings hold the groups and the firms with the highest scores, where there are any.
	Rankings [][]*index.Entry
	Periods  []Period
	Unit     string
	Undated  int
}

// Period is a month, a quarter or a year of a market.
type Period struct {
	index.Month
	Name string
	// Year is set on the first period of each year, and on all periods of a short series.
	Year string
}

// Summary gathers a market's counts.
func (r *Reader) Summary(name string) (m *Market, err error) {
	m = &Market{Name: name}
	for kind, count := range map[index.Kind]*int{index.Group: &m.Groups, index.Firm: &m.Firms} {
		if _, *count, err = r.Index.Queue(kind, index.Filter{Market: name}, "", 0); err != nil {
			return nil, err
		}
	}
	m.Tally, err = r.Index.Total(name)
	return m, err
}

// Market gathers a market's page.
func (r *Reader) Market(name string) (*Market, error) {
	m, err := r.Summary(name)
	if err != nil {
		return nil, err
	}
	if m.Obstacles, err = r.Index.Obstacles(name); err != nil {
		return nil, err
	}
	for _, kind := range []index.Kind{index.Group, index.Firm} {
		top, err := r.Index.List(index.Ranking(kind, name), "", ranked)
		if err != nil {
			return nil, err
		}
		if len(top.Entries) > 0 {
			m.Rankings = append(m.Rankings, top.Entries)
		}
	}
	months, err := r.Index.Months(name)
	m.Undated = m.Tenders
	for _, month := range months {
		m.Undated -= month.Tenders
	}
	if len(months) > 0 {
		m.divide(months)
	}
	return m, err
}

// divide adds months up into periods. The months are the latest first.
func (m *Market) divide(months []*index.Month) {
	first, last := months[len(months)-1].Number, months[0].Number
	yearsOnly := !slices.ContainsFunc(months, func(m *index.Month) bool { return m.Number%12 != last%12 }) && first != last
	var length, count int
	for _, length = range []int{1, 3, 12} {
		count = last/length - first/length + 1
		if !yearsOnly && count <= mostPeriods && (m.Tenders-m.Undated >= tendersInPeriod*count || count <= 12) {
			break
		}
	}
	// A stray date far in the past must not squeeze the rest into a corner.
	for len(months) > 1 && last/length-months[len(months)-1].Number/length >= mostPeriods {
		months = months[:len(months)-1]
	}
	first = months[len(months)-1].Number / length
	m.Unit, m.Periods = map[int]string{1: "month", 3: "quarter", 12: "year"}[length], make([]Period, last/length-first+1)
	for _, month := range months {
		m.Periods[month.Number/length-first].Add(month)
	}
	for i := range m.Periods {
		p, start := &m.Periods[i], (first+i)*length
		year := strconv.Itoa(start / 12)
		p.Name = map[int]string{1: time.Month(start%12 + 1).String()[:3] + " " + year, 3: fmt.Sprintf("Q%d %s", start%12/3+1, year), 12: year}[length]
		if len(m.Periods) <= 18 {
			p.Year = p.Name
		} else if start%12 == 0 {
			p.Year = year
		}
	}
}

// Dispersion draws how far apart the bids were in each period.
func (m *Market) Dispersion() template.HTML {
	s := chart.Series{Description: "The median variation of bids in each " + m.Unit, Width: 1100, Top: 0.01, Format: chart.Percent}
	for i := range m.Periods {
		p := &m.Periods[i]
		s.Points = append(s.Points, chart.Point{
			Label: p.Year, Value: p.Spread(0.5), Low: p.Spread(0.25), High: p.Spread(0.75),
			Title: fmt.Sprintf("%s: %s in %d tenders", p.Name, chart.Percent(p.Spread(0.5)), p.Assessed()),
		})
	}
	return s.Line()
}

// FlagRates draws the share of each period's tenders that are flagged.
func (m *Market) FlagRates() template.HTML {
	s := chart.Series{
		Description: "The share of tenders flagged in each " + m.Unit, Width: 1100, Top: 0.1, Format: chart.Percent, Rule: m.FlagRate(),
	}
	for i := range m.Periods {
		p := &m.Periods[i]
		s.Points = append(s.Points, chart.Point{Label: p.Year, Value: p.FlagRate(), Title: fmt.Sprintf("%s: %d of %d tenders", p.Name, p.Flagged, p.Assessed())})
	}
	return s.Bars()
}
