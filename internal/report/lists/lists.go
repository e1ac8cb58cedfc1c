// Package lists prints the recommender's lists, for people and for programs.
package lists

import (
	"bufio"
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

// Printer prints lists in one format.
type Printer struct {
	Out    io.Writer
	Format tables.Format
	Rows   int // how many a table shows
	// Progress is told of the notices that are answered, and Warn of those that got no company. Both must be set.
	Progress func(done, total int)
	Warn     func(text string)
}

// Method answers a notice. It is called from all cores at once.
type Method func(*tender.Notice) tender.Recommendation

// Companies prints each notice's list.
func (p *Printer) Companies(ctx context.Context, notices []tender.Notice, answer Method) error {
	if p.Format == tables.Table {
		return p.printTables(notices, answer)
	}
	return p.writeRecords(ctx, notices, answer)
}

func candidateLayout(format tables.Format) *tables.Layout {
	return tables.NewLayout(format, "tender_id", "rank", "company_id", "score", "reasons", "market", "lot_id", "name", "new", "notes", "model")
}

func appendCandidate(buf []byte, layout *tables.Layout, k tender.Key, c *tender.Candidate, notes []string, model string) []byte {
	row := layout.Row(buf)
	return row.Text(k.TenderID).Number(float64(c.Rank)).Text(c.CompanyID).Number(c.Score).List(c.Reasons).
		Text(k.Market).Text(k.LotID).Text(c.Name).Bool(c.New).List(notes).Text(model).End()
}

// Shown is how many of so many notices a table has room for.
func (p *Printer) Shown(notices int) int {
	const leastEach = 5
	return min(notices, max(1, p.Rows/leastEach))
}

// printTables shows the first notices, and shares the rows among them.
func (p *Printer) printTables(notices []tender.Notice, answer Method) error {
	shown := p.Shown(len(notices))
	for i := range shown {
		r := answer(&notices[i])
		heading := slices.DeleteFunc(append(keyCells(r.Key), r.Date.String(), r.Buyer, r.Title), func(cell string) bool { return cell == "" })
		fmt.Fprintln(p.Out, wording.Printable(strings.Join(heading, "  ")))
		sheet := tables.NewSheet("RANK", "SCORE", "COMPANY", "NAME", "NEW")
		for _, c := range r.Companies[:min(len(r.Companies), max(1, p.Rows/shown))] {
			sheet.Add(strconv.Itoa(c.Rank), wording.Fixed(c.Score, 3), c.CompanyID, c.Name, newMark(&c))
			sheet.Explain(c.Reasons...)
		}
		if err := sheet.Print(p.Out); err != nil {
			return err
		}
		for _, note := range append(r.Notes, r.Message) {
			if note != "" {
				fmt.Fprintf(p.Out, "Note: %s.\n", wording.Printable(note))
			}
		}
		fmt.Fprintln(p.Out)
	}
	return nil
}

func newMark(c *tender.Candidate) string {
	if c.New {
		return "new"
	}
	return ""
}

// Opportunities prints the notices that a model found for one company.
func (p *Printer) Opportunities(found []recommend.Opportunity, model string) error {
	if p.Format == tables.Table {
		sheet := tables.NewSheet("RANK", "SCORE", "MARKET", "TENDER", "LOT", "DATE", "BUYER", "TITLE")
		for _, o := range found[:min(len(found), max(0, p.Rows))] {
			n := o.Notice
			sheet.Add(slices.Concat([]string{strconv.Itoa(o.Rank), wording.Fixed(o.Score, 4)}, keyCells(n.Key), []string{n.Date.String(), n.Buyer, n.Title})...)
			sheet.Explain(o.Reasons...)
		}
		return sheet.Print(p.Out)
	}
	layout := candidateLayout(p.Format)
	buf := layout.Header()
	for _, o := range found {
		buf = appendCandidate(buf, layout, o.Notice.Key, &o.Candidate, nil, model)
	}
	_, err := p.Out.Write(buf)
	return err
}

// writeRecords answers on all cores, and writes in the order of the notices.
func (p *Printer) writeRecords(ctx context.Context, notices []tender.Notice, answer Method) error {
	const batch = 512 // notices whose records are held in memory at once
	var records [batch][]byte
	var statuses [batch]tender.RecommendationStatus
	layout := candidateLayout(p.Format)
	out := bufio.NewWriterSize(p.Out, 1<<16)
	if _, err := out.Write(layout.Header()); err != nil {
		return err
	}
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
				p.Warn(fmt.Sprintf("No active company was found for tender %q.", some[i].TenderID))
			}
			if _, err := out.Write(records[i]); err != nil {
				return err
			}
		}
		done += len(some)
		p.Progress(done, len(notices))
	}
	return out.Flush()
}

// keyCells are a tender's market, id and lot in a table, where the default market goes without saying.
func keyCells(k tender.Key) []string {
	if k.Market == tender.DefaultMarket {
		k.Market = ""
	}
	return []string{k.Market, k.TenderID, k.LotID}
}
