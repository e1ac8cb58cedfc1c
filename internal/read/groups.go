package read

import (
	"cmp"
	"fmt"
	"iter"
	"math"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// keys are the columns that identify a row's tender.
type keys struct {
	market, tender, lot *table.Column
	otherwise           string // the market of a row that names none
}

func newKeys(t *table.Table, market string) keys {
	return keys{t.Column("market"), t.Column("tender_id"), t.Column("lot_id"), market}
}

func (k *keys) at(row int) tender.Key {
	return tender.Key{Market: cmp.Or(k.market.Text(row), k.otherwise), TenderID: k.tender.Text(row), LotID: k.lot.Text(row)}
}

// groups gathers the rows of each revision of each tender, wherever in the table they stand.
type groups struct {
	starts []uint32 // of each group in order, and then the end
	order  []uint32 // the rows by group; nil where they stand so already
}

// newGroups sorts rows by a group, which counts from 0 in the order of first appearance.
func newGroups(rows int, groupOf func(row int) uint32) groups {
	g, adjacent := groups{starts: []uint32{0}}, true
	for row := range rows {
		group := int(groupOf(row))
		if group == len(g.starts)-1 {
			g.starts = append(g.starts, 0)
		}
		adjacent = adjacent && group == len(g.starts)-2
		g.starts[group+1]++
	}
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	if adjacent {
		return g
	}
	g.order = make([]uint32, rows)
	next := append([]uint32(nil), g.starts...)
	for row := range rows {
		group := groupOf(row)
		g.order[next[group]] = uint32(row)
		next[group]++
	}
	return g
}

func (g *groups) row(i uint32) int {
	if g.order == nil {
		return int(i)
	}
	return int(g.order[i])
}

// adjacent says how many of some rows that follow each other in the table are sure to do so in the groups.
func (g *groups) adjacent(rows int) uint32 {
	if g.order != nil {
		return 1
	}
	return uint32(rows)
}

// agreedText is a quick way to the text that all the rows of a group have. It may report false though they agree.
func (g *groups) agreedText(group int, c *table.Column) (text string, agreed bool) {
	code, rows := c.Run(g.first(group))
	return c.TextOf(code), c == nil || int(g.adjacent(rows)) >= g.size(group)
}

func (g *groups) first(group int) int { return g.row(g.starts[group]) }

func (g *groups) size(group int) int { return int(g.starts[group+1] - g.starts[group]) }

func (g *groups) rows(group int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := g.starts[group]; i < g.starts[group+1] && yield(g.row(i)); i++ {
		}
	}
}

// group sorts the table's rows into revisions. A row that cannot be placed is an error: it might belong to any
// tender, and so none could be trusted to have all its bids.
func (t *bidTable) group() error {
	t.revised = t.revision != nil || t.Events() > 0
	type identity struct {
		market, tender, lot, event uint32
		revision                   int64
	}
	var usual uint32 // the code of the market of rows that name none
	for code := range uint32(t.keys.market.Codes()) {
		if t.keys.market.TextOf(code) == t.keys.otherwise {
			usual = code
		}
	}
	// Most tender ids have one group, which is found by the id's code. Only further lots and revisions need the map.
	type numbered struct {
		identity
		number uint32
	}
	firsts, others, count := make([]numbered, t.keys.tender.Codes()), map[identity]uint32{}, uint32(0)
	var last identity
	var number uint32
	var err error
	groupOf := func(row int) uint32 {
		id := identity{cmp.Or(t.keys.market.Code(row), usual), t.keys.tender.Code(row), t.keys.lot.Code(row), uint32(t.Event(row)), unnumbered}
		if t.revision != nil {
			id.revision = t.revisionOf(row)
		}
		if id == last && row > 0 || err != nil {
			return number
		}
		if last, err = id, t.checkKey(row, id.revision); err != nil {
			return number
		}
		first := &firsts[id.tender]
		if first.tender == 0 {
			*first, count = numbered{id, count}, count+1
		}
		if first.identity == id {
			number = first.number
		} else if held, known := others[id]; known {
			number = held
		} else {
			number, others[id] = count, count
			count++
		}
		return number
	}
	t.groups = newGroups(t.Len(), groupOf)
	for group := 0; err == nil && group < t.len(); group++ {
		if t.groups.size(group) > table.MaxTenderRows { // its id was filled down
			err = fmt.Errorf("%w: %w", t.Problem(t.groups.first(group), t.keys.tender, "too many rows follow this id"), table.ErrTenderRows)
		}
	}
	return err
}

// What revisionOf gives for a row without a revision, and for one with a bad one.
const unnumbered, badRevision = -1, -2

func (t *bidTable) revisionOf(row int) int64 {
	const exactly = 1 << 53
	x, _ := t.revision.Number(row)
	switch {
	case x >= 0 && x < exactly && x == float64(int64(x)):
		return int64(x)
	case math.IsNaN(x) && t.revision.Flaw(row) == "":
		return unnumbered
	}
	return badRevision
}

func (t *bidTable) checkKey(row int, revision int64) error {
	if t.revision != nil {
		if p := t.Ragged(row); p != nil {
			return p
		}
	}
	if revision == badRevision {
		return t.Problem(row, t.revision, "a revision is a whole number from 0 to 2^53")
	}
	if t.keys.tender.Code(row) == 0 {
		return t.Problem(row, t.keys.tender, "the tender id is empty, so some tender may lack this bid; fill it in or delete the row")
	}
	for _, c := range [...]*table.Column{t.keys.market, t.keys.tender, t.keys.lot} {
		if p := tooLong(t.Table, row, c); p != nil {
			return p
		}
	}
	return nil
}

func tooLong(t *table.Table, row int, c *table.Column) *input.Problem {
	if c.Longest() <= tender.MaxIDBytes {
		return nil
	}
	if n := len(c.Text(row)); n > tender.MaxIDBytes {
		return t.Problem(row, c, fmt.Sprintf("the id has %d bytes; the limit is %d", n, tender.MaxIDBytes))
	}
	return nil
}
