package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// coverBids is a simulated file in which every other tender has a gap above its lowest bid, and firms of its own.
// Those are labelled collusive, and the others as given.
func coverBids(t *testing.T, tenders int, others string) string {
	dice := rand.New(rand.NewPCG(1, 0))
	var rows strings.Builder
	rows.WriteString("tender_id,bidder_id,amount,label\n")
	for id := range tenders {
		for place, firm := range dice.Perm(12)[:5] {
			if id%2 == 0 {
				fmt.Fprintf(&rows, "%d,member%d,%d,collusive\n", id, firm, 1000+min(place, 1)*(100+dice.IntN(20)))
			} else {
				fmt.Fprintf(&rows, "%d,honest%d,%d,%s\n", id, firm, 1000+dice.IntN(200), others)
			}
		}
	}
	return write(t, "roads.csv", rows.String())
}

func TestATrainedCNNIsTakenByFirms(t *testing.T) {
	testenv.Slow(t, "trains networks in full")
	bids, file := coverBids(t, 160, "competitive"), filepath.Join(t.TempDir(), "roads.cnn")
	id := strings.Fields(succeed(t, "train", bids, "--kind", "cnn", "--out", file))[1]
	rows := cells(t, "firms", bids, "--cnn", file)
	for _, row := range rows[1:] {
		part, _ := strconv.ParseFloat(row[slices.Index(rows[0], "cnn_part")], 64)
		if part > 0.5 != strings.HasPrefix(row[0], "member") || !strings.Contains(row[slices.Index(rows[0], "model")], id) {
			t.Errorf("with %s: %q", id, row)
		}
	}
	if len(rows) != 25 {
		t.Errorf("%d rows, for 24 firms", len(rows))
	}
}

func TestExPostTakesUnlabelledTendersAsTheRestAndNoOtherProtocolDoes(t *testing.T) {
	testenv.Slow(t, "trains networks in full")
	bids := coverBids(t, 100, "")
	if _, stderr, status := call(t, "evaluate", "firms", bids); status == 0 || !strings.Contains(stderr, "too few plots") {
		t.Errorf("with one label it ended with %d: %s", status, stderr)
	}
	if out := succeed(t, "evaluate", "firms", bids, "--protocol", "ex-post", "--runs", "1"); !strings.Contains(out, "The CNN tells the suspects from the rest") {
		t.Error(out)
	}
}

func TestTendersThatGiveNoPlotAreCounted(t *testing.T) {
	bids := write(t, "milk.csv", "tender_id,amount,label\n1,10,collusive\n1,11,collusive\n2,10,competitive\n2,11,competitive\n2,12,competitive\n3,10,\n")
	if _, stderr, status := call(t, "evaluate", "firms", bids); status == 0 || strings.Count(stderr, `"milk": left out 1 of 2 tenders`) != 1 {
		t.Errorf("it ended with %d: %s", status, stderr)
	}
}

// The figures of docs/results.md take 20 runs. The mean of these few may be two points lower.
func TestPublicOkinawaByBothProtocols(t *testing.T) {
	testenv.Slow(t, "trains networks in full")
	right := map[string]float64{}
	for _, row := range cells(t, "evaluate", "firms", testenv.Shared(t, "data/bids/okinawa.csv"), "--runs", "4")[1:] {
		right[row[0]+", "+row[3]], _ = strconv.ParseFloat(row[4], 64)
	}
	for name, claimed := range map[string]float64{
		"strict, CNN": 0.935, "strict, mean tender score": 0.991, "strict, firm score": 0.983,
		"paper, CNN": 0.960, "paper, mean tender score": 0.995, "paper, firm score": 0.971, "paper, counts only": 0.988,
	} {
		if !(right[name] >= claimed-0.02) {
			t.Errorf("%s is right in %.3f; want about %.3f", name, right[name], claimed)
		}
	}
	if got := right["strict, counts only"]; got != 0.5 {
		t.Errorf("under strict, counting dots is right in %.3f; want 0.5", got)
	}
}
