package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/report/listing"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	paperMethod  = "paper"
	marketAdvice = "--market names the market of rows that name none"
)

type recommendCommand struct {
	Notices []string     `arg:"" optional:"" name:"notices" help:"Files with a row for each notice. Only tender_id is required."`
	Awards  []string     `placeholder:"FILE" sep:"none" help:"Past awards to learn from: a notice's columns, and winner_id. May be repeated."`
	Beside  besideAwards `embed:""`
	Model   string       `placeholder:"FILE" help:"A recommender from --out or from models export, in place of --awards."`
	Out     string       `placeholder:"FILE" help:"Save the recommender that was learned. Notices may then be left out."`
	Top     int          `default:"30" placeholder:"K" help:"How many companies to list for a notice, or notices for a company (default: 30)."`
	Company string       `placeholder:"ID" help:"Rank the open notices for this company instead. Any of its ids or names will do."`

	Method  string          `group:"The paper's method" enum:"ranked,paper" default:"ranked" help:"ranked, or paper: a forest's likeliest winners, then the registered companies like them."`
	Preset  register.Preset `group:"The paper's method" default:"medium" placeholder:"NAME" help:"How many companies the filters let through: very-low, low, medium (the default), high or very-high."`
	Winners int             `group:"The paper's method" default:"5" placeholder:"N" help:"How many winners the forest predicts (default: 5)."`

	Reading  reading  `embed:""`
	Printing printing `embed:""`
}

func (*recommendCommand) Help() string {
	return `A score is the estimated chance that the company wins. Companies that never won are marked as new; those from the register get at least every tenth place, and a score that only fits that place. Nothing here reads or reveals a suspicion of rigging.

Examples:

  bidscreen recommend notices.csv --awards awards.csv --companies register.csv
  bidscreen recommend --awards awards.csv --bids bids.csv --out roads.recommender
  bidscreen recommend notices.csv --model roads.recommender --top 10 --format csv
  bidscreen recommend notices.csv --model roads.recommender --company B83566406`
}

func (c *recommendCommand) Validate() error {
	switch {
	case c.Model == "" && len(c.Awards) == 0:
		return errors.New("there is no award history to recommend from: give --awards FILE, or a saved --model FILE")
	case c.Model != "" && (len(c.Awards)+len(c.Beside.Companies)+len(c.Beside.Bids) > 0 || c.Out != ""):
		return errors.New("a saved --model holds its history, so it does not go with --awards, --companies, --bids or --out")
	case c.Model != "" && len(c.Beside.Links.Files) > 0 && c.Company == "":
		return errors.New("a saved --model has its companies merged already, so --links goes with it only to find a --company")
	case len(c.Notices) == 0 && (c.Out == "" || c.Company != ""):
		return errors.New("give a file of notices, or --out FILE to only save a recommender")
	case c.Top < 1 || c.Top > recommend.MaxTop && c.Method != paperMethod && c.Company == "":
		return fmt.Errorf("--top is %d, and must be from 1 to %d", c.Top, recommend.MaxTop)
	case c.Winners < 1:
		return fmt.Errorf("--winners is %d, and must be at least 1", c.Winners)
	case c.Company != "" && c.Method == paperMethod:
		return errors.New("the paper's method has no search for a --company")
	}
	return nil
}

func (c *recommendCommand) Run(ctx context.Context, t *terminal) error {
	notices, err := readAll(t, &c.Reading, read.ReadNotices, c.Notices)
	if err != nil {
		return err
	}
	m, ids, err := c.model(ctx, t)
	if err != nil || len(c.Notices) == 0 {
		return err
	}
	notices = recommend.Latest(notices)
	if len(notices) == 0 {
		t.tell("The files hold no notices.")
	}
	if c.Company != "" {
		err = c.forCompany(ctx, t, m, ids, notices)
	} else {
		err = c.forNotices(ctx, t, m, notices)
	}
	if err != nil {
		return err
	}
	if err := m.CheckMarkets(notices); err != nil {
		return fmt.Errorf("%w (%s)", err, marketAdvice)
	}
	return nil
}

// model loads the saved recommender, or trains one. The identities find a company in it by any spelling.
func (c *recommendCommand) model(ctx context.Context, t *terminal) (m *recommend.Model, ids recommend.Identities, err error) {
	links, err := c.Beside.Links.read()
	if err != nil {
		return nil, ids, err
	}
	if c.Model != "" {
		m, err = loadFile(c.Model, recommend.Load)
		if err == nil && c.Company != "" {
			ids = m.Identities(links)
		}
		return m, ids, err
	}
	d, err := c.Beside.read(t, &c.Reading, c.Awards)
	if err != nil {
		return nil, ids, err
	}
	history := d.History()
	ids = history.Identities(links)
	for _, conflict := range ids.Conflicts() {
		t.warn(conflict)
	}
	m, err = c.train(ctx, t, history.Renamed(ids))
	return m, ids, err
}

// train also saves the recommender, if asked to.
func (c *recommendCommand) train(ctx context.Context, t *terminal, history *recommend.History) (*recommend.Model, error) {
	m, err := recommend.Train(ctx, history, recommend.Options{Fixed: c.Method == paperMethod && c.Out == "", Progress: t.meter.Step("learning")})
	if err != nil || c.Out == "" {
		return m, err
	}
	t.tell("Trained %s on %s.", m.ID(), m.Card())
	return m, save(t, c.Out, m.Bytes())
}

func (c *recommendCommand) forNotices(ctx context.Context, t *terminal, m *recommend.Model, notices []tender.Notice) error {
	answer := func(n *tender.Notice) tender.Recommendation { return m.Recommend(n, c.Top) }
	if c.Method == paperMethod {
		paper, err := m.Paper(ctx, false, t.meter.Step("growing trees"))
		if err != nil {
			return err
		}
		answer = func(n *tender.Notice) tender.Recommendation {
			return paper.Recommend(n, c.Winners, c.Preset.Factors, c.Top)
		}
	}
	return listing.Companies(ctx, c.Printing.output(t), notices, answer, t.meter.Step("answering notices"), t.warn)
}

func (c *recommendCommand) forCompany(ctx context.Context, t *terminal, m *recommend.Model, ids recommend.Identities, notices []tender.Notice) error {
	found, err := m.OpportunitiesOf(ctx, ids, spelling.Tidy(c.Company), notices)
	if err != nil {
		return err
	}
	t.tell("Of %s, %s suit the company. %s are awarded already, and were left out.",
		wording.Plural(len(notices), "notice"), wording.Count(len(found)), wording.Count(m.CountAwarded(notices)))
	return listing.Opportunities(c.Printing.output(t), found[:min(len(found), c.Top)], m.ID())
}
