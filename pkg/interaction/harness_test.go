package interaction

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// world makes a simulated market of firms f0, f1, ..., in which even tenders are collusive.
type world struct {
	name           string
	tenders, firms int
	bids           [2]int // by class
	// odd gives the collusive tenders a shape that no starter knows: most bids lie just above the lowest. Without it
	// the classes differ only in their numbers of bids.
	odd bool
	// apart keeps the even firms to the collusive tenders, and the odd ones to the others.
	apart bool
}

type labelled struct {
	tender.Opening
	label tender.Label
}

func (w world) make(tb testing.TB) (tenders []labelled) {
	dice := rand.New(rand.NewPCG(uint64(len(w.name)), 1))
	for i := range w.tenders {
		class := 1 - i%2
		l := labelled{tender.Opening{Market: w.name, TenderID: fmt.Sprint("t", i)}, []tender.Label{tender.Competitive, tender.Collusive}[class]}
		for _, f := range dice.Perm(w.firms) {
			if len(l.Bids) == w.bids[class] || w.apart && f%2 != i%2 {
				continue
			}
			u := dice.Float64()
			if w.odd && class == collusive && len(l.Bids) > 0 {
				u /= 20
			}
			l.Bids = append(l.Bids, tender.Bid{BidderID: fmt.Sprint("f", f), Amount: 1e5 * (1 + u/5)})
		}
		check(tb, l.Normalize())
		tenders = append(tenders, l)
	}
	return tenders
}

func historyOf(markets ...[]labelled) *History {
	var h History
	for _, tenders := range markets {
		for _, l := range tenders {
			h.Add(&l.Opening, l.label)
		}
	}
	return &h
}

func scrambled(tenders []labelled) []labelled {
	rand.New(rand.NewPCG(2, 0)).Shuffle(len(tenders), func(i, j int) { tenders[i].label, tenders[j].label = tenders[j].label, tenders[i].label })
	return tenders
}

// quick cuts training short for one test, which must not be parallel. These markets are easy to learn.
func quick(t *testing.T) {
	full := ownPairs
	t.Cleanup(func() { ownPairs = full })
	ownPairs = 1500
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
