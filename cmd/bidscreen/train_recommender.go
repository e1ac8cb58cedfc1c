package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/evaluate/recommendations"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// besideAwards holds the options that add to a history of awards.
type besideAwards struct {
	Companies []string `placeholder:"FILE" sep:"none" help:"A register of companies. It adds new ones, and removes the inactive."`
	Bids      []string `placeholder:"FILE" sep:"none" help:"Past bids with bidder ids, so that those who bid and lost are candidates too."`
}

func (b *besideAwards) read(t *terminal, r *reading, awards []string) (d *recommendations.Data, err error) {
	d = &recommendations.Data{}
	if d.Awards, err = readAll(t, r, read.ReadAwards, awards); err != nil {
		return nil, err
	}
	if len(d.Awards) == 0 {
		return nil, fmt.Errorf("%s: %w", awards[0], recommend.ErrNoAwards)
	}
	if d.Companies, err = readAll(t, r, read.ReadCompanies, b.Companies); err != nil {
		return nil, err
	}
	if warnOfStrayCompanies(t, d); len(b.Bids) == 0 {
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

func warnOfStrayCompanies(t *terminal, d *recommendations.Data) {
	awarded := map[string]bool{}
	for i := range d.Awards {
		awarded[d.Awards[i].Market] = true
	}
	if i := slices.IndexFunc(d.Companies, func(c tender.Company) bool { return !awarded[c.Market] }); i >= 0 {
		t.tell("The register's companies of market %q are not used, as no award is of that market (--market names the market of rows that name none).", d.Companies[i].Market)
	}
}

func readAll[T any](t *terminal, r *reading, loaded func([]read.Source, read.Options) ([]T, error), files []string) ([]T, error) {
	if len(files) == 0 {
		return nil, nil
	}
	return loaded(read.Files(files...), r.options(t))
}

// model loads the saved recommender, or trains one and saves it if asked to.
func (c *recommendCommand) model(ctx context.Context, t *terminal) (*recommend.Model, error) {
	if c.Model != "" {
		return loadFile(c.Model, recommend.Load)
	}
	d, err := c.Beside.read(t, &c.Reading, c.Awards)
	if err != nil {
		return nil, err
	}
	var h recommend.History
	for i := range d.Awards {
		h.AddAward(&d.Awards[i])
	}
	for i := range d.Openings {
		h.AddOpening(&d.Openings[i])
	}
	for i := range d.Companies {
		h.AddCompany(&d.Companies[i])
	}
	m, err := recommend.Train(ctx, &h, recommend.Options{Fixed: c.Method == paperMethod && c.Out == "", Progress: t.meter.Step("learning")})
	if err != nil || c.Out == "" {
		return m, err
	}
	t.tell("Trained %s on %s.", m.ID(), m.Card())
	return m, save(t, c.Out, m.Bytes())
}

// latestNotices keeps the last of each tender's notices, as the stream does.
func latestNotices(notices []tender.Notice) []tender.Notice {
	places, kept := map[tender.Key]int{}, notices[:0]
	for _, n := range notices {
		if place, seen := places[n.Key]; seen {
			kept[place] = n
		} else {
			places[n.Key], kept = len(kept), append(kept, n)
		}
	}
	return slices.Clip(kept)
}
