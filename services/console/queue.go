package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/services/console/index"
)

// section is the part of a page that lists one kind of entry.
type section struct {
	Kind       report.Kind
	Title      string
	inOverview int // how many an overview shows
	Entries    []*index.Entry
	Total      int
	Address    string
	Paging     paging
}

type queuePage struct {
	index.Filter
	index.Choices
	Kind    report.Kind // empty in the overview
	Markets []string
	// Readings say what the buyer and the category that were typed are taken to mean.
	Readings         []string
	Sections         []section
	Total            int
	Overview, Newest string
	Paging           paging
}

// Filtered reports whether any flag could be left out.
func (q *queuePage) Filtered() bool { return q.Filter != index.Filter{Order: q.Order} }

// flagTable is some flags whose amounts may be compared, or all of a section's where they are not ordered by money.
type flagTable struct {
	Heading string
	Entries []*index.Entry
}

// Tables parts a section's flags by the unit of their amounts, where the order is by money.
func (q *queuePage) Tables(s section) (tables []flagTable) {
	for _, e := range s.Entries {
		heading := ""
		if q.Order == index.ByStake {
			heading = headingOf(e.Unit())
		}
		if len(tables) == 0 || tables[len(tables)-1].Heading != heading {
			tables = append(tables, flagTable{Heading: heading})
		}
		last := &tables[len(tables)-1]
		last.Entries = append(last.Entries, e)
	}
	return tables
}

func headingOf(u index.Unit) string {
	switch {
	case u.Currency != "":
		return "In " + u.Currency
	case u.Market != "":
		return "In the market " + u.Market + ", with no currency stated"
	}
	return "With no amount"
}

// namedMatches is how many of the buyers or categories that a filter matches are named.
const namedMatches = 5

// reading says what a typed name is taken to mean, unless that is just what was typed.
func reading(field, typed string, matches []string) []string {
	switch {
	case typed == "" || slices.Equal(matches, []string{typed}):
		return nil
	case len(matches) == 0:
		return []string{fmt.Sprintf("No flagged tender has a %s like “%.80s”.", field, typed)}
	}
	return []string{fmt.Sprintf("The %s “%.80s” matches: %s", field, typed, wording.List(matches, namedMatches))}
}

func (v *visit) filter() (index.Filter, error) {
	get := v.query.Get
	f := index.Filter{
		Market: get("market"), Buyer: strings.TrimSpace(get("buyer")), Category: strings.TrimSpace(get("category")), Currency: get("currency"),
		Verdict: tender.Label(get("verdict")), Order: index.Order(get("order")),
	}
	if !slices.Contains([]tender.Label{"", index.Unreviewed, tender.Collusive, tender.Competitive, tender.Inconclusive}, f.Verdict) {
		return f, mistake("%.40q is not a verdict", f.Verdict)
	}
	if !slices.Contains([]index.Order{index.ByPriority, index.ByStake, index.ByArrival}, f.Order) {
		return f, mistake("%.40q is not an order", f.Order)
	}
	var p *problem
	if f.From, f.To, p = readPeriod(get("from"), get("to")); p != nil {
		return f, p
	}
	return f, nil
}

func readPeriod(first, last string) (from, to tender.Date, p *problem) {
	if err := from.UnmarshalText([]byte(first)); err != nil {
		return 0, 0, mistake("the period's start: %.80v", err)
	}
	if err := to.UnmarshalText([]byte(last)); err != nil {
		return 0, 0, mistake("the period's end: %.80v", err)
	}
	if to.Known() && to < from {
		return 0, 0, mistake("the period ends on %s, before it starts on %s", to, from)
	}
	return from, to, nil
}

func (c *Console) queue(v *visit) (err error) {
	q := &queuePage{Kind: report.Kind(v.query.Get("kind")), Overview: v.with("kind", ""), Newest: v.with("order", string(index.ByArrival))}
	if q.Filter, err = v.filter(); err != nil {
		return err
	}
	q.Sections = []section{{Kind: report.KindGroup, Title: "Groups", inOverview: 4}, {Kind: report.KindFirm, Title: "Firms", inOverview: 5}, {Kind: report.KindTender, Title: "Tenders", inOverview: 10}}
	if q.Kind != "" && !slices.ContainsFunc(q.Sections, func(s section) bool { return s.Kind == q.Kind }) {
		return errNoPage
	}
	for i := range q.Sections {
		s := &q.Sections[i]
		after, limit := "", 0
		switch q.Kind {
		case "":
			limit = s.inOverview
		case s.Kind:
			after, limit = v.query.Get("after"), pageSize
		}
		page, total, err := c.index.Queue(s.Kind, q.Filter, after, limit)
		if err != nil {
			return err
		}
		s.Entries = page.Entries
		s.Total = total
		s.Address = v.with("kind", string(s.Kind))
		q.Total += total
		if q.Kind == s.Kind {
			q.Paging = v.paging(page.Next)
		}
	}
	q.Choices = c.index.Choices()
	buyers, categories := c.index.Matches(q.Filter)
	q.Readings = slices.Concat(reading("buyer", q.Buyer, buyers), reading("category", q.Category, categories))
	if q.Markets, err = c.index.Markets(); err != nil {
		return err
	}
	return v.show("queue", "/", "Queue", q)
}

// foundInOverview is how many of each kind a search shows before a kind is chosen.
const foundInOverview = 8

func (c *Console) search(v *visit) error {
	results := struct {
		Query string
		Kind  report.Kind
		Found []section
	}{Query: v.query.Get("q"), Kind: report.Kind(v.query.Get("kind"))}
	for _, s := range []section{{Kind: report.KindFirm, Title: "Firms"}, {Kind: report.KindBuyer, Title: "Buyers"}, {Kind: report.KindTender, Title: "Tenders"}, {Kind: report.KindNotice, Title: "Notices"}} {
		after, limit := "", foundInOverview
		if results.Kind == s.Kind {
			after, limit = v.query.Get("after"), pageSize
		} else if results.Kind != "" {
			continue
		}
		page, err := c.index.Search(s.Kind, results.Query, after, limit)
		if err != nil {
			return err
		}
		if len(page.Entries) > 0 {
			s.Entries = page.Entries
			s.Paging = v.paging(page.Next)
			results.Found = append(results.Found, s)
		}
	}
	v.frame.Query = results.Query
	return v.show("search", "", "Search", results)
}
