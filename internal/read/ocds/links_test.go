package ocds_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyAFirmsOwnDetailsBecomeLinks(t *testing.T) {
	street := func(text string) string {
		return fmt.Sprintf(`,"address":{"streetAddress":%q,"locality":"New Leeds","countryName":"UK"}`, text)
	}
	reach := func(email, telephone string) string {
		return fmt.Sprintf(`,"contactPoint":{"email":%q,"telephone":%q}`, email, telephone)
	}
	mill, hall, desk := street("3 Mill Lane"), street("1 Town Hall"), reach("desk@portal.example", "+44 113 496 0000")
	const atMill = " 3 Mill Lane, New Leeds, UK"
	for name, c := range map[string]struct{ buyer, other, a, b, c, expected string }{
		"their own":            {buyer: hall, a: mill, b: mill, c: reach("c@c.example", "0113 496 0001"), expected: "A" + atMill + "; B" + atMill + "; C c@c.example; C 0113 496 0001"},
		"the buyer's":          {buyer: hall + desk, a: street("1, TOWN HALL"), b: reach("Desk@Portal.example", "0113 4960000"), c: mill, expected: "C" + atMill},
		"a listed platform's":  {other: desk, a: desk, b: desk},
		"an unlisted one's":    {buyer: reach("town@town.example", ""), a: desk + mill, b: desk + mill, c: desk + mill},
		"all under one roof":   {buyer: hall, a: mill, b: mill, c: mill, expected: "A" + atMill + "; B" + atMill + "; C" + atMill},
		"only a town":          {a: street(""), b: street("New Leeds, UK"), c: street("28001 Madrid")},
		"only filling a field": {a: street("n/a") + reach("noreply@a.example", "+44 000 000 0000"), b: street("0") + reach("-", "123456789"), c: reach("c***@c.example", "12")},
	} {
		t.Run(name, func(t *testing.T) {
			parties := fmt.Sprintf(`,"buyer":{"id":"T"},"parties":[{"id":"T","name":"Town"%s},{"id":"P","name":"Portal"%s},`, c.buyer, c.other) +
				fmt.Sprintf(`{"id":"A","name":"A"%s},{"id":"B","name":"B"%s},{"id":"C","name":"C"%s}]`, c.a, c.b, c.c)
			var links []string
			for _, link := range yieldOf(t, release(parties, offer("1", "A", 100, ""), offer("2", "B", 110, ""), offer("3", "C", 120, ""))).links {
				links = append(links, link.BidderID+" "+link.Detail)
			}
			want(t, strings.Join(links, "; "), c.expected)
		})
	}
}

func TestALeadersContactOnEachMemberIsNoLink(t *testing.T) {
	member := func(name, telephone string) string {
		return fmt.Sprintf(`{"name":%q,"contactPoint":{"email":"lead@a.example","telephone":%q}}`, name, telephone)
	}
	links := yieldOf(t, release("", `{"tenderers":[`+member("A", "0113 496 0001")+","+member("B", "")+`]}`)).links
	if len(links) != 1 {
		t.Fatalf("got %v", links)
	}
	want(t, []any{links[0].Market, links[0].BidderID, links[0].Relation, links[0].Source}, "[default A contact a telephone]")
}
