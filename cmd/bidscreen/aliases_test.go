package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const spelledBids = `tender_id,bidder,amount
T0,"Alder Paving, Inc.",100
T0,=Birch Hauling Ltd,110
T1,"ALDER  PAVING INC",100
T1,=BIRCH HAULING,110
T2,"Alder Pavnig, Inc.",100
T2,Cedar,110
`

func aliasRows(t *testing.T, args ...string) []string {
	t.Helper()
	return pick(cells(t, append([]string{"aliases"}, args...)...), "status", "bidder_id", "other_id")
}

func TestAliasesAreALinksFile(t *testing.T) {
	bids := write(t, "bids.csv", spelledBids)
	listed := succeed(t, "aliases", bids, "--format", "csv")
	if !strings.HasPrefix(listed, "bidder_id,other_id,relation,status,score,reasons\n") {
		t.Errorf("got\n%s", listed)
	}
	want := []string{
		"merged '=Birch Hauling Ltd '=BIRCH HAULING",
		"merged Alder Paving, Inc. ALDER  PAVING INC",
		"suggested Alder Paving, Inc. Alder Pavnig, Inc.",
	}
	if got := aliasRows(t, bids); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	want[2] = "merged Alder Paving, Inc. Alder Pavnig, Inc."
	if got := aliasRows(t, bids, "--links", write(t, "confirmed.csv", listed)); !slices.Equal(got, want) {
		t.Errorf("once confirmed: %q", got)
	}
	refused := write(t, "refused.csv", strings.ReplaceAll(listed, ",same,", ",distinct,"))
	want = []string{"suggested Alder Pavnig, Inc. ALDER  PAVING INC"} // the one pair that was not refused
	if got := aliasRows(t, bids, "--links", refused); !slices.Equal(got, want) {
		t.Errorf("once refused: %q", got)
	}
	if table := succeed(t, "aliases", bids); !strings.Contains(table, "2 spellings merged, and 1 suggested.") {
		t.Errorf("the table is\n%s", table)
	}
}

func TestAliasesReadsBidsAndAwardsTogether(t *testing.T) {
	bids := write(t, "bids.csv", "tender_id,bidder_id,bidder_name,amount\n1,7,Alder Inc,100\n1,8,Birch,110\n")
	want := []string{"merged 7 ALDER INC."}
	if got := aliasRows(t, bids, write(t, "awards.csv", "tender_id,winner_name,amount\n2,ALDER INC.,5\n")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := aliasRows(t, write(t, "loose.csv", "tender_id,supplier_id,supplier\n1,7,Alder Inc\n2,,ALDER INC.\n")); !slices.Equal(got, want) {
		t.Errorf("with other headers: %q", got)
	}
	if _, stderr, status := call(t, "aliases", write(t, "other.csv", "a,b\n1,2\n")); status != failed || !strings.Contains(stderr, "no column for tender_id") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestAliasesKeepsMarketsApart(t *testing.T) {
	awards := write(t, "awards.csv", "market,tender_id,winner_name\na,1,Alder Inc\na,2,ALDER INC\nb,1,alder inc\n")
	if got := pick(cells(t, "aliases", awards), "market", "other_id"); !slices.Equal(got, []string{"a ALDER INC"}) {
		t.Errorf("got %q", got)
	}
}

func TestRecommendKnowsACompanyByAnySpelling(t *testing.T) {
	awards := write(t, "a.csv", `tender_id,date,buyer,title,category,winner_id,winner_name
1,2024-01-10,Roads,Resurfacing of streets,4523,,Paver Ltd
2,2024-02-10,Roads,Resurfacing of streets,4523,,PAVER LIMITED
2,2024-02-10,Roads,Resurfacing of streets,4523,,PAVER
3,2024-02-11,Roads,Resurfacing of streets,4523,,Pavor Ltd
4,2024-03-10,Schools,Bread,1581,,Baker
5,2024-03-11,Schools,Bread,1581,,BAKER
`)
	register := write(t, "c.csv", "company_id,name\n007,\"Paver, Ltd.\"\n")
	links := write(t, "l.csv", "bidder_id,other_id,relation\n007,Pavor Ltd,same\n")
	notices, saved := write(t, "n.csv", openNotices), filepath.Join(t.TempDir(), "m")
	learn := []string{"recommend", notices, "--awards", awards, "--companies", register, "--links", links}
	rows := cells(t, append(learn, "--out", saved)...)
	if got := pick(rows, "tender_id", "company_id"); !slices.Equal(got, []string{"road 007", "road Baker", "bread Baker", "bread 007"}) {
		t.Errorf("got %q", got)
	}
	if reasons := pick(rows, "reasons")[0]; !strings.Contains(reasons, "won 3 similar tenders") {
		t.Errorf("the reasons are %q", reasons)
	}
	for _, from := range [][]string{learn, {"recommend", notices, "--model", saved, "--links", links}} {
		for spelling, id := range map[string]string{"007": "007", "paver, ltd": "007", "PAVOR LTD.": "007", "BAKER": "Baker"} {
			if got := pick(cells(t, slices.Concat(from, []string{"--company", spelling})...), "company_id"); len(got) == 0 || got[0] != id {
				t.Errorf("%q in %q: got %q, want %q", spelling, from, got, id)
			}
		}
	}
}
