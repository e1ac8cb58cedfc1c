package recommend_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Every list comes from the model's file, so one that is the same whoever lost can give no loser away.
func TestAModelIsTheSameWhoeverLost(t *testing.T) {
	s := simulated()
	other := slices.Clone(s.past)
	for i := range other {
		other[i] = withOtherLosers(other[i])
	}
	if !bytes.Equal(train(s.history(other)).Bytes(), s.model.Bytes()) {
		t.Error("the losing bids changed the model")
	}
}

func withOtherLosers(past simulate.Tender) simulate.Tender {
	winners := slices.DeleteFunc(slices.Clone(past.Opening.Bids), func(b tender.Bid) bool { return !b.Winner })
	past.Opening.Bids = append(winners, tender.Bid{BidderID: "someone else"})
	return past
}

func TestAnOpeningAddsItsWinnerAndNoLoser(t *testing.T) {
	h, n := town(), notice("past", "Roads", "Resurfacing of streets", "4523")
	h.AddOpening(&tender.Opening{Key: n.Key, Date: n.Date, Buyer: n.Buyer, Title: n.Title, Category: n.Category, Bids: []tender.Bid{
		{BidderID: "rival", Winner: true}, {BidderID: "loser"}, {BidderID: "florist"},
	}})
	wantIDs(t, train(h).Recommend(roadWorks(), 30), "paver", "rival", "young paver", "baker")
}

// The first release made this file of two tenders. In one, paver beat Resurfacing Rival, and in the other baker beat miller.
func TestAStoredModelThatHoldsLosersNamesNone(t *testing.T) {
	m := must(recommend.Load(must(os.ReadFile("testdata/with-losers.recommender"))))
	wantIDs(t, m.Recommend(roadWorks(), 30), "paver", "baker")
	for _, loser := range []string{"Resurfacing Rival", "miller"} {
		if _, err := m.Opportunities(t.Context(), loser, nil); err == nil {
			t.Errorf("%s is known to have bid", loser)
		}
	}
}
