package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Gather makes the case of any tenders, firms, groups and markets. Each subject gets a section, and a tender that several
// of them have is in the case once.
func Gather(from Source, origin Origin, subjects ...Ref) (*Case, error) {
	g := gatherer{from: from, Case: &Case{Origin: origin}}
	g.marks = marks{ids: map[string]firmIDs{}, groups: map[Ref][]string{}, named: map[Ref]bool{}}
	for _, ref := range subjects {
		e, err := from.Entry(ref)
		if err != nil {
			return nil, err
		}
		if err := g.add(e); err != nil {
			return nil, err
		}
	}
	g.All = distinct(g.All)
	slices.SortFunc(g.All, func(a, b *Entry) int { return a.Key().Compare(b.Key()) })
	g.Hash = hashOpenings(g.All, origin.OpeningJSON)
	slices.SortStableFunc(g.All, byUrgency)
	g.Title = g.title()
	g.Scope = g.scope()
	g.noteModels()
	if err := g.noteMarkets(); err != nil {
		return nil, err
	}
	for _, e := range g.All {
		if err := g.learnFirms(from, &e.Score.Opening); err != nil {
			return nil, err
		}
	}
	return g.Case, g.detail()
}

type gatherer struct {
	*Case
	from                  Source
	leadGroups, leadFirms []*Entry // those that may get a section
}

func (g *gatherer) add(e *Entry) error {
	if g.named[e.Ref] {
		return nil
	}
	g.named[e.Ref] = true
	g.Subjects = append(g.Subjects, e)
	switch {
	case e.Kind == KindTender && e.Score != nil:
		g.All = append(g.All, e)
		return nil
	case e.Kind == KindFirm:
		return g.addFirm(e)
	case e.Kind == KindGroup && e.Profiled() && e.Profile.Group != nil:
		return g.addGroup(e)
	case e.Kind == KindMarket && e.Count > 0:
		return g.addMarket(e)
	}
	return &UnknownError{e.Ref}
}

func (g *gatherer) addList(l List) {
	g.Lists = append(g.Lists, l)
	g.All = append(g.All, l.Entries...)
}

func (g *gatherer) addFirm(e *Entry) error {
	tenders, more, err := g.from.TendersOf(e, 0, mostListed)
	if err != nil {
		return err
	}
	if len(tenders) == 0 {
		return &UnknownError{e.Ref}
	}
	g.leadFirms = append(g.leadFirms, e)
	g.addList(List{Of: e, Entries: tenders, Bidder: e.IDs(), Cut: more})
	return nil
}

func (g *gatherer) addGroup(e *Entry) error {
	shared, err := SharedTenders(g.from, e)
	if err != nil {
		return err
	}
	g.leadGroups = append(g.leadGroups, e)
	g.leadFirms = append(g.leadFirms, slices.DeleteFunc(slices.Clone(shared.members), func(firm *Entry) bool { return !firm.Profiled() })...)
	g.addList(List{Of: e, Entries: shared.entries(), Shared: shared, Cut: shared.Cut})
	g.markMembers(e)
	for _, t := range shared.Tenders {
		if t.Part == InPeriod {
			g.groups[t.Ref] = append(g.groups[t.Ref], e.ID)
		}
	}
	return nil
}

func (g *gatherer) addMarket(e *Entry) error {
	view, err := ViewMarket(g.from, e.Market, g.Budget)
	if err != nil {
		return err
	}
	report := MarketReport{Market: view}
	if view.Census, err = g.from.Census(e.Market, mostListed); err != nil {
		return err
	}
	if report.FlaggedGroups, _, err = g.from.Flags(KindGroup, e.Market, mostListed); err != nil {
		return err
	}
	if report.FlaggedFirms, _, err = g.from.Flags(KindFirm, e.Market, mostListed); err != nil {
		return err
	}
	tenders, total, err := g.from.Flags(KindTender, e.Market, mostListed)
	if err != nil {
		return err
	}
	for _, group := range report.FlaggedGroups {
		g.markMembers(group)
	}
	g.Markets = append(g.Markets, report)
	g.leadGroups = append(g.leadGroups, report.FlaggedGroups...)
	g.leadFirms = append(g.leadFirms, report.FlaggedFirms...)
	g.addList(List{Of: e, Entries: tenders, Cut: total > len(tenders)})
	return nil
}

// distinct keeps the first entry of each Ref.
func distinct(entries []*Entry) []*Entry {
	seen := map[Ref]bool{}
	return slices.DeleteFunc(entries, func(e *Entry) bool {
		again := seen[e.Ref]
		seen[e.Ref] = true
		return again
	})
}

