package main

import (
	"context"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/listing"
)

type checkCommand struct {
	Files   anyFiles `embed:""`
	Judging judging  `embed:""`
}

func (*checkCommand) Help() string {
	return `It says what was read, how each column, number and date was understood, how many tenders can be assessed, and why the others cannot. Nothing is published.

Examples:

  bidscreen check bids.xlsx
  bidscreen check ofertas.csv --column amount=Importe --encoding windows-1252
  bidscreen check register.csv --kind companies`
}

func (c *checkCommand) Run(ctx context.Context, t *terminal) error {
	m, err := c.Judging.load()
	if err != nil {
		return err
	}
	options := c.Files.Input.Reading.options(t)
	options.Report, options.SkipBadRows = &read.Report{}, true
	batch, err := read.ReadBatch(c.Files.Kind, read.Files(c.Files.Input.Files...), options)
	if err != nil {
		return err
	}
	check := listing.Check{Model: m, Budget: c.Judging.Budget, ListedBy: "screen --format csv", Progress: t.meter.Report}
	text, err := check.Text(ctx, batch, options.Report)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(t.out, text)
	return err
}
