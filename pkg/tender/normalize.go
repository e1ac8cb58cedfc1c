package tender

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// Normalize brings an opening to the one form that all spellings and all orders of its bids share, with the bids
// ascending. It is the only cleaning that an opening gets, whether from a file, HTTP or a topic, and a second call
// changes nothing. It fails where the opening is malformed. A bad amount is not that: the tender is then reported as
// not assessable.
func (o *Opening) Normalize() error {
	if err := o.Key.Normalize(); err != nil {
		return err
	}
	tidy(&o.AwardRule, &o.Buyer, &o.Title, &o.Category, &o.Region)
	for i := range o.Bids {
		b := &o.Bids[i]
		b.BidderID, b.BidderName = known(b.BidderID), known(b.BidderName) // "n/a" and its like never become a firm
	}
	if err := o.normalizeValues(); err != nil {
		return err
	}
	if o.plain() {
		o.setAside()
	} else {
		o.findBids()
	}
	return nil
}

// NormalizePlain is Normalize without the look at each id and name, for a reader that has looked at each distinct one once.
// The key must be normalized and the texts tidy. No bid may have items, a blank such as "n/a" for its bidder, a Role but
// RoleFirm, or the Likeness of another's id.
func (o *Opening) NormalizePlain() error {
	if err := o.normalizeValues(); err != nil {
		return err
	}
	o.setAside()
	return nil
}

// normalizeValues does all that the bidders' names have no bearing on.
func (o *Opening) normalizeValues() (err error) {
	if o.Revision != nil && *o.Revision < 0 {
		return &FieldError{"revision", fmt.Sprintf("%d is negative", *o.Revision)}
	}
	if o.Standing, err = status("tender_status", o.Standing, ParseStanding, Active, Cancelled); err != nil {
		return err
	}
	if o.Withdrawn {
		o.Standing = Cancelled
	}
	for _, number := range [...]*float64{&o.Estimate, &o.Floor, &o.Ceiling, &o.Offers} {
		if !Positive(*number) {
			*number = math.NaN()
		}
	}
	if o.Offers != math.Trunc(o.Offers) {
		o.Offers = math.NaN()
	}
	o.AwardRule = awardRule(o.AwardRule)
	for i := range o.Bids {
		if err := o.Bids[i].normalize(); err != nil {
			return fmt.Errorf("bids[%d].%w", i, err)
		}
	}
	o.dropUnlikelyDate()
	o.liftCurrency()
	o.sortBids()
	return nil
}

// dropUnlikelyDate treats such a date as an unreadable one, since it would misplace the tender in its market's history.
func (o *Opening) dropUnlikelyDate() {
	cause := o.Date.Unlikely()
	if cause == "" {
		return
	}
	o.Date = 0
	for i := range o.Bids {
		o.Bids[i].Fault = cmp.Or(o.Bids[i].Fault, cause)
	}
}

// findBids makes the rows of an opening into bids, of which one counts for each bidder.
func (o *Opening) findBids() {
	for i := range o.Bids {
		b := &o.Bids[i]
		b.BidderID = b.firmOnly(b.BidderID)
		b.BidderName = b.firmOnly(b.BidderName)
		b.nameAsID()
	}
	o.dropSharedIDs()
	o.sortBids()
	o.joinRows()
	o.sortBids()
	o.dropNonBids()
	o.setAside()
	o.setAlternativesAside()
	o.limitItems()
	o.sortBids()
}

// sortBids sorts a few bids by insertion, since the library's sort copies both bids for each comparison.
func (o *Opening) sortBids() {
	const few = 12
	bids := o.Bids
	if len(bids) > few {
		slices.SortFunc(bids, func(a, b Bid) int { return compareBids(&a, &b) })
		return
	}
	for i := 1; i < len(bids); i++ {
		place := i
		for place > 0 && !(bids[i].Amount > bids[place-1].Amount) && compareBids(&bids[i], &bids[place-1]) < 0 {
			place--
		}
		if place < i {
			b := bids[i]
			copy(bids[place+1:], bids[place:i])
			bids[place] = b
		}
	}
}

// normalize lets a name stand in for a missing id.
func (b *Bid) normalize() (err error) {
	b.Status = cmp.Or(b.Status, BidValid)
	if b.Status != BidValid {
		b.Status, err = status("bid_status", b.Status, ParseBidStatus, BidValid, BidPending, BidDisqualified, BidWithdrawn, BidInvited)
		if err != nil {
			return err
		}
	}
	if b.Fault != "" {
		b.Fault = spelling.Tidy(b.Fault)
	}
	b.nameAsID()
	if b.Members != nil {
		b.Members = consortium(b.Members)
	}
	b.SetAside = ""
	if b.detailed() {
		b.normalizeDetails()
	}
	return bounded("bidder_id", b.BidderID)
}

