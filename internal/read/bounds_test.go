package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// bounds writes each opening's floor, ceiling and offers.
func bounds(openings []tender.Opening) string {
	var lines []string
	for _, o := range openings {
		lines = append(lines, fmt.Sprint(o.Floor, o.Ceiling, o.Offers))
	}
	return strings.Join(lines, "; ")
}

func TestFloorCeilingAndOffersNeverSpoilAFile(t *testing.T) {
	const none = "NaN NaN NaN"
	for name, c := range map[string]struct{ text, bounds, warning string }{
		"own names":        {"tender_id,amount,floor,ceiling,offers\na,5,4,6,30", "4 6 30", ""},
		"aliases":          {"tender_id,amount,Minimum price (EUR),Reserve Price,# of bids\na,5,4,6,30", "4 6 30", ""},
		"extreme bids":     {"tender_id,amount,Min bid,Max bid\na,5,5,5", none, ""},
		"another's column": {"tender_id,Price (floor)\na,5", none, ""},
		"a storey":         {"tender_id,amount,floor\na,5,2nd", none, ""},
		"not UTF-8":        {"tender_id,amount,floor\na,5,\xe9tage", none, ""},
		"twice":            {"tender_id,amount,floor,Floor\na,5,3,4", none, ""},
		"a slip":           {"tender_id,amount,floor,bid_status\na,5,4O,\na,,4,withdrawn", "4 NaN NaN", `row 2, column "floor": "4O" is not a number; the cell is taken as empty`},
		"no decimal mark":  {"tender_id,amount,floor\na,5,1.234", none, `the column is left unread, since "1.234" is ambiguous`},
		"another mark":     {"tender_id;amount;estimate;floor\na;5.0;1.234;4,5", "4.5 NaN NaN", ""},
		"a list":           {`{"tender_id":"a","amount":5,"offers":[{"amount":5}],"ceiling":[6]}`, none, ""},
		"part of a bid":    {"tender_id,amount,offers\na,5,2.5", none, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var report read.Report
			got := mustRead(t, read.Options{Report: &report}, c.text)
			want(t, []any{bounds(got), got[0].Stake(), report.Problems.Count, report.Summary() == ""}, []any{c.bounds, 5, 0, c.warning == ""})
			wantText(t, report.Summary(), c.warning)
		})
	}
	got := mustRead(t, read.Options{Columns: map[string]string{"amount": "offers", "floor": "Min bid"}}, "tender_id,offers,Min bid\na,5,4")
	want(t, []any{brief(got), bounds(got)}, "[a: =5 4 NaN NaN]")
}

func TestTheReportSaysWhichBoundsWereRead(t *testing.T) {
	var report read.Report
	mustRead(t, read.Options{Report: &report}, "tender_id,amount,Floor,Maximum price\na,5,ground,6")
	wantText(t, report.String(), `ceiling          from "Maximum price"`, `columns ignored: "Floor"`)
}

func TestOCDSGivesOnlyTheBoundsThatATenderBearsOut(t *testing.T) {
	const (
		stated = `"minValue":{"amount":80},"maxValue":{"amount":120},"numberOfTenderers":30`
		lots   = `"lots":[{"id":1,"minimumValue":{"amount":70}},{"id":2}]`
	)
	of := func(call string, bids ...string) string { return release("a", `,"tender":{`+call+`}`, bids...) }
	counted := func(statistics string) string { return `{"ocid":"a","bids":{"statistics":[` + statistics + `]}}` }
	a, inLots := offer("1", "A", 100, ""), of(stated+","+lots, offer("1", "A", 100, `,"relatedLot":1`), offer("2", "B", 100, `,"relatedLot":2`))
	for name, c := range map[string]struct{ text, expected string }{
		"stated":                 {of(stated, a), "80 120 30"},
		"the only lot":           {of(stated+`,"lots":[{"id":1}]`, a), "80 120 30"},
		"one of two lots":        {inLots, "70 NaN NaN; NaN NaN NaN"},
		"counted by lot":         {inLots + counted(`{"id":1,"measure":"bids","value":9,"relatedLot":2},{"id":2,"measure":"bids","value":12}`), "70 NaN NaN; NaN NaN 9"},
		"a revised count":        {of(stated, a) + counted(`{"id":1,"measure":"bids","value":9},{"id":2,"measure":"requests","value":50}`) + counted(`{"id":1,"value":8}`), "80 120 8"},
		"erased":                 {of(stated, a) + of(`"minValue":null,"numberOfTenderers":null`), "NaN 120 NaN"},
		"the estimate again":     {of(stated+`,"value":{"amount":80}`, a), "NaN 120 30"},
		"a valid bid below":      {of(stated, a, offer("2", "B", 79, "")), "NaN 120 30"},
		"a rejected bid below":   {of(stated, a, offer("2", "B", 79, `,"status":"disqualified"`)), "80 120 30"},
		"a loser below":          {of(stated, a, offer("2", "B", 79, "")) + `{"ocid":"a","awards":[{"relatedBid":"1"}]}`, "80 120 30"},
		"every bid above":        {of(stated, offer("1", "A", 121, "")), "80 NaN 30"},
		"another currency":       {of(`"minValue":{"amount":80,"currency":"USD"}`, offer("1", "A", `100,"currency":"EUR"`, "")), "NaN NaN NaN"},
		"a consortium's members": {of(`"numberOfTenderers":2`, `{"tenderers":[{"name":"B"},{"name":"A"}],"value":{"amount":1}}`), "NaN NaN NaN"},
	} {
		t.Run(name, func(t *testing.T) { want(t, bounds(mustRead(t, read.Options{}, c.text)), c.expected) })
	}
}
