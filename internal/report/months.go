package report

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Spreads are counted in buckets a tenth apart, from a hundredth of a percent to 200%.
const (
	spreadBuckets = 104
	leastSpread   = 1e-4
	spreadStep    = 1.1
)

// Tally counts tenders.
type Tally struct{ Tenders, Flagged, Unassessed int }

// Assessed counts those that have a score.
func (t Tally) Assessed() int { return t.Tenders - t.Unassessed }

// FlagRate is the share of the assessed tenders that are flagged. It is NaN without any.
func (t Tally) FlagRate() float64 { return float64(t.Flagged) / float64(t.Assessed()) }

// Month is what a market's tenders of one month were like, or of several that were added up.
type Month struct {
	// Number is 12 times the year, plus 0 for January. It is 0 for the undated tenders.
	Number int
	Tally
	// Spreads counts the assessed tenders by their coefficient of variation. Unlike a sorted list, counts can be added up
	// and taken back.
	Spreads [spreadBuckets]int32
}

// Empty reports whether adding the month to another would change nothing.
func (m *Month) Empty() bool { return m.Tally == Tally{} && m.Spreads == [spreadBuckets]int32{} }

// Add adds another month's tenders.
func (m *Month) Add(o *Month) {
	m.Tenders += o.Tenders
	m.Flagged += o.Flagged
	m.Unassessed += o.Unassessed
	for i, n := range o.Spreads {
		m.Spreads[i] += n
	}
}

// Spread is a quantile of the assessed tenders' coefficients of variation, to within 5%. It is NaN without any.
func (m *Month) Spread(quantile float64) float64 {
	seen := 0
	for i, n := range m.Spreads {
		seen += int(n)
		if n > 0 && float64(seen) >= quantile*float64(m.Assessed()) {
			return leastSpread * math.Pow(spreadStep, float64(i))
		}
	}
	return math.NaN()
}

// Count adds a score, or with a sign of -1 takes it away.
func (m *Month) Count(s *tender.Score, sign int) {
	m.Tenders += sign
	switch s.Status {
	case tender.NotAssessable:
		m.Unassessed += sign
		return
	case tender.Flagged:
		m.Flagged += sign
	}
	var amounts []float64
	for i := range s.Bids {
		if s.Bids[i].Counts() {
			amounts = append(amounts, s.Bids[i].Amount)
		}
	}
	bucket := 0.0
	if mean, deviation := stat.MeanStdDev(amounts, nil); deviation/mean > leastSpread {
		bucket = min(math.Round(math.Log(deviation/mean/leastSpread)/math.Log(spreadStep)), spreadBuckets-1)
	}
	m.Spreads[int(bucket)] += int32(sign)
}

// MonthNumber is the Number of the month that a day is in.
func MonthNumber(day tender.Date) int {
	if !day.Known() {
		return 0
	}
	year, month, _ := day.Time().Date()
	return 12*year + int(month) - 1
}
