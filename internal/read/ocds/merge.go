package ocds

import (
	"iter"
	"slices"
	"time"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// merged is what the releases of a process say together.
type merged struct {
	call       call
	buyer      [2]org // the buyer and the procuring entity
	directory  directory
	lots       list[lot, *lot]
	items      items
	bids       list[bid, *bid]
	auctioned  list[bid, *bid]
	awards     list[award, *award]
	statistics list[statistic, *statistic]
}

// Process is a contracting process as it stands after its last release.
type Process struct {
	// Position is the highest of its releases'.
	Position int64

	collection *Collection
	last       *release
	ocid       string
	begun      string // the date of the first release
	merged
	itemized  bool // some bid lists items
	isAuction bool // its bids are those of its auctions

	// Room that one process leaves to the next.
	wins    winners
	bundles map[string]string
	offers  map[string]int
}

// merge follows the standard as ocdsmerge does: releases apply in the order of their dates, a later value replaces an
// earlier one, null erases it, and the entries of a list merge by id. Releases of one date apply in the order read.
func (p *Process) merge(c *Collection, ocid string, history []*release) {
	if len(history) > 1 {
		sortByDate(history)
	}
	*p = Process{collection: c, ocid: ocid, begun: history[0].date, wins: p.wins, bundles: emptied(p.bundles), offers: emptied(p.offers)}
	for _, r := range history {
		p.last, p.Position = r, max(p.Position, r.position)
		if r.compiled { // it is the whole process
			p.merged = merged{}
		}
		p.apply(r)
		c.Account.Revised += len(r.bids) + len(r.auctioned)
	}
	p.settle()
	c.Account.Revised -= len(p.bids.items)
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
	p.directory.add(r.parties)
	if len(p.directory.numberings) > 0 {
		for o := range references(r.call.tenderers.items, r.awards, r.bids, r.auctioned) {
			p.directory.number(o)
		}
	}
	for i, later := range [...]*org{&r.buyer, &r.call.entity} {
		later.numbering = p.buyer[i].numbering
		if later.local != "" {
			p.directory.number(later)
		}
		p.buyer[i].revise(later)
	}
	p.call.revise(&r.call)
	p.lots.revise(r.lots)
	p.items.revise(r.items)
	p.bids.revise(r.bids)
	p.auctioned.revise(r.auctioned)
	p.awards.revise(r.awards)
	p.statistics.revise(r.statistics)
}

// references yields each naming of a tenderer or a supplier.
func references(tenderers []org, awards []award, bids ...[]bid) iter.Seq[*org] {
	return func(yield func(*org) bool) {
		more := true
		each := func(list []org) {
			for i := 0; more && i < len(list); i++ {
				more = yield(&list[i])
			}
		}
		each(tenderers)
		for _, list := range bids {
			for i := range list {
				each(list[i].tenderers.items)
			}
		}
		for i := range awards {
			each(awards[i].suppliers.items)
		}
	}
}

func (p *Process) references() iter.Seq[*org] {
	return references(p.call.tenderers.items, p.awards.items, p.bids.items)
}
