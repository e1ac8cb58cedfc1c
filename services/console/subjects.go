package console

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// rankedOnMarket is how many groups, and how many firms, a market's page ranks.
const rankedOnMarket = 5

// scored returns the tender that a visit names.
func (c *Console) scored(v *visit) (*report.Tender, error) {
	e, err := c.source.Entry(report.RefOf(report.KindTender, v.query))
	if err != nil {
		return nil, err
	}
	if e.Score == nil {
		return nil, missing("tender")
	}
	return report.ViewTender(c.source, e)
}

func (c *Console) tender(v *visit) error {
	t, err := c.scored(v)
	if err != nil {
		return err
	}
	return v.show("tender", "/", t.Name()+" · tender", t)
}

func (c *Console) firm(v *visit) error {
	e, err := c.source.Entry(report.RefOf(report.KindFirm, v.query))
	if err != nil {
		return err
	}
	year, err := strconv.Atoi(v.query.Get("year"))
	if v.query.Has("year") && (err != nil || year < 1 || year > 9999) {
		return mistake("%.40q is not a year", v.query.Get("year"))
	}
	f, err := report.ViewFirm(c.source, e, year)
	if err != nil {
		return err
	}
	if !e.Profiled() && len(f.Latest.Entries)+len(f.Verdicts)+len(f.UnlikelyWins) == 0 {
		return missing("firm")
	}
	return v.show("firm", "/", e.Name()+" · firm", f)
}

func (c *Console) group(v *visit) error {
	from := c.source.forPage()
	e, err := from.Entry(report.RefOf(report.KindGroup, v.query))
	if err != nil {
		return err
	}
	if e.Profile != nil && !e.Profiled() {
		return &problem{http.StatusGone, "This group no longer stands", "later tenders or links changed its members or its evidence. Search for one of its firms to see the groups that it is in now"}
	}
	if e.Profile == nil || e.Profile.Group == nil {
		return missing("group")
	}
	g, err := report.ViewGroup(from, e)
	if err != nil {
		return err
	}
	return v.show("group", "/", e.Name()+" · group", g)
}

// tenders lists those of a firm, a buyer or an obstacle.
func (c *Console) tenders(v *visit) error {
	of, err := c.source.Entry(report.RefOf("", v.query))
	if err != nil {
		return err
	}
	page, err := c.index.ListOf(of, index.TendersOf, v.query.Get("after"), pageSize)
	if err != nil {
		return err
	}
	if len(page.Entries) == 0 && !of.Profiled() {
		return missing("list of tenders")
	}
	tenders := report.Tenders{Entries: page.Subjects()}
	if of.Kind == report.KindFirm {
		tenders.Bidder = of.IDs()
	}
	return v.show("tenders", "/", "Tenders of "+of.Name(), struct {
		report.Tenders
		Of     *report.Entry
		Paging paging
	}{tenders, of, v.paging(page.Next)})
}

func (c *Console) markets(v *visit) error {
	names, err := c.index.Markets()
	if err != nil {
		return err
	}
	first, _ := slices.BinarySearch(names, v.query.Get("after"))
	var list struct {
		Summaries []*report.Market
		Paging    paging
	}
	next := ""
	names = names[first:]
	if len(names) > pageSize {
		next = names[pageSize]
		names = names[:pageSize]
	}
	for _, name := range names {
		m, err := report.SummarizeMarket(c.source, name)
		if err != nil {
			return err
		}
		list.Summaries = append(list.Summaries, m)
	}
	list.Paging = v.paging(next)
	return v.show("markets", "/markets", "Markets", list)
}

func (c *Console) market(v *visit) error {
	e, err := c.source.Entry(report.MarketRef(v.query.Get("market")))
	if err != nil {
		return err
	}
	if e.Count == 0 {
		return missing("market")
	}
	m, err := report.ViewMarket(c.source, e.Market, c.registry.Budget())
	if err != nil {
		return err
	}
	page := struct {
		*report.Market
		// Rankings hold the groups and the firms with the highest scores, where there are any.
		Rankings [][]*index.Entry
	}{Market: m}
	for _, kind := range []report.Kind{report.KindGroup, report.KindFirm} {
		top, err := c.index.List(index.Ranking(kind, m.Name), "", rankedOnMarket)
		if err != nil {
			return err
		}
		if len(top.Entries) > 0 {
			page.Rankings = append(page.Rankings, top.Entries)
		}
	}
	return v.show("market", "/markets", "Market "+m.Name, page)
}

// ranking lists a market's firms or groups, flagged or not, or else the firms that cannot be assessed.
func (c *Console) ranking(v *visit) error {
	of := report.RefOf("", v.query)
	list := index.Ranking(of.Kind, of.Market)
	unassessed := of.Kind == report.KindFirm && v.query.Get("status") == string(tender.NotAssessable)
	if unassessed {
		list = index.UnassessedFirms(of.Market)
	}
	page, err := c.index.List(list, v.query.Get("after"), pageSize)
	if err != nil {
		return err
	}
	if len(page.Entries) == 0 {
		return missing("list")
	}
	return v.show("ranking", "/markets", "Ranking of "+of.Market, struct {
		report.Ref
		Unassessed bool
		Entries    []*index.Entry
		Paging     paging
	}{of, unassessed, page.Entries, v.paging(page.Next)})
}
