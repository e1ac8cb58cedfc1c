package tables_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

func TestTextStaysText(t *testing.T) {
	for text, cell := range map[string]string{
		"=cmd()": "'=cmd()", "+1": "'+1", "-1+2": "'-1+2", "@a": "'@a", "\t=1": "'\t=1",
		"a;=b": "a;=b", "say \"x\",\nthen": "say \"x\",\nthen", "007": "007", "é\x1b[2J": "é\x1b[2J",
	} {
		row := tables.NewLayout(tables.CSV, "a", "b").Row(nil)
		cells, err := csv.NewReader(bytes.NewReader(row.Text(text).Number(-1.5).End())).Read()
		if err != nil || !slices.Equal(cells, []string{cell, "-1.5"}) {
			t.Errorf("%q became the cells %q: %v", text, cells, err)
		}
		var object struct{ A []string }
		row = tables.NewLayout(tables.JSONL, "a").Row(nil)
		if err := json.Unmarshal(row.List([]string{text, text}).End(), &object); err != nil || object.A[1] != text {
			t.Errorf("%q became the JSON %q: %v", text, object.A, err)
		}
	}
	var out strings.Builder
	sheet := tables.NewSheet("NAME")
	sheet.Add("a\x1b[2J\nb")
	sheet.Explain("c\u202e\u009b")
	if err := sheet.Print(&out); err != nil || strings.ContainsAny(out.String(), "\x1b\u202e\u009b") || strings.Count(out.String(), "\n") != 3 {
		t.Errorf("the table is %q: %v", out.String(), err)
	}
}

func TestTopIsTheHeadOfAStableSort(t *testing.T) {
	type item struct{ rank, arrival int }
	random := rand.New(rand.NewPCG(1, 1))
	for limit := range 12 {
		top := tables.Top[item]{Limit: limit, Compare: func(a, b *item) int { return cmp.Compare(a.rank, b.rank) }}
		var all []*item
		for arrival := range 10 {
			all = append(all, &item{random.IntN(4), arrival})
			top.Offer(all[arrival])
		}
		slices.SortStableFunc(all, top.Compare)
		if !slices.EqualFunc(top.Items, all[:min(limit, 10)], func(a, b *item) bool { return *a == *b }) {
			t.Errorf("wrong items at limit %d", limit)
		}
	}
}

func Example() {
	for _, format := range []tables.Format{tables.CSV, tables.JSONL} {
		layout := tables.NewLayout(format, "tender_id", "score", "rd")
		row := layout.Row(layout.Header())
		fmt.Printf("%s", row.Text("007").Number(1.0/3).Number(math.NaN()).End())
	}
	fmt.Println(wording.Money(1234567.8, "CHF"), wording.Plural(1200, "tender"))
	// Output:
	// tender_id,score,rd
	// 007,0.3333333333333333,
	// {"tender_id":"007","score":0.3333333333333333,"rd":null}
	// 1,234,568 CHF 1,200 tenders
}
