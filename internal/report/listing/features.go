package listing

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

// Features lists some tenders' predictors. A table shows the main screens of those whose bids lie closest.
func Features(ctx context.Context, out Output, run *score.Run) error {
	if out.Format == tables.Table {
		return featuresTable(ctx, out, run)
	}
	columns := []string{"tender_id"}
	for i := range screens.Count {
		columns = append(columns, screens.Name(i))
	}
	layout := tables.NewLayout(out.Format, append(columns, "market", "lot_id", "obstacle", "notes")...)
	return layout.Write(out.W, func(w io.Writer) error {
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

func featuresTable(ctx context.Context, out Output, run *score.Run) error {
	closest := tables.Top[tender.Features]{Limit: out.Rows, Compare: func(a, b *tender.Features) int {
		return cmp.Or(cmp.Compare(a.Predictors[screens.CV], b.Predictors[screens.CV]), a.Key.Compare(b.Key))
	}}
	tally := out.obstacles()
	err := run.Features(ctx, func(_ int, r *tender.Features) {
		if r.Assessable() {
			closest.Offer(r)
		} else {
			tally.Add(r.Key, r.Obstacle)
		}
	})
	if err != nil {
		return err
	}
	shown := screens.M1.Columns()
	headings := []string{"MARKET", "TENDER", "LOT", "BIDS"}
	for _, i := range shown {
		headings = append(headings, strings.ToUpper(screens.Name(i)))
	}
	sheet := tables.NewSheet(headings...)
	for _, r := range closest.Items {
		cells := slices.Concat(tables.KeyCells(r.Key), []string{wording.Fixed(r.Predictors[screens.NbrBids], 0)})
		for _, i := range shown {
			cells = append(cells, cmp.Or(wording.Fixed(r.Predictors[i], 4), "-"))
		}
		sheet.Add(cells...)
	}
	if err := sheet.Print(out.W); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.W, "\n%s; the %d whose bids lie closest are shown. %s gives all %d predictors of each.\n%s",
		wording.Plural(run.Tenders.Len(), "tender"), len(closest.Items), out.AllRows, screens.Count, &tally)
	return err
}
