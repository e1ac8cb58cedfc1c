package interaction

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// pseudoTenders is how many bids with no id make one pseudo-firm.
	pseudoTenders = 12
	// mostRivals bounds the cost of a drawn plot. More add nothing to its shape.
	mostRivals = 48
)

// bid is one firm's seat in one tender.
type bid struct {
	*round
	*tender.Seat
}

// hand is the bids that make one plot. They have one label, and belong to one firm or pseudo-firm.
type hand []bid

func (b bid) rivals() int { return len(b.amounts) - 1 - len(b.Allies) }

func (h hand) view() *raster.View {
	var v raster.View
	for _, b := range h {
		v.Add(b.amounts, b.Own, b.Allies...)
	}
	return &v
}

// firms returns each firm's bids of one class, in the order of their ids, and then the pseudo-firms'.
func firms(rounds []*round, class int, dice *rand.Rand) (hands []hand) {
	byFirm := map[string]hand{}
	for _, r := range rounds {
		for i := range r.seats[class] {
			seat := &r.seats[class][i]
			byFirm[seat.Firm] = append(byFirm[seat.Firm], bid{r, seat})
		}
	}
	nameless := byFirm[""]
	delete(byFirm, "")
	for _, id := range slices.Sorted(maps.Keys(byFirm)) {
		hands = append(hands, byFirm[id])
	}
	return slices.AppendSeq(hands, slices.Chunk(pick(nameless, len(nameless), dice), pseudoTenders))
}

// pick moves n random items, or all, to the front of a slice and returns them.
func pick[S ~[]E, E any](items S, n int, dice *rand.Rand) S {
	n = min(n, len(items))
	for i := range n {
		j := i + dice.IntN(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return items[:n]
}

// deck deals plots from some of one market's tenders, which must have both labels.
type deck struct {
	dice    *rand.Rand
	rounds  [2][]*round
	firms   [2][]hand // those with tenders enough
	hands   [2]hand
	views   [2]raster.View
	amounts []float64
}

func newDeck(rounds []*round, dice *rand.Rand) *deck {
	d := &deck{dice: dice}
	for class := range d.rounds {
		_, d.rounds[class] = split(rounds, func(r *round) bool { return len(r.seats[class]) > 0 })
		d.firms[class] = slices.DeleteFunc(firms(rounds, class, dice), func(h hand) bool { return len(h) < MinTenders })
	}
	return d
}

// pair deals a plot of each class, valid until the next. Both have the same number of tenders, up to the one given,
// and the same number of rivals in each, up to most. Half the pairs are of real firms, where both classes have some.
// The others take each bid from another firm, which yields many more plots than there are firms.
func (d *deck) pair(tenders, most int) *[2]raster.View {
	ofFirms := d.dice.IntN(2) == 0 && min(len(d.firms[competitive]), len(d.firms[collusive])) > 0
	for class := range d.hands {
		h := d.hands[class][:0]
		if ofFirms {
			h = append(h, pick(d.firms[class][d.dice.IntN(len(d.firms[class]))], tenders, d.dice)...)
		} else {
			h = d.mix(h, class, tenders)
		}
		d.hands[class] = h
		d.views[class].Reset()
	}
	for i := range min(len(d.hands[competitive]), len(d.hands[collusive])) {
		rivals := min(d.hands[competitive][i].rivals(), d.hands[collusive][i].rivals(), most)
		for class, h := range d.hands {
			d.plot(&d.views[class], h[i], rivals)
		}
	}
	return &d.views
}

// mix appends a random firm's bid from each of some random tenders.
func (d *deck) mix(h hand, class, tenders int) hand {
	for _, r := range pick(d.rounds[class], tenders, d.dice) {
		h = append(h, bid{r, &r.seats[class][d.dice.IntN(len(r.seats[class]))]})
	}
	return h
}

// plot adds a tender as it would look had only some of the rivals bid.
func (d *deck) plot(v *raster.View, b bid, rivals int) {
	d.amounts = append(d.amounts[:0], b.amounts[b.Own])
	for i, amount := range b.amounts {
		if i != b.Own && !slices.Contains(b.Allies, i) {
			d.amounts = append(d.amounts, amount)
		}
	}
	v.Add(d.amounts[:1+len(pick(d.amounts[1:], rivals, d.dice))], 0)
}
