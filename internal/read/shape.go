package read

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Shape says what the rows of a bids table are. It is empty where the table is to show that itself.
type Shape string

// The shapes that can be asked for.
const (
	ShapeBids     Shape = "bids"     // each row is a whole bid
	ShapeItems    Shape = "items"    // a bidder's rows are the items of one bid
	ShapeVariants Shape = "variants" // a bidder's rows are alternative offers
	ShapeWide     Shape = "wide"     // each bidder has a column
)

var shapes = []Shape{"", ShapeBids, ShapeItems, ShapeVariants, ShapeWide}

// describe adds a line to what the layout says of the table's shape.
func (t *bidTable) describe(format string, values ...any) {
	t.Shape = append(t.Shape, fmt.Sprintf(format, values...))
}

func quoteHeader(c *table.Column) string { return input.Quote(c.Header) }

func (t *bidTable) fieldOf(c *table.Column) string {
	return t.Columns[slices.IndexFunc(t.Columns, func(m table.Meaning) bool { return t.Column(m.Field) == c })].Field
}

// bidderColumn is the column that tells bidders apart, or nil.
func (t *bidTable) bidderColumn() *table.Column { return cmp.Or(t.bidderID, t.bidderName) }

func (t *bidTable) bidderText(row int) string {
	return cmp.Or(t.bidderID.Text(row), t.bidderName.Text(row))
}

// understand works out, from the whole table, what its rows are. What one tender's rows can show is left to
// tender.Opening.Normalize, so that an event is understood alike.
func (t *bidTable) understand(r *reading) error {
	if !slices.Contains(shapes, r.Shape) {
		return &input.SettingError{Trouble: input.ShapeInvalid, Cause: input.Quote(string(r.Shape)) + " is not bids, items, variants or wide"}
	}
	t.fillDown()
	if err := t.group(); err != nil {
		return err
	}
	t.dropFalseIDs(r.Columns["bidder_id"] != "")
	t.traits = newTraits(t)
	if err := t.findItems(r); err != nil {
		return err
	}
	if t.positions && t.items == nil {
		t.Ignore("bidder_id")
		t.bidderID = nil
	}
	if r.Shape == ShapeWide && t.Events() == 0 && t.bidderName != nil {
		t.dropWordColumns()
	}
	t.dropHeadings()
	t.joinConsortia()
	t.dropCopies()
	return nil
}

// traits holds what Normalize will make of each text of the bidders' columns, by its code.
type traits struct {
	ofID, ofName []uint32 // tender.Likeness
	noFirm       bool     // some text is of an estimate, a total or the like
	errors       bool     // some text is a spreadsheet's error
}

func newTraits(t *bidTable) (all traits) {
	read := func(c *table.Column) []uint32 {
		likenesses := make([]uint32, c.Codes())
		for code := 1; code < len(likenesses); code++ {
			text := c.TextOf(uint32(code))
			role := tender.RoleOf(text)
			all.noFirm = all.noFirm || role != tender.RoleFirm
			all.errors = all.errors || role == tender.RoleError
			likenesses[code] = tender.Likeness(text)
		}
		return likenesses
	}
	ofID, ofName := read(t.bidderID), read(t.bidderName)
	all.ofID, all.ofName = ofID, ofName
	return all
}

// repeats reports whether a bidder may be on several rows of a group.
func (t *bidTable) repeats(group int) bool {
	if t.bidderColumn() == nil {
		return false
	}
	const usualRows = 64
	seen := make([]uint32, 0, usualRows)
	for row := range t.groups.rows(group) {
		if id := t.bidderID.Code(row); id != 0 {
			seen = append(seen, t.traits.ofID[id])
		} else if name := t.bidderName.Code(row); name != 0 {
			seen = append(seen, t.traits.ofName[name])
		}
	}
	slices.Sort(seen)
	return len(slices.Compact(seen)) < len(seen)
}

// shapeTally counts what Normalize made of the tenders whose rows are not simply bids.
type shapeTally struct {
	setAside            map[tender.SetAside]int
	estimates, doubtful int
	firstDoubtful       int // a row
}

// review looks at the tenders that need it as they will be screened, says what was made of their rows, and stops where
// most are in doubt.
func (t *bidTable) review(r *reading) error {
	tally := shapeTally{setAside: map[tender.SetAside]int{}}
	var o tender.Opening
	contested := 0
	for group := range t.len() {
		if t.groups.size(group) > 1 {
			contested++
		}
		repeats := !t.plain[group] && t.repeats(group)
		if !repeats && !t.traits.noFirm && t.round.Column == nil {
			continue
		}
		t.needsNames = true
		t.opening(group, &o)
		t.countNonBids(group, &o, &tally)
		for i := range o.Bids {
			tally.setAside[o.Bids[i].SetAside]++
		}
		if repeats && o.RowsInDoubt() {
			tally.doubtful++
			tally.firstDoubtful = cmp.Or(tally.firstDoubtful, t.groups.first(group)+1)
		}
	}
	if r.Shape == "" && t.Events() == 0 && 2*tally.doubtful > contested {
		row := tally.firstDoubtful - 1
		return t.SettingAt(row, &input.SettingError{Trouble: input.ShapeUnclear, Cause: fmt.Sprintf(
			"in tender %s, as in most, the bidders have several rows with different amounts, and no column says whether those are items, lots, rounds or variants",
			input.Quote(t.keys.tender.Text(row)))})
	}
	t.describeTally(&tally)
	return nil
}

func (t *bidTable) countNonBids(group int, o *tender.Opening, tally *shapeTally) {
	if !t.traits.noFirm {
		return
	}
	var estimated bool
	for row := range t.groups.rows(group) {
		name := cmp.Or(t.bidderName.Text(row), t.bidderID.Text(row))
		switch role := tender.RoleOf(name); {
		case role == tender.RoleEstimate:
			estimated = true
		case role != tender.RoleSummary && role != tender.RoleTotal:
		case !slices.ContainsFunc(o.Bids, func(b tender.Bid) bool { return b.Bidder() == name }):
			t.Skipped["total or average"]++
		}
	}
	if estimated {
		tally.estimates++
	}
}

func (t *bidTable) describeTally(tally *shapeTally) {
	if t.items == nil && !t.HasItems() && len(t.Shape) == 0 {
		t.describe("a row is one bid")
	}
	if tally.estimates > 0 {
		t.describe("the estimate is listed as a bidder, and is no bid: in %s", wording.Plural(tally.estimates, "tender"))
	}
	if n := tally.setAside[tender.LaterRound]; n > 0 {
		t.describe("only the first round is screened, and later ones are kept: %s", wording.Plural(n, "bid"))
	}
	if n := tally.setAside[tender.Alternative]; n > 0 {
		t.describe("one offer of each bidder is screened, and its others are kept: %s", wording.Plural(n, "bid"))
	}
}
