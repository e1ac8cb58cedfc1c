package console

import (
	"errors"
	"net/http"
	"slices"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report"
)

// mostSearched bounds the firms of all markets that are looked through for those of one.
const mostSearched = 1000

// picker is the page on which suspects are named. All that it knows is in its address.
type picker struct {
	Market        string
	Markets       []string
	Query         string
	Afterwards    bool
	Chosen, Found []*report.Entry
	More          bool // firms may match besides those found
}

func (c *Console) suspects(v *visit) (err error) {
	named := report.SuspectsIn(v.query)
	page := picker{Market: v.query.Get("market"), Query: v.query.Get("q"), Afterwards: named.Afterwards}
	if page.Markets, err = c.index.Markets(); err != nil {
		return err
	}
	if page.Market == "" && len(page.Markets) == 1 {
		page.Market = page.Markets[0]
	}
	if len(named.IDs) > market.MostSuspects {
		return named.Check()
	}
	if err := c.choose(v, &page, named.IDs); err != nil {
		return err
	}
	if v.query.Has("examine") && v.frame.Failed == "" {
		named.IDs = nil
		for _, e := range page.Chosen {
			named.IDs = append(named.IDs, e.ID)
		}
		err := named.Check()
		if err == nil {
			return v.redirect(report.PageOf(report.SuspectsRef(page.Market, named)))
		}
		v.fail(mistake("%v", err))
	}
	if err := c.findFirms(&page); err != nil {
		return err
	}
	return v.show("suspects", "/suspects", "Name suspects", page)
}

// choose puts the firms of some ids and spellings on the page, each once.
func (c *Console) choose(v *visit, page *picker, ids []string) error {
	for _, id := range ids {
		e, err := c.source.Entry(report.FirmRef(page.Market, id))
		if err != nil {
			return err
		}
		tenders, _, err := c.source.TendersOf(e, 0, 1)
		switch {
		case err != nil:
			return err
		case len(tenders) == 0:
			v.fail(mistake("no firm with a bid in this market has the id %.200q", id))
		case !page.has(e.Ref):
			page.Chosen = append(page.Chosen, e)
		}
	}
	return nil
}

func (p *picker) has(firm report.Ref) bool {
	return slices.ContainsFunc(p.Chosen, func(e *report.Entry) bool { return e.Ref == firm })
}

func (c *Console) findFirms(page *picker) error {
	matches, err := c.index.Search(report.KindFirm, page.Query, "", mostSearched)
	for _, e := range matches.Subjects() {
		if e.Market == page.Market && !page.has(e.Ref) {
			page.Found = append(page.Found, e)
		}
	}
	page.More = matches.Next != "" || len(page.Found) > pageSize
	page.Found = page.Found[:min(len(page.Found), pageSize)]
	return err
}

// inquiryProblem explains why suspects could not be examined, or returns nil for an error of another kind.
func inquiryProblem(err error) *problem {
	if errors.Is(err, report.ErrStillReading) {
		return &problem{http.StatusServiceUnavailable, "The market is being read", "it is large, and the suspects are tested against all of it. Reload this page in a moment"}
	}
	if refusal, ok := errors.AsType[*market.SuspectsError](err); ok {
		return mistake("%v", refusal)
	}
	return nil
}
