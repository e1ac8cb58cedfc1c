package ocds_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func forItem(firm, item string, amount int) string {
	return offer(firm+item, firm, amount, fmt.Sprintf(`,"items":[{"id":%q}]`, item))
}

func TestEntriesForItemsAreSummedUnlessTheItemsWereLetApart(t *testing.T) {
	all := []string{forItem("A", "x", 100), forItem("B", "x", 110), forItem("A", "y", 900), forItem("B", "y", 800)}
	for name, c := range map[string]struct{ text, expected string }{
		"the same items": {release("", all...), "B=910 A=1000"},
		"one winner":     {release(`,"awards":[{"suppliers":[{"id":"B","name":"B"}]}]`, all...), "B=910* A=1000"},
		"other items":    {release("", all[:3]...), "x: A=100 B=110; y: A=900"},
		"winners by bid": {release(`,"awards":[{"relatedBid":"Ax"},{"relatedBid":"By"}]`, all...), "x: A=100* B=110; y: B=800* A=900"},
		"winners by item and amount": {release(`,"awards":[{"suppliers":[{"name":"A"}],"items":[{"id":"x"}]},{"suppliers":[{"name":"B"}],"value":{"amount":800}}]`, all...),
			"x: A=100* B=110; y: B=800* A=900"},
		"items of lots": {release(`,"tender":{"lots":[{"id":1},{"id":2}],"items":[{"id":"x","relatedLot":1},{"id":"y","relatedLot":2}]}`, all...),
			"1: A=100 B=110; 2: B=800 A=900"},
		"no rivals":        {release(`,"tender":{"items":[{"id":"x"},{"id":"y"}]}`, all[0], all[3]), "x: A=100; y: B=800"},
		"ids of their own": {release("", all[0], all[3]), "A=100 B=800"},
	} {
		t.Run(name, func(t *testing.T) { want(t, yieldOf(t, c.text).bids(), c.expected) })
	}
}

func TestABidKeepsItsUnitPrices(t *testing.T) {
	priced := func(firm string, amount any, x, y string) string {
		const item = `{"id":%q,"unit":{"name":"m","value":{"amount":%s,"currency":"EUR"}}}`
		return offer(firm, firm, amount, `,"items":[`+fmt.Sprintf(item, "x", x)+","+fmt.Sprintf(item, "y", y)+"]")
	}
	y := yieldOf(t, release(`,"tender":{"items":[{"id":"x","quantity":10},{"id":"y","quantity":2}]}`,
		priced("A", "null", "5.5", "30"), priced("B", 150, "6", "31"), priced("C", "null", `"ask"`, "31")))
	want(t, y.bids(), "C=NaN! A=115 B=150")
	want(t, []any{y.openings[0].Currency, y.openings[0].Bids[1].Items}, "[EUR [{x m 10 5.5 55} {y m 2 30 60}]]")
}

func TestOnlySealedBidsAreScreened(t *testing.T) {
	a, b := offer("1", "A", 100, ""), offer("2", "B", 120, "")
	auction := `,"auctions":[{"id":1,"relatedLot":"L","stages":[{"id":1,"bids":[` + a + "," + b + `]}]}]`
	for name, c := range map[string]struct{ text, expected string }{
		"a request to take part": {release("", a, offer("3", "C", "null", `,"submissionType":["requestToParticipate"]`)), "A=100"},
		"an interest, later":     {release("", a, b) + release("", `{"id":"2","submissionType":"expressionOfInterest"}`), "A=100"},
		"a cheaper variant":      {release("", a, b, offer("3", "B", 90, `,"variant":true`)), "(B=90) A=100 B=120"},
		"an auction":             {release(auction) + release(auction), "L: A=100! B=120!"},
		"bids and an auction":    {release(auction, a), "A=100"},
	} {
		t.Run(name, func(t *testing.T) { want(t, yieldOf(t, c.text).bids(), c.expected) })
	}
}

