package listing

import (
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// matchingPrices gathers the tenders that have a tie of unit prices. Such a tie moves no score, so they may not be among
// those that a table shows.
type matchingPrices struct{ tenders []string }

func (m *matchingPrices) add(s *tender.Score) {
	if slices.ContainsFunc(s.Notes, ties.OfPrices) {
		m.tenders = append(m.tenders, wording.Printable(ties.TenderName(s.Key)))
	}
}

// String is a line, or empty where there are none.
func (m *matchingPrices) String() string {
	if len(m.tenders) == 0 {
		return ""
	}
	slices.Sort(m.tenders)
	return fmt.Sprintf("Rivals' unit prices match far more than is usual in %s, flagged or not: %s.\n",
		wording.Plural(len(m.tenders), "tender"), wording.List(m.tenders, tender.MaxListed))
}
