package read

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// priceColumn is the column that a row's amount comes from.
func (t *bidTable) priceColumn(row int) *table.Column {
	if t.items == nil || t.items.unitPrice == nil {
		return t.amount
	}
	if amount, _ := t.amount.Number(row); math.IsNaN(amount) && t.amount.Flaw(row) == "" {
		return t.items.unitPrice
	}
	return t.amount
}

// statusOf takes a word such as "No bid" in the place of the amount for the row's status.
func (t *bidTable) statusOf(row int) tender.BidStatus {
	if word := t.priceColumn(row).Word(row); word != "" {
		if status, ok := tender.StatusInAmount(word); ok {
			return status
		}
	}
	return t.status.at(row)
}

func (t *bidTable) counts(row int) bool { return t.statusOf(row).Made() }

// mayHaveFaults is false where the columns as a whole show that fault would find nothing in any row.
func (t *bidTable) mayHaveFaults() bool {
	return t.HasRagged() || len(t.standing.flaws) > 0 || len(t.status.flaws) > 0 || len(t.details) > 0 || t.items != nil ||
		t.traits.errors || t.bidderID.Longest() > tender.MaxIDBytes || !t.amount.OnlyNumbers()
}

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
	if p := t.bidderFault(row); p != nil {
		return p
	}
	if p := t.amountFault(row); p != nil {
		return p
	}
	return firstFlaw(t.Table, row, t.details)
}

func (t *bidTable) bidderFault(row int) *input.Problem {
	for _, c := range [...]*table.Column{t.bidderID, t.bidderName} {
		if t.traits.errors && t.Events() == 0 && spelling.ErrorValue(c.Text(row)) {
			return t.Problem(row, c, input.Quote(c.Text(row))+" is a spreadsheet's error, and no firm")
		}
	}
	return tooLong(t.Table, row, t.bidderID)
}

func (t *bidTable) amountFault(row int) *input.Problem {
	c := t.priceColumn(row)
	if flaw := c.Flaw(row); flaw != "" && t.needsAmount(row, c.Word(row)) {
		return t.Problem(row, c, flaw)
	}
	if c != t.amount && t.items.quantity.Flaw(row) != "" {
		return t.Problem(row, t.items.quantity, t.items.quantity.Flaw(row))
	}
	if stated := t.currency.at(row); stated != "" {
		_, written := c.Number(row)
		if _, same := spelling.SameCurrency(stated, written); !same {
			return t.Problem(row, c, fmt.Sprintf("the amount is in %s, but the row's currency is %s", written, input.Quote(stated)))
		}
	}
	return nil
}

// needsAmount reports whether it is a fault that a row has something else for an amount. Words without a digit say that a
// disqualified bid, or an item, has no price.
func (t *bidTable) needsAmount(row int, word string) bool {
	if !t.counts(row) || t.standing.at(row) == tender.Cancelled {
		return false
	}
	if _, ok := tender.ParsePercent(word); ok {
		return false
	}
	unpriced := word != "" && !strings.ContainsAny(word, "0123456789") && !spelling.ErrorValue(word)
	return !unpriced || t.statusOf(row) != tender.BidDisqualified && t.items == nil
}

func (t *bidTable) bid(row int, b *tender.Bid) {
	*b = tender.Bid{}
	b.BidderID, b.BidderName = t.bidderID.Text(row), t.bidderName.Text(row)
	b.Winner, b.Status = t.winner.at(row), t.status.at(row)
	if t.members.Longest() > 0 {
		b.Members = t.members.List(row)
	}
	if t.statedFault != nil {
		b.Fault = t.statedFault.Text(row)
	}
	b.Amount, b.Currency = t.amount.Number(row)
	if t.detailed {
		t.addDetails(row, b)
	}
	if t.currency.Column != nil {
		b.Currency, _ = spelling.SameCurrency(t.currency.at(row), b.Currency)
	}
	if !t.faulty {
		return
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
}

// addDetails adds what a plain table of bids lacks.
func (t *bidTable) addDetails(row int, b *tender.Bid) {
	b.Status, b.Round = t.statusOf(row), t.round.at(row)
	b.Variant = cmp.Or(t.variant.Text(row), t.everyVariant)
	b.Basis = cmp.Or(t.everyBasis, t.basis.at(row))
	if percent, ok := tender.ParsePercent(t.amount.Word(row)); ok {
		b.Amount, b.Basis = percent, tender.Percent
	}
	b.Items = t.itemsOf(row, b.Amount)
	if c := t.priceColumn(row); c != t.amount {
		_, b.Currency = c.Number(row)
	}
	if rows := t.consortia[row]; rows != nil {
		t.nameConsortium(b, rows)
	}
	if t.positions && b.BidderID != "" && len(b.BidderID)+len(t.keys.tender.Text(row)) < tender.MaxIDBytes/2 {
		b.BidderID = fmt.Sprintf("bidder %s of %s", b.BidderID, t.keys.tender.Text(row))
	}
}

// percentHeader fits "Bid (%)", but not "Price with 20% VAT".
var percentHeader = regexp.MustCompile(`(?i)(^|[^\d\s])\s*%|^(discount|ribasso|percent(age)?)$`)

// readDetails reads the columns that addDetails needs, and notes whether there are any.
func (t *bidTable) readDetails(r *reading) {
	t.round = r.readWords(t.Table, "round", "a round, such as 1 or 2", tender.ParseRound)
	if t.round.Column != nil && len(t.round.flaws) == t.round.Codes()-1 { // a column so named may be about anything
		t.Ignore("round")
		t.round = r.readWords(t.Table, "round", "", tender.ParseRound)
	}
	vat := t.Column("basis") != nil && spelling.Fold(t.Column("basis").Header) != "basis"
	t.basis = r.readWords(t.Table, "basis", "", func(text string) (tender.Basis, bool) {
		if included, ok := spelling.Truth(text); ok && vat {
			return map[bool]tender.Basis{true: tender.WithVAT, false: tender.WithoutVAT}[included], true
		}
		return tender.Basis(text), true
	})
	if t.amount != nil && percentHeader.MatchString(t.amount.Header) {
		t.everyBasis = tender.Percent
	}
	if r.Shape == ShapeVariants {
		t.everyVariant = "variant"
	}
	t.detailed = t.items != nil || t.HasItems() || t.consortia != nil || t.amount.Flawed() || t.everyBasis != "" || t.everyVariant != "" ||
		cmp.Or(t.round.Column, t.variant, t.basis.Column) != nil
}
