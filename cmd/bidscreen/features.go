package main

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/report/listing"
)

type featuresCommand struct {
	Input    bidFiles `embed:""`
	Printing printing `embed:""`
}

func (*featuresCommand) Help() string {
	return `A table shows the main screens of the tenders whose bids lie closest. The other formats hold all 81 predictors of every tender; one that is undefined is empty or null.

Examples:

  bidscreen features bids.csv
  bidscreen features bids.csv --format csv > features.csv`
}

func (c *featuresCommand) Run(ctx context.Context, t *terminal) error {
	_, run, err := c.Input.read(t, false)
	if err != nil {
		return err
	}
	return listing.Features(ctx, c.Printing.output(t), run)
}
