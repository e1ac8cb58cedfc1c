package listing

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/ties"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const leadNotProof = "A flag is a lead, not proof, and clear means only that the bids give no lead."

// leads prints the firms or the groups of every market, the most suspicious first.
type leads struct {
	noun string
	find func(*market.Review, market.Visit) error
	// named is true of suspects, who are shown even where they cannot be assessed, and whose chances allow for no search.
	named bool
	// row fills the columns up to stake, and tail those after ties but for the last. The others are the same for both.
	columns   []string
	row, tail func(*tables.Row, *tender.Profile)
	// cells gives a table's cells after the market, and the lines beneath them.
	headings []string
	cells    func(*tender.Profile) (cells, lines []string)
}

func (l leads) print(out Output, book *market.Book) (int, error) {
	return l.printOf(out, book.Reviews())
}

func (l leads) printOf(out Output, markets iter.Seq[*market.Review]) (int, error) {
	var all []*tender.Profile
	for review := range markets {
		err := l.find(review, func(p *tender.Profile, _ *tender.Flag) error {
			all = append(all, p)
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	slices.SortStableFunc(all, func(a, b *tender.Profile) int {
		return cmp.Or(statusOrder(a.Status, b.Status), cmp.Compare(b.Score, a.Score))
	})
	switch {
	case out.Format != tables.Table:
		return len(all), l.rows(out, all)
	case len(all) == 0:
		return 0, nil
	case l.named:
		return len(all), l.suspectsTable(out, all)
	}
	return len(all), l.table(out, all)
}

func (l leads) table(out Output, all []*tender.Profile) error {
	counts := map[tender.Status]int{}
	for _, p := range all {
		counts[p.Status]++
	}
	shown := all[:min(max(out.Rows, 0), len(all)-counts[tender.NotAssessable])]
	if err := l.sheet(shown).Print(out.W); err != nil {
		return err
	}
	summary := fmt.Sprintf("%s: %s flagged, %s clear", wording.Plural(len(all), l.noun), wording.Count(counts[tender.Flagged]), wording.Count(counts[tender.Clear]))
	if n := counts[tender.NotAssessable]; n > 0 {
		summary += fmt.Sprintf(", %s with too few tenders to assess", wording.Count(n))
	}
	_, err := fmt.Fprintf(out.W, "\n%s.\n%s Chances allow for all the comparisons in a market.\n"+
		"The table shows %s, the flagged first; %s gives all, with their evidence.\n", summary, leadNotProof, wording.Count(len(shown)), out.AllRows)
	return err
}

func (l leads) suspectsTable(out Output, all []*tender.Profile) error {
	if err := l.sheet(all).Print(out.W); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out.W, "\n%s\n", leadNotProof)
	return err
}

func (l leads) sheet(shown []*tender.Profile) *tables.Sheet {
	sheet := tables.NewSheet(append([]string{"SCORE", "STATUS", "MARKET"}, l.headings...)...)
	for _, p := range shown {
		cells, lines := l.cells(p)
		sheet.Add(append([]string{wording.Fixed(p.Score, 3), string(p.Status), tables.KeyCells(p.Key)[0]}, cells...)...)
		sheet.Explain(ties.Notes(lines, p.Ties)...)
		if p.Status == tender.Flagged && len(p.RedFlags) > 0 {
			sheet.Explain("red flags: " + strings.Join(textsOf(p.RedFlags, func(f tender.RedFlag) string {
				return fmt.Sprintf("%s (%s) in %s", f.Name, f.Code, wording.Plural(f.Tenders, "tender"))
			}), ", "))
		}
	}
	return sheet
}

func (l leads) rows(out Output, all []*tender.Profile) error {
	layout := tables.NewLayout(out.Format, l.columns...)
	return layout.Write(out.W, func(w io.Writer) error {
		var buf []byte
		for _, p := range all {
			row := layout.Row(buf[:0])
			l.row(&row, p)
			stakes := p.Stakes
			if len(stakes) == 0 {
				stakes = []tender.Money{{Amount: math.NaN()}}
			}
			row.Number(stakes[0].Amount).Text(stakes[0].Currency).List(textsOf(stakes[1:], spellMoney)).
				List(evidenceTexts(p)).
				List(textsOf(p.RedFlags, func(f tender.RedFlag) string { return f.Code + " " + f.Text })).List(p.Notes).
				List(tieTexts(p))
			l.tail(&row, p)
			row.Number(float64(p.AssumedWins))
			buf = row.End()
			if _, err := w.Write(buf); err != nil {
				return err
			}
		}
		return nil
	})
}

// winsCell spells a profile's wins, and marks those that are assumed.
func winsCell(wins int, p *tender.Profile) string {
	if p.AssumedWins == 0 {
		return wording.Count(wins)
	}
	return wording.Count(wins) + " (" + wording.Count(p.AssumedWins) + " assumed)"
}

func spellMoney(m tender.Money) string { return wording.Money(m.Amount, m.Currency) }

func tieTexts(p *tender.Profile) []string {
	return textsOf(p.Ties, func(t tender.Tie) string { return t.Text })
}

func evidenceTexts(p *tender.Profile) []string {
	return textsOf(p.Evidence, func(e tender.Evidence) string { return e.Text })
}
