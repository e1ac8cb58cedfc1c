package casefile

import (
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/services/console/index"
	"github.com/bidscreen/bidscreen/services/console/pages"
)

type gatherer struct {
	*Case
	Reader        *pages.Reader
	groups, firms []*index.Entry // those that may get a section
	cut           bool           // the subject has more tenders than the case
}

func (g *gatherer) add(e *index.Entry) error {
	switch {
	case e.Kind == index.Tender && e.Score != nil:
		g.All.Entries, g.Scope = []*index.Entry{e}, "with all its bids"
		return nil
	case e.Kind == index.Firm:
		return g.addFirm(e)
	case e.Kind == index.Group && e.Profiled() && e.Profile.Group != nil:
		return g.addGroup(e)
	case e.Kind == index.Market && e.Count > 0:
		return g.addMarket(e.Market)
	}
	return ErrUnknown
}

func (g *gatherer) addFirm(e *index.Entry) error {
	page, err := g.Reader.Index.List(index.TendersOf(e.Ref), "", MostTenders)
	if err == nil && len(page.Entries) == 0 {
		return ErrUnknown
	}
	g.firms, g.All, g.cut = []*index.Entry{e}, pages.Tenders{Entries: page.Entries, Bidder: e.ID}, page.Next != ""
	g.Scope = "in which the firm bid"
	return err
}

func (g *gatherer) addGroup(e *index.Entry) error {
	group := e.Profile.Group
	g.groups, g.cut, g.Scope = []*index.Entry{e}, len(group.Rounds) < group.Tenders, "in which two members or more bid"
	for _, round := range group.Rounds {
		t, err := g.Reader.Index.Get(pages.RoundRef(e.Market, round))
		if err != nil {
			return err
		}
		if t.Score != nil {
			g.All.Entries = append(g.All.Entries, t)
		}
	}
	for _, m := range group.Firms {
		firm, err := g.Reader.Index.Get(index.FirmRef(e.Market, m.BidderID))
		if err != nil {
			return err
		}
		if firm.Profiled() {
			g.firms = append(g.firms, firm)
		}
	}
	return nil
}

func (g *gatherer) addMarket(name string) error {
	market, err := g.Reader.Market(name)
	if err != nil {
		return err
	}
	g.Markets, g.Scope = append(g.Markets, market), "that the screen flagged"
	for _, shelf := range []struct {
		kind index.Kind
		into *[]*index.Entry
		most int
	}{{index.Group, &g.FlaggedGroups, listedLeads}, {index.Firm, &g.FlaggedFirms, listedLeads}, {index.Tender, &g.All.Entries, MostTenders}} {
		page, _, err := g.Reader.Index.Queue(shelf.kind, index.Filter{Market: name}, "", shelf.most)
		if err != nil {
			return err
		}
		*shelf.into = append(*shelf.into, page.Entries...)
		g.cut = g.cut || shelf.kind == index.Tender && page.Next != ""
	}
	g.groups, g.firms = g.FlaggedGroups, g.FlaggedFirms
	return nil
}

// describe says what the case rests on.
func (g *gatherer) describe(subjects []index.Ref) {
	switch g.Scope = wording.Plural(len(g.All.Entries), "tender") + " " + g.Scope; {
	case g.cut && len(g.Markets) > 0:
		g.Scope += ". There are more: these have the highest priority"
	case g.cut:
		g.Scope += ". There are more: these are the latest"
	}
	for _, e := range slices.Concat(g.All.Entries, g.firms, g.groups) {
		if e.Score != nil {
			g.Models = append(g.Models, e.Score.Model)
		} else if e.Profile != nil {
			g.Models = append(g.Models, e.Profile.Model)
		}
	}
	slices.Sort(g.Models)
	g.Models = slices.DeleteFunc(slices.Compact(g.Models), func(name string) bool { return name == "" })
	g.Settings = append([]string{"false-alarm budget in force: " + chart.Percent(g.Budget)}, g.Options...)
	for _, s := range subjects {
		g.Settings = append(g.Settings, fmt.Sprintf("baseline of the market %s: %s", s.Market, wording.Plural(g.Reader.Baseline(s.Market).Tenders(), "tender")))
	}
}

// detail gives the most urgent of each kind their sections.
func (g *gatherer) detail() (err error) {
	if g.Groups, err = sections(g.groups, detailedGroups, g.Reader.Group); err != nil {
		return err
	}
	if g.Firms, err = sections(g.firms, detailedFirms, func(e *index.Entry) (*pages.Firm, error) { return g.Reader.Firm(e, 0) }); err != nil {
		return err
	}
	// Of several tenders, those that are neither flagged nor reviewed are only listed.
	telling := slices.DeleteFunc(slices.Clone(g.All.Entries), func(e *index.Entry) bool { return len(g.All.Entries) > 1 && !e.Flagged() && e.Label == "" })
	g.Tenders, err = sections(telling, detailedTenders, g.Reader.Tender)
	return err
}

func sections[T any](entries []*index.Entry, most int, gather func(*index.Entry) (T, error)) (all []T, err error) {
	slices.SortStableFunc(entries, byUrgency)
	for _, e := range entries[:min(len(entries), most)] {
		section, err := gather(e)
		if err != nil {
			return nil, err
		}
		all = append(all, section)
	}
	return all, nil
}
