package score

import (
	"fmt"
	"strings"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	alwaysNear  = 0.01 // a bid this near to a cluster belongs to it
	clusterPull = 1.5  // so does one within this many widths of its core
	coverMargin = 0.15 // cover bids lie at most this far above the winner that they protect
	mostNames   = 20
)

// subgroup finds the bids that look coordinated, and returns their places with a sentence on them. They are the closest
// majority, of three at least, and their near neighbours. A lowest bid that stands alone beneath them is included as
// the one that they would protect. A high price alone points to all the bids, since any of them could have undercut it.
func subgroup(r *tender.Features, onPriceAlone bool) (places []int, sentence string) {
	places = make([]int, 0, len(r.Bids))
	for i := range r.Bids {
		if r.Bids[i].Counts() {
			places = append(places, i)
		}
	}
	n := len(places)
	if n < 2 {
		return nil, ""
	}
	if onPriceAlone {
		return places, fmt.Sprintf("the subgroup to look at: all %d bids%s, since the price needed them all to be high", n, named(r.Bids, places))
	}
	above := func(low, high int) float64 {
		return rounded(r.Bids[places[high]].Amount/r.Bids[places[low]].Amount - 1)
	}
	core, first := min(n, max(3, n/2+1)), 0
	for i := 1; i+core <= n; i++ {
		if above(i, i+core-1) < above(first, first+core-1) {
			first = i
		}
	}
	last := first + core - 1
	reach := max(clusterPull*above(first, last), alwaysNear)
	for first > 0 && above(first-1, first) <= reach {
		first--
	}
	for last < n-1 && above(last, last+1) <= reach {
		last++
	}

	sentence = fmt.Sprintf("%d of the %d bids", last-first+1, n)
	if last-first+1 == n {
		sentence = fmt.Sprintf("all %d bids", n)
	}
	sentence = "the subgroup to look at: " + sentence + named(r.Bids, places[first:last+1])
	if width := above(first, last); width == 0 {
		sentence += ", which are identical"
	} else {
		sentence += ", within " + percent(width) + " of each other"
	}
	if first == 1 && above(0, 1) <= coverMargin && r.LowestPriceWins() && lowestWon(&r.Opening) {
		first = 0
		sentence += ", and the lowest bid" + named(r.Bids, places[:1]) + ", which they may be covering"
	}
	return places[first : last+1], sentence
}

// named lists the known bidders of some bids in brackets, after a space. It is empty where none is known. Semicolons part
// them, since firms' names hold commas.
func named(bids []tender.Bid, places []int) string {
	names := make([]string, 0, min(len(places), mostNames))
	for _, i := range places {
		if name := bids[i].Bidder(); name != "" && len(names) < mostNames {
			names = append(names, name)
		}
	}
	switch more := len(places) - len(names); {
	case len(names) == 0:
		return ""
	case more > 0:
		return fmt.Sprintf(" (%s and %d more)", strings.Join(names, "; "), more)
	}
	return " (" + strings.Join(names, "; ") + ")"
}
