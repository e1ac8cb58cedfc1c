package main

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/tenders"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
)

type evaluateScoreboard struct {
	Input    bidFiles      `embed:""`
	LeaveOut bool          `help:"Score each market with a starter fitted on the others, in place of the shipped one."`
	Budget   float64       `default:"${budget}" placeholder:"SHARE" help:"The starter's false-alarm budget (default: ${budget})."`
	Format   tables.Format `enum:"table,csv,jsonl,parquet" default:"table" help:"table is for people; the others hold every figure at full precision."`
}

func (*evaluateScoreboard) Help() string {
	return `Each market is screened as screen and firms do, and then judged by its columns label and cartel_member. The controls rank the same tenders by low CV, by price and by fewer bids. A market without labels shows how much is flagged. A file with no market column is a market named after the file.

Examples:

  bidscreen evaluate scoreboard labelled.csv
  bidscreen evaluate scoreboard north.csv south.csv --leave-out --format csv`
}

// Validate refuses bad settings before any file is read.
func (c *evaluateScoreboard) Validate() error { return score.CheckBudget(c.Budget) }

func (c *evaluateScoreboard) Run(ctx context.Context, t *terminal) error {
	bids, run, err := c.Input.readByMarket(t)
	if err != nil {
		return err
	}
	printer := evaluate.Printer{Out: t.out, Format: c.Format, Columns: tenders.Columns}
	return tenders.Scoreboard{Bids: bids, Budget: c.Budget, LeaveOut: c.LeaveOut}.Run(ctx, run, printer.Print)
}
