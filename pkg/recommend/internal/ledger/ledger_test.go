package ledger_test

import (
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The award holds over the opening on who won.
func Example() {
	var b ledger.Builder
	key := tender.Key{TenderID: "1"}
	b.AddOpening(&tender.Opening{Key: key, Bids: []tender.Bid{{BidderID: "lowest", Winner: true}, {BidderID: "second"}}})
	b.AddAward(&tender.Award{Key: key, WinnerID: "second"})
	l := b.Ledger()
	fmt.Println(l.IDs.At(int(l.Winners.At(0)[0])), "of", l.IDs.Len())
	// Output: second of 1
}

func TestAConsortiumCountsForItsMembersUntilTheTenderIsCancelled(t *testing.T) {
	var b ledger.Builder
	o := tender.Opening{TenderID: "1", Bids: []tender.Bid{{BidderID: "both", Members: []string{"a", "b"}, Winner: true}}}
	b.AddOpening(&o)
	if l := b.Ledger(); l.IDs.Len() != 2 || l.IDs.At(0) != "a" || len(l.Winners.At(0)) != 2 {
		t.Errorf("got %+v", l)
	}
	o.Standing = tender.Cancelled
	b.AddOpening(&o)
	if b.Ledger().Len() != 0 {
		t.Error("the cancelled tender stays")
	}
}

func TestANameIsKnownOnlyFromTheTenderThatGaveIt(t *testing.T) {
	var b ledger.Builder
	for day, name := range []string{"", "Old name", "New name"} {
		b.AddAward(&tender.Award{TenderID: name, Date: tender.NewDate(2024, 1, 1+day), WinnerID: "id", WinnerName: name})
	}
	if l := b.Ledger(); l.NameWithin(0, 1) != "id" || l.NameWithin(0, 2) != "Old name" || l.Names.At(0) != "New name" {
		t.Errorf("the names are %q, %q and %q", l.NameWithin(0, 1), l.NameWithin(0, 2), l.Names.At(0))
	}
}

func TestACodeIsTheSameHoweverASpreadsheetSavedIt(t *testing.T) {
	for want, spellings := range map[string][]string{
		"45231200": {"45231200.0", "45,231,200", "45.231.200", "45\u00a0231\u00a0200", "45231200-7"}, "42.110": {"42.110"}, "03": {"03"}, "1.619.2": {"1.619.2"},
	} {
		for _, text := range spellings {
			if got := ledger.NewQuery(&tender.Notice{Category: text}).Facets[ledger.Category]; got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}
