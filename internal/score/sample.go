package score

import "github.com/bidscreen/bidscreen/pkg/tender"

// MostSampled bounds an audit sample. So many measure a rate of 5% to within a point and a half.
const MostSampled = 1000

const (
	// gapCost is how many reviews must follow a tender that was passed over for the sample to go on beyond it. So at most
	// a fifth of a sample is unreviewed, and a stray verdict further down does not lengthen it.
	gapCost = 4
	// mostGaps in a row end the search for further reviews.
	mostGaps = 25
)

// Review is a drawn tender's score, with the verdict that holds on it.
type Review struct {
	tender.Key
	Label            tender.Label // empty where it has no verdict
	Score, Threshold float64
	Model            string
}

// ReviewOf takes an assessable tender.
func ReviewOf(s *tender.Score, label tender.Label) Review {
	return Review{Key: s.Key, Label: label, Score: s.Score, Threshold: s.Threshold, Model: s.Model}
}

// Sample finds how far a market's audit has come. Only the order of the draw decides which verdicts count, and not what a
// verdict says of its own selection: a tender that somebody picked must not pass for drawn. The zero value is ready.
type Sample struct {
	drawn              []Review
	size               int
	credit, mostCredit int
}

// Add takes the market's next assessable tender by AuditRank, and reports whether more are wanted.
func (s *Sample) Add(r Review) (more bool) {
	s.drawn = append(s.drawn, r)
	if r.Label == "" {
		s.credit -= gapCost
	} else {
		s.credit++
	}
	if r.Label != "" && s.credit >= s.mostCredit {
		s.mostCredit = s.credit
		s.size = len(s.drawn)
	}
	return len(s.drawn) < MostSampled && s.mostCredit-s.credit < gapCost*mostGaps
}

// reviews lists the tenders that count. A few may have no verdict, as when new tenders have joined the sample.
func (s *Sample) reviews() []Review { return s.drawn[:s.size] }
