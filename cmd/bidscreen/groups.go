package main

import (
	"context"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report/listing"
)

type groupsCommand struct {
	Input    bidFiles `embed:""`
	Links    linking  `embed:""`
	Judging  judging  `embed:""`
	Printing printing `embed:""`
}

func (*groupsCommand) Help() string {
	return `A file needs the columns tender_id, bidder_id and amount, and dates help. Firms that meet beyond chance are listed. They are flagged only with a signal of conduct too: high prices, prices that fall when an outsider comes, shared tenders that look rigged, bids that lie close together, turns to win, or bids placed together in average-bid auctions. Labels are never read.

Examples:

  bidscreen groups bids.csv
  bidscreen groups bids.csv --links owners.csv
  bidscreen groups bids.csv --model roads.model --format csv > groups.csv`
}

func (c *groupsCommand) Run(ctx context.Context, t *terminal) error {
	book, err := readBook(ctx, t, &c.Input, &c.Links, &c.Judging)
	if err != nil {
		return err
	}
	err = listing.Groups(ctx, c.Printing.output(t), book)
	if err == nil && !book.HasFirms() {
		t.tell("Groups need the column bidder_id; say which it is with --column bidder_id=NAME.")
	}
	return err
}

func readBook(ctx context.Context, t *terminal, input *bidFiles, l *linking, j *judging) (*market.Book, error) {
	m, err := j.load()
	if err != nil {
		return nil, err
	}
	run, err := l.bids(t, input)
	if err != nil {
		return nil, err
	}
	return market.Read(ctx, run, m, j.Budget)
}
