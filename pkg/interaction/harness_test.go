package interaction

import (
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/interaction/interactiontest"
)

func historyOf(markets ...[]interactiontest.Tender) *History {
	var h History
	for _, tenders := range markets {
		for _, l := range tenders {
			h.Add(&l.Opening, l.Label)
		}
	}
	return &h
}

func scrambled(tenders []interactiontest.Tender) []interactiontest.Tender {
	rand.New(rand.NewPCG(2, 0)).Shuffle(len(tenders), func(i, j int) { tenders[i].Label, tenders[j].Label = tenders[j].Label, tenders[i].Label })
	return tenders
}

// quick cuts training short for one test, which must not be parallel. These markets are easy to learn.
func quick(t *testing.T) {
	full := ownPairs
	t.Cleanup(func() { ownPairs = full })
	ownPairs = 1500
}
