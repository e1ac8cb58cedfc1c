package ledger

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unique"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Builder gathers one market's awards and openings. The zero value is ready.
type Builder struct {
	awards   map[awardKey]*entry
	openings map[uint64]*entry
}

type awardKey struct {
	tender uint64
	winner string
}

// entry is what one award or one opening says.
type entry struct {
	Query
	winners []party
	opening bool
}

type party struct{ id, name string }

func newEntry(n *tender.Notice) *entry {
	e := &entry{Query: NewQuery(n)}
	for f, value := range e.Facets {
		e.Facets[f] = unique.Make(value).Value()
	}
	return e
}

// AddAward adds a normalized award, in the place of any earlier one of the same tender and winner. A cancelled
// one only removes that.
func (b *Builder) AddAward(a *tender.Award) {
	if b.awards == nil {
		b.awards = map[awardKey]*entry{}
	}
	e := newEntry(&a.Notice)
	e.winners = []party{{a.WinnerID, a.WinnerName}}
	b.awards[awardKey{e.Key, a.WinnerID}] = e
	if a.Cancelled() {
		delete(b.awards, awardKey{e.Key, a.WinnerID})
	}
}

// AddOpening adds who won a normalized opening, in the place of any earlier one of the same tender. A
// consortium's win counts for each member. No other bid is read.
func (b *Builder) AddOpening(o *tender.Opening) {
	if b.openings == nil {
		b.openings = map[uint64]*entry{}
	}
	e := newEntry(&tender.Notice{
		Key: o.Key, Date: o.Date, Buyer: o.Buyer, Title: o.Title, Category: o.Category, Region: o.Region,
		Estimate: o.Estimate, Latitude: math.NaN(),
	})
	e.opening = true
	for i := range o.Bids {
		bid := &o.Bids[i]
		if !bid.Winner || !bid.Counts() {
			continue
		}
		for _, member := range bid.Members {
			e.winners = append(e.winners, party{id: member})
		}
		if bid.BidderID != "" && len(bid.Members) == 0 {
			e.winners = append(e.winners, party{bid.BidderID, bid.BidderName})
		}
	}
	b.openings[e.Key] = e
	if o.Standing == tender.Cancelled {
		delete(b.openings, e.Key)
	}
}

// Awards counts the distinct awards.
func (b *Builder) Awards() int { return len(b.awards) }

// tenders joins the entries of each tender that has a winner. Where they disagree an award holds over the opening, on
// who won too.
func (b *Builder) tenders() (all []*entry) {
	entries := slices.AppendSeq(slices.Collect(maps.Values(b.awards)), maps.Values(b.openings))
	slices.SortFunc(entries, func(x, y *entry) int {
		switch {
		case x.Key != y.Key:
			return cmp.Compare(x.Key, y.Key)
		case x.opening:
			return 1
		case y.opening:
			return -1
		}
		return strings.Compare(x.winners[0].id, y.winners[0].id)
	})
	for _, e := range entries {
		if len(all) == 0 || all[len(all)-1].Key != e.Key {
			all = append(all, &entry{Query: e.Query, opening: e.opening})
		}
		joined := all[len(all)-1]
		joined.Date = cmp.Or(joined.Date, e.Date)
		if joined.opening == e.opening {
			joined.winners = append(joined.winners, e.winners...)
		}
	}
	all = slices.DeleteFunc(all, func(e *entry) bool { return len(e.winners) == 0 })
	slices.SortFunc(all, func(x, y *entry) int { return cmp.Or(cmp.Compare(x.Date, y.Date), cmp.Compare(x.Key, y.Key)) })
	return all
}

// Ledger returns what has been added so far.
func (b *Builder) Ledger() *Ledger {
	all, l := b.tenders(), &Ledger{}
	for _, e := range all {
		l.Keys = append(l.Keys, e.Key)
		l.Dates = append(l.Dates, int32(e.Date))
		for m, value := range e.Measures {
			l.Measures[m] = append(l.Measures[m], value)
		}
	}
	l.Titles = columns.TextsOf(len(all), func(t int) string { return all[t].Title })
	for f := range l.Facets {
		values, numbers := columns.Dictionary(func(yield func(string) bool) {
			for t := 0; t < len(all) && yield(all[t].Facets[f]); t++ {
			}
		})
		l.Facets[f] = Facet{values, make([]int32, len(all))}
		for t, e := range all {
			l.Facets[f].Of[t] = numbers[e.Facets[f]]
		}
	}
	l.listWinners(all)
	return l
}

// listWinners numbers the companies, and gives each its first and its latest name.
func (l *Ledger) listWinners(all []*entry) {
	numbers := map[string]int32{}
	var companies []party
	var firstNames []string
	var winners []int32
	for t, e := range all {
		winners = winners[:0]
		slices.SortFunc(e.winners, func(x, y party) int { return cmp.Or(strings.Compare(x.id, y.id), strings.Compare(x.name, y.name)) })
		for _, p := range e.winners {
			number, seen := numbers[p.id]
			if !seen {
				number = int32(len(companies))
				companies = append(companies, p)
				numbers[p.id] = number
				firstNames = append(firstNames, "")
				l.named = append(l.named, 0)
			}
			if firstNames[number] == "" {
				firstNames[number], l.named[number] = p.name, int32(t)
			}
			companies[number].name = cmp.Or(p.name, companies[number].name)
			winners = append(winners, number)
		}
		slices.Sort(winners)
		l.Winners.Append(slices.Compact(winners)...)
	}
	l.IDs = columns.TextsOf(len(companies), func(c int) string { return companies[c].id })
	l.Names = columns.TextsOf(len(companies), func(c int) string { return companies[c].name })
	l.firstNames = columns.TextsOf(len(companies), func(c int) string { return firstNames[c] })
}
