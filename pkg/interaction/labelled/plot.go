package labelled

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// MinTenders is how many tenders with two rivals or more a plot needs.
	MinTenders = 4
	// pseudoTenders is how many bids with no id make one pseudo-firm.
	pseudoTenders = 12
)

// Bid is one firm's seat in one tender.
type Bid struct {
	*Tender
	*tender.Seat
}

// Plot is the bids that make one plot. They have one label, and belong to one firm or pseudo-firm.
type Plot []Bid

// Rivals counts the other bidders, less the firm's allies.
func (b Bid) Rivals() int { return len(b.Amounts) - 1 - len(b.Allies) }

// View gives the plot's dots.
func (p Plot) View() *raster.View {
	var v raster.View
	for _, b := range p {
		v.Add(b.Amounts, b.Own, b.Allies...)
	}
	return &v
}

// Firms returns each firm's bids of one class, in the order of their ids, and then the pseudo-firms'.
func Firms(tenders []*Tender, class int, dice *rand.Rand) (plots []Plot) {
	byFirm := map[string]Plot{}
	for _, t := range tenders {
		for i := range t.Seats[class] {
			seat := &t.Seats[class][i]
			byFirm[seat.Firm] = append(byFirm[seat.Firm], Bid{t, seat})
		}
	}
	nameless := byFirm[""]
	delete(byFirm, "")
	for _, id := range slices.Sorted(maps.Keys(byFirm)) {
		plots = append(plots, byFirm[id])
	}
	return slices.AppendSeq(plots, slices.Chunk(Pick(nameless, len(nameless), dice), pseudoTenders))
}

// Pick moves n random items, or all, to the front of a slice and returns them.
func Pick[S ~[]E, E any](items S, n int, dice *rand.Rand) S {
	n = min(n, len(items))
	for i := range n {
		j := i + dice.IntN(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return items[:n]
}
