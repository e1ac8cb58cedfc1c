package market_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/market/history"
	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func Example() {
	var book market.Book
	for _, s := range slices.Concat(markettest.Honest(300), markettest.Series("road", 0, 20, 0.99, markettest.Always("a=100 b=104 c=104.1"))) {
		book.Add(s)
	}
	fmt.Println(book.All(context.Background(), interaction.Starter(), func(p *tender.Profile, flag *tender.Flag) error {
		if flag != nil && p.Kind != tender.OfTender {
			fmt.Println(p.Kind, p.Name)
		}
		return nil
	}))
	// Output:
	// group a; b; c
	// firm a
	// firm b
	// firm c
	// <nil>
}

// untidy returns a market with cartels, in which some tenders lack their date or their bidders' ids, or were cancelled.
func untidy(t *testing.T) score.Openings {
	openings, _ := simulated(t, simulate.Config{Seed: 3, Tenders: 900, Cartels: 3})
	for i := range openings {
		switch o := &openings[i]; i % 30 {
		case 0:
			o.Date = 0
		case 1:
			o.Standing = tender.Cancelled
		case 2:
			for j, b := range o.Bids {
				o.Bids[j] = tender.Bid{Amount: b.Amount, Status: b.Status}
			}
		}
	}
	return openings
}

// jumbled returns each score twice and a draft of some, with another tender's bids, all in random order.
func jumbled(scores []tender.Score) []tender.Score {
	random := rand.New(rand.NewPCG(1, 0))
	all := slices.Concat(scores, scores)
	for i := 0; i < len(scores); i += 3 {
		draft := scores[random.IntN(len(scores))]
		draft.Key = scores[i].Key
		draft.Version.Revision = -1
		draft.Bids = slices.Clone(draft.Bids)
		draft.Bids[0].BidderID = "only in drafts"
		all = append(all, draft)
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func TestOrderDuplicatesDraftsAndEarlierReviewsChangeNothing(t *testing.T) {
	scores := scored(t, untidy(t))
	want, book := outcomeOf(t, bookOf(scores)), market.Book{Cores: 1}
	if len(want[tender.OfGroup]) == 0 || want[tender.OfGroup][0].Status != tender.Flagged {
		t.Fatal("no group is flagged")
	}
	for i, s := range jumbled(scores) {
		book.Add(&s)
		if i%800 == 400 {
			outcomeOf(t, &book)
		}
	}
	if diff := cmp.Diff(want, outcomeOf(t, &book), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("%.3000s", diff)
	}
}

func TestArrivalsGiveTheFlagsThatTheirBookWould(t *testing.T) {
	scores := jumbled(scored(t, untidy(t)))
	early, late := scores[:len(scores)/3], scores[len(scores)/3:]
	plain, held := bookOf(early), bookOf(early)
	arrivals, withdrawals := held.Arrivals(), 0
	for i := range late {
		want, _ := plain.Add(&late[i])
		if diff := cmp.Diff(want, arrivals.Add(&late[i]), cmpopts.EquateNaNs()); diff != "" {
			t.Fatal(diff)
		} else if want != nil && want.Status == tender.Withdrawn {
			withdrawals++
		}
	}
	for i := range arrivals.Scores {
		held.Add(&arrivals.Scores[i])
	}
	if diff := cmp.Diff(outcomeOf(t, plain), outcomeOf(t, held), cmpopts.EquateNaNs()); diff != "" || withdrawals == 0 {
		t.Errorf("after %d withdrawals: %.3000s", withdrawals, diff)
	}
}

func TestPrioritizeGivesTheBooksPrioritiesAndTheModelsAssessments(t *testing.T) {
	openings := untidy(t)
	scores := scored(t, openings)
	want := map[tender.Key]float64{}
	moved := 0
	for _, p := range outcomeOf(t, bookOf(scores))[tender.OfTender] {
		want[p.Key] = p.Priority
	}
	check(t, market.Prioritize(t.Context(), &score.Run{Tenders: openings}, score.Starter(), score.DefaultBudget, func(i int, s *tender.Score, r history.Priority) error {
		if !cmp.Equal(r.Value, want[s.Key], cmpopts.EquateNaNs()) || !cmp.Equal(s.Assessment, scores[i].Assessment, cmpopts.EquateNaNs()) {
			return fmt.Errorf("%v has the priority %v and %+v, want %v and %+v", s.Key, r.Value, s.Assessment, want[s.Key], scores[i].Assessment)
		}
		moved += len(r.Reasons())
		return nil
	}))
	if moved < len(openings)/2 {
		t.Errorf("earlier tenders moved only %d priorities", moved)
	}
}
