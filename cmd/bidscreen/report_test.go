package main

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// writeCase returns a case's page, and the rows of its CSV.
func writeCase(t *testing.T, args ...string) (page string, rows [][]string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "case")
	succeed(t, append([]string{"report", "--out", out + ".html", "--out", out + ".csv"}, args...)...)
	text := testenv.Read(t, out+".html")
	table, err := os.ReadFile(out + ".csv")
	testenv.Must(t, err)
	rows, err = csv.NewReader(strings.NewReader(string(table))).ReadAll()
	testenv.Must(t, err)
	return text, rows
}

// distinct gives the different values in a column, sorted.
func distinct(rows [][]string, column string, keep func(row []string) bool) (values []string) {
	at := slices.Index(rows[0], column)
	for _, row := range rows[1:] {
		if keep == nil || keep(row) {
			values = append(values, row[at])
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func says(t *testing.T, page string, texts ...string) {
	t.Helper()
	testenv.Contains(t, html.UnescapeString(page), texts...)
}

func TestAReportHasWhatTheOtherCommandsFind(t *testing.T) {
	bids := succeed(t, "simulate", "--tenders", "1000", "--cartels", "2")
	file := write(t, "bids.csv", bids)
	screened := cells(t, "screen", file)
	group := cells(t, "groups", file)[:2]
	withStatus := func(status string) []string {
		return distinct(screened, "tender_id", func(row []string) bool { return row[1] == status })
	}
	page, rows := writeCase(t, file, "--decimal", "point")
	if got, want := distinct(rows, "tender_id", nil), withStatus("flagged"); !slices.Equal(got, want) || len(want) == 0 {
		t.Errorf("the report has %v, and screen flags %v", got, want)
	}
	says(t, page, fmt.Sprintf("%x", sha256.Sum256([]byte(bids))), distinct(rows, "data_sha256", nil)[0], distinct(screened, "model", nil)[0], `--decimal "point"`,
		"<dt>Tenders</dt><dd>1,000<", "<dt>Not assessable</dt><dd>"+wording.Count(len(withStatus("not-assessable")))+"<", "Who won when", "Innocent explanations")

	// A firm's section is the same in the report on its market, on its group and on itself.
	firm := cells(t, "firms", file)[:2]
	own, rows := writeCase(t, file, "--firm", firm[1][0])
	section := regexp.MustCompile(`(?s)<article>.*?</article>`).FindString(own)
	ofGroup, _ := writeCase(t, file, "--group", distinct(firm, "groups", nil)[0])
	if !strings.Contains(section, "its bid beside") || !strings.Contains(page, section) || !strings.Contains(ofGroup, section) {
		t.Errorf("the firm's section differs between reports:\n%s", section)
	}
	if got, want := fmt.Sprint(len(distinct(rows, "tender_id", nil))), distinct(firm, "tenders", nil)[0]; got != want {
		t.Errorf("the firm's case has %s tenders, want %s", got, want)
	}
	_, rows = writeCase(t, file, "--group", distinct(group, "group_id", nil)[0])
	inPeriod := func(row []string) bool { return row[slices.Index(rows[0], "in_period_of")] != "" }
	if got, want := fmt.Sprint(len(distinct(rows, "tender_id", inPeriod))), distinct(group, "tenders", nil)[0]; got != want {
		t.Errorf("the group's case has %s tenders in its period, want %s", got, want)
	}
}

// The hash is that of the opening's line of JSON on its topic. A case file in someone's hands must stay checkable.
func TestTheSameDataKeepsItsHash(t *testing.T) {
	const want = "219e0590b66ecb87e286097370285d3ed7b588282c6d079b4e3ae26ee4ff60a5"
	file := write(t, "bids.csv", "tender_id,bidder_id,amount,date,currency\nt,Müller & <Söhne>,100.5,2024-03-01,EUR\nt,B & C,104,2024-03-01,EUR\n")
	page, rows := writeCase(t, file, "--tender", "t")
	says(t, page, want)
	if got := distinct(rows, "data_sha256", nil); !slices.Equal(got, []string{want}) {
		t.Errorf("the CSV has the hash %q, want %s", got, want)
	}
}

func TestNamesStayTextInAReport(t *testing.T) {
	file := write(t, "<i>.csv", "tender_id,bidder_id,amount\n=1,<script>,100\n=1,=cmd(),104\n=1,C,104.2\n=1,D,104.5\n")
	for _, subject := range [][]string{nil, {"--firm", "<script>"}, {"--tender", "=1"}} {
		page, rows := writeCase(t, append(subject, file)...)
		if found := regexp.MustCompile(`<script|<i>|href=|src=`).FindString(page); found != "" || !strings.Contains(page, "&lt;script&gt;") {
			t.Errorf("%q: the page has %q, or lacks the name", subject, found)
		}
		if got := distinct(rows, "bidder_id", nil); !slices.Equal(got, []string{"'=cmd()", "<script>", "C", "D"}) {
			t.Errorf("%q: the bidders are %q", subject, got)
		}
	}
}

func TestAReportThatCannotBeMadeSaysWhyAndWritesNothing(t *testing.T) {
	const bids = "market,tender_id,amount\na,t,1\na,t,2\nb,t,3\n"
	file := write(t, "bids.csv", bids)
	out := filepath.Join(filepath.Dir(file), "case.html")
	for cause, args := range map[string][]string{
		"overwrite the input": {"--out", file}, ".html or .csv": {"--out", out + ".pdf"}, "absent": {"--out", filepath.Join(out, "absent", "x.html")},
		"--in-market": {"--tender", "t"}, "no firm has": {"--firm", "x"}, "no tender has": {"--tender", "t", "--lot", "2"}, `the market "c"`: {"--in-market", "c"},
		`no firm has the id "y"`: {"--tender", "t", "--in-market", "a", "--firm", "y"}, "one --lot for each": {"--tender", "t", "--tender", "u", "--lot", "1"},
	} {
		if _, stderr, status := call(t, append([]string{"report", file, "--out", out}, args...)...); status == 0 || !strings.Contains(stderr, cause) {
			t.Errorf("%q ended with %d and said %q", args, status, stderr)
		}
	}
	left, _ := filepath.Glob(filepath.Join(filepath.Dir(file), "*"))
	if kept, _ := os.ReadFile(file); len(left) != 1 || string(kept) != bids {
		t.Errorf("the folder has %q, and the bids are %q", left, kept)
	}
	page, _ := writeCase(t, file, "--tender", "t", "--in-market", "b")
	says(t, page, "only one bid")
}

func TestAReportShowsFloorCeilingAndOffersWhereTheyAreKnown(t *testing.T) {
	file := write(t, "bids.csv", "tender_id,amount,floor,ceiling,offers\na,100,95,110,300\na,104,,,\nb,100,,,2\nb,104,,,\n")
	page, rows := writeCase(t, file, "--tender", "a")
	says(t, page, "<dt>Floor</dt><dd>95", "<dt>Ceiling</dt><dd>110", "2 of 300 bids listed", ">floor</text>", ">ceiling</text>")
	floor := slices.Index(rows[0], "floor")
	if got := strings.Join(rows[1][floor:floor+3], " "); got != "95 110 300" {
		t.Errorf("the CSV's floor, ceiling and offers are %s", got)
	}
	page, _ = writeCase(t, file, "--tender", "b")
	if found := regexp.MustCompile(`(?i)>floor<|>ceiling<|bids listed`).FindString(page); found != "" {
		t.Errorf("a tender without them shows %q", found)
	}
}

func TestAGroupsCaseHasMoreTendersThanItsProfileLists(t *testing.T) {
	file := write(t, "bids.csv", succeed(t, "simulate", "--tenders", "3000", "--regions", "1", "--trades", "1", "--cartels", "1"))
	groups := cells(t, "groups", file)
	id, count := slices.Index(groups[0], "group_id"), slices.Index(groups[0], "tenders")
	busiest := slices.MaxFunc(groups[1:], func(a, b []string) int { return len(a[count]) - len(b[count]) })
	_, rows := writeCase(t, file, "--group", busiest[id])
	if got := len(distinct(rows, "tender_id", nil)); fmt.Sprint(got) != busiest[count] || got <= tender.MaxRounds {
		t.Errorf("the case has %d tenders, and the group %s", got, busiest[count])
	}
}

func TestEverySubjectThatIsNamedIsInTheCase(t *testing.T) {
	file := write(t, "bids.csv", `market,tender_id,lot_id,bidder_id,amount
a,1,,"A, Inc.",100
a,1,,B,104
a,2,,"A, Inc.",100
a,3,,B,100
a,4,x,C,100
a,4,y,C,100
a,5,,C,100
b,6,,B,100
c,7,,D,100
`)
	for _, c := range []struct {
		args           []string
		tenders, about string
	}{
		{[]string{"--firm", "A, Inc.", "--firm", "B", "--in-market", "a"}, "1 2 3", "2 firms"},
		{[]string{"--firm", "A, Inc.", "--firm", "A, Inc."}, "1 2", "1 firm"},
		{[]string{"--firm", "B", "--in-market", "a", "--in-market", "b"}, "1 3 6", "2 firms"},
		{[]string{"--tender", "2", "--tender", "7"}, "2 7", "2 tenders"},
		{[]string{"--tender", "4", "--lot", "x", "--lot", "y"}, "4", "2 tenders"},
		{[]string{"--tender", "4", "--lot", "y", "--tender", "5", "--lot", ""}, "4 5", "2 tenders"},
		{[]string{"--firm", "D", "--tender", "5"}, "5 7", "1 firm, 1 tender"},
		{[]string{"--in-market", "b", "--in-market", "c"}, "", "2 markets"},
	} {
		page, rows := writeCase(t, append(c.args, file)...)
		if got := strings.Join(distinct(rows, "tender_id", nil), " "); got != c.tenders {
			t.Errorf("%q: the CSV has the tenders %q, want %q", c.args, got, c.tenders)
		}
		says(t, page, "In detail</th><td>"+c.about+"<")
	}
}
