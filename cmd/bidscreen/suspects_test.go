package main

import (
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
)

// firstRow gives the first row of a list by its columns.
func firstRow(t *testing.T, args ...string) map[string]string {
	t.Helper()
	rows, row := cells(t, args...), map[string]string{}
	for i, name := range rows[0] {
		row[name] = rows[1][i]
	}
	return row
}

func suspectFlags(ids ...string) (args []string) {
	for _, id := range ids {
		args = append(args, "--suspect", id)
	}
	return args
}

func TestSuspectsGetTheSameEstimateInTheListTheTableAndTheCaseFile(t *testing.T) {
	m, err := simulate.New(simulate.Config{Tenders: 400, Cartels: 1})
	testenv.Must(t, err)
	var bids strings.Builder
	testenv.Must(t, simulate.WriteBids(&bids, m.Tenders()))
	file, members := write(t, "bids.csv", bids.String()), m.Cartels()[0].Members
	named := append([]string{file}, suspectFlags(members...)...)

	row, found := firstRow(t, append([]string{"groups"}, named...)...), firstRow(t, "groups", file)
	for _, column := range []string{"members", "status", "overcharge", "overcharge_low", "overcharge_high", "began", "ended", "overcharge_basis"} {
		if row[column] == "" || row[column] != found[column] {
			t.Errorf("%s is %q where they are named, and %q where they are found", column, row[column], found[column])
		}
	}
	share, err := strconv.ParseFloat(row["overcharge"], 64)
	testenv.Must(t, err)
	said := []string{fmt.Sprintf("estimated at %.1f%%", 100*share), row["overcharge_basis"], row["dates_basis"], "make no allowance for a search"}
	testenv.Contains(t, succeed(t, append([]string{"groups"}, named...)...), said...)
	page, _ := writeCase(t, named...)
	testenv.Contains(t, html.UnescapeString(page), append(said, "Named suspects", "What speaks against", "The band is the estimated period")...)

	fits := firstRow(t, append([]string{"groups", file}, suspectFlags(members[:3]...)...)...)["also_fit"]
	if got := strings.Split(fits, " | "); !slices.Equal(slices.Sorted(slices.Values(got)), members[3:]) {
		t.Errorf("%q also fit, and the other members are %q", got, members[3:])
	}
}

const twoMarkets = `market,tender_id,bidder_id,amount
roads,1,"Alder Paving, Inc.",100
roads,1,Birch,110
roads,1,Cedar,120
roads,2,ALDER PAVING INC,100
roads,2,Dogwood,90
roads,2,Cedar,130
milk,1,Elm,100
milk,1,Birch,110
milk,1,Cedar,120
`

func TestSuspectsWhoCannotBeExaminedAreRefusedWithTheCause(t *testing.T) {
	file := write(t, "bids.csv", twoMarkets)
	commands := [][]string{{"groups", file}, {"report", file, "--out", filepath.Join(t.TempDir(), "case.html")}}
	for want, ids := range map[string][]string{
		"two suspects or more; give --suspect":                             {"Birch"},
		"are one firm":                                                     {"Alder Paving, Inc.", "alder paving inc"},
		`no firm with a bid has the id "Fir"`:                              {"Birch", "Fir"},
		`different markets: "Elm" bids in "milk", and not in "roads" with`: {"Dogwood", "Elm"},
	} {
		for _, command := range commands {
			if _, stderr, status := call(t, slices.Concat(command, suspectFlags(ids...))...); status == 0 || !strings.Contains(stderr, want) {
				t.Errorf("%s with %q ended with %d and said %q", command[0], ids, status, stderr)
			}
		}
	}
	inBoth := suspectFlags("Birch", "Cedar")
	if markets := distinct(cells(t, slices.Concat(commands[0], inBoth)...), "market", nil); len(markets) != 2 {
		t.Errorf("they are listed in %q", markets)
	}
	_, stderr, _ := call(t, slices.Concat(commands[1], inBoth)...)
	testenv.Contains(t, stderr, "several markets", "--in-market")
	succeed(t, slices.Concat(commands[1], inBoth, []string{"--in-market", "milk"})...)
}

func TestSuspectsWhoSeldomMetAreNotCleared(t *testing.T) {
	file := write(t, "bids.csv", twoMarkets)
	row := firstRow(t, "groups", file, "--suspect", "alder paving inc", "--suspect", "Cedar")
	if row["status"] != "not-assessable" || row["tenders"] != "2" || row["overcharge"] != "" || row["stake"] != "100" {
		t.Errorf("got %q; want two tenders, and at stake only the one that a member won", row)
	}
	page, _ := writeCase(t, file, "--suspect", "Birch", "--suspect", "Dogwood")
	testenv.Contains(t, page, "bid against each other in 0 tenders", "members won none")
}
