package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type featuresCommand struct {
	Input    bidFiles `embed:""`
	Printing printing `embed:""`
}

func (*featuresCommand) Help() string {
	return `A table shows the main screens of the tenders whose bids lie closest. csv and jsonl hold all 81 predictors of every tender; one that is undefined is empty or null.

Examples:

  bidscreen features bids.csv
  bidscreen features bids.csv --format csv > features.csv`
}

func (c *featuresCommand) Run(ctx context.Context, t *terminal) error {
	_, run, err := c.Input.read(t, false)
	if err != nil {
		return err
	}
	if c.Printing.Format == tables.Table {
		return c.table(ctx, t, run)
	}
	columns := []string{"tender_id"}
	for i := range screens.Count {
		columns = append(columns, screens.Name(i))
	}
	layout := tables.NewLayout(c.Printing.Format, append(columns, "market", "lot_id", "obstacle", "notes")...)
	return writeRows(t, layout, func(w io.Writer) error {
		return run.WriteFeatures(ctx, w, func(buf []byte, r *tender.Features) []byte {
			row := layout.Row(buf)
			row.Text(r.TenderID)
			for _, x := range r.Predictors {
				row.Number(x)
			}
			return row.Text(r.Market).Text(r.LotID).Text(r.Obstacle).List(r.Notes).End()
		})
	})
}

func (c *featuresCommand) table(ctx context.Context, t *terminal, run *score.Run) error {
	closest := tables.Top[tender.Features]{Limit: c.Printing.Rows, Compare: func(a, b *tender.Features) int {
		return cmp.Or(cmp.Compare(a.Predictors[screens.CV], b.Predictors[screens.CV]), a.Key.Compare(b.Key))
	}}
	var tally score.Obstacles
	if err := run.Features(ctx, func(_ int, r *tender.Features) {
		if r.Assessable() {
			closest.Offer(r)
		} else {
			tally.Add(r.Key, r.Obstacle)
		}
	}); err != nil {
		return err
	}
	shown := screens.M1.Columns()
	headings := []string{"MARKET", "TENDER", "LOT", "BIDS"}
	for _, i := range shown {
		headings = append(headings, strings.ToUpper(screens.Name(i)))
	}
	sheet := tables.NewSheet(headings...)
	for _, r := range closest.Items {
		cells := slices.Concat(keyCells(r.Key), []string{wording.Fixed(r.Predictors[screens.NbrBids], 0)})
		for _, i := range shown {
			cells = append(cells, cmp.Or(wording.Fixed(r.Predictors[i], 4), "-"))
		}
		sheet.Add(cells...)
	}
	if err := sheet.Print(t.out); err != nil {
		return err
	}
	_, err := fmt.Fprintf(t.out, "\n%s; the %d whose bids lie closest are shown. --format csv gives all 81 predictors of each.\n%s",
		wording.Plural(run.Tenders.Len(), "tender"), len(closest.Items), &tally)
	return err
}