// firmOnly empties a text that names no one firm. A spreadsheet's error is a fault too, since it hides who bid.
func (b *Bid) firmOnly(text string) string {
	switch RoleOf(text) {
	case RoleError:
		b.Fault = cmp.Or(b.Fault, fmt.Sprintf("its bidder is %q, a spreadsheet's error", text))
		return ""
	case RoleAnonymous:
		return ""
	default:
		return text
	}
}

func (b *Bid) nameAsID() {
	if b.BidderID == "" && len(b.BidderName) <= MaxIDBytes {
		b.BidderID = b.BidderName
	}
}

func (b *Bid) normalizeDetails() {
	b.Round = max(b.Round, 0)
	b.Variant = known(b.Variant)
	if mainVariants[spelling.Fold(b.Variant)] {
		b.Variant = ""
	}
	b.Basis = bases[spelling.Fold(string(b.Basis))]
	b.normalizeItems()
}

// consortium sorts the distinct ids. A single value is no consortium, and may be a count.
func consortium(members []string) []string {
	if len(members) < 2 {
		return nil
	}
	for i, id := range members {
		members[i] = known(id)
	}
	slices.Sort(members)
	members = slices.DeleteFunc(slices.Compact(members), Blank)
	if len(members) < 2 {
		return nil
	}
	return members
}

func tidy(texts ...*string) {
	for _, text := range texts {
		*text = spelling.Tidy(*text)
	}
}

// known tidies a text, and empties one that only says that the value is missing.
func known(text string) string {
	text = spelling.Tidy(text)
	if Blank(text) {
		return ""
	}
	return text
}

// status reads a word for one of the allowed statuses, of which the first is the default.
func status[S ~string](field string, word S, parse func(string) (S, bool), allowed ...S) (S, error) {
	if word == "" || word == allowed[0] || known(string(word)) == "" {
		return allowed[0], nil
	}
	if meaning, ok := parse(string(word)); ok {
		return meaning, nil
	}
	return oneOf(field, word, allowed...)
}

// liftCurrency states a currency once, on the tender, and leaves it only on the bids that differ. A bid in "$" is in
// the tender's currency where that is a dollar.
func (o *Opening) liftCurrency() {
	var text, code, lifted string // bids mostly repeat one text, which is then read once
	for i := range o.Bids {
		b := &o.Bids[i]
		if b.Currency != text {
			text, code = b.Currency, currencyCode(b.Currency)
		}
		b.Currency = code
		if code != "" && code != lifted && b.Counts() && (lifted == "" || liftedBefore(code, lifted)) {
			lifted = code
		}
	}
	o.Currency = cmp.Or(currencyCode(o.Currency), lifted)
	for i := range o.Bids {
		if b := &o.Bids[i]; b.Currency == o.Currency || implies(o.Currency, b.Currency) {
			b.Currency = ""
		}
	}
}

// implies reports whether a tender's currency says all that a bid's does.
func implies(tender, bid string) bool {
	exact, same := spelling.SameCurrency(tender, bid)
	return same && exact == tender
}

// liftedBefore puts a shared sign before any code, since one bid's code does not say what another's sign means.
func liftedBefore(a, b string) bool {
	if spelling.SharedSign(a) != spelling.SharedSign(b) {
		return spelling.SharedSign(a)
	}
	return a < b
}

func currencyCode(text string) string {
	if text == "" {
		return ""
	}
	return spelling.CurrencyCode(known(text))
}

func awardRule(s string) string {
	if s == "" || s == LowestPrice {
		return LowestPrice
	}
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return r == ' ' || r == '_' || r == '-' })
	switch strings.Join(words, "") {
	case "", "lowest", "lowestprice", "lowestbid", "lowbid", "lowestcost", "firstprice", "priceonly":
		return LowestPrice
	}
	return strings.Join(words, "-")
}

func compareBids(a, b *Bid) int {
	if c := cmp.Compare(a.Amount, b.Amount); c != 0 {
		return c
	}
	return cmp.Or(
		cmp.Compare(bit(b.Winner), bit(a.Winner)),
		strings.Compare(a.BidderID, b.BidderID), strings.Compare(a.BidderName, b.BidderName),
		cmp.Compare(a.Status, b.Status), strings.Compare(a.Currency, b.Currency),
		slices.Compare(a.Members, b.Members), strings.Compare(a.Fault, b.Fault),
		cmp.Compare(a.Round, b.Round), strings.Compare(a.Variant, b.Variant), cmp.Compare(a.Basis, b.Basis),
		slices.CompareFunc(a.Items, b.Items, compareItems))
}
