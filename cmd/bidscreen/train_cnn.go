package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func (c *trainCommand) trainCNN(ctx context.Context, t *terminal, bids *read.Bids) (file []byte, card string, err error) {
	history := labelledBids(t, bids, "")
	fit := history.Train
	if c.Starter {
		if history.Empty() {
			return nil, "", errNoPlots
		}
		fit = history.FitStarter
	}
	t.meter.Report("training the CNN", 0, 1)
	m, err := fit(ctx, c.Growing.Seed)
	if err != nil {
		return nil, "", err
	}
	return m.Bytes(), m.Card().String(), nil
}

var errNoPlots = errors.New("no plot can be drawn: no lowest-price tender with three bidders or more is labelled collusive or competitive in a label column")

// labelledBids gathers a file's labelled tenders, and says how many of them cannot be plotted. Those with no label get
// the one given, which may be none.
func labelledBids(t *terminal, bids *read.Bids, otherwise tender.Label) *interaction.History {
	history := &interaction.History{PseudoFirms: true}
	labelled, leftOut := map[string]int{}, map[string]int{}
	var opening tender.Opening
	for i := range bids.Len() {
		if label := cmp.Or(bids.Label(i), otherwise); label == tender.Collusive || label == tender.Competitive {
			bids.Opening(i, &opening)
			if labelled[opening.Market]++; !history.Add(&opening, label) {
				leftOut[opening.Market]++
			}
		}
	}
	for _, market := range slices.Sorted(maps.Keys(leftOut)) {
		t.tell("%q: left out %s of %s. A plot takes only lowest-price tenders with three bidders or more, whose bids are readable and not all equal.",
			market, wording.Count(leftOut[market]), wording.Plural(labelled[market], "tender"))
	}
	return history
}
