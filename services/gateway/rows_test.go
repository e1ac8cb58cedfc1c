package gateway

import (
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestRowsMeanTheSameByEveryWayIn(t *testing.T) {
	const rivals = `{"bidder_id": "X", "amount": 1050}, {"bidder_id": "Y", "amount": 1200}`
	cases := []struct{ bids, expected string }{
		{`{"bidder_id": "A", "item": "a", "amount": 300}, {"bidder_id": "A", "item": "b", "quantity": 2, "unit_price": 350}, ` + rivals, `"amount":1000,`},
		{`{"bidder_id": "A", "items": [{"item": "b", "amount": 700}, {"item": "a", "unit": "m", "quantity": 10, "unit_price": 30}]}, ` + rivals,
			`"items":[{"item":"a","unit":"m","quantity":10,"unit_price":30,"amount":300},`},
		{`{"bidder_id": "X", "amount": 990, "round": "Round 2"}, ` + rivals, `"round":2,"variant":"","basis":"","items":[],"set_aside":"later-round"`},
		{`{"bidder_id": "X", "amount": 990, "variant": "timber"}, ` + rivals, `"variant":"timber","basis":"","items":[],"set_aside":"alternative"`},
		{rivals + ", " + rivals, `"notes":[],"cv":0.0942809`},
		{`{"bidder_name": "Engineer's Estimate", "amount": 999}, {"bidder_name": "Total", "amount": 2250}, ` + rivals, `"estimate":999,`},
		{`{"bidder_id": "A", "amount": "No bid"}, {"bidder_id": "B", "bid_status": "disqualified"}, ` + rivals, `"obstacle":""`},
		{`{"bidder_id": "A", "amount": 99999999}, ` + rivals, `left out as placeholders`},
		{`{"bidder_id": "0", "bidder_name": "Alder", "amount": 5}, {"bidder_id": "0", "bidder_name": "Birch", "amount": 6}`, `"bidder_id":"Birch"`},
		{`{"bidder_id": "#REF!", "amount": 5}, ` + rivals, `a spreadsheet's error`},
		{`{"bidder_id": "A", "amount": "12.5%"}, ` + rivals, `are percentages`},
		{`{"bidder_id": "A", "amount": 5, "basis": "net"}, {"bidder_id": "B", "amount": 6, "basis": "with-vat"}`, `include VAT`},
		{`{"bidder_id": "A", "amount": 5, "winner": true}, {"bidder_id": "B", "amount": 5, "winner": true}`, `a framework`},
		{`{"bidder_id": "X", "amount": 5}, {"bidder_id": "Y", "amount": 6}, ` + rivals, `have several amounts`},
	}
	var lines []string
	for i, c := range cases {
		lines = append(lines, fmt.Sprintf(`{"tender_id": "%d", "bids": [%s]}`, i, c.bids))
	}
	results := everyWay(t, lines...)
	for i, c := range cases {
		testenv.Contains(t, results[fmt.Sprintf("default|%d|", i)], c.expected)
	}
}