func (g *gatherer) title() string {
	const mostRunes = 200
	var names []string
	for _, e := range g.Subjects {
		names = append(names, e.Name())
	}
	if len(g.Files) > 0 && len(g.Subjects) == 1 && g.named[MarketRef(tender.DefaultMarket)] { // that name would make a poor title
		names = nil
		for _, f := range g.Files {
			names = append(names, f.Name)
		}
	}
	return wording.Shorten(strings.Join(names, "; "), mostRunes)
}

// scope says which tenders the case has.
func (g *gatherer) scope() string {
	subjects := map[Kind]int{}
	for _, e := range g.Subjects {
		subjects[e.Kind]++
	}
	firms := "the firm"
	if subjects[KindFirm] > 1 {
		firms = fmt.Sprintf("any of the %d firms", subjects[KindFirm])
	}
	bid := " bid"
	if slices.ContainsFunc(g.Lists, func(l List) bool { return l.Absent() > 0 }) {
		bid = " bid, was invited or withdrew"
	}
	named := "named for the case"
	if len(g.Subjects) == 1 {
		named = "with all its bids"
	}
	var which []string
	for _, kind := range []struct {
		Kind
		tenders string
	}{
		{KindMarket, "that the screen flagged"},
		{KindGroup, "in which two members or more bid"},
		{KindFirm, "in which " + firms + bid},
		{KindTender, named},
	} {
		if subjects[kind.Kind] > 0 {
			which = append(which, kind.tenders)
		}
	}
	scope := strings.TrimSpace(wording.Plural(len(g.All), "tender") + " " + strings.Join(which, ", or "))
	for _, l := range g.Lists {
		if l.Cut {
			scope += ". " + l.Omission()
		}
	}
	return scope
}

// noteModels says what the case's scores rest on.
func (g *gatherer) noteModels() {
	for _, e := range slices.Concat(g.All, g.leadFirms, g.leadGroups) {
		if e.Score != nil {
			g.Models = append(g.Models, e.Score.Model)
		} else if e.Profile != nil {
			g.Models = append(g.Models, e.Profile.Model)
		}
	}
	slices.Sort(g.Models)
	g.Models = slices.DeleteFunc(slices.Compact(g.Models), func(name string) bool { return name == "" })
	g.Settings = append([]string{"false-alarm budget in force: " + wording.FigurePercent(g.Budget)}, g.Options...)
}

// noteMarkets says what each subject was compared with, and warns as its market's report would.
func (g *gatherer) noteMarkets() error {
	noted := map[string]bool{}
	for _, s := range g.Subjects {
		if noted[s.Market] {
			continue
		}
		noted[s.Market] = true
		g.Settings = append(g.Settings, fmt.Sprintf("baseline of the market %s: %s", s.Market, wording.Plural(g.from.Baseline(s.Market).Tenders(), "tender")))
		total, err := g.from.Total(s.Market)
		if err != nil {
			return err
		}
		if excess := ExcessOfFlags(total.Flagged, total.Assessed(), g.Budget); excess != "" && !g.named[MarketRef(s.Market)] {
			g.Cautions = append(g.Cautions, fmt.Sprintf("In the market “%s”, %s", s.Market, excess))
		}
	}
	return nil
}

// detail gives sections to the subjects, and to the most urgent others of each kind.
func (g *gatherer) detail() (err error) {
	if g.Groups, err = g.sections(g.leadGroups, detailedGroups, g.viewGroup); err != nil {
		return err
	}
	viewFirm := func(from Source, e *Entry) (*Firm, error) { return ViewFirm(from, e, 0) }
	if g.Firms, err = g.sections(g.leadFirms, detailedFirms, viewFirm); err != nil {
		return err
	}
	// Of several tenders, those that are neither flagged nor reviewed, and have no tie of prices, are only listed.
	notable := slices.DeleteFunc(slices.Clone(g.All), func(e *Entry) bool {
		return len(g.All) > 1 && !g.named[e.Ref] && !e.Flagged() && e.Label == "" && len(priceTies(e)) == 0
	})
	g.Tenders, err = g.sections(notable, detailedTenders, ViewTender)
	return err
}

// viewGroup uses the shared tenders of a group's list, if it has one.
func (g *gatherer) viewGroup(from Source, e *Entry) (*Group, error) {
	if at := slices.IndexFunc(g.Lists, func(l List) bool { return l.Of == e }); at >= 0 {
		return viewGroupOf(from, e, g.Lists[at].Shared)
	}
	return ViewGroup(from, e)
}

func (g *gatherer) sections[T any](entries []*Entry, others int, view func(Source, *Entry) (T, error)) (all []T, err error) {
	entries = distinct(entries)
	slices.SortStableFunc(entries, byUrgency)
	for _, e := range entries {
		if !g.named[e.Ref] {
			if others == 0 {
				continue
			}
			others--
		}
		section, err := view(g.from, e)
		if err != nil {
			return nil, err
		}
		all = append(all, section)
	}
	return all, nil
}
