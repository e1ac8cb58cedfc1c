package listing

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Companies lists the companies for each notice. A table shows the first notices, and shares its rows among them. Answer
// is called from all cores at once. Progress is told of the notices that are answered, and warn of those that got no company.
func Companies(ctx context.Context, out Output, notices []tender.Notice, answer func(*tender.Notice) tender.Recommendation,
	progress func(done, total int), warn func(text string),
) error {
	if out.Format == tables.Table {
		return companyTables(out, notices, answer)
	}
	const batch = 512 // notices whose records are held in memory at once
	var records [batch][]byte
	var statuses [batch]tender.RecommendationStatus
	layout := candidateLayout(out.Format)
	return layout.Write(out.W, func(w io.Writer) error {
		done := 0
		for some := range slices.Chunk(notices, batch) {
			err := recommend.Parallel(ctx, len(some), func(i int) {
				r := answer(&some[i])
				statuses[i] = r.Status
				records[i] = records[i][:0]
				for j := range r.Companies {
					records[i] = appendCandidate(records[i], layout, r.Key, &r.Companies[j], r.Notes, r.Model)
				}
			})
			if err != nil {
				return err
			}
			for i := range some {
				if statuses[i] == tender.NoCompanies {
					warn(fmt.Sprintf("No active company was found for tender %q.", some[i].TenderID))
				}
				if _, err := w.Write(records[i]); err != nil {
					return err
				}
			}
			done += len(some)
			progress(done, len(notices))
		}
		return nil
	})
}

func candidateLayout(format tables.Format) *tables.Layout {
	return tables.NewLayout(format, "tender_id", "rank", "company_id", "score", "reasons", "market", "lot_id", "name", "new", "notes", "model")
}

func appendCandidate(buf []byte, layout *tables.Layout, k tender.Key, c *tender.Candidate, notes []string, model string) []byte {
	row := layout.Row(buf)
	return row.Text(k.TenderID).Number(float64(c.Rank)).Text(c.CompanyID).Number(c.Score).List(c.Reasons).
		Text(k.Market).Text(k.LotID).Text(c.Name).Bool(c.New).List(notes).Text(model).End()
}

func companyTables(out Output, notices []tender.Notice, answer func(*tender.Notice) tender.Recommendation) error {
	const leastEach = 5 // rows, so that each notice's list is worth reading
	shown := min(len(notices), max(1, out.Rows/leastEach))
	for i := range shown {
		r := answer(&notices[i])
		heading := slices.DeleteFunc(append(tables.KeyCells(r.Key), r.Date.String(), r.Buyer, r.Title), func(cell string) bool { return cell == "" })
		fmt.Fprintln(out.W, wording.Printable(strings.Join(heading, "  ")))
		sheet := tables.NewSheet("RANK", "SCORE", "COMPANY", "NAME", "NEW")
		for _, c := range r.Companies[:min(len(r.Companies), max(1, out.Rows/shown))] {
			sheet.Add(strconv.Itoa(c.Rank), wording.Fixed(c.Score, 3), c.CompanyID, c.Name, newMark(&c))
			sheet.Explain(c.Reasons...)
		}
		if err := sheet.Print(out.W); err != nil {
			return err
		}
		for _, note := range append(r.Notes, r.Message) {
			if note != "" {
				fmt.Fprintf(out.W, "Note: %s.\n", wording.Printable(note))
			}
		}
		fmt.Fprintln(out.W)
	}
	_, err := fmt.Fprintf(out.W, "The best for %d of %s are shown; %s shows more, and %s gives all.\n",
		shown, wording.Plural(len(notices), "notice"), out.MoreRows, out.AllRows)
	return err
}

func newMark(c *tender.Candidate) string {
	if c.New {
		return "new"
	}
	return ""
}

// Opportunities lists the notices that a model found for one company.
func Opportunities(out Output, found []recommend.Opportunity, model string) error {
	if out.Format == tables.Table {
		sheet := tables.NewSheet("RANK", "SCORE", "MARKET", "TENDER", "LOT", "DATE", "BUYER", "TITLE")
		for _, o := range found[:min(len(found), max(0, out.Rows))] {
			n := o.Notice
			sheet.Add(slices.Concat([]string{strconv.Itoa(o.Rank), wording.Fixed(o.Score, 4)}, tables.KeyCells(n.Key), []string{n.Date.String(), n.Buyer, n.Title})...)
			sheet.Explain(o.Reasons...)
		}
		return sheet.Print(out.W)
	}
	layout := candidateLayout(out.Format)
	buf := layout.Header()
	for _, o := range found {
		buf = appendCandidate(buf, layout, o.Notice.Key, &o.Candidate, nil, model)
	}
	_, err := out.W.Write(buf)
	return err
}
