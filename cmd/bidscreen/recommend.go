package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const paperMethod = "paper"

type recommendCommand struct {
	Notices []string     `arg:"" optional:"" name:"notices" help:"Files with a row for each notice. Only tender_id is required."`
	Awards  []string     `placeholder:"FILE" sep:"none" help:"Past awards to learn from: a notice's columns, and winner_id. May be repeated."`
	Beside  besideAwards `embed:""`
	Model   string       `placeholder:"FILE" help:"A recommender from --out or from models export, in place of --awards."`
	Out     string       `placeholder:"FILE" help:"Save the recommender that was learned. Notices may then be left out."`
	Top     int          `default:"30" placeholder:"K" help:"How many companies to list for a notice, or notices for a company (default: 30)."`
	Company string       `placeholder:"ID" help:"Rank the open notices for this company instead."`

	Method  string `group:"The paper's method" enum:"ranked,paper" default:"ranked" help:"ranked, or paper: a forest's likeliest winners, then the registered companies like them."`
	Preset  string `group:"The paper's method" enum:"very-low,low,medium,high,very-high" default:"medium" help:"How many companies the filters let through: ${enum}."`
	Winners int    `group:"The paper's method" default:"5" placeholder:"N" help:"How many winners the forest predicts (default: 5)."`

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
	m, err := c.model(ctx, t)
	if err != nil || len(c.Notices) == 0 {
		return err
	}
	if notices = latestNotices(notices); len(notices) == 0 {
		t.tell("The files hold no notices.")
	}
	if c.Company != "" {
		err = c.forCompany(ctx, t, m, notices)
	} else {
		err = c.forNotices(ctx, t, m, notices)
	}
	if err != nil {
		return err
	}
	return withoutHistory(m, notices)
}

// withoutHistory is an error if any notice is of a market that the model does not know.
func withoutHistory(m *recommend.Model, notices []tender.Notice) error {
	markets := m.Markets()
	lost := slices.DeleteFunc(notices, func(n tender.Notice) bool { return slices.Contains(markets, n.Market) })
	if len(lost) == 0 {
		return nil
	}
	return fmt.Errorf("%s got no list: there is no award history of market %q, only of %q (--market names the market of rows that name none)",
		wording.Plural(len(lost), "notice"), lost[0].Market, markets[:min(len(markets), 10)])
}

// answerer returns the chosen method.
func (c *recommendCommand) answerer(ctx context.Context, t *terminal, m *recommend.Model) (func(*tender.Notice) tender.Recommendation, error) {
	if c.Method != paperMethod {
		return func(n *tender.Notice) tender.Recommendation { return m.Recommend(n, c.Top) }, nil
	}
	paper, err := m.Paper(ctx, false, t.meter.Step("growing trees"))
	preset := slices.IndexFunc(register.Presets, func(p register.Preset) bool { return p.Name == c.Preset })
	return func(n *tender.Notice) tender.Recommendation {
		return paper.Recommend(n, c.Winners, register.Presets[preset].Factors, c.Top)
	}, err
}

func (c *recommendCommand) forNotices(ctx context.Context, t *terminal, m *recommend.Model, notices []tender.Notice) error {
	answer, err := c.answerer(ctx, t, m)
	if err != nil {
		return err
	}
	if c.Printing.Format == tables.Table {
		return printLists(t, notices, answer, c.Printing.Rows)
	}
	return writeLists(ctx, t, c.Printing.Format, notices, answer)
}

func (c *recommendCommand) forCompany(ctx context.Context, t *terminal, m *recommend.Model, notices []tender.Notice) error {
	found, err := m.Opportunities(ctx, strings.TrimSpace(c.Company), notices)
	if err != nil {
		return err
	}
	awarded := 0
	for i := range notices {
		if m.Awarded(notices[i].Key) {
			awarded++
		}
	}
	t.tell("Of %s, %s suit the company. %s are awarded already, and were left out.", wording.Plural(len(notices), "notice"), wording.Count(len(found)), wording.Count(awarded))
	return printOpportunities(t, &c.Printing, found[:min(len(found), c.Top)], m.ID())
}
