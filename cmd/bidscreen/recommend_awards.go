package main

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// besideAwards holds the options that add to a history of awards.
type besideAwards struct {
	Companies []string `placeholder:"FILE" sep:"none" help:"A register of companies. It adds new ones, and removes the inactive."`
	Bids      []string `placeholder:"FILE" sep:"none" help:"Past bids, whose marked winners add to the awards. Losing bids are not read."`
	Links     linking  `embed:""`
}

func (b *besideAwards) read(t *terminal, r *reading, awards []string) (d *recommend.Data, err error) {
	d = &recommend.Data{}
	d.Awards, err = readAll(t, r, read.ReadAwards, awards)
	if err != nil {
		return nil, err
	}
	if len(d.Awards) == 0 {
		return nil, fmt.Errorf("%s: %w", awards[0], recommend.ErrNoAwards)
	}
	d.Companies, err = readAll(t, r, read.ReadCompanies, b.Companies)
	if err != nil {
		return nil, err
	}
	if market, found := d.UnusedRegister(); found {
		t.tell("The register's companies of market %q are not used, as no award is of that market (%s).", market, marketAdvice)
	}
	if len(b.Bids) == 0 {
		return d, nil
	}
	bids, _, err := r.bids(t, read.Files(b.Bids...), false)
	if err != nil {
		return nil, err
	}
	d.Openings = make([]tender.Opening, bids.Len())
	for i := range d.Openings {
		bids.Opening(i, &d.Openings[i])
	}
	return d, nil
}

func readAll[T any](t *terminal, r *reading, loaded func([]read.Source, read.Options) ([]T, error), files []string) ([]T, error) {
	if len(files) == 0 {
		return nil, nil
	}
	return loaded(read.Files(files...), r.options(t))
}
