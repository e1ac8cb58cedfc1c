package read

import (
	"errors"
	"fmt"
	"math"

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

	amount, bidderID, bidderName, members, statedFault *table.Column
	revision, date                                     *table.Column
	texts, numbers                                     []*table.Column // of tenderTexts and tenderNumbers

	currency       words[string]
	winner, member words[bool]
	status         words[tender.BidStatus]
	standing       words[tender.Standing]
	label          words[tender.Label]
	// details are the columns, beside the amount, that may have an unreadable cell.
	details []flawed
}

func newBidTable(r *reading, from *table.Table, market string, position int64) (*bidTable, error) {
	c := from.Column
	t := &bidTable{Table: from, keys: newKeys(from, market), position: position, advise: r.Advise,
		amount: c("amount"), bidderID: c("bidder_id"), bidderName: c("bidder_name"), members: c("members"), statedFault: c("fault"),
		revision: c("revision"), date: c("date"), texts: columnsOf(from, tenderTexts), numbers: columnsOf(from, tenderNumbers),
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
	if err := t.group(); err != nil {
		return nil, err
	}
	if err := t.checkRows(r); err != nil {
		return nil, err
	}
	var opening tender.Opening
	warn := r.Report.Warnings.add
	for _, err := range t.Unsettled {
		p, _ := errors.AsType[*input.Problem](err)
		setting, _ := errors.AsType[*input.SettingError](err)
		p.Cause = "the column is left unread, since " + r.Advise.On(setting)
		warn(p)
	}
	for group := range t.len() {
		if p := t.facts(group, &opening, warn); p != nil {
			r.reject(p, true)
		}
		t.labelOf(group, warn)
	}
	t.outline = t.withoutNames()
	return t, nil
}

// withoutNames leaves out the columns of free text, which take most of the time of making an opening. Where a row has a
// fault they stay, since they may be its cause.
func (t *bidTable) withoutNames() *bidTable {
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
	truths := []flawed{t.label.flawed(), t.member.flawed()}
	t.details = append(flawedColumns(t.Table, t.amount), t.winner.flawed())
	for row := range t.Len() {
		if p := firstFlaw(t.Table, row, truths); p != nil && t.Ragged(row) == nil {
			return p // a model must not learn from, or be judged by, a guess
		}
		if p := t.fault(row); p != nil {
			t.faulty = true
			r.reject(p, true)
		}
	}
	return nil
}

func (t *bidTable) counts(row int) bool { return (&tender.Bid{Status: t.status.at(row)}).Counts() }

// fault is what keeps a row from being a bid that can be screened, or nil.
func (t *bidTable) fault(row int) *input.Problem {
	if p := t.Ragged(row); p != nil {
		return p
	}
	if flaw := t.standing.Flaw(row); flaw != "" {
		return t.Problem(row, t.standing.Column, flaw)
	}
	if flaw := t.status.Flaw(row); flaw != "" {
		return t.Problem(row, t.status.Column, flaw)
	}
	if p := tooLong(t.Table, row, t.bidderID); p != nil {
		return p
	}
	if flaw := t.amount.Flaw(row); flaw != "" && t.counts(row) && t.standing.at(row) != tender.Cancelled {
		return t.Problem(row, t.amount, flaw)
	}
	if stated := t.currency.at(row); stated != "" {
		_, written := t.amount.Number(row)
		if _, same := spelling.SameCurrency(stated, written); !same {
			return t.Problem(row, t.amount, fmt.Sprintf("the amount is in %s, but the row's currency is %s", written, input.Quote(stated)))
		}
	}
	return firstFlaw(t.Table, row, t.details)
}

func (t *bidTable) bid(row int) tender.Bid {
	b := tender.Bid{BidderID: t.bidderID.Text(row), BidderName: t.bidderName.Text(row), Winner: t.winner.at(row), Status: t.status.at(row),
		Members: t.members.List(row), Fault: t.statedFault.Text(row)}
	b.Amount, b.Currency = t.amount.Number(row)
	if t.currency.Column != nil {
		b.Currency, _ = spelling.SameCurrency(t.currency.at(row), b.Currency)
	}
	if !t.faulty {
		return b
	}
	if p := t.fault(row); p != nil {
		b.Amount, b.Fault = math.NaN(), p.Error()
		if len(b.BidderID) > tender.MaxIDBytes {
			b.BidderID, b.BidderName = "", ""
		}
		if t.standing.Flaw(row) != "" || t.Ragged(row) != nil {
			b.Status = "" // whatever the row seems to say, its fault must count
		}
	}
	return b
}

// warmedGroups is how many tenders have their bidders brought into the cache together. Tenders are mostly read in order.
const warmedGroups = 6

func (t *bidTable) opening(group int, into *tender.Opening) (position int64) {
	first := t.groups.first(group)
	if group%warmedGroups == 0 && t.groups.order == nil {
		end := int(t.groups.starts[min(group+warmedGroups, t.len())])
		t.bidderID.Warm(first, end)
		t.bidderName.Warm(first, end)
	}
	*into = tender.Opening{Key: t.keys.at(first), Currency: t.Shared.Text(first), Bids: into.Bids[:0]}
	if t.revision != nil && t.revisionOf(first) != unnumbered {
		into.Revision = new(t.revisionOf(first))
	}
	doubt := t.facts(group, into, nil)
	for row := range t.groups.rows(group) {
		if t.EmptyEvent(row) {
			continue
		}
		b := t.bid(row)
		if into.Standing == tender.Cancelled && t.Event(row) == 0 && math.IsNaN(b.Amount) && b.Bidder() == "" && b.Fault == "" { // the row only cancels
			into.Currency = max(into.Currency, b.Currency)
			continue
		}
		if doubt != nil && b.Fault == "" {
			b.Fault = doubt.Error()
		}
		into.Bids = append(into.Bids, b)
	}
	_ = into.Normalize() // cannot fail: ids, revisions and words were all checked when the table was read
	if t.revised {
		return t.position + int64(t.Event(first))
	}
	return t.position
}
