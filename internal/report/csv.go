package report

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var csvLayout = tables.NewLayout(tables.CSV,
	"market", "tender_id", "lot_id", "date", "buyer", "title", "category", "estimate",
	"bidder_id", "bidder_name", "members", "amount", "currency", "winner", "bid_status", "in_subgroup",
	"status", "score", "priority", "threshold", "reasons", "verdict", "model", "settings", "data_sha256", "floor", "ceiling", "offers", "ties")

// WriteCSV writes a row for each bid of the case's tenders, and one for a tender that has none.
func (c *Case) WriteCSV(w io.Writer) error {
	// Without a byte order mark, Excel reads UTF-8 as the local code page.
	buf := append([]byte("\ufeff"), csvLayout.Header()...)
	for _, e := range c.All {
		s := e.Score
		var ties []string
		if e.Profiled() {
			for _, tie := range e.Profile.Ties {
				ties = append(ties, tie.Text)
			}
		}
		bids := s.Bids
		if len(bids) == 0 {
			bids = []tender.Bid{{Amount: math.NaN()}}
		}
		for i, b := range bids {
			row := csvLayout.Row(buf)
			buf = row.Text(s.Market).Text(s.TenderID).Text(s.LotID).Text(s.Date.String()).Text(s.Buyer).Text(s.Title).Text(s.Category).Number(s.Estimate).
				Text(b.BidderID).Text(b.BidderName).List(b.Members).Number(b.Amount).Text(cmp.Or(b.Currency, s.Currency)).Bool(b.Winner).Text(string(b.Status)).
				Bool(slices.Contains(s.Subgroup, i)).Text(string(s.Status)).Number(s.Score).Number(e.Priority()).Number(s.Threshold).List(s.Reasons).
				Text(string(e.Label)).Text(s.Model).List(c.Settings).Text(c.Hash).
				Number(s.Floor).Number(s.Ceiling).Number(s.Offers).List(ties).End()
		}
		if _, err := w.Write(buf); err != nil {
			return err
		}
		buf = buf[:0]
	}
	_, err := w.Write(buf)
	return err
}
