package screens

import (
	"bytes"
	"encoding/csv"
	"flag"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

var exhaustive = flag.Bool("exhaustive", false, "check the largest tenders, and all of Turin's, by brute force, which takes minutes")

// maxReferenceBids is the size above which the NumPy reference takes too long.
const maxReferenceBids = 60

func number(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	testenv.Must(t, err)
	return x
}

// publicTenders returns the amounts of each tender in a public file, by tender id.
func publicTenders(t *testing.T, market string) map[string][]float64 {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, "data/bids/"+market+".csv"))
	testenv.Must(t, err)
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	testenv.Must(t, err)
	id, amount := slices.Index(rows[0], "tender_id"), slices.Index(rows[0], "amount")
	tenders := map[string][]float64{}
	for _, row := range rows[1:] {
		tenders[row[id]] = append(tenders[row[id]], number(t, row[amount]))
	}
	return tenders
}

func TestPublicTendersMatchTheNumPyReference(t *testing.T) {
	python := testenv.Python(t)
	for _, market := range []string{"turin", "swiss", "okinawa", "ohio", "michigan"} {
		t.Run(market, func(t *testing.T) {
			t.Parallel()
			if market == "turin" || market == "michigan" {
				testenv.Full(t, "takes NumPy half a minute")
			}
			command := exec.Command(python, "../../bench/screens/reference.py", testenv.Shared(t, "reference/screens.py"),
				testenv.Shared(t, "data/bids/"+market+".csv"), strconv.Itoa(maxReferenceBids))
			command.Stderr = os.Stderr
			output, err := command.Output()
			testenv.Must(t, err)
			lines := strings.Split(strings.TrimSpace(string(output)), "\n")
			if !slices.Equal(strings.Fields(lines[0]), names) {
				t.Fatalf("the reference names its predictors %s", lines[0])
			}
			tenders := publicTenders(t, market)
			maps.DeleteFunc(tenders, func(_ string, amounts []float64) bool { return len(amounts) > maxReferenceBids })
			if len(lines)-1 != len(tenders) {
				t.Fatalf("the reference gave %d tenders of %d", len(lines)-1, len(tenders))
			}
			var c Calculator
			for _, line := range lines[1:] {
				var values []float64
				for field := range strings.FieldsSeq(line) {
					values = append(values, number(t, field))
				}
				for i, got := range compute(t, &c, values[Count:]) {
					if !near(got, values[i], 1e-6) {
						t.Fatalf("%s = %v, want %v, for %v", Name(i), got, values[i], values[Count:])
					}
				}
			}
		})
	}
}

func TestLargeTurinTendersMatchBruteForce(t *testing.T) {
	testenv.Slow(t, "visits millions of subgroups slowly")
	for id, amounts := range publicTenders(t, "turin") {
		if n := len(amounts); n == maxReferenceBids+1 || n > maxReferenceBids && *exhaustive {
			t.Run(id, func(t *testing.T) {
				t.Parallel()
				checkByBruteForce(t, amounts, compute(t, new(Calculator), amounts))
			})
		}
	}
}

// Any rounding has edges, and noise carries a few values over them. Unrounded, most values would change.
func TestRoundedScreensOfOkinawaSurviveAChangeOfCurrency(t *testing.T) {
	var c Calculator
	changed, total := 0, 0
	for _, amounts := range publicTenders(t, "okinawa") {
		yen := compute(t, &c, amounts)
		for _, rate := range []float64{0.0061, 1.0837, 1.0 / 3} {
			for i, x := range compute(t, &c, scaled(amounts, rate))[:MeanBids] {
				total++
				if !near(float64(Round(x)), float64(Round(yen[i])), 0) {
					changed++
				}
			}
		}
	}
	t.Logf("%d of %d values changed", changed, total)
	if changed*10_000 > total {
		t.Error("that is more than one in 10,000")
	}
}
