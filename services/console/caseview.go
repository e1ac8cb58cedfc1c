package console

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/cases"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

const (
	// watchedTenders is how many of each firm's latest tenders a case reads. A new one beyond them shows in the firm's count.
	watchedTenders = 300
	// shownShared is how many of the firms' shared tenders a case lists. Their group's page has them all.
	shownShared = 10
)

// caseView is a case with what is known of its firms and tenders now, as one person sees it.
type caseView struct {
	*cases.Case
	FirmRows   []*caseSubject
	TenderRows []*caseSubject
	Groups     []*caseGroup
	News       *caseNews
	// Shared are the latest tenders in which two of its firms or more took part. Only readTendersOfFirms finds them.
	Shared report.Tenders
}

// caseSubject is a firm or a tender of a case.
type caseSubject struct {
	*report.Entry
	Published bool
	// Added holds the ids under which a firm was added. It has several where they have been merged since.
	Added []string
}

// caseGroup is a group that some of a case's firms are in now.
type caseGroup struct {
	*report.Entry
	// Others are the ids of its members that are not in the case.
	Others []string
}

func tenderRef(market string, t tender.CaseTender) report.Ref {
	return report.TenderRef(tender.Key{Market: market, TenderID: t.TenderID, LotID: t.LotID})
}

// lookUp gives the entry of a tender, a firm or a group, and reports whether anything of it is published.
func (c *Console) lookUp(r report.Ref) (e *report.Entry, published bool, err error) {
	e, err = c.source.Entry(r)
	switch {
	case err != nil:
		return nil, false, err
	case r.Kind == report.KindTender:
		return e, e.Score != nil && !e.Score.Withdrawn, nil
	case r.Kind == report.KindGroup || e.Profiled():
		return e, e.Profiled(), nil
	}
	bids, err := c.index.List(index.TendersOf(e.Ref), "", 1)
	return e, len(bids.Entries) > 0, err
}

// viewCase reads an entry or two for each firm, tender and group, and so is cheap enough for a list of cases.
func (c *Console) viewCase(held *cases.Case, person string) (*caseView, error) {
	view := &caseView{Case: held, News: newCaseNews(held, person)}
	for _, id := range held.Firms {
		e, published, err := c.lookUp(report.FirmRef(held.Market, id))
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(view.FirmRows, func(row *caseSubject) bool { return row.Ref == e.Ref }); at >= 0 {
			view.FirmRows[at].Added = append(view.FirmRows[at].Added, id)
		} else {
			view.FirmRows = append(view.FirmRows, &caseSubject{e, published, []string{id}})
		}
	}
	for _, t := range held.Tenders {
		e, published, err := c.lookUp(tenderRef(held.Market, t))
		if err != nil {
			return nil, err
		}
		view.TenderRows = append(view.TenderRows, &caseSubject{Entry: e, Published: published})
	}
	for _, row := range slices.Concat(view.FirmRows, view.TenderRows) {
		verdicts, err := c.index.ListOf(row.Entry, index.VerdictsOn, "", 1)
		if err != nil {
			return nil, err
		}
		view.News.noteSubject(row, verdicts.Entries)
	}
	return view, c.findGroups(view)
}

func (c *Console) findGroups(view *caseView) error {
	for _, firm := range view.FirmRows {
		for _, id := range firm.groups() {
			if slices.ContainsFunc(view.Groups, func(g *caseGroup) bool { return g.ID == id }) {
				continue
			}
			e, stands, err := c.lookUp(report.GroupRef(view.Market, id))
			if err != nil {
				return err
			}
			if stands {
				group := &caseGroup{e, slices.DeleteFunc(slices.Clone(e.Profile.Members), view.hasFirm)}
				view.Groups = append(view.Groups, group)
				view.News.noteGroup(firm, group)
			}
		}
	}
	return nil
}

func (s *caseSubject) groups() []string {
	if !s.Profiled() || s.Profile.Firm == nil {
		return nil
	}
	return s.Profile.Firm.Groups
}

func (view *caseView) hasFirm(id string) bool {
	return slices.ContainsFunc(view.FirmRows, func(row *caseSubject) bool { return row.ID == id })
}

func (c *Console) readTendersOfFirms(view *caseView) error {
	firms := map[report.Ref]int{}
	var shared []*report.Entry
	for _, firm := range view.FirmRows {
		page, err := c.index.ListOf(firm.Entry, index.TendersOf, "", watchedTenders)
		if err != nil {
			return err
		}
		for _, e := range page.Subjects() {
			view.News.noteBid(firm, e)
			firms[e.Ref]++
			if firms[e.Ref] == 2 {
				shared = append(shared, e)
			}
		}
	}
	slices.SortFunc(shared, report.LatestFirst)
	view.Shared.Entries = shared[:min(len(shared), shownShared)]
	slices.SortFunc(view.News.Tenders.Entries, report.LatestFirst)
	return nil
}

// Together names the case's firms as suspects. It is nil unless two of them or more are published.
func (view *caseView) Together() *report.Ref {
	var ids []string
	for _, firm := range view.FirmRows {
		if firm.Published {
			ids = append(ids, firm.ID)
		}
	}
	if len(ids) < 2 {
		return nil
	}
	return new(report.SuspectsRef(view.Market, market.Suspects{IDs: ids, Afterwards: view.ChosenFromBids()}))
}

// subjects lists what the case's file is about, and names what it must leave out.
func (view *caseView) subjects() (published []report.Ref, absent []string) {
	if together := view.Together(); together != nil {
		published = append(published, *together)
	}
	for _, row := range slices.Concat(view.FirmRows, view.TenderRows) {
		if row.Published {
			published = append(published, row.Ref)
		} else {
			absent = append(absent, row.Name())
		}
	}
	return published, absent
}

// History lists the case's steps, the latest first.
func (view *caseView) History() []tender.CaseChange {
	steps := slices.Clone(view.Steps)
	slices.Reverse(steps)
	return steps
}

// Names gives what some of the case's firms are called. One that has left the case goes by its id.
func (view *caseView) Names(ids []string) (firms []*report.Entry) {
	for _, id := range ids {
		if at := slices.IndexFunc(view.FirmRows, func(row *caseSubject) bool { return slices.Contains(row.Added, id) }); at >= 0 {
			firms = append(firms, view.FirmRows[at].Entry)
		} else {
			firms = append(firms, &report.Entry{Ref: report.FirmRef(view.Market, id)})
		}
	}
	return firms
}

// HasFile reports whether there is anything to make the case's file of.
func (view *caseView) HasFile() bool {
	published, _ := view.subjects()
	return len(published) > 0
}
