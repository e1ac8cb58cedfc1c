package main

import (
	"context"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

type aliasesCommand struct {
	Files    []string `arg:"" name:"file" help:"Files of bids or of awards; - is standard input."`
	Links    linking  `embed:""`
	Reading  reading  `embed:""`
	Printing printing `embed:""`
}

func (*aliasesCommand) Help() string {
	return `Names without ids are merged where they differ only in case, accents, spacing, punctuation or a missing legal form. Likely typos and truncations are only suggested. The CSV is a links file: delete the suggestions that are wrong, or change a row's relation to distinct, and give it to any command with --links. Every row that is left counts, whatever its status.

Examples:

  bidscreen aliases bids.csv
  bidscreen aliases bids.csv --format csv > links.csv
  bidscreen firms bids.csv --links links.csv`
}

func (c *aliasesCommand) Run(ctx context.Context, t *terminal) error {
	links, err := c.Links.read()
	if err != nil {
		return err
	}
	names, err := read.ReadFirmNames(read.Files(c.Files...), c.Reading.options(t))
	if err != nil {
		return err
	}
	if len(names) == 0 {
		t.tell("No row names a firm. Say which column does with --column bidder_name=NAME, or winner_name=NAME for awards.")
	}
	var markets []listing.MarketAliases
	for _, market := range slices.Sorted(maps.Keys(names)) {
		firms := resolveNames(names[market], links.In(market))
		delete(names, market)
		for _, conflict := range firms.Conflicts() {
			t.warn(conflict.String())
		}
		suggested, err := firms.Suggested(ctx)
		if err != nil {
			return err
		}
		markets = append(markets, listing.MarketAliases{Market: market, Merged: firms.Merged(), Suggested: suggested})
	}
	return listing.Aliases(c.Printing.output(t), markets)
}

func resolveNames(names map[read.FirmName]bool, links []tender.Link) *identity.Firms {
	return identity.Resolve(func(yield func(identity.Bidder) bool) {
		for name := range names {
			if !yield(identity.Bidder(name)) {
				return
			}
		}
	}, links)
}
