package report

import (
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/overcharge"
	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Group is the view of a group.
type Group struct {
	*Entry
	Members []Member
	Shared  *Shared
	// Conduct is nil while the market is still being read. AsOf is that of its Inquiry.
	Conduct *market.Conduct
	AsOf    time.Time
	prices  *overcharge.Series
}

// Member is a firm in a group, with its own entry.
type Member struct {
	tender.Member
	Own *Entry
}

// ViewGroup reads the view of an entry that has a group's profile.
func ViewGroup(from Source, e *Entry) (*Group, error) {
	shared, err := SharedTenders(from, e)
	if err != nil {
		return nil, err
	}
	return viewGroupOf(from, e, shared)
}

// viewGroupOf is ViewGroup where the shared tenders have been read.
func viewGroupOf(from Source, e *Entry, shared *Shared) (*Group, error) {
	g := &Group{Entry: e, Shared: shared}
	for i, m := range e.Profile.Group.Firms {
		g.Members = append(g.Members, Member{m, shared.members[i]})
	}
	slices.SortStableFunc(g.Members, func(a, b Member) int { return b.Tenders - a.Tenders })
	return g, g.inquire(from)
}

// Drawn is how many members the pictures show.
func (g *Group) Drawn() int { return min(len(g.Members), chart.MostFirms) }

// Signals are those that are beyond chance, or else the others.
func (g *Group) Signals(significant bool) []tender.Evidence {
	return slices.DeleteFunc(slices.Clone(g.Profile.Evidence), func(e tender.Evidence) bool { return e.Significant != significant })
}

// OtherReasons are those that the evidence does not repeat.
func (g *Group) OtherReasons() []string {
	return slices.DeleteFunc(slices.Clone(g.Profile.Reasons), func(reason string) bool {
		return slices.ContainsFunc(g.Profile.Evidence, func(e tender.Evidence) bool { return e.Text == reason })
	})
}