func TestCriteriaThatWeighMoreThanPriceAreNotLowestPrice(t *testing.T) {
	for criteria, lowest := range map[string]bool{
		`{"criteria":[{"type":"price"},{"type":"cost"}]}`: true, `{}`: true, `["priceOnly"]`: true,
		`{"criteria":[{"type":"price"},{"type":"quality","numbers":[{"number":0}]}]}`: true,
		`{"criteria":[{"type":"quality"},{"type":"price"}]}`:                          false, `[{"name":"Price"},{"name":"Delivery"}]`: false,
	} {
		if o := yieldOf(t, release(`,"tender":{"awardCriteria":`+criteria+`}`, offer("1", "A", 100, ""))).openings[0]; o.LowestPriceWins() != lowest {
			t.Errorf("%s became %s", criteria, o.AwardRule)
		}
	}
}

func TestAnEstimateWithoutVATIsNotThatOfBidsWithIt(t *testing.T) {
	for taxed, expected := range map[bool]string{true: "[120 130]", false: "[NaN NaN]"} {
		terms := fmt.Sprintf(`,"tender":{"value":{"amount":120,"valueAddedTaxIncluded":%v},"maxValue":{"amount":130,"valueAddedTaxIncluded":%[1]v}}`, taxed)
		o := yieldOf(t, release(terms, offer("1", "A", `100,"valueAddedTaxIncluded":true`, ""))).openings[0]
		want(t, []float64{o.Estimate, o.Ceiling}, expected)
	}
}

func TestPartiesNumberedAnewKeepTheirBids(t *testing.T) {
	const bids = `{"id":1,"tenderers":[{"id":1}],"value":{"amount":100}},{"id":2,"tenderers":[{"id":2}],"value":{"amount":120}}`
	const award = `,"awards":[{"suppliers":[{"id":1}]}]`
	named := release(`,"parties":[{"id":1,"name":"A"},{"id":2,"name":"B"}]`, bids)
	registered := release(`,"parties":[{"id":1,"name":"A","identifier":{"id":"11111"}},{"id":2,"name":"B"}]`, bids)
	for name, c := range map[string]struct{ text, expected string }{
		"only the winner": {named + release(`,"parties":[{"id":1,"name":"B"}]`+award), "A=100 B=120*"},
		"swapped":         {named + release(`,"parties":[{"id":1,"name":"B"},{"id":2,"name":"A"}]`+award), "A=100 B=120*"},
		"another firm":    {registered + release(`,"parties":[{"id":1,"name":"C","identifier":{"id":"33333"}}]`+award), "11111=100 B=120"},
		"a new name":      {named + release(`,"parties":[{"id":1,"name":"A Ltd"}]`+award), "A Ltd=100* B=120"},
		"bid restated":    {registered + release(`,"parties":[{"id":1,"name":"C","identifier":{"id":"33333"}}]`, bids), "33333=100 B=120"},
	} {
		t.Run(name, func(t *testing.T) { want(t, yieldOf(t, c.text).bids(), c.expected) })
	}
}

func TestOCDSIsKnownByAKeyAnywhereInItsFirstObject(t *testing.T) {
	padding := `{"history":"` + strings.Repeat("x", 1500_000) + `",`
	for _, rest := range []string{`"releases":[` + release("", offer("1", "A", 100, "")) + `]}`, `"tender_id":"a","bidder_id":"A","amount":100}`} {
		bids, err := read.ReadBids([]read.Source{{Name: "padded", Reader: strings.NewReader(padding + rest)}}, read.Options{})
		testenv.Must(t, err)
		y := yield{openings: make([]tender.Opening, 1)}
		bids.Opening(0, &y.openings[0])
		want(t, y.bids(), "A=100")
	}
}

func TestAPartyAmongManyIsCorrected(t *testing.T) {
	var parties []string
	for id := range 100 {
		parties = append(parties, fmt.Sprintf(`{"id":%d,"name":"Firm %[1]d"}`, id))
	}
	first := release(`,"parties":[`+strings.Join(parties, ",")+`]`, `{"tenderers":[{"id":7}],"value":{"amount":100}}`)
	renamed := release(`,"parties":[{"id":7,"name":"Alder"}],"awards":[{"suppliers":[{"name":"Alder"}]}]`)
	identified := release(`,"parties":[{"id":7,"identifier":{"id":"77777"}}]`)
	want(t, yieldOf(t, first+renamed+identified).bids(), "77777=100*")
}
