package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// rotating is a file in which three firms win 40 tenders by turns, beside a bid that names no firm.
func rotating(t *testing.T, firms ...string) string {
	var file strings.Builder
	file.WriteString("tender_id,date,bidder_id,amount\n")
	for i := range 40 {
		for place, firm := range []string{firms[i%3], firms[(i+1)%3], firms[(i+2)%3], []string{"", "n/a"}[i%2]} {
			fmt.Fprintf(&file, "T-%d,%d-%02d-15,%s,%d\n", i, 2020+i/12, 1+i%12, firm, 1000+place*(100+i))
		}
	}
	return write(t, "bids.csv", file.String())
}

func TestFirmsAndGroupsNameTheCartelAndItsEvidence(t *testing.T) {
	file := rotating(t, "007", "7", "=x")
	firms, groups := cells(t, "firms", file), cells(t, "groups", file)
	var ids []string
	for _, row := range firms[1:] {
		ids = append(ids, row[0])
		if row[1] != "flagged" || !strings.Contains(row[3], "waited longest") {
			t.Errorf("got %q", row)
		}
	}
	if slices.Sort(ids); !slices.Equal(firms[0][:3], []string{"bidder_id", "status", "score"}) || !slices.Equal(ids, []string{"'=x", "007", "7"}) {
		t.Errorf("the firms are %q, under %q", ids, firms[0])
	}
	if len(groups) != 2 || groups[1][0] != "007 | 7 | =x" || groups[1][1] != "flagged" {
		t.Errorf("the groups are %q", groups)
	}
	for command, want := range map[string]string{"firms": "3 firms: 3 flagged", "groups": "members: 007; 7; =x"} {
		if table := succeed(t, command, file); !strings.Contains(table, want) || !strings.Contains(table, "not proof") {
			t.Errorf("%s printed:\n%s", command, table)
		}
	}
}

func TestLabelsAndTheOrderOfRowsChangeNoFirmOrGroup(t *testing.T) {
	plain := write(t, "plain.csv", succeed(t, "simulate", "--tenders", "500", "--cartels", "2"))
	rows, err := csv.NewReader(strings.NewReader(succeed(t, "simulate", "--tenders", "500", "--cartels", "2", "--labels"))).ReadAll()
	testenv.Must(t, err)
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(rows)-1, func(i, j int) { rows[1+i], rows[1+j] = rows[1+j], rows[1+i] })
	var shuffled strings.Builder
	testenv.Must(t, csv.NewWriter(&shuffled).WriteAll(rows))
	for _, command := range []string{"firms", "groups"} {
		if want := cells(t, command, plain); len(want) < 2 || !reflect.DeepEqual(cells(t, command, write(t, "labelled.csv", shuffled.String())), want) {
			t.Errorf("%s differs from its %d rows", command, len(want))
		}
	}
}

func TestAFileWithoutBidderIDsSaysSo(t *testing.T) {
	file := write(t, "bids.csv", "tender_id,amount\nt,1\nt,2\n")
	for _, command := range []string{"firms", "groups"} {
		if stdout, stderr, status := call(t, command, file); status != 0 || stdout != "" || !strings.Contains(stderr, "--column bidder_id=") {
			t.Errorf("%s ended with %d, printed %q and said %q", command, status, stdout, stderr)
		}
	}
}

func TestAFirmsPlotIsWrittenOrTheCauseNamed(t *testing.T) {
	file := rotating(t, "a", "b", "c")
	dir := t.TempDir()
	for name, mark := range map[string]string{"plot.png": "\x89PNG", "plot.svg": "a, 2021"} {
		succeed(t, "firms", file, "--plot", "a", "--plot-year", "2021", "--out", filepath.Join(dir, name))
		if picture, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !strings.Contains(string(picture), mark) {
			t.Errorf("%s lacks %q: %v", name, mark, err)
		}
	}
	out := filepath.Join(dir, "none.png")
	for says, args := range map[string][]string{
		`no firm has the bidder_id "z"`: {"--plot", "z", "--out", out},
		"nothing to plot":               {"--plot", "a", "--plot-year", "1999", "--out", out},
		".png or .svg":                  {"--plot", "a"},
		"bids.csv":                      {"--cnn", file},
	} {
		if _, stderr, status := call(t, append([]string{"firms", file}, args...)...); status == 0 || !strings.Contains(stderr, says) {
			t.Errorf("%q ended with %d and said %q", args, status, stderr)
		}
	}
}
