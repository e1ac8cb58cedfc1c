package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Gather makes the case of one tender, firm or group, or the report on one market or more.
func Gather(from Source, origin Origin, subjects ...Ref) (*Case, error) {
	g := gatherer{from: from, Case: &Case{Origin: origin}}
	var titles []string
	for _, ref := range subjects {
		e, err := from.Entry(ref)
		if err != nil {
			return nil, err
		}
		if err := g.add(e); err != nil {
			return nil, err
		}
		titles = append(titles, e.Name())
	}
	if len(origin.Files) > 0 && slices.Equal(subjects, []Ref{MarketRef(tender.DefaultMarket)}) { // the default market's name would make a poor title
		titles = nil
		for _, f := range origin.Files {
			titles = append(titles, f.Name)
		}
	}
	g.Title = wording.Shorten(strings.Join(titles, ", "), titleRunes)
	slices.SortFunc(g.All.Entries, func(a, b *Entry) int { return a.Key().Compare(b.Key()) })
	g.Hash = hashOpenings(g.All.Entries, origin.OpeningJSON)
	slices.SortStableFunc(g.All.Entries, byUrgency)
	g.describe(subjects)
	return g.Case, g.detail()
}

const titleRunes = 200

type gatherer struct {
	*Case
	from          Source
	groups, firms []*Entry // those that may get a section
	cut           bool     // the subject has more tenders than the case
}

func (g *gatherer) add(e *Entry) error {
	switch {
	case e.Kind == KindTender && e.Score != nil:
		g.Scope = "with all its bids"
		g.All.Entries = []*Entry{e}
		return nil
	case e.Kind == KindFirm:
		g.Scope = "in which the firm bid"
		return g.addFirm(e)
	case e.Kind == KindGroup && e.Profiled() && e.Profile.Group != nil:
		g.Scope = "in which two members or more bid"
		return g.addGroup(e)
	case e.Kind == KindMarket && e.Count > 0:
		g.Scope = "that the screen flagged"
		return g.addMarket(e.Market)
	}
	return &UnknownError{e.Ref}
}

func (g *gatherer) addFirm(e *Entry) error {
	tenders, more, err := g.from.TendersOf(e, 0, mostTenders)
	if err != nil {
		return err
	}
	if len(tenders) == 0 {
		return &UnknownError{e.Ref}
	}
	g.firms = []*Entry{e}
	g.All = Tenders{Entries: tenders, Bidder: e.IDs()}
	g.cut = more
	return nil
}

func (g *gatherer) addGroup(e *Entry) error {
	group := e.Profile.Group
	g.groups = []*Entry{e}
	var members []*Entry
	for _, m := range group.Firms {
		firm, err := g.from.Entry(FirmRef(e.Market, m.BidderID))
		if err != nil {
			return err
		}
		members = append(members, firm)
		if firm.Profiled() {
			g.firms = append(g.firms, firm)
		}
	}
	tenders, err := sharedTenders(g.from, e.Profile, members)
	g.All.Entries = tenders
	g.cut = len(tenders) < group.Tenders
	return err
}

func (g *gatherer) addMarket(name string) error {
	view, err := ViewMarket(g.from, name, g.Budget)
	if err != nil {
		return err
	}
	groups, _, err := g.from.Flags(KindGroup, name, listedLeads)
	if err != nil {
		return err
	}
	firms, _, err := g.from.Flags(KindFirm, name, listedLeads)
	if err != nil {
		return err
	}
	tenders, total, err := g.from.Flags(KindTender, name, mostTenders)
	if err != nil {
		return err
	}
	g.Markets = append(g.Markets, view)
	g.FlaggedGroups = append(g.FlaggedGroups, groups...)
	g.FlaggedFirms = append(g.FlaggedFirms, firms...)
	g.All.Entries = append(g.All.Entries, tenders...)
	g.cut = g.cut || total > mostTenders
	g.groups, g.firms = g.FlaggedGroups, g.FlaggedFirms
	return nil
}

// describe says what the case rests on.
func (g *gatherer) describe(subjects []Ref) {
	g.Scope = wording.Plural(len(g.All.Entries), "tender") + " " + g.Scope
	switch {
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
	g.Settings = append([]string{"false-alarm budget in force: " + wording.FigurePercent(g.Budget)}, g.Options...)
	for _, s := range subjects {
		g.Settings = append(g.Settings, fmt.Sprintf("baseline of the market %s: %s", s.Market, wording.Plural(g.from.Baseline(s.Market).Tenders(), "tender")))
	}
}

// detail gives the most urgent of each kind their sections.
func (g *gatherer) detail() (err error) {
	if g.Groups, err = sections(g.from, g.groups, detailedGroups, ViewGroup); err != nil {
		return err
	}
	viewFirm := func(from Source, e *Entry) (*Firm, error) { return ViewFirm(from, e, 0) }
	if g.Firms, err = sections(g.from, g.firms, detailedFirms, viewFirm); err != nil {
		return err
	}
	// Of several tenders, those that are neither flagged nor reviewed, and have no tie of prices, are only listed.
	detailed := slices.DeleteFunc(slices.Clone(g.All.Entries), func(e *Entry) bool {
		return len(g.All.Entries) > 1 && !e.Flagged() && e.Label == "" && len(priceTies(e)) == 0
	})
	g.Tenders, err = sections(g.from, detailed, detailedTenders, ViewTender)
	return err
}

func sections[T any](from Source, entries []*Entry, most int, view func(Source, *Entry) (T, error)) (all []T, err error) {
	slices.SortStableFunc(entries, byUrgency)
	for _, e := range entries[:min(len(entries), most)] {
		section, err := view(from, e)
		if err != nil {
			return nil, err
		}
		all = append(all, section)
	}
	return all, nil
}
