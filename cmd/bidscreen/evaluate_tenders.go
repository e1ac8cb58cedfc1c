package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/tenders"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

type evaluateTenders struct {
	Input      bidFiles         `embed:""`
	Parts      []tenders.Part   `placeholder:"PART" help:"The parts to run, or all (default: the first six above)."`
	Samples    []tenders.Sample `placeholder:"SAMPLE" help:"Which labelled tenders: all (four bids or more), any-bids, or by cartel_member: complete, 2+, 3+ and so on, strong (complete or 4+)."`
	Predictors []screens.Set    `placeholder:"M1..M5" help:"The sets of predictors (default: all five in protocol, M4 elsewhere)."`
	Trees      int              `default:"1000" placeholder:"N" help:"Trees in a forest (default: 1000)."`
	Repeats    int              `default:"100" placeholder:"N" help:"Random splits to average over (default: 100)."`
	Budget     float64          `default:"${budget}" placeholder:"SHARE" help:"The starter's false-alarm budget (default: ${budget})."`
	Seed       uint64           `placeholder:"N" help:"The seed. The same data and seed give the same figures."`
	Plots      string           `placeholder:"DIR" help:"Write ROC and importance plots there, as PNG."`
	Format     tables.Format    `enum:"table,csv,jsonl,parquet" default:"table" help:"table is for people; the others hold every figure at full precision."`
}

func (*evaluateTenders) Help() string {
	return `Tenders are labelled collusive or competitive in a label column. A file with no market column is a market named after the file, unless --market names one for all.

Parts:

  starter       the shipped starter, and what it catches as the budget grows
  markets       each market left out of training: the starter, low CV, price alone and the forest
  dates         trained on earlier tenders, tested on later ones
  tree          the rule of thumb, and a pruned tree with its thresholds
  overview      those and the forest, on random splits
  importances   the forest's predictors, ranked
  protocol      the paper's table: M1 to M5 by cartel size
  drop          the forest without its best predictors
  categories    the forest within each contract type
  learners      the lasso and the ensemble

Examples:

  bidscreen evaluate labelled.csv --plots plots
  bidscreen evaluate labelled.csv --parts all --trees 200 --repeats 10
  bidscreen evaluate north.csv south.csv --parts markets --format csv`
}

// Validate refuses bad settings before any file is read.
func (c *evaluateTenders) Validate() error {
	if c.Trees == 0 || c.Repeats == 0 {
		return errors.New("--trees and --repeats must be at least 1")
	}
	if err := score.CheckBudget(c.Budget); err != nil {
		return err
	}
	return c.options().Check()
}

func (c *evaluateTenders) options() tenders.Options {
	return tenders.Options{Parts: c.Parts, Samples: c.Samples, Predictors: c.Predictors, Trees: c.Trees, Repeats: c.Repeats, Budget: c.Budget, Seed: c.Seed}
}

func (c *evaluateTenders) Run(ctx context.Context, t *terminal) error {
	bids, run, err := c.Input.readByMarket(t)
	if err != nil {
		return err
	}
	markets, err := tenders.Load(ctx, run, bids)
	if err != nil {
		return err
	}
	if c.Plots != "" {
		if err := os.MkdirAll(c.Plots, 0o755); err != nil {
			return fmt.Errorf("--plots: %w", err)
		}
	}
	options := c.options()
	options.Progress = t.meter.Report
	printer := evaluate.Printer{Out: t.out, Format: c.Format, Columns: tenders.Columns, PlotFolder: c.Plots}
	if err := tenders.Run(ctx, markets, options, printer.Print); err != nil {
		return err
	}
	if c.Format == tables.Table {
		if _, err := fmt.Fprintf(t.out, "%s\nForests have %s. The seed is %d.\n", tenders.Legend, wording.Plural(c.Trees, "tree"), c.Seed); err != nil {
			return err
		}
	}
	if c.Plots != "" {
		t.tell("Wrote %s to %s.", wording.Plural(printer.Plotted, "plot"), c.Plots)
	}
	if len(c.Parts) == 0 {
		t.tell("These slower parts were not run: %s. Name them with --parts, or use --parts all.", tenders.PartNames(false))
	}
	return nil
}
