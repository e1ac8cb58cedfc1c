package listing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/parallel"
	"github.com/bidscreen/bidscreen/internal/report"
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
		"tender_id", "status", "score", "priority", "reasons", "market", "lot_id", "subgroup", "notes", "threshold", "calibrated", "model",
		"date", "buyer", "title", "winner", "amount", "estimate", "bids", "currency", "winner_id", "winner_stated")
	ranking, err := market.Rank(ctx, run, m, budget)
	if err != nil {
		return err
	}
	spell := func(from, to int, rows *screenRows) {
		rows.text, rows.rates = rows.text[:0], flagRates{}
		for i := from; i < to; i++ {
			run.Tenders.Opening(i, &rows.score.Opening)
			rows.add(layout, ranking.Assess(i, &rows.score))
		}
	}
	rates := flagRates{}
	err = layout.Write(out.W, func(w io.Writer) error {
		return parallel.Spans(ctx, run.Tenders.Len(), spelledRows, spell, func(rows *screenRows) error {
			rates.addAll(rows.rates)
			_, err := w.Write(rows.text)
			return err
		})
	})
	if excess := rates.excess(budget); err == nil && excess != "" {
		out.Tell(strings.TrimSpace(excess))
	}
	return err
}

// spelledRows is how many rows a core spells at once.
const spelledRows = 512

// screenRows is some tenders' rows, on their way out.
type screenRows struct {
	text  []byte
	rates flagRates
	score tender.Score // of the tender that is next to be added
}

func (r *screenRows) add(layout *tables.Layout, priority history.Priority) {
	s, row := &r.score, layout.Row(r.text)
	row.Text(s.TenderID).Text(string(s.Status)).Number(s.Score).Number(priority.Value).List(s.Reasons).Text(s.Market).Text(s.LotID).
		List(s.SubgroupBidders()).List(s.Notes).Number(s.Threshold).Bool(s.Calibrated).Text(s.Model)
	addFacts(&row, &s.Opening)
	r.text = row.End()
	r.rates.add(s)
}

// flagRates counts each market's assessed tenders, and its flagged ones.
type flagRates map[string]*flagRate

type flagRate struct{ flagged, assessed int }

func (f flagRates) of(market string) *flagRate {
	rate := f[market]
	if rate == nil {
		rate = new(flagRate)
		f[market] = rate
	}
	return rate
}

func (f flagRates) addAll(others flagRates) {
	for market, other := range others {
		rate := f.of(market)
		rate.flagged += other.flagged
		rate.assessed += other.assessed
	}
}

func (f flagRates) add(s *tender.Score) {
	rate := f.of(s.Market)
	if s.Status != tender.NotAssessable {
		rate.assessed++
	}
	if s.Status == tender.Flagged {
		rate.flagged++
	}
}

// excess has a line for each market with far more flags than the budget explains.
func (f flagRates) excess(budget float64) (lines string) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if line := report.ExcessOfFlags(f[name].flagged, f[name].assessed, budget); line != "" {
			lines += inMarket(name, len(f)) + line + "\n"
		}
	}
	return lines
}

// inMarket starts a line about one market of so many.
func inMarket(name string, markets int) string {
	if markets == 1 {
		return ""
	}
	return fmt.Sprintf("Market %q: ", wording.Printable(name))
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
	var matched matchingPrices
	rates := flagRates{}
	err := market.Prioritize(ctx, run, m, budget, func(i int, s *tender.Score, r history.Priority) error {
		tally.Add(s)
		rates.add(s)
		matched.add(s)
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
			[]string{s.Date.String(), wording.Count(s.Listed()), wording.Money(s.Stake(), s.Currency)})...)
		sheet.Explain(slices.Concat(s.Reasons, item.Priority.Reasons(), s.Notes)...)
	}
	if err := sheet.Print(out.W); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.W, "\n%s%s%sModel %s, false-alarm budget %s. A flag is a lead, not proof.\nThe %d most suspicious are shown; %s gives all.\n",
		&matched, rates.excess(budget), &tally, m.ID(), wording.FigurePercent(budget), len(top.Items), out.AllRows)
	return err
}
