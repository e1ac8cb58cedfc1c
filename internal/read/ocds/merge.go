package ocds

import (
	"cmp"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// Process is a contracting process as it stands after its last release.
type Process struct {
	// Position is the highest of its releases'.
	Position int64

	collection *Collection
	last       *release
	ocid       string
	begun      string // the date of the first release
	call       call
	buyer      [2]org // the buyer and the procuring entity
	directory  directory
	lots       list[lot, *lot]
	bids       list[bid, *bid]
	awards     list[award, *award]
	statistics list[statistic, *statistic]

	// Room that one process leaves to the next.
	wins    winners
	bundles map[string]string
	offers  map[string]int
}

// merge follows the standard: releases apply in the order of their dates, a later value replaces an earlier
// one, null erases, and the entries of a list merge by id. Releases of one date apply in the order read.
func (p *Process) merge(c *Collection, ocid string, history []*release) {
	if len(history) > 1 {
		sortByDate(history)
	}
	*p = Process{collection: c, ocid: ocid, begun: history[0].date, wins: emptied(p.wins), bundles: emptied(p.bundles), offers: emptied(p.offers)}
	for _, r := range history {
		p.last, p.Position = r, max(p.Position, r.position)
		if r.compiled { // it is the whole process
			p.call, p.lots, p.bids, p.awards = call{}, list[lot, *lot]{}, list[bid, *bid]{}, list[award, *award]{}
			p.statistics = list[statistic, *statistic]{}
		}
		p.apply(r)
		c.Account.Revised += len(r.bids)
	}
	c.Account.Revised -= len(p.bids.items)
	if len(history) > 1 { // a later release may be the first to identify a firm
		p.completeOrgs(p.call.tenderers, p.bids.items, p.awards.items, nil)
	}
}

// emptied gives an empty map: the same one, unless it has grown so large that clearing it would take long.
func emptied[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil || len(m) > few {
		return M{}
	}
	clear(m)
	return m
}

// sortByDate takes a release without a readable date to follow the one read before it.
func sortByDate(history []*release) {
	dates := make(map[*release]time.Time, len(history))
	var date time.Time
	for _, r := range history {
		if own, ok := spelling.ParseDate(r.date).Certain(); ok {
			date = own
		}
		dates[r] = date
	}
	slices.SortStableFunc(history, func(a, b *release) int { return dates[a].Compare(dates[b]) })
}

func (p *Process) apply(r *release) {
	p.directory.add(r)
	p.completeOrgs(r.call.tenderers, r.bids, r.awards, r)
	buyer := [...]org{r.buyer, r.call.entity}
	p.directory.complete(buyer[:], r)
	p.buyer = [...]org{cmp.Or(buyer[0], p.buyer[0]), cmp.Or(buyer[1], p.buyer[1])}
	p.call.revise(&r.call)
	p.lots.revise(r.lots)
	p.bids.revise(r.bids)
	p.awards.revise(r.awards)
	p.statistics.revise(r.statistics)
}

func (p *Process) completeOrgs(tenderers []org, bids []bid, awards []award, r *release) {
	p.directory.complete(tenderers, r)
	for i := range bids {
		p.directory.complete(bids[i].tenderers, r)
	}
	for i := range awards {
		p.directory.complete(awards[i].suppliers, r)
	}
}

func take(held *string, later string) {
	if later == null {
		*held = ""
	} else if later != "" {
		*held = later
	}
}

func takeList[T any](held *[]T, later []T) {
	if len(later) > 0 {
		*held = later
	}
}

func (m *money) revise(later money) {
	if later.amount != "" {
		m.exact, m.from = later.exact, later.from
	}
	take(&m.amount, later.amount)
	take(&m.currency, later.currency)
}

func (l *lot) revise(later *lot) {
	l.id = later.id
	take(&l.status, later.status)
	take(&l.title, later.title)
	take(&l.criteria, later.criteria)
	take(&l.class, later.class)
	take(&l.days, later.days)
	take(&l.offers, later.offers)
	l.value.revise(later.value)
	l.least.revise(later.least)
	l.most.revise(later.most)
}

func (s *statistic) revise(later *statistic) {
	s.id = later.id
	take(&s.measure, later.measure)
	take(&s.value, later.value)
	takeList(&s.lots, later.lots)
}

func (c *call) revise(later *call) {
	c.lot.revise(&later.lot)
	take(&c.method, later.method)
	take(&c.methodDetails, later.methodDetails)
	take(&c.category, later.category)
	take(&c.published, later.published)
	take(&c.start, later.start)
	take(&c.end, later.end)
	take(&c.opened, later.opened)
	takeList(&c.tenderers, later.tenderers)
}

func (b *bid) revise(later *bid) {
	b.id = later.id
	take(&b.status, later.status)
	take(&b.date, later.date)
	b.value.revise(later.value)
	takeList(&b.tenderers, later.tenderers)
	takeList(&b.lots, later.lots)
}

func (a *award) revise(later *award) {
	a.id = later.id
	take(&a.status, later.status)
	take(&a.date, later.date)
	a.value.revise(later.value)
	takeList(&a.suppliers, later.suppliers)
	takeList(&a.lots, later.lots)
	takeList(&a.bids, later.bids)
}
