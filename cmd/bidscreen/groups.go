package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/groups"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type groupsCommand struct {
	Input    bidFiles `embed:""`
	Judging  judging  `embed:""`
	Printing printing `embed:""`
}

func (*groupsCommand) Help() string {
	return `A file needs the columns tender_id, bidder_id and amount, and dates help. Firms that meet beyond chance are listed. They are flagged only with a second signal: shared tenders that look rigged, bids that lie close together, or turns to win. Labels are never read.

Examples:

  bidscreen groups bids.csv
  bidscreen groups bids.csv --model roads.model --format csv > groups.csv`
}

func (c *groupsCommand) Run(ctx context.Context, t *terminal) error {
	book, err := readBook(ctx, t, &c.Input, &c.Judging)
	if err != nil {
		return err
	}
	return leads{
		noun: "group", none: "In the bids that could be read, no firms meet beyond chance or take turns. Groups need the column bidder_id; say which it is with --column bidder_id=NAME.",
		find: func(r *market.Review, visit market.Visit) error { return r.Groups(ctx, visit) },
		columns: []string{
			"members", "status", "score", "tenders", "reasons", "market", "group_id", "size", "names", "from", "to", "flagged_tenders", "wins",
			"stake", "currency", "other_stakes", "evidence", "red_flags", "notes",
		},
		row: func(row *tables.Row, p *tender.Profile) {
			g := p.Group
			row.List(p.Members).Text(string(p.Status)).Number(p.Score).Number(float64(g.Tenders)).List(p.Reasons).Text(p.Market).Text(p.GroupID).
				Number(float64(g.Size)).List(memberNames(g)).Text(g.From.String()).Text(g.To.String()).
				Number(float64(g.Flagged)).Number(float64(g.Wins))
		},
		headings: []string{"FIRMS", "FROM", "TO", "TENDERS", "WON", "AT STAKE"},
		cells: func(p *tender.Profile) (cells, lines []string) {
			g := p.Group
			return []string{wording.Count(g.Size), g.From.String(), g.To.String(), wording.Count(g.Tenders), wording.Count(g.Wins), strings.Join(textsOf(p.Stakes, spellMoney), " + ")},
				slices.Concat([]string{"members: " + groups.List(memberNames(g), 20)}, p.Reasons, p.Notes)
		},
	}.print(t, book, c.Printing)
}

func memberNames(g *tender.GroupProfile) []string {
	return textsOf(g.Firms, func(m tender.Member) string { return m.Name })
}

func readBook(ctx context.Context, t *terminal, input *bidFiles, j *judging) (*market.Book, error) {
	m, err := j.load()
	if err != nil {
		return nil, err
	}
	_, run, err := input.read(t, false)
	if err != nil {
		return nil, err
	}
	return market.Read(ctx, run, m, j.Budget)
}

// leads prints the firms or the groups of every market, the most suspicious first.
type leads struct {
	noun, none string
	find       func(*market.Review, market.Visit) error
	// row fills the columns up to stake. That and the rest are the same for both.
	columns []string
	row     func(*tables.Row, *tender.Profile)
	// cells gives a table's cells after the market, and the lines beneath them.
	headings []string
	cells    func(*tender.Profile) (cells, lines []string)
}

func (l leads) print(t *terminal, book *market.Book, p printing) error {
	var all []*tender.Profile
	counts := map[tender.Status]int{}
	for _, market := range book.Markets() {
		if err := l.find(book.Review(market), func(p *tender.Profile, _ *tender.Flag) error {
			all = append(all, p)
			counts[p.Status]++
			return nil
		}); err != nil {
			return err
		}
	}
	order := map[tender.Status]int{tender.Flagged: 0, tender.Clear: 1, tender.NotAssessable: 2}
	slices.SortStableFunc(all, func(a, b *tender.Profile) int {
		return cmp.Or(order[a.Status]-order[b.Status], cmp.Compare(b.Score, a.Score))
	})
	if len(all) == 0 {
		t.tell("%s", l.none)
	}
	if p.Format != tables.Table {
		return l.rows(t, all, p.Format)
	} else if len(all) == 0 {
		return nil
	}
	shown := all[:min(max(p.Rows, 0), len(all)-counts[tender.NotAssessable])]
	if err := l.table(t, shown); err != nil {
		return err
	}
	summary := fmt.Sprintf("%s: %s flagged, %s clear", wording.Plural(len(all), l.noun), wording.Count(counts[tender.Flagged]), wording.Count(counts[tender.Clear]))
	if n := counts[tender.NotAssessable]; n > 0 {
		summary += fmt.Sprintf(", %s with too few tenders to assess", wording.Count(n))
	}
	_, err := fmt.Fprintf(t.out, "\n%s.\nA flag is a lead, not proof, and clear means only that the bids give no lead. Chances allow for all the comparisons in a market.\n"+
		"The table shows %s, the flagged first; --format csv gives all, with their evidence.\n", summary, wording.Count(len(shown)))
	return err
}

func (l leads) table(t *terminal, shown []*tender.Profile) error {
	sheet := tables.NewSheet(append([]string{"SCORE", "STATUS", "MARKET"}, l.headings...)...)
	for _, p := range shown {
		cells, lines := l.cells(p)
		sheet.Add(append([]string{wording.Fixed(p.Score, 3), string(p.Status), keyCells(p.Key)[0]}, cells...)...)
		sheet.Explain(lines...)
		if p.Status == tender.Flagged && len(p.RedFlags) > 0 {
			sheet.Explain("red flags: " + strings.Join(textsOf(p.RedFlags, func(f tender.RedFlag) string {
				return fmt.Sprintf("%s (%s) in %s", f.Name, f.Code, wording.Plural(f.Tenders, "tender"))
			}), ", "))
		}
	}
	return sheet.Print(t.out)
}

func (l leads) rows(t *terminal, all []*tender.Profile, format tables.Format) error {
	layout := tables.NewLayout(format, l.columns...)
	return writeRows(t, layout, func(w io.Writer) error {
		var buf []byte
		for _, p := range all {
			row, stakes := layout.Row(buf[:0]), p.Stakes
			if l.row(&row, p); len(stakes) == 0 {
				stakes = []tender.Money{{Amount: math.NaN()}}
			}
			buf = row.Number(stakes[0].Amount).Text(stakes[0].Currency).List(textsOf(stakes[1:], spellMoney)).
				List(textsOf(p.Evidence, func(e tender.Evidence) string { return e.Text })).
				List(textsOf(p.RedFlags, func(f tender.RedFlag) string { return f.Code + " " + f.Text })).List(p.Notes).End()
			if _, err := w.Write(buf); err != nil {
				return err
			}
		}
		return nil
	})
}

func spellMoney(m tender.Money) string { return wording.Money(m.Amount, m.Currency) }

func textsOf[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}
