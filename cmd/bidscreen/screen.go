package main

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/report/listing"
)

type screenCommand struct {
	Input    bidFiles `embed:""`
	Links    linking  `embed:""`
	Judging  judging  `embed:""`
	Printing printing `embed:""`
}

func (*screenCommand) Help() string {
	return `A file needs a row for each bid, with the columns tender_id and amount. Each tender is compared with the others of its market, so give a whole market at once. Its priority adds what its bidders' earlier tenders scored. Labels are never read.

Examples:

  bidscreen screen bids.csv
  bidscreen screen 2023.xlsx 2024.xlsx --column amount=Importe --format csv > scores.csv
  bidscreen screen bids.parquet --format parquet > scores.parquet
  bidscreen screen bids.csv --model roads.model --budget 0.02`
}

func (c *screenCommand) Run(ctx context.Context, t *terminal) error {
	m, err := c.Judging.load()
	if err != nil {
		return err
	}
	run, err := c.Links.bids(t, &c.Input)
	if err != nil {
		return err
	}
	return listing.Screen(ctx, c.Printing.output(t), run, m, c.Judging.Budget)
}
