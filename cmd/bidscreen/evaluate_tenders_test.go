package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// twoStyles is a simulated file with no market column, where every other tender has close bids and is collusive.
func twoStyles(t *testing.T, name string) string {
	var rows strings.Builder
	rows.WriteString("tender_id,amount,label\n")
	for i := range 160 * 4 {
		id, label, step := i/4, "competitive", 80
		if id%2 == 0 {
			label, step = "collusive", 5
		}
		fmt.Fprintf(&rows, "%s%d,%d,%s\n", name, id, 1000+id+i%4*step+i*i%7, label)
	}
	return write(t, name+".csv", rows.String())
}

func TestEvaluatePrintsTablesAndWritesPlots(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "plots")
	stdout, stderr, status := call(t, "evaluate", twoStyles(t, "roads"), "--trees", "10", "--repeats", "2", "--plots", folder)
	for _, want := range []string{"roads: the paper's methods, over 2 random splits", "forest M4", "flag: cv <=", "no tender has a date", "budget 20%", "PRECISION"} {
		if status != 0 || !strings.Contains(stdout, want) {
			t.Fatalf("it ended with %d, and %q is missing from\n%s%s", status, want, stdout, stderr)
		}
	}
	if !strings.Contains(stderr, "not run: protocol") {
		t.Errorf("it said %q", stderr)
	}
	for _, name := range []string{"roc-overview-roads-all.png", "importances-roads-all-m4.png"} {
		if file, err := os.ReadFile(filepath.Join(folder, name)); err != nil || !strings.HasPrefix(string(file), "\x89PNG") {
			t.Errorf("%s is no picture: %v", name, err)
		}
	}
}

func TestEvaluateGivesTheSameFiguresAsCSVAndJSON(t *testing.T) {
	args := []string{"evaluate", twoStyles(t, "north"), twoStyles(t, "south"), "--parts", "markets,protocol", "--predictors", "m1,M5", "--trees", "10", "--repeats", "2"}
	rows := cells(t, args...)
	for _, want := range []string{"markets,south,all,forest,M5,,auc,1", "protocol,north,all,forest,M1,,correct,1"} {
		if !slices.ContainsFunc(rows, func(row []string) bool { return strings.Join(row, ",") == want }) {
			t.Errorf("%s is missing", want)
		}
	}
	lines := slices.Collect(strings.Lines(succeed(t, append(args, "--format", "jsonl")...)))
	if len(lines) != len(rows)-1 {
		t.Fatalf("%d lines, but %d rows", len(lines), len(rows)-1)
	}
	for i, line := range lines {
		var figure struct {
			Measure string
			Value   *float64
		}
		row := rows[i+1]
		value, empty := strconv.ParseFloat(row[7], 64)
		if err := json.Unmarshal([]byte(line), &figure); err != nil || figure.Measure != row[6] || (figure.Value == nil) != (empty != nil) || empty == nil && *figure.Value != value {
			t.Fatalf("%s differs from %q: %v", line, row, err)
		}
	}
}

func TestEvaluateJoinsFilesUnderAMarketsName(t *testing.T) {
	rows := cells(t, "evaluate", twoStyles(t, "early"), twoStyles(t, "late"), "--market", "roads", "--parts", "starter")
	if got := strings.Join(rows[1], ","); got != "data,roads,,,,,tenders,320" {
		t.Errorf("got %s", got)
	}
}

func TestEvaluateNamesMistakes(t *testing.T) {
	good := twoStyles(t, "roads")
	for says, args := range map[string][]string{
		"a column label":  {write(t, "bids.csv", "tender_id,amount\nt,1\nt,2\n")},
		"overview":        {good, "--parts", "forest"},
		"such as 4+":      {good, "--samples", "4"},
		"M1, M2":          {good, "--predictors", "M6"},
		"at least 1":      {good, "--repeats", "0"},
		"the limit is 1":  {good, "--trees", "99999999"},
		"0.05 for 5%":     {good, "--budget", "5"},
		"not a directory": {good, "--plots", twoStyles(t, "other")},
	} {
		if stdout, stderr, status := call(t, append([]string{"evaluate"}, args...)...); status == 0 || stdout != "" || !strings.Contains(stderr, says) {
			t.Errorf("%q ended with %d, printed %q and said %q", args, status, stdout, stderr)
		}
	}
}
