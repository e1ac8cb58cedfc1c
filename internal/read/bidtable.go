package read

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/parallel"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// bidTable makes openings of a table's rows when they are asked for, so that only its columns are held.
type bidTable struct {
	*table.Table
	keys     keys
	groups   groups
	position int64
	revised  bool // a tender may have several groups
	faulty   bool // some row has a fault
	outline  *bidTable
	advise   input.Adviser

	// What understand and review found out about the rows.
	traits       traits
	items        *itemColumns  // nil where a row is not an item
	consortia    map[int][]int // the rows of each, by the one that stands for it
	dropped      []bool        // by row; nil where none is
	positions    bool          // the bidders' ids hold only within a tender
	lettingDates bool          // the date is that of the opening, and not of a bid
	detailed     bool          // a row says more than a plain bid does
	needsNames   bool          // some tender's figures depend on its texts
	plain        []bool        // by group, whether it fits tender.Opening.NormalizePlain; false until that is known
	// everyVariant and everyBasis are those of all rows, or else empty.
	everyVariant string
	everyBasis   tender.Basis

	amount, bidderID, bidderName, members, statedFault *table.Column
	revision, date, variant                            *table.Column
	texts, numbers                                     []*table.Column // of tenderTexts and tenderNumbers

	currency       words[string]
	round          words[int]
	basis          words[tender.Basis]
	winner, member words[bool]
	status         words[tender.BidStatus]
	standing       words[tender.Standing]
	label          words[tender.Label]
	// details are the columns, beside the amount, that have an unreadable cell.
	details []flawed
}

func newBidTable(r *reading, from *table.Table, market string, position int64) (*bidTable, error) {
	c := from.Column
	t := &bidTable{Table: from, keys: newKeys(from, market), position: position, advise: r.Advise,
		amount: c("amount"), bidderID: c("bidder_id"), bidderName: c("bidder_name"), members: c("members"), statedFault: c("fault"),
		revision: c("revision"), date: c("date"), variant: c("variant"),
		currency: r.readWords(from, "currency", "a currency", parseCurrency),
		winner:   r.readTruths(from, "winner"),
		member:   r.readTruths(from, "cartel_member"),
		status:   r.readWords(from, "bid_status", "valid, pending, disqualified, withdrawn or invited", tender.ParseBidStatus),
		standing: r.readWords(from, "tender_status", "active or cancelled", tender.ParseStanding),
		label:    r.readWords(from, "label", "collusive, competitive, inconclusive or empty", parseLabel),
	}
	if t.status.Column != nil && spelling.Fold(t.status.Header) == "status" && r.Columns["bid_status"] == "" {
		clear(t.status.flaws) // a column so named may be about anything, so only the words that we know are heeded
	}
	if err := t.understand(r); err != nil {
		return nil, err
	}
	t.texts, t.numbers = columnsOf(from, tenderTexts), columnsOf(from, tenderNumbers)
	t.lettingDates = t.date != nil && lettingHeader.MatchString(t.date.Header)
	t.readDetails(r)
	if err := t.checkRows(r); err != nil {
		return nil, err
	}
	t.plain = make([]bool, t.len())
	t.checkTenders(r)
	if err := t.review(r); err != nil {
		return nil, err
	}
	t.outline = t.withoutNames()
	return t, nil
}

// checkedGroups is how many groups a core checks at once.
const checkedGroups = 2048

// checkTenders reports where the rows of a tender contradict each other, and notes which tenders are plain.
func (t *bidTable) checkTenders(r *reading) {
	for _, err := range t.Unsettled {
		p, _ := errors.AsType[*input.Problem](err)
		setting, _ := errors.AsType[*input.SettingError](err)
		p.Cause = "the column is left unread, since " + r.Advise.On(setting)
		r.Report.Warnings.add(p)
	}
	type findings struct{ warnings, doubts []*input.Problem }
	mayBePlain := !t.traits.noFirm && !t.joinsRows()
	check := func(from, to int, found *findings) {
		*found = findings{}
		var opening tender.Opening
		warn := func(p *input.Problem) { found.warnings = append(found.warnings, p) }
		for group := from; group < to; group++ {
			if p := t.facts(group, &opening, warn); p != nil {
				found.doubts = append(found.doubts, p)
			}
			t.labelOf(group, warn)
			t.plain[group] = mayBePlain && !t.repeats(group)
		}
	}
	_ = parallel.Spans(context.Background(), t.len(), checkedGroups, check, func(found *findings) error {
		for _, p := range found.warnings {
			r.Report.Warnings.add(p)
		}
		for _, p := range found.doubts {
			r.reject(p, true)
			t.needsNames = true
		}
		return nil
	})
}

// joinsRows reports whether a bid may be made of several rows, or of items.
func (t *bidTable) joinsRows() bool { return t.items != nil || t.HasItems() || t.consortia != nil }

// withoutNames leaves out the columns of free text, which take most of the time of making an opening. Where a row has a
// fault they stay, since they may be its cause.
func (t *bidTable) withoutNames() *bidTable {
	if t.needsNames || t.joinsRows() {
		return t
	}
	bare := *t
	if !t.faulty {
		bare.bidderID, bare.bidderName, bare.members = nil, nil, nil
	}
	bare.texts = t.texts[:outlinedTexts]
	return &bare
}

func (t *bidTable) len() int { return len(t.groups.starts) - 1 }

// checkRows reports each row that cannot be read in full.
func (t *bidTable) checkRows(r *reading) error {
	truths := slices.Concat(t.label.flawed(), t.member.flawed())
	t.details = slices.Concat(flawedColumns(t.Table, t.amount), t.winner.flawed(), t.round.flawed())
	if !t.mayHaveFaults() && len(truths) == 0 {
		return nil
	}
	for row := range t.Len() {
		if p := firstFlaw(t.Table, row, truths); p != nil && t.Ragged(row) == nil {
			return p // a model must not learn from, or be judged by, a guess
		}
		if p := t.fault(row); p != nil && !t.isDropped(row) {
			t.faulty = true
			r.reject(p, true)
		}
	}
	return nil
}

func (t *bidTable) opening(group int, into *tender.Opening) (position int64) {
	first := t.groups.first(group)
	*into = tender.Opening{Key: t.keys.at(first), Currency: t.Shared.Text(first), Bids: into.Bids[:0]}
	if t.revision != nil && t.revisionOf(first) != unnumbered {
		into.Revision = new(t.revisionOf(first))
	}
	doubt := t.facts(group, into, nil)
	for place := t.groups.starts[group]; place < t.groups.starts[group+1]; place++ {
		row := t.groups.row(place)
		if t.EmptyEvent(row) || t.isDropped(row) {
			continue
		}
		last := len(into.Bids)
		into.Bids = slices.Grow(into.Bids, 1)[:last+1]
		b := &into.Bids[last]
		t.bid(row, b)
		if into.Standing == tender.Cancelled && t.Event(row) == 0 && math.IsNaN(b.Amount) && b.Bidder() == "" && b.Fault == "" { // the row only cancels
			into.Currency, into.Bids = max(into.Currency, b.Currency), into.Bids[:last]
		} else if doubt != nil && b.Fault == "" {
			b.Fault = doubt.Error()
		}
	}
	// Neither can fail: ids, revisions and words were all checked when the table was read.
	if t.plain[group] {
		_ = into.NormalizePlain()
	} else {
		_ = into.Normalize()
	}
	if t.revised {
		return t.position + int64(t.Event(first))
	}
	return t.position
}
