package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report/listing"
)

type groupsCommand struct {
	Input    bidFiles `embed:""`
	Suspect  []string `sep:"none" placeholder:"BIDDER_ID" help:"Examine these firms as one group, in place of the search. Repeat it for each firm, by any of its ids and spellings."`
	Links    linking  `embed:""`
	Judging  judging  `embed:""`
	Printing printing `embed:""`
}

func (*groupsCommand) Help() string {
	return `A file needs the columns tender_id, bidder_id and amount, and dates help. Firms that meet beyond chance are listed. They are flagged only with a signal of conduct too: high prices, prices that fall when an outsider comes, shared tenders that look rigged, bids that lie close together, turns to win, or bids placed together in average-bid auctions. Labels are never read.

Each group gets an estimate of when any conduct began and ended, and of the overcharge. Suspects that were named without a look at the bids, as from a tip, need no allowance for the search. Give the whole market, since they are compared with it.

Examples:

  bidscreen groups bids.csv
  bidscreen groups bids.csv --suspect B-1043 --suspect B-2210
  bidscreen groups bids.csv --links owners.csv
  bidscreen groups bids.csv --model roads.model --format csv > groups.csv`
}

func (c *groupsCommand) Validate() error { return checkSuspects(c.Suspect) }

func (c *groupsCommand) Run(ctx context.Context, t *terminal) error {
	book, err := readBook(ctx, t, &c.Input, &c.Links, &c.Judging)
	if err != nil {
		return err
	}
	if c.Suspect != nil {
		return withSuspectAdvice(listing.Suspects(ctx, c.Printing.output(t), book, market.Suspects{IDs: c.Suspect}))
	}
	err = listing.Groups(ctx, c.Printing.output(t), book)
	if err == nil && !book.HasFirms() {
		t.tell("Groups need the column bidder_id; say which it is with --column bidder_id=NAME.")
	}
	return err
}

// checkSuspects takes the values of --suspect, if there are any.
func checkSuspects(ids []string) error {
	if ids == nil {
		return nil
	}
	if err := (market.Suspects{IDs: ids}).Check(); err != nil {
		return fmt.Errorf("%w; give --suspect once for each firm", err)
	}
	return nil
}

func withSuspectAdvice(err error) error {
	if refusal, ok := errors.AsType[*market.SuspectsError](err); ok && refusal.Unknown {
		return fmt.Errorf("%w; `bidscreen firms --format csv` lists them", err)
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
