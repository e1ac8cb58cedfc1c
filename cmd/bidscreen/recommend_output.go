package main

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

func candidateLayout(format tables.Format) *tables.Layout {
	return tables.NewLayout(format, "tender_id", "rank", "company_id", "score", "reasons", "market", "lot_id", "name", "new", "notes", "model")
}

func appendCandidate(buf []byte, layout *tables.Layout, k tender.Key, c *tender.Candidate, notes []string, model string) []byte {
	row := layout.Row(buf)
	return row.Text(k.TenderID).Number(float64(c.Rank)).Text(c.CompanyID).Number(c.Score).List(c.Reasons).
		Text(k.Market).Text(k.LotID).Text(c.Name).Bool(c.New).List(notes).Text(model).End()
}

// writeLists answers on all cores, and writes in the order of the notices.
func writeLists(ctx context.Context, t *terminal, format tables.Format, notices []tender.Notice, answer func(*tender.Notice) tender.Recommendation) error {
	layout, done := candidateLayout(format), 0
	var lists [512][]byte
	var statuses [len(lists)]tender.RecommendationStatus
	return writeRows(t, layout, func(w io.Writer) error {
		for some := range slices.Chunk(notices, len(lists)) {
			if err := recommend.Parallel(ctx, len(some), func(i int) {
				r := answer(&some[i])
				lists[i], statuses[i] = lists[i][:0], r.Status
				for j := range r.Companies {
					lists[i] = appendCandidate(lists[i], layout, r.Key, &r.Companies[j], r.Notes, r.Model)
				}
			}); err != nil {
				return err
			}
			for i := range some {
				if statuses[i] == tender.NoCompanies {
					t.tell("No active company was found for tender %q.", some[i].TenderID)
				}
				if _, err := w.Write(lists[i]); err != nil {
					return err
				}
			}
			done += len(some)
			t.meter.Report("answering notices", done, len(notices))
		}
		return nil
	})
}

// printLists shows the first notices, and shares the rows among them.
func printLists(t *terminal, notices []tender.Notice, answer func(*tender.Notice) tender.Recommendation, rows int) error {
	const leastEach = 5
	shown := min(len(notices), max(1, rows/leastEach))
	for i := range shown {
		r := answer(&notices[i])
		heading := slices.DeleteFunc(append(keyCells(r.Key), r.Date.String(), r.Buyer, r.Title), func(cell string) bool { return cell == "" })
		fmt.Fprintln(t.out, wording.Printable(strings.Join(heading, "  ")))
		sheet := tables.NewSheet("RANK", "SCORE", "COMPANY", "NAME", "NEW")
		for _, c := range r.Companies[:min(len(r.Companies), max(1, rows/shown))] {
			sheet.Add(strconv.Itoa(c.Rank), wording.Fixed(c.Score, 3), c.CompanyID, c.Name, newMark(&c))
			sheet.Explain(c.Reasons...)
		}
		if err := sheet.Print(t.out); err != nil {
			return err
		}
		for _, note := range append(r.Notes, r.Message) {
			if note != "" {
				fmt.Fprintf(t.out, "Note: %s.\n", wording.Printable(note))
			}
		}
		fmt.Fprintln(t.out)
	}
	_, err := fmt.Fprintf(t.out, "The best for %d of %s are shown; --rows shows more, and --format csv gives all.\n", shown, wording.Plural(len(notices), "notice"))
	return err
}

func newMark(c *tender.Candidate) string {
	if c.New {
		return "new"
	}
	return ""
}

func printOpportunities(t *terminal, p *printing, found []recommend.Opportunity, model string) error {
	if p.Format == tables.Table {
		sheet := tables.NewSheet("RANK", "SCORE", "MARKET", "TENDER", "LOT", "DATE", "BUYER", "TITLE")
		for _, o := range found[:min(len(found), max(0, p.Rows))] {
			n := o.Notice
			sheet.Add(slices.Concat([]string{strconv.Itoa(o.Rank), wording.Fixed(o.Score, 4)}, keyCells(n.Key), []string{n.Date.String(), n.Buyer, n.Title})...)
			sheet.Explain(o.Reasons...)
		}
		return sheet.Print(t.out)
	}
	layout := candidateLayout(p.Format)
	buf := layout.Header()
	for _, o := range found {
		buf = appendCandidate(buf, layout, o.Notice.Key, &o.Candidate, nil, model)
	}
	_, err := t.out.Write(buf)
	return err
}
