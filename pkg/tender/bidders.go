package tender

import (
	"cmp"
	"slices"
	"strings"
)

// quickBids is how many bids can be checked for a repeated bidder without allocating.
const quickBids = 256

// plain reports whether each bid is plainly one firm's only offer, as in nearly every tender.
func (o *Opening) plain() bool {
	var space [quickBids]uint32
	likenesses := space[:0]
	for i := range o.Bids {
		b := &o.Bids[i]
		traits := Likeness(b.BidderID)
		if len(b.Items) > 0 || Role(traits&roleMask) != RoleFirm || b.BidderName != b.BidderID && RoleOf(b.BidderName) != RoleFirm {
			return false
		}
		if b.BidderID != "" {
			likenesses = append(likenesses, traits)
		}
	}
	slices.Sort(likenesses)
	return len(slices.Compact(likenesses)) == len(likenesses)
}

// dropSharedIDs lets the names stand in for an id, such as "0" or "None given", that is no number of a register and that
// unlike names share.
func (o *Opening) dropSharedIDs() {
	names, shared := map[string]string{}, map[string]bool{}
	for i := range o.Bids {
		b := &o.Bids[i]
		if b.BidderName == "" || strings.ContainsAny(b.BidderID, "123456789") {
			continue
		}
		stem, _ := NameKey(b.BidderName)
		if before, seen := names[b.BidderID]; seen && before != stem && b.BidderID != b.BidderName {
			shared[b.BidderID] = true
		}
		if b.BidderID != b.BidderName {
			names[b.BidderID] = stem
		}
	}
	for i := range o.Bids {
		if b := &o.Bids[i]; shared[b.BidderID] {
			b.BidderID = ""
			b.nameAsID()
		}
	}
}

// bidders gives each id among some bids its bidder, which the spellings of a name share.
type bidders map[string]bidder

type bidder struct{ id, stem, form string }

func biddersOf(bids []Bid) bidders {
	all := bidders{}
	for i := range bids {
		b := &bids[i]
		if _, seen := all[b.BidderID]; seen || b.BidderID == "" {
			continue
		}
		all[b.BidderID] = bidder{id: b.BidderID}
		if NameOnly(b.BidderID, b.BidderName) {
			stem, form := NameKey(b.BidderID)
			all[b.BidderID] = bidder{stem: stem, form: form}
		}
	}
	// A name with no legal form is the firm that has one, unless several do.
	forms := map[string][]string{}
	for _, who := range all {
		if who.form != "" && !slices.Contains(forms[who.stem], who.form) {
			forms[who.stem] = append(forms[who.stem], who.form)
		}
	}
	for id, who := range all {
		if len(forms[who.stem]) == 1 {
			all[id] = bidder{stem: who.stem}
		}
	}
	return all
}

// offer is what the rows of one bid have in common.
type offer struct {
	bidder
	round   int
	variant string
}

// byOffer sorts bids into those of each offer, in the order of their first bids. A bid with no id stands alone.
func (all bidders) byOffer(bids []Bid) (offers [][]Bid) {
	places := map[offer]int{}
	for _, b := range bids {
		key := offer{all[b.BidderID], b.Round, b.Variant}
		place, seen := places[key]
		if !seen || b.BidderID == "" {
			place = len(offers)
			places[key] = place
			offers = append(offers, nil)
		}
		offers[place] = append(offers[place], b)
	}
	return offers
}

// dropRepeats keeps one of the rows of an offer that state the same bid. It prefers the one with items.
func dropRepeats(rows []Bid) []Bid {
	slices.SortStableFunc(rows, func(a, b Bid) int {
		return cmp.Or(compareTerms(&a, &b), cmp.Compare(len(b.Items), len(a.Items)))
	})
	kept := rows[:1]
	for _, b := range rows[1:] {
		last := &kept[len(kept)-1]
		if compareTerms(last, &b) == 0 && (len(b.Items) == 0 || slices.CompareFunc(last.Items, b.Items, compareItems) == 0) {
			last.Winner = last.Winner || b.Winner
		} else {
			kept = append(kept, b)
		}
	}
	return kept
}

func compareTerms(a, b *Bid) int {
	return cmp.Or(cmp.Compare(a.Amount, b.Amount), cmp.Compare(a.Status, b.Status), strings.Compare(a.Currency, b.Currency),
		cmp.Compare(a.Basis, b.Basis), cmp.Compare(bit(a.Fault != ""), bit(b.Fault != "")))
}

// joinRows makes one bid of the rows that are one: an offer's items, and its repeats. The bids must be sorted.
func (o *Opening) joinRows() {
	o.Bids = dropTotalItems(o.Bids)
	offers := biddersOf(o.Bids).byOffer(o.Bids)
	usual := usualCounts(offers)
	o.Bids = o.Bids[:0]
	for _, rows := range offers {
		o.Bids = append(o.Bids, dropRepeats(joinItems(rows, usual))...)
	}
}
