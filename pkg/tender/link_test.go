package tender_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestALinkWithoutTwoEndsOrARelationIsRefused(t *testing.T) {
	for want, link := range map[string]tender.Link{
		"bidder_id: is empty":          {BidderID: "n/a", OtherID: "b", Relation: tender.Same},
		"other_id: is empty":           {BidderID: "a", Detail: "x", Relation: tender.Same},
		"other_id or detail: is empty": {BidderID: "a", Relation: tender.SharedAddress},
		"a link joins two ids":         {BidderID: "a", OtherID: " a ", Relation: tender.SharedOwner},
		`relation: "cousin" is not`:    {BidderID: "a", OtherID: "b", Relation: "cousin"},
		"detail: has 1025 bytes":       {BidderID: "a", Detail: strings.Repeat("x", 1025), Relation: tender.SharedAddress},
	} {
		if err := link.Normalize(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheLastLinkHoldsAndAMarketsOwnOverrulesAGeneralOne(t *testing.T) {
	var links tender.Links
	links.Add(tender.Link{Market: "roads", BidderID: "b", OtherID: "a", Relation: tender.Distinct})
	links.Add(tender.Link{BidderID: "a", OtherID: "b", Relation: tender.Same})
	links.Add(tender.Link{BidderID: "a", OtherID: "c", Relation: tender.SharedOwner})
	links.Add(tender.Link{BidderID: "a", OtherID: "c", Relation: tender.SharedDirector})
	fuel := links.Edition("fuel")
	links.Add(tender.Link{Market: "roads", BidderID: "c", OtherID: "a", Relation: tender.SharedOwner, Withdrawn: true})
	for market, want := range map[string][]tender.Relation{
		"roads": {tender.SharedDirector, tender.Distinct},
		"fuel":  {tender.Same, tender.SharedOwner, tender.SharedDirector},
	} {
		var got []tender.Relation
		for _, link := range links.In(market) {
			got = append(got, link.Relation)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", market, got, want)
		}
	}
	if links.Edition("fuel") != fuel || links.Edition("roads") <= fuel {
		t.Error("a market's link must change that market's edition only")
	}
}
