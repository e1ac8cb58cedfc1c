package report

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Tally counts tenders.
type Tally struct{ Tenders, Flagged, Unassessed int }

func (t *Tally) add(o Tally) {
	t.Tenders += o.Tenders
	t.Flagged += o.Flagged
	t.Unassessed += o.Unassessed
}

// Assessed counts those that have a score.
func (t Tally) Assessed() int { return t.Tenders - t.Unassessed }

// FlagRate is the share of the assessed tenders that are flagged. It is NaN without any.
func (t Tally) FlagRate() float64 { return float64(t.Flagged) / float64(t.Assessed()) }

// Bucket holds the spreads that have the same first three digits, so that the first two of a quantile are right. It is
// 1,000 times their power of ten, counted from leastPower, plus those digits. Bucket 0 holds all that are smaller.
type Bucket int16

const leastPower = -6

func bucketOf(spread float64) Bucket {
	if !(spread >= math.Pow10(leastPower)) {
		return 0
	}
	power := int(math.Floor(math.Log10(spread)))
	digits := min(max(int(spread/math.Pow10(power-2)), 100), 999)
	return Bucket(1000*(power-leastPower) + digits)
}

// middle is the spread halfway through the bucket.
func (b Bucket) middle() float64 {
	if b == 0 {
		return 0
	}
	return (float64(b%1000) + 0.5) * math.Pow10(int(b/1000)+leastPower-2)
}

// Month is what a market's tenders of one month were like, or of several that were added up.
type Month struct {
	// Number is 12 times the year, plus 0 for January. It is 0 for the undated tenders.
	Number int
	Tally
	// Spreads counts the assessed tenders by their coefficient of variation, and has no count of 0. Unlike a sorted list,
	// counts can be added up and taken back.
	Spreads map[Bucket]int32
}

// Empty reports whether adding the month to another would change nothing.
func (m *Month) Empty() bool { return m.Tally == Tally{} && len(m.Spreads) == 0 }

// Add adds another month's tenders.
func (m *Month) Add(o *Month) {
	m.add(o.Tally)
	for bucket, n := range o.Spreads {
		m.AddSpreads(bucket, n)
	}
}

// AddSpreads adds to the count of one bucket.
func (m *Month) AddSpreads(bucket Bucket, n int32) {
	if m.Spreads == nil {
		m.Spreads = map[Bucket]int32{}
	}
	m.Spreads[bucket] += n
	if m.Spreads[bucket] == 0 {
		delete(m.Spreads, bucket)
	}
}

// Spread is a quantile of the assessed tenders' coefficients of variation, to two digits and a half. Like stats.Quantile,
// it interpolates between two tenders. It is NaN without any.
func (m *Month) Spread(quantile float64) float64 {
	place := quantile * float64(m.Assessed()-1)
	below := math.NaN()
	seen := 0.0
	for _, bucket := range slices.Sorted(maps.Keys(m.Spreads)) {
		seen += float64(m.Spreads[bucket])
		if math.IsNaN(below) && seen > math.Floor(place) {
			below = bucket.middle()
		}
		if seen > math.Ceil(place) {
			return below + (place-math.Floor(place))*(bucket.middle()-below)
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
	mean, deviation := stat.MeanStdDev(amounts, nil)
	m.AddSpreads(bucketOf(deviation/mean), int32(sign))
}

// MonthNumber is the Number of the month that a day is in.
func MonthNumber(day tender.Date) int {
	if !day.Known() {
		return 0
	}
	year, month, _ := day.Time().Date()
	return 12*year + int(month) - 1
}
