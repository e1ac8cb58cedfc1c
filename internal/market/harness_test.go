package market_test

import (
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// simulated returns a simulated market's tenders, and the ids of its cartels' members.
func simulated(t testing.TB, c simulate.Config) (openings score.Openings, members map[string]bool) {
	t.Helper()
	market, err := simulate.New(c)
	check(t, err)
	for each := range market.Tenders() {
		openings = append(openings, each.Opening)
	}
	members = map[string]bool{}
	for _, cartel := range market.Cartels() {
		for _, id := range cartel.Members {
			members[id] = true
		}
	}
	return openings, members
}

func scored(t testing.TB, tenders score.Tenders) (scores []tender.Score) {
	t.Helper()
	check(t, (&score.Run{Tenders: tenders}).Scores(t.Context(), score.Starter(), score.DefaultBudget, func(_ int, s *tender.Score) error {
		scores = append(scores, *s)
		scores[len(scores)-1].Bids = slices.Clone(s.Bids)
		return nil
	}))
	return scores
}

func bookOf(scores []tender.Score) *market.Book {
	var book market.Book
	for i := range scores {
		book.Add(&scores[i])
	}
	return &book
}

// outcome is all that a book says, by kind.
type outcome map[tender.Subject][]*tender.Profile

func outcomeOf(t testing.TB, book *market.Book) outcome {
	t.Helper()
	o := outcome{}
	check(t, book.All(t.Context(), interaction.Starter(), func(p *tender.Profile, flag *tender.Flag) error {
		if (flag != nil) != (p.Status == tender.Flagged) || flag != nil && (flag.ID() != p.ID() || flag.Priority != p.Priority || len(flag.Reasons) == 0) {
			t.Fatalf("%s is %s, and its flag is %+v", p.ID(), p.Status, flag)
		}
		o[p.Kind] = append(o[p.Kind], p)
		return nil
	}))
	for _, kind := range []tender.Subject{tender.OfFirm, tender.OfGroup} {
		leastFlagged, mostClear := 1.0, 0.0
		for _, p := range o[kind] {
			if p.Status == tender.Flagged {
				leastFlagged = min(leastFlagged, p.Score)
			}
			if p.Status == tender.Clear {
				mostClear = max(mostClear, p.Score)
			}
		}
		if mostClear >= leastFlagged {
			t.Fatalf("a clear %s scores %v, and a flagged one %v", kind, mostClear, leastFlagged)
		}
	}
	return o
}

func analyse(t testing.TB, tenders score.Tenders) outcome {
	t.Helper()
	return outcomeOf(t, bookOf(scored(t, tenders)))
}

// flagged counts the flagged firms that are members, and those that are not.
func (o outcome) flagged(members map[string]bool) (caught, others int) {
	for _, p := range o[tender.OfFirm] {
		if p.Status == tender.Flagged && members[p.BidderID] {
			caught++
		} else if p.Status == tender.Flagged {
			others++
		}
	}
	return caught, others
}
