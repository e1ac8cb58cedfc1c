// Package interactiontest simulates small labelled markets for the tests of interaction plots.
package interactiontest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Market describes a simulated market of firms f0, f1, ..., in which even tenders are collusive.
type Market struct {
	Name           string
	Tenders, Firms int
	Bids           [2]int // by class
	// Odd gives the collusive tenders a shape that no starter knows: most bids lie just above the lowest. Without it
	// the classes differ only in their numbers of bids.
	Odd bool
	// Apart keeps the even firms to the collusive tenders, and the odd ones to the others.
	Apart bool
}

// Tender is an opening with its label.
type Tender struct {
	tender.Opening
	Label tender.Label
}

// Make draws the tenders, always the same.
func (m Market) Make(tb testing.TB) (tenders []Tender) {
	dice := rand.New(rand.NewPCG(uint64(len(m.Name)), 1))
	for i := range m.Tenders {
		class := 1 - i%2
		l := Tender{tender.Opening{Market: m.Name, TenderID: fmt.Sprint("t", i)}, []tender.Label{tender.Competitive, tender.Collusive}[class]}
		for _, f := range dice.Perm(m.Firms) {
			if len(l.Bids) == m.Bids[class] || m.Apart && f%2 != i%2 {
				continue
			}
			u := dice.Float64()
			if m.Odd && class == labelled.Collusive && len(l.Bids) > 0 {
				u /= 20
			}
			l.Bids = append(l.Bids, tender.Bid{BidderID: fmt.Sprint("f", f), Amount: 1e5 * (1 + u/5)})
		}
		testenv.Must(tb, l.Normalize())
		tenders = append(tenders, l)
	}
	return tenders
}
