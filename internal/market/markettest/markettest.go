// Package markettest writes scored tenders briefly, for tests and examples.
package markettest

import (
	"math"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// New returns a tender of the market "m" that was opened so many days after 1 January 2020, and is flagged above 0.95.
// Its bids are written as "a=100 b+c=104 =110": by a, by a consortium of b and c, and by a bidder with no id.
func New(id string, day int, score float64, bids string) *tender.Score {
	s := &tender.Score{
		Market: "m", TenderID: id, Date: tender.NewDate(2020, 1, 1) + tender.Date(day),
		Status: tender.Clear, Score: score, Threshold: 0.95,
	}
	for bid := range strings.FieldsSeq(bids) {
		bidder, figure, _ := strings.Cut(bid, "=")
		amount, err := strconv.ParseFloat(figure, 64)
		if err != nil {
			panic(err)
		}
		s.Bids = append(s.Bids, tender.Bid{BidderID: bidder, Amount: amount})
		if strings.Contains(bidder, "+") {
			s.Bids[len(s.Bids)-1].Members = strings.Split(bidder, "+")
		}
	}
	if err := s.Normalize(); err != nil {
		panic(err)
	}
	s.Version = s.Opening.Version(0)
	switch {
	case math.IsNaN(score):
		s.Status = tender.NotAssessable
	case score > s.Threshold:
		s.Status = tender.Flagged
		s.Reasons = []string{"its bids lie close"}
		for place := range s.Bids {
			s.Subgroup = append(s.Subgroup, place)
		}
	}
	return s
}
