package main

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

type screenCommand struct {
	Input    bidFiles `embed:""`
	Judging  judging  `embed:""`
	Printing printing `embed:""`
}

func (*screenCommand) Help() string {
	return `A file needs a row for each bid, with the columns tender_id and amount. Each tender is compared with the others of its market, so give a whole market at once. Its priority adds what its bidders' earlier tenders scored. Labels are never read.

Examples:

  bidscreen screen bids.csv
  bidscreen screen 2023.xlsx 2024.xlsx --column amount=Importe --format csv > scores.csv
  bidscreen screen bids.csv --model roads.model --budget 0.02`
}

func (c *screenCommand) Run(ctx context.Context, t *terminal) error {
	m, err := c.Judging.load()
	if err != nil {
		return err
	}
	_, run, err := c.Input.read(t, false)
	if err != nil {
		return err
	}
	if c.Printing.Format == tables.Table {
		return c.table(ctx, t, run, m)
	}
	layout := tables.NewLayout(c.Printing.Format,
		"tender_id", "status", "score", "priority", "reasons", "market", "lot_id", "subgroup", "notes", "threshold", "calibrated", "model")
	return writeRows(t, layout, func(w io.Writer) error {
		var buf []byte
		return market.Prioritize(ctx, run, m, c.Judging.Budget, func(_ int, s *tender.Score, r history.Priority) error {
			row := layout.Row(buf[:0])
			buf = row.Text(s.TenderID).Text(string(s.Status)).Number(s.Score).Number(r.Value).List(s.Reasons).Text(s.Market).Text(s.LotID).
				List(s.SubgroupBidders()).List(s.Notes).Number(s.Threshold).Bool(s.Calibrated).Text(s.Model).End()
			_, err := w.Write(buf)
			return err
		})
	})
}

func (c *screenCommand) table(ctx context.Context, t *terminal, run *score.Run, m *score.Model) error {
	var tally score.Tally
	type ranked struct {
		tender.Score
		history.Priority
	}
	top := tables.Top[ranked]{Limit: c.Printing.Rows, Compare: func(a, b *ranked) int {
		return cmp.Or(-cmp.Compare(a.Status, b.Status), cmp.Compare(b.Value, a.Value), a.Key.Compare(b.Key)) // flagged, then clear
	}}
	var offered ranked
	if err := market.Prioritize(ctx, run, m, c.Judging.Budget, func(i int, s *tender.Score, r history.Priority) error {
		if tally.Add(s); s.Status != tender.NotAssessable {
			offered = ranked{*s, r}
			if kept := top.Offer(&offered); kept != nil {
				kept.Bids = nil // the score's room is reused
				run.Tenders.Opening(i, &kept.Opening)
			}
		}
		return nil
	}); err != nil {
		return err
	}
	sheet := tables.NewSheet("PRIORITY", "SCORE", "STATUS", "MARKET", "TENDER", "LOT", "DATE", "BIDS", "AT STAKE")
	for _, item := range top.Items {
		s := &item.Score
		sheet.Add(slices.Concat([]string{wording.Fixed(item.Value, 3), wording.Fixed(s.Score, 3), string(s.Status)}, keyCells(s.Key),
			[]string{s.Date.String(), wording.Count(len(s.Bids)), wording.Money(s.Stake(), s.Currency)})...)
		sheet.Explain(slices.Concat(s.Reasons, item.Priority.Reasons(), s.Notes)...)
	}
	if err := sheet.Print(t.out); err != nil {
		return err
	}
	_, err := fmt.Fprintf(t.out, "\n%sModel %s, false-alarm budget %g%%. A flag is a lead, not proof.\nThe %d most suspicious are shown; --format csv gives all.\n",
		&tally, m.ID(), 100*c.Judging.Budget, len(top.Items))
	return err
}
