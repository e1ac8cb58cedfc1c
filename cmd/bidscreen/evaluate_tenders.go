package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

type evaluateTenders struct {
	Input      bidFiles          `embed:""`
	Parts      []evaluate.Part   `placeholder:"PART" help:"The parts to run, or all (default: the first six above)."`
	Samples    []evaluate.Sample `placeholder:"SAMPLE" help:"Which labelled tenders: all (four bids or more), any-bids, or by cartel_member: complete, 2+, 3+ and so on, strong (complete or 4+)."`
	Predictors []screens.Set     `placeholder:"M1..M5" help:"The sets of predictors (default: all five in protocol, M4 elsewhere)."`
	Trees      int               `default:"1000" placeholder:"N" help:"Trees in a forest (default: 1000)."`
	Repeats    int               `default:"100" placeholder:"N" help:"Random splits to average over (default: 100)."`
	Budget     float64           `default:"${budget}" placeholder:"SHARE" help:"The starter's false-alarm budget (default: ${budget})."`
	Seed       uint64            `placeholder:"N" help:"The seed. The same data and seed give the same figures."`
	Plots      string            `placeholder:"DIR" help:"Write ROC and importance plots there, as PNG."`
	Format     tables.Format     `enum:"table,csv,jsonl" default:"table" help:"table is for people; csv and jsonl hold every figure at full precision."`
}

func (*evaluateTenders) Help() string {
	return `Tenders are labelled collusive or competitive in a label column. A file with no market column is a market named after the file, unless --market names one for all.

Parts:

  starter       the shipped starter, and what it catches as the budget grows
  markets       each market left out of training: the starter, low CV and the forest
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
	var none error
	if c.Trees == 0 || c.Repeats == 0 {
		none = errors.New("--trees and --repeats must be at least 1")
	}
	return cmp.Or(none, score.CheckBudget(c.Budget), c.options().Check())
}

func (c *evaluateTenders) options() evaluate.Options {
	return evaluate.Options{Parts: c.Parts, Samples: c.Samples, Predictors: c.Predictors, Trees: c.Trees, Repeats: c.Repeats, Budget: c.Budget, Seed: c.Seed}
}

func (c *evaluateTenders) Run(ctx context.Context, t *terminal) error {
	sources := read.Files(c.Input.Files...)
	if c.Input.Reading.Market == "" {
		marketPerFile(sources)
	}
	bids, run, err := c.Input.Reading.bids(t, sources, true)
	if err != nil {
		return err
	}
	markets, err := evaluate.Load(ctx, run, bids)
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
	out := &evaluationWriter{t: t, format: c.Format, folder: c.Plots}
	if err := evaluate.Run(ctx, markets, options, out.write); err != nil {
		return err
	}
	if c.Format == tables.Table {
		if _, err := fmt.Fprintf(t.out, "%s\nForests have %s. The seed is %d.\n", evaluate.Legend, wording.Plural(c.Trees, "tree"), c.Seed); err != nil {
			return err
		}
	}
	if c.Plots != "" {
		t.tell("Wrote %s to %s.", wording.Plural(out.plotted, "plot"), c.Plots)
	}
	if len(c.Parts) == 0 {
		t.tell("These slower parts were not run: %s. Name them with --parts, or use --parts all.", evaluate.PartNames(false))
	}
	return nil
}

// evaluationWriter prints and plots each section as it comes, so that an interrupted run keeps what it finished.
type evaluationWriter struct {
	t      *terminal
	format tables.Format
	folder string

	layout  *tables.Layout
	names   evaluate.ChartNames
	plotted int
}

func (w *evaluationWriter) write(section *evaluate.Section) error {
	if err := w.print(section); err != nil || w.folder == "" {
		return err
	}
	for _, chart := range section.Charts {
		file, err := evaluate.ChartPNG(section, chart)
		if err != nil {
			return err
		}
		if err := maybe.WriteFile(filepath.Join(w.folder, w.names.Next(section, chart)), file, 0o644); err != nil {
			return fmt.Errorf("--plots: %w", err)
		}
		w.plotted++
	}
	return nil
}

func (w *evaluationWriter) print(section *evaluate.Section) error {
	if w.format == tables.Table {
		return section.Print(w.t.out)
	}
	var buf []byte
	if w.layout == nil {
		w.layout = tables.NewLayout(w.format, evaluate.Columns...)
		buf = w.layout.Header()
	}
	_, err := w.t.out.Write(section.AppendRows(buf, w.layout))
	return err
}
