package read

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Bids holds the winning revision of each tender, in the order of first appearance, with tenders from OCDS
// after those from tables. It is safe for concurrent use.
type Bids struct {
	tables []*bidTable
	// released are the openings from OCDS.
	released  []*released
	tenders   []revision
	replaced  map[int][]revision // by the tender's place, in the order in which they held
	links     []tender.Link
	conflicts []string
}

type released struct {
	opening  tender.Opening
	position int64
}

// revision points to a group of a table's rows or, where table is fromOCDS, to a released opening.
type revision struct{ table, index int32 }

const fromOCDS = -1

// ReadBids reads bids files. Where a tender has several revisions, a tender.Holder decides: the highest numbered wins,
// and among equals that of the last file, event or release. One that it refuses is reported.
func ReadBids(sources []Source, o Options) (*Bids, error) { return readBids(sources, o, nil) }

// readBids shows each OCDS process to seen, unless that is nil.
func readBids(sources []Source, o Options, seen func(*ocds.Process)) (*Bids, error) {
	b := &Bids{}
	r := &reading{Options: o, schema: &bidsSchema}
	if o.Labels {
		r.schema = &labelledBidsSchema
	}
	r.takeTable = func(t *table.Table, market string, position int64) error {
		bids, err := newBidTable(r, t, market, position)
		if err != nil {
			return err
		}
		b.tenders = slices.Grow(b.tenders, bids.len())
		for i := range bids.len() {
			b.tenders = append(b.tenders, revision{int32(len(b.tables)), int32(i)})
		}
		b.tables = append(b.tables, bids)
		return nil
	}
	r.takeProcess = func(p *ocds.Process) {
		if seen != nil {
			seen(p)
		}
		b.links = append(b.links, p.Links()...)
		for _, opening := range p.Openings() {
			b.tenders = append(b.tenders, revision{fromOCDS, int32(len(b.released))})
			b.released = append(b.released, &released{opening, p.Position})
		}
	}
	if err := r.read(sources); err != nil {
		return nil, err
	}
	if len(b.tables) > 1 || len(b.tables) == 1 && (len(b.released) > 0 || b.tables[0].revised) {
		b.keepWinners(r.Report)
	}
	return b, nil
}

// keepWinners leaves one revision of each tender, and reports those that it drops.
func (b *Bids) keepWinners(report *Report) {
	var keys dictionary.Dictionary
	rivals := map[int][]revision{} // by the tender's place, where it has several
	all := b.tenders
	b.tenders = all[:0]
	for _, r := range all {
		place := int(keys.Code(b.key(r).String())) - 1
		switch {
		case place == len(b.tenders):
			b.tenders = append(b.tenders, r)
		case rivals[place] == nil:
			rivals[place] = []revision{b.tenders[place], r}
		default:
			rivals[place] = append(rivals[place], r)
		}
	}
	b.replaced = rivals
	for _, place := range slices.Sorted(maps.Keys(rivals)) {
		holders := b.holders(rivals[place], report)
		last := len(holders) - 1
		b.tenders[place] = holders[last]
		b.replaced[place] = holders[:last]
	}
}

// holders takes a tender's revisions in the order of their positions, as the stream would, and gives those that held in turn.
func (b *Bids) holders(rivals []revision, report *Report) (holders []revision) {
	type offer struct {
		from     revision
		position int64
		revision tender.Revision
	}
	var opening tender.Opening
	offers := make([]offer, len(rivals))
	for i, r := range rivals {
		position := b.fill(r, &opening)
		offers[i] = offer{r, position, opening.RevisionAt(position)}
	}
	slices.SortStableFunc(offers, func(x, y offer) int { return cmp.Compare(x.position, y.position) })
	var held tender.Holder
	report.Superseded += len(offers) - 1
	for _, o := range offers {
		holds, err := held.Offer(&o.revision)
		if holds {
			holders = append(holders, o.from)
		} else if err != nil {
			report.Superseded--
			report.Warnings.add(b.problem(o.from, fmt.Sprintf("tender %s is left out: %v", input.Quote(opening.TenderID), err)))
			b.conflicts = append(b.conflicts, fmt.Sprintf("%s: %v", opening.Key, err))
		}
	}
	return holders
}

