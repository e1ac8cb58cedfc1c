package listing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Screen scores some tenders and lists them. A table shows the most suspicious, with their reasons.
func Screen(ctx context.Context, out Output, run *score.Run, m *score.Model, budget float64) error {
	if out.Format == tables.Table {
		return screenTable(ctx, out, run, m, budget)
	}
	layout := tables.NewLayout(out.Format,
		"tender_id", "status", "score", "priority", "reasons", "market", "lot_id", "subgroup", "notes", "threshold", "calibrated", "model")
	return layout.Write(out.W, func(w io.Writer) error {
		var buf []byte
		return market.Prioritize(ctx, run, m, budget, func(_ int, s *tender.Score, r history.Priority) error {
			row := layout.Row(buf[:0])
			buf = row.Text(s.TenderID).Text(string(s.Status)).Number(s.Score).Number(r.Value).List(s.Reasons).Text(s.Market).Text(s.LotID).
				List(s.SubgroupBidders()).List(s.Notes).Number(s.Threshold).Bool(s.Calibrated).Text(s.Model).End()
			_, err := w.Write(buf)
			return err
		})
	})
}

func screenTable(ctx context.Context, out Output, run *score.Run, m *score.Model, budget float64) error {
	tally := tables.Tally{Obstacles: out.obstacles()}
	type ranked struct {
		tender.Score
		history.Priority
	}
	top := tables.Top[ranked]{Limit: out.Rows, Compare: func(a, b *ranked) int {
		return cmp.Or(statusOrder(a.Status, b.Status), cmp.Compare(b.Value, a.Value), a.Key.Compare(b.Key))
	}}
	var offered ranked
	err := market.Prioritize(ctx, run, m, budget, func(i int, s *tender.Score, r history.Priority) error {
		tally.Add(s)
		if s.Status == tender.NotAssessable {
			return nil
		}
		offered = ranked{*s, r}
		if kept := top.Offer(&offered); kept != nil {
			kept.Bids = nil // the score's room is reused
			run.Tenders.Opening(i, &kept.Opening)
		}
		return nil
	})
	if err != nil {
		return err
	}
	sheet := tables.NewSheet("PRIORITY", "SCORE", "STATUS", "MARKET", "TENDER", "LOT", "DATE", "BIDS", "AT STAKE")
	for _, item := range top.Items {
		s := &item.Score
		sheet.Add(slices.Concat([]string{wording.Fixed(item.Value, 3), wording.Fixed(s.Score, 3), string(s.Status)}, tables.KeyCells(s.Key),
			[]string{s.Date.String(), wording.Count(len(s.Bids)), wording.Money(s.Stake(), s.Currency)})...)
		sheet.Explain(slices.Concat(s.Reasons, item.Priority.Reasons(), s.Notes)...)
	}
	if err := sheet.Print(out.W); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.W, "\n%sModel %s, false-alarm budget %s. A flag is a lead, not proof.\nThe %d most suspicious are shown; %s gives all.\n",
		&tally, m.ID(), wording.FigurePercent(budget), len(top.Items), out.AllRows)
	return err
}
