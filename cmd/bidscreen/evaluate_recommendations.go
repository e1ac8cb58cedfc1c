package main

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/evaluate"
	"github.com/bidscreen/bidscreen/internal/evaluate/recommendations"
)

type evaluateRecommendations struct {
	Awards         []string                `arg:"" name:"awards" help:"Files with a row for each award: a notice's columns, and winner_id."`
	Beside         besideAwards            `embed:""`
	Split          []recommendations.Split `enum:"random,latest" default:"random,latest" help:"Which fifth of the tenders to hold back: ${enum}."`
	Seed           uint64                  `placeholder:"N" help:"The seed of the split."`
	CategoryPrefix int                     `default:"2" placeholder:"N" help:"Group categories by their first N characters; 0 takes them whole (default: 2)."`
	Reading        reading                 `embed:""`
	Printing       printing                `embed:""`
}

func (*evaluateRecommendations) Help() string {
	return `Both methods are trained on four fifths of the tenders, and frozen. Top K is the share of the other awards whose winner is among the first K listed.

Examples:

  bidscreen evaluate recommendations awards.csv
  bidscreen evaluate recommendations awards.csv --companies register.csv --split latest --format csv`
}

func (c *evaluateRecommendations) Run(ctx context.Context, t *terminal) error {
	d, err := c.Beside.read(t, &c.Reading, c.Awards)
	if err != nil {
		return err
	}
	links, err := c.Beside.Links.read()
	if err != nil {
		return err
	}
	options := recommendations.Options{
		Splits: c.Split, Seed: c.Seed, CategoryPrefix: c.CategoryPrefix, CategoriesShown: c.Printing.Rows / 2, Progress: t.meter.Report, Warn: t.warn,
		Links: links,
	}
	printer := evaluate.Printer{Out: t.out, Format: c.Printing.Format, Columns: recommendations.Columns}
	return recommendations.Run(ctx, d, options, printer.Print)
}