func (b *Bids) problem(r revision, cause string) *input.Problem {
	if r.table == fromOCDS {
		return &input.Problem{File: "OCDS", Cause: cause}
	}
	t := b.tables[r.table]
	return t.Problem(t.groups.first(int(r.index)), nil, cause)
}

// Conflicts names the revisions that were left out since they could not replace an earlier one, and says why.
func (b *Bids) Conflicts() []string { return b.conflicts }

func (b *Bids) key(r revision) tender.Key {
	if r.table == fromOCDS {
		return b.released[r.index].opening.Key
	}
	t := b.tables[r.table]
	return t.keys.at(t.groups.first(int(r.index)))
}

func (b *Bids) fill(r revision, into *tender.Opening) (position int64) {
	if r.table != fromOCDS {
		return b.tables[r.table].opening(int(r.index), into)
	}
	from := b.released[r.index]
	bids := append(into.Bids[:0], from.opening.Bids...)
	for i := range bids {
		bids[i].Members = slices.Clone(bids[i].Members)
	}
	*into = from.opening
	into.Bids = bids
	return from.position
}

// Len counts the tenders, the cancelled ones too.
func (b *Bids) Len() int { return len(b.tenders) }

// Links are the addresses and contacts that OCDS gives of its bidders.
func (b *Bids) Links() []tender.Link { return b.links }

// Key identifies tender i.
func (b *Bids) Key(i int) tender.Key { return b.key(b.tenders[i]) }

// Size is at least the number of bids of tender i, and is known without making it.
func (b *Bids) Size(i int) int {
	r := b.tenders[i]
	if r.table == fromOCDS {
		return len(b.released[r.index].opening.Bids)
	}
	return b.tables[r.table].groups.size(int(r.index))
}

// Opening fills into with tender i, normalized, and reuses the room of into.Bids. The position stands in for a
// missing revision: it rises with each file, each event and each OCDS release.
func (b *Bids) Opening(i int, into *tender.Opening) (position int64) {
	return b.fill(b.tenders[i], into)
}

// Replaced gives the revisions of tender i that held before the one that does, the earliest first, as scores that have
// only an opening and a version.
func (b *Bids) Replaced(i int) []tender.Score {
	scores := make([]tender.Score, len(b.replaced[i]))
	for n, r := range b.replaced[i] {
		position := b.fill(r, &scores[n].Opening)
		scores[n].Version = scores[n].Opening.Version(position)
	}
	return scores
}

// Outline is a quicker Opening, which may leave out the bidders, the buyer, the title and the region.
func (b *Bids) Outline(i int, into *tender.Opening) (position int64) {
	if r := b.tenders[i]; r.table != fromOCDS {
		return b.tables[r.table].outline.opening(int(r.index), into)
	}
	return b.Opening(i, into)
}

// Label is the label of tender i. It is empty where it has none, where its rows disagree, and without
// Options.Labels.
func (b *Bids) Label(i int) tender.Label {
	r := b.tenders[i]
	if r.table == fromOCDS {
		return ""
	}
	return b.tables[r.table].labelOf(int(r.index), nil)
}

// Members counts the bids of tender i that the column cartel_member marks. It is 0 without Options.Labels.
func (b *Bids) Members(i int) int { return len(b.memberBids(i)) }

// MemberIDs lists, sorted and each once, the known bidder ids of those bids.
func (b *Bids) MemberIDs(i int) []string {
	ids := b.memberBids(i)
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

func (b *Bids) memberBids(i int) (ids []string) {
	r := b.tenders[i]
	if r.table == fromOCDS {
		return nil
	}
	t := b.tables[r.table]
	for row := range t.groups.rows(int(r.index)) {
		if t.member.at(row) && t.counts(row) {
			ids = append(ids, cmp.Or(t.bidderID.Text(row), t.bidderName.Text(row)))
		}
	}
	return ids
}
