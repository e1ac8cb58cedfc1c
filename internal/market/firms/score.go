package firms

import (
	"math"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MinTenders is how many tenders a firm needs to be assessed.
const MinTenders = 4

const (
	// Tenders' scores weigh most: they see the prices, of which a plot keeps only the order and spacing, and
	// co-bidding has innocent causes.
	tendersWeight, cnnWeight, coBiddingWeight = 0.7, 0.15, 0.15
	// A firm starts with this many ordinary tenders, so that a short record says less than a long one.
	ordinaryTenders = 3
	// The CNN can be very sure of a kind of plot that it never saw.
	mostCNNDeviate = 2
	// The CNN's 0.5 is the border between its classes. A competitive plot scores about this.
	ordinaryPlot = 0.2
)

// Signals is what a firm's score rests on, in one period. A signal that is not known is NaN.
type Signals struct {
	Tenders   []float64 // the scores of the firm's tenders
	CNN       float64   // the CNN's score of its plot
	CoBidding float64   // from 0 to 1, where 0.5 is the market's ordinary firm
}

// Score combines the signals on the normal scale, where one that is not known counts as ordinary. It runs from 0 to 1,
// 0.5 is ordinary, and it is never a probability.
func Score(s Signals) (score float64, parts []tender.Part) {
	var tenders deviates
	for _, score := range s.Tenders {
		tenders.add(chance.Deviate(score))
	}
	return combine(tenders, s.CNN, s.CoBidding)
}

// leastFlagged parts the scores of flagged firms from those of clear ones.
const leastFlagged = 0.9

// byStatus moves a score into the range of a status, so that no clear firm ranks above a flagged one. It keeps the order
// within each, and 0.5 stays ordinary.
func byStatus(score float64, status tender.Status) float64 {
	const lastDigit = 1e-4
	if status == tender.Flagged {
		return chance.Digits(leastFlagged+max((1-leastFlagged)*score, lastDigit), 4)
	}
	return chance.Digits(min(score, 0.5+(score-0.5)*(leastFlagged-0.5)/0.5), 4)
}

// deviates sums up some scores on the normal scale.
type deviates struct {
	sum   float64
	count int
}

func (d *deviates) add(deviate float64) {
	if !math.IsNaN(deviate) {
		d.sum += deviate
		d.count++
	}
}

// shrunk is the mean, drawn towards the ordinary. It is NaN without scores.
func (d deviates) shrunk() float64 {
	if d.count == 0 {
		return math.NaN()
	}
	return d.sum / float64(d.count+ordinaryTenders)
}

func combine(tenders deviates, cnn, coBidding float64) (score float64, parts []tender.Part) {
	parts = []tender.Part{
		{Name: "tenders", Score: chance.Score(tenders.shrunk()), Weight: tendersWeight},
		{Name: "cnn", Score: cnn, Weight: cnnWeight},
		{Name: "co-bidding", Score: coBidding, Weight: coBiddingWeight},
	}
	plot := min(max(chance.Deviate(cnn), -mostCNNDeviate), mostCNNDeviate) - chance.Deviate(ordinaryPlot)
	var sum float64
	for i, deviate := range [...]float64{tenders.shrunk(), plot, chance.Deviate(coBidding)} {
		if !math.IsNaN(deviate) {
			sum += parts[i].Weight * deviate
		}
		parts[i].Score = chance.Digits(parts[i].Score, 3)
	}
	return chance.Digits(chance.Score(sum), 4), parts
}
