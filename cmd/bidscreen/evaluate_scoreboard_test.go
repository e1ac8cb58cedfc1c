package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// scoreboard gives each figure by its part, market and measure.
func scoreboard(t *testing.T, args ...string) map[string]float64 {
	t.Helper()
	figures := map[string]float64{}
	for _, row := range cells(t, append([]string{"evaluate", "scoreboard"}, args...)...)[1:] {
		if value, err := strconv.ParseFloat(row[7], 64); err == nil {
			figures[row[0]+" "+row[1]+" "+row[6]] = value
		}
	}
	return figures
}

// dearAndWide is a market in which every fourth tender is collusive: dearer, of fewer offers, and with bids further apart.
func dearAndWide(t *testing.T) string {
	var rows strings.Builder
	rows.WriteString("tender_id,amount,estimate,offers,label\n")
	for i := range 160 * 4 {
		id, label, lowest, step, offers := i/4, "competitive", 850, 10, 9
		if id%4 == 0 {
			label, lowest, step, offers = "collusive", 1200, 90, 8
		}
		fmt.Fprintf(&rows, "%d,%d,1000,%d,%s\n", id, lowest+id%50+i%4*step, offers, label)
	}
	return write(t, "dear.csv", rows.String())
}

func TestScoreboardGivesEachControlItsAUC(t *testing.T) {
	got := scoreboard(t, dearAndWide(t))
	for measure, want := range map[string]float64{"scored": 160, "collusive": 40, "competitive": 120, "auc_low_cv": 0, "auc_price": 1, "auc_fewer_bids": 1} {
		if value, found := got["tenders dear "+measure]; !found || fmt.Sprintf("%.6f", value) != fmt.Sprintf("%.6f", want) {
			t.Errorf("%s is not %v in %v", measure, want, got)
		}
	}
}

func TestEvaluateSetsPriceAloneBesideTheStarter(t *testing.T) {
	rows := cells(t, "evaluate", dearAndWide(t), "--parts", "starter")
	if !slices.ContainsFunc(rows, func(row []string) bool { return strings.Join(row, ",") == "starter,dear,all,price alone,,,caught,1" }) {
		t.Errorf("price alone does not catch every dear tender in %v", rows)
	}
}

func TestScoreboardCountsWhatScreenAndFirmsFlag(t *testing.T) {
	simulated := []string{"simulate", "--tenders", "600", "--cartels", "1", "--style", "close", "--labels"}
	file := write(t, "bids.csv", succeed(t, simulated...))
	field := func(rows [][]string, i int, column string) string { return rows[i][slices.Index(rows[0], column)] }
	var bids [][]string
	for line := range strings.Lines(succeed(t, simulated...)) {
		fields := strings.Split(strings.TrimSpace(line), ",")
		bids = append(bids, fields[len(fields)-7:]) // from bidder_id on, past the titles and their commas
	}
	members := map[string]bool{}
	for i := range bids {
		if field(bids, i, "cartel_member") == "1" {
			members[field(bids, i, "bidder_id")] = true
		}
	}
	want := map[string]float64{}
	firms := cells(t, "firms", file)
	for i := range firms {
		if tenders, _ := strconv.Atoi(field(firms, i, "tenders")); tenders >= 5 {
			kind := map[bool]string{true: "members", false: "others"}[members[field(firms, i, "bidder_id")]]
			want["firms simulated "+kind]++
			if field(firms, i, "status") == "flagged" {
				want["firms simulated "+kind+"_flagged"]++
			}
		}
	}
	statuses := map[string]float64{}
	screened := cells(t, "screen", file)
	for i := range screened {
		statuses[field(screened, i, "status")]++
	}
	want["tenders simulated flagged"] = statuses["flagged"] / (statuses["flagged"] + statuses["clear"])
	got := scoreboard(t, file, twoStyles(t, "roads"))
	if want["firms simulated members_flagged"] == 0 {
		t.Fatalf("no member is flagged, so %v would prove little", want)
	}
	for name, value := range want {
		if got[name] != value {
			t.Errorf("%s is %v, want %v", name, got[name], value)
		}
	}
}

func TestScoreboardSaysWhatItCannotJudge(t *testing.T) {
	plain := write(t, "plain.csv", "tender_id,bidder_id,amount\nt,a,100\nt,b,110\nt,c,120\nt,d,130\n")
	single := write(t, "single.csv", "tender_id,amount,label\nt,100,collusive\n")
	stdout := succeed(t, "evaluate", "scoreboard", plain, single)
	for _, want := range []string{
		"The shipped starter", "In plain no scored tender is labelled", "In plain no column cartel_member",
		"In single no tender is scored", "market single: no readable bid names its bidder",
	} {
		if !strings.Contains(stdout, want) {
			t.Errorf("%q is missing from\n%s", want, stdout)
		}
	}
}

func TestScoreboardLeavesEachMarketOutOfItsStarter(t *testing.T) {
	north, south := twoStyles(t, "north"), twoStyles(t, "south")
	stdout := succeed(t, "evaluate", "scoreboard", north, south, "--leave-out")
	for _, want := range []string{"north is left out of its starter, which was fitted on south.", "south is left out of its starter, which was fitted on north."} {
		if !strings.Contains(stdout, want) {
			t.Errorf("%q is missing from\n%s", want, stdout)
		}
	}
	if stdout, _, status := call(t, "evaluate", "scoreboard", north, "--leave-out"); status != 1 || !strings.Contains(stdout, "cannot fit a starter") {
		t.Errorf("one market alone ended with %d, and printed\n%s", status, stdout)
	}
}
