package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/market/firms"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type evaluateFirms struct {
	Input    bidFiles               `embed:""`
	Protocol []interaction.Protocol `enum:"strict,paper,ex-post" default:"strict,paper" placeholder:"NAME" help:"The protocols to run (default: strict,paper)."`
	Runs     int                    `default:"20" placeholder:"N" help:"Random splits to average over (default: 20)."`
	Seed     uint64                 `placeholder:"N" help:"The seed. The same data and seed give the same figures."`
	Format   tables.Format          `enum:"table,csv,jsonl" default:"table" help:"table is for people; csv and jsonl hold every figure at full precision."`
}

func (*evaluateFirms) Help() string {
	return `Tenders are labelled collusive or competitive in a label column. A file with no market column is a market named after the file, unless --market names one for all. Several markets are also pooled, and under strict each is tested with what another taught. Bids with no bidder id are dealt to pseudo-firms.

Protocols:

  strict    training and test share no tender, and all plots have as many dots
  paper     Huber and Imhof's: a plot for each firm and label, split 75/25
  ex-post   label only some suspect tenders collusive: do their firms bid unlike the rest?

Examples:

  bidscreen evaluate firms labelled.csv
  bidscreen evaluate firms north.csv south.csv --protocol strict --format csv
  bidscreen evaluate firms suspects.csv --protocol ex-post`
}

// Validate refuses bad settings before any file is read.
func (c *evaluateFirms) Validate() error {
	if c.Runs < 1 || c.Runs > 1000 {
		return fmt.Errorf("--runs is %d: it must be from 1 to 1000", c.Runs)
	}
	return nil
}

func (c *evaluateFirms) Run(ctx context.Context, t *terminal) error {
	sources := read.Files(c.Input.Files...)
	if c.Input.Reading.Market == "" {
		marketPerFile(sources)
	}
	bids, _, err := c.Input.Reading.bids(t, sources, true)
	if err != nil {
		return err
	}
	var measured []interaction.Evaluation
	histories := map[tender.Label]*interaction.History{} // by the label that unlabelled tenders get
	for _, protocol := range c.Protocol {
		var unlabelled tender.Label
		if protocol == interaction.ExPost {
			unlabelled = tender.Competitive
		}
		if histories[unlabelled] == nil {
			histories[unlabelled] = labelledBids(t, bids, unlabelled)
		}
		history := histories[unlabelled]
		if history.Empty() {
			return errNoPlots
		}
		evaluations, err := history.Evaluate(ctx, interaction.Experiment{
			Protocol: protocol, Runs: c.Runs, Seed: c.Seed, FirmScore: firmScoreOfPlot, Progress: t.meter.Step("runs of the " + string(protocol) + " protocol"),
		})
		if err != nil {
			return err
		}
		for _, e := range evaluations {
			if e.Shortage != "" {
				t.tell("%s: %s.", wording.Printable(firmEvaluationTitle(e)), e.Shortage)
			} else {
				measured = append(measured, e)
			}
		}
	}
	switch {
	case len(measured) == 0:
		return errors.New("the labels are too few to measure anything")
	case c.Format == tables.Table:
		return c.printTables(t.out, measured)
	}
	return c.printRows(t, measured)
}

// firmScoreOfPlot leaves co-bidding out: it needs a whole market, of which a protocol keeps a few bids.
func firmScoreOfPlot(plot float64, tenders []float64) float64 {
	score, _ := firms.Score(firms.Signals{Tenders: tenders, CNN: plot, CoBidding: math.NaN()})
	return score
}

func firmEvaluationTitle(e interaction.Evaluation) string {
	markets := strings.Join(e.LearnOn, " + ")
	if !slices.Equal(e.LearnOn, e.TestOn) {
		markets = fmt.Sprintf("trained on %s, tested on %s", markets, strings.Join(e.TestOn, " + "))
	}
	return fmt.Sprintf("Protocol %s, %s", e.Protocol, markets)
}

func (c *evaluateFirms) printTables(w io.Writer, evaluations []interaction.Evaluation) error {
	percent := func(share float64) string { return wording.Fixed(100*share, 1) }
	for _, e := range evaluations {
		sheet := tables.NewSheet("METHOD", "RIGHT %", "LOWEST", "HIGHEST", "COLLUSIVE", "COMPETITIVE", "AUC")
		for _, f := range e.Methods {
			if math.IsNaN(f.Accuracy) {
				sheet.Add(f.Method, "too few tenders", "", "", "", "", "")
				continue
			}
			sheet.Add(f.Method, percent(f.Accuracy), percent(f.Lowest), percent(f.Highest), percent(f.Collusive), percent(f.Competitive), wording.Fixed(f.AUC, 3))
		}
		fmt.Fprintf(w, "%s: %s, the first tested on %v plots\n", wording.Printable(firmEvaluationTitle(e)), wording.Plural(c.Runs, "run"), e.TestPlots)
		if err := sheet.Print(w); err != nil {
			return err
		}
		if _, err := fmt.Fprint(w, firmEvaluationNote(e), "\n\n"); err != nil {
			return err
		}
	}
	return nil
}

func firmEvaluationNote(e interaction.Evaluation) string {
	luck := fmt.Sprintf("Luck alone reaches AUC %.3f once in %.0f times.", min(e.ChanceAUC, 1), 1/interaction.Luck)
	switch {
	case e.Protocol == interaction.Paper:
		return "Training and test plots share tenders, and may differ in their dots alone: these figures flatter."
	case e.Protocol == interaction.Strict:
		return luck
	case e.Methods[0].AUC > e.ChanceAUC:
		return luck + " The CNN tells the suspects from the rest.\nThat is no new evidence if the tenders were chosen for the pattern of their bids."
	}
	return luck + " The CNN does not tell the suspects from the rest, which does not clear them."
}

func (c *evaluateFirms) printRows(t *terminal, evaluations []interaction.Evaluation) error {
	layout := tables.NewLayout(c.Format, "protocol", "trained_on", "tested_on", "method", "accuracy", "lowest", "highest",
		"collusive", "competitive", "auc", "chance_auc", "runs", "collusive_plots", "competitive_plots")
	return writeRows(t, layout, func(w io.Writer) error {
		var buf []byte
		for _, e := range evaluations {
			for _, f := range e.Methods {
				row := layout.Row(buf)
				row.Text(string(e.Protocol)).List(e.LearnOn).List(e.TestOn).Text(f.Method)
				for _, x := range []float64{f.Accuracy, f.Lowest, f.Highest, f.Collusive, f.Competitive, f.AUC, min(e.ChanceAUC, 1),
					float64(c.Runs), float64(e.TestPlots.Collusive), float64(e.TestPlots.Competitive)} {
					row.Number(x)
				}
				buf = row.End()
			}
		}
		_, err := w.Write(buf)
		return err
	})
}
