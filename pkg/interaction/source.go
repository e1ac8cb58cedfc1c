package interaction

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// ErrNoPlots means that a history is empty.
var ErrNoPlots = errors.New("no plot can be drawn: no lowest-price tender with three bidders or more is labelled collusive or competitive in a label column")

// Source is normalized tenders with their labels, such as a file's.
type Source interface {
	Len() int
	Label(i int) tender.Label
	Opening(i int, into *tender.Opening) int64
}

// Gather makes a history of a source's labelled tenders, with pseudo-firms. Those with no label get the one given,
// which may be none. There is a warning for each market some of whose tenders cannot be plotted.
func Gather(source Source, otherwise tender.Label) (h *History, warnings []string) {
	h = &History{PseudoFirms: true}
	offered, leftOut := map[string]int{}, map[string]int{}
	var opening tender.Opening
	for i := range source.Len() {
		label := cmp.Or(source.Label(i), otherwise)
		if _, decided := classOf[label]; !decided {
			continue
		}
		source.Opening(i, &opening)
		offered[opening.Market]++
		if !h.Add(&opening, label) {
			leftOut[opening.Market]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(leftOut)) {
		warnings = append(warnings, fmt.Sprintf(
			"%q: left out %s of %s. A plot takes only lowest-price tenders with three bidders or more, whose bids are readable and not all equal.",
			name, wording.Count(leftOut[name]), wording.Plural(offered[name], "tender")))
	}
	return h, warnings
}
