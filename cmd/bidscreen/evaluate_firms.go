package main

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/firms"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report/tables"
)

type evaluateFirms struct {
	Input    bidFiles         `embed:""`
	Links    linking          `embed:""`
	Protocol []firms.Protocol `enum:"strict,paper,ex-post" default:"strict,paper" placeholder:"NAME" help:"The protocols to run (default: strict,paper)."`
	Runs     int              `default:"20" placeholder:"N" help:"Random splits to average over (default: 20)."`
	Seed     uint64           `placeholder:"N" help:"The seed. The same data and seed give the same figures."`
	Format   tables.Format    `enum:"table,csv,jsonl,parquet" default:"table" help:"table is for people; the others hold every figure at full precision."`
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
	bids, _, err := c.Input.readByMarket(t)
	if err != nil {
		return err
	}
	links, err := c.Links.read()
	if err != nil {
		return err
	}
	options := firms.Options{Protocols: c.Protocol, Runs: c.Runs, Seed: c.Seed, Progress: t.meter.Report, Warn: t.warn}
	printer := evaluate.Printer{Out: t.out, Format: c.Format, Columns: firms.Columns}
	return firms.Run(ctx, market.Identified(bids, links), options, printer.Print)
}
