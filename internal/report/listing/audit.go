package listing

import (
	"cmp"
	"fmt"
	"io"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Audit draws a market's audit sample from its tenders' features, which may come in any order.
type Audit struct {
	market string
	latest map[tender.Key]*candidate
}

type candidate struct {
	tender.Key
	version      tender.Version
	place        int64
	assessable   bool
	date         tender.Date
	buyer, title string
}

// NothingToDrawError means that a market has no assessable tender.
type NothingToDrawError struct{ Market string }

func (e *NothingToDrawError) Error() string {
	return fmt.Sprintf("market %q has no assessable tender to draw", e.Market)
}

// NewAudit returns an audit that has seen no tender.
func NewAudit(market string) *Audit { return &Audit{market, map[tender.Key]*candidate{}} }

// Add takes a revision of a tender of any market.
func (a *Audit) Add(r *tender.Features) {
	if r.Market != a.market {
		return
	}
	if before := a.latest[r.Key]; before != nil && r.Version.Compare(before.version) <= 0 {
		return
	}
	a.latest[r.Key] = &candidate{r.Key, r.Version, report.AuditPlace(r.Key), r.Assessable(), r.Date, r.Buyer, r.Title}
}

// Write lists a sample as a file of verdicts whose labels are yet to be filled in.
func (a *Audit) Write(w io.Writer, format tables.Format, size int) error {
	sample := tables.Top[candidate]{Limit: size, Compare: func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.place, a.place), a.Key.Compare(b.Key))
	}}
	for _, c := range a.latest {
		if c.assessable {
			sample.Offer(c)
		}
	}
	if len(sample.Items) == 0 {
		return &NothingToDrawError{a.market}
	}
	var rows [][]string
	for _, c := range sample.Items {
		rows = append(rows, []string{c.Market, c.TenderID, c.LotID, "", "", string(tender.SelectedByAudit), c.date.String(), c.buyer, c.title})
	}
	return tables.WriteTexts(w, format, []string{"market", "tender_id", "lot_id", "label", "note", "selection", "opened", "buyer", "title"}, rows)
}
