package read

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/stats/divisor"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// drop leaves a row out of its tender, and counts it as what it is, if that is not empty.
func (t *bidTable) drop(row int, what string) {
	if t.dropped == nil {
		t.dropped = make([]bool, t.Len())
	}
	t.dropped[row] = true
	if what != "" {
		t.Skipped[what]++
	}
}

func (t *bidTable) isDropped(row int) bool { return t.dropped != nil && t.dropped[row] }

// dropCopies undoes the doubling of a file that names no bidders, in which a copy looks like a tie. Only a whole file in
// which every amount comes the same number of times, or a multiple, is taken for copies.
func (t *bidTable) dropCopies() {
	if t.bidderColumn() != nil || t.items != nil || t.Events() > 0 {
		return
	}
	copies, varied := 0, false
	for group := 0; group < t.len() && copies != 1; group++ {
		runs := t.equalRows(group)
		varied = varied || len(runs) > 1
		for _, run := range runs {
			copies = divisor.Greatest(copies, len(run))
		}
	}
	if copies < 2 || !varied {
		return
	}
	for group := range t.len() {
		for _, run := range t.equalRows(group) {
			for _, row := range run[len(run)/copies:] {
				t.drop(row, "copy")
			}
		}
	}
	t.describe("every row is there %d times, and is taken once", copies)
}

func (t *bidTable) equalRows(group int) (runs [][]int) {
	compare := func(a, b int) int {
		x, _ := t.amount.Number(a)
		y, _ := t.amount.Number(b)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(t.winner.Code(a), t.winner.Code(b)), cmp.Compare(t.status.Code(a), t.status.Code(b)))
	}
	for i, row := range slices.SortedStableFunc(t.groups.rows(group), compare) {
		if i == 0 || compare(runs[len(runs)-1][0], row) != 0 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], row)
	}
	return runs
}

// dropHeadings leaves out the rows among items that have no bidder and no price, such as the titles of sections.
func (t *bidTable) dropHeadings() {
	if t.items == nil || t.bidderColumn() == nil || t.Events() > 0 {
		return
	}
	for row := range t.Len() {
		amount, _ := t.amount.Number(row)
		price, _ := t.items.unitPrice.Number(row)
		if t.bidderText(row) == "" && math.IsNaN(amount) && math.IsNaN(price) && t.Ragged(row) == nil {
			t.drop(row, "heading")
		}
	}
}

// dropWordColumns leaves out the columns of a wide table that were taken for bidders, but hold only words, as notes do.
func (t *bidTable) dropWordColumns() {
	bids := make([]bool, t.bidderName.Codes())
	for row := range t.Len() {
		_, isStatus := tender.StatusInAmount(t.amount.Word(row))
		code := t.bidderName.Code(row)
		bids[code] = bids[code] || isStatus || t.amount.Word(row) == ""
	}
	for row := range t.Len() {
		if code := t.bidderName.Code(row); code != 0 && !bids[code] {
			t.drop(row, "")
		}
	}
	t.Ignored = slices.DeleteFunc(t.Ignored, func(header string) bool { return header == t.bidderName.Header })
	var firms []string
	for code := 1; code < len(bids); code++ {
		if name := t.bidderName.TextOf(uint32(code)); bids[code] {
			firms = append(firms, input.Quote(name))
		} else {
			t.Ignored = append(t.Ignored, name)
		}
	}
	const most = 12
	if len(firms) > most {
		firms = append(firms[:most], "and more")
	}
	t.describe("each bidder has its own columns: %s", cmp.Or(strings.Join(firms, ", "), "none is named"))
}

// joinConsortia makes one bid of the rows of several firms that share a bid's id. A column whose rows share an id but
// not an amount, or that never tells two bids apart, numbers something else.
func (t *bidTable) joinConsortia() {
	c := t.Column("bid_id")
	if c == nil {
		return
	}
	consortia, usable := t.findConsortia()
	if !usable || len(consortia) == 0 {
		t.Ignore("bid_id")
		return
	}
	t.consortia = map[int][]int{}
	for _, rows := range consortia {
		for _, row := range rows[1:] {
			t.drop(row, "")
		}
		t.consortia[rows[0]] = rows
	}
	t.describe("firms that share a value of %s bid together: %s", quoteHeader(c), wording.Plural(len(consortia), "joint bid"))
}

// findConsortia gives the rows of each, with one that has the amount first.
func (t *bidTable) findConsortia() (consortia [][]int, usable bool) {
	if t.items != nil {
		return nil, false
	}
	c := t.Column("bid_id")
	for group := range t.len() {
		bids := map[uint32][]int{}
		for row := range t.groups.rows(group) {
			bids[c.Code(row)] = append(bids[c.Code(row)], row)
		}
		usable = usable || len(bids) > 1
		delete(bids, 0)
		for _, rows := range bids {
			if !t.shareAmount(rows) {
				return nil, false
			}
			lead := t.bidderText(rows[0])
			if slices.ContainsFunc(rows[1:], func(row int) bool { return lead == "" || t.bidderText(row) != lead }) {
				consortia = append(consortia, rows)
			}
		}
	}
	return consortia, usable
}

// shareAmount reports whether the rows that state an amount agree, and puts one of them first.
func (t *bidTable) shareAmount(rows []int) bool {
	for i, row := range rows {
		first, _ := t.amount.Number(rows[0])
		switch own, _ := t.amount.Number(row); {
		case math.IsNaN(own):
		case math.IsNaN(first):
			rows[0], rows[i] = row, rows[0]
		case own != first:
			return false
		}
	}
	return true
}

// nameConsortium makes a bid that of all the firms on some rows.
func (t *bidTable) nameConsortium(b *tender.Bid, rows []int) {
	const and = " + "
	var names []string
	b.Members = nil
	for _, row := range rows {
		if id := t.bidderText(row); id != "" {
			b.Members = append(b.Members, id)
			names = append(names, cmp.Or(t.bidderName.Text(row), id))
		}
		b.Winner = b.Winner || t.winner.at(row)
	}
	slices.Sort(b.Members)
	slices.Sort(names)
	b.Members = slices.Compact(b.Members)
	b.BidderID = strings.Join(b.Members, and)
	if len(b.BidderID) > tender.MaxIDBytes {
		b.BidderID = strings.ToValidUTF8(b.BidderID[:tender.MaxIDBytes], "")
	}
	if t.bidderName != nil {
		b.BidderName = strings.Join(slices.Compact(names), and)
	}
}
