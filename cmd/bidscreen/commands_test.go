package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/screens"
)

func call(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	status = execute(t.Context(), args, &out, &errs)
	return out.String(), errs.String(), status
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, status := call(t, args...)
	if status != 0 {
		t.Fatalf("%q ended with %d: %s", args, status, stderr)
	}
	return stdout
}

func cells(t *testing.T, args ...string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(succeed(t, append(args, "--format", "csv")...))).ReadAll()
	testenv.Must(t, err)
	return rows
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	testenv.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for field := range reflect.TypeFor[commands]().Fields() {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand {
			name := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(field.Name, "-$0"))
			if _, examples, _ := strings.Cut(succeed(t, name, "--help"), "Examples:"); !strings.Contains(examples, "bidscreen "+name) {
				t.Errorf("%s has no example", name)
			}
		}
	}
}

func TestFeaturesHasEveryPredictorInOrderAndUndefinedOnesEmpty(t *testing.T) {
	rows := cells(t, "features", write(t, "bids.csv", "tender_id,amount\n007,100\n7,50\n007,110\n007,110\n"))
	for i := range screens.Count {
		if rows[0][1+i] != screens.Name(i) {
			t.Fatalf("column %d is %s", 1+i, rows[0][1+i])
		}
	}
	if got := []string{rows[1][0], rows[1][1+screens.SPD], rows[1][1+screens.RD], rows[2][0], rows[2][1+screens.NbrBids]}; !slices.Equal(got, []string{"007", "0.1", "", "7", "1"}) {
		t.Errorf("got %q", got)
	}
}

func TestALabelColumnNeverChangesScreen(t *testing.T) {
	plain, labelled := succeed(t, "simulate", "--tenders", "400"), succeed(t, "simulate", "--tenders", "400", "--labels")
	want := cells(t, "screen", write(t, "plain.csv", plain))
	if !slices.Equal(want[0][:5], []string{"tender_id", "status", "score", "priority", "reasons"}) || len(want) != 401 {
		t.Fatalf("%d rows under %q", len(want)-1, want[0])
	}
	for _, content := range []string{labelled, strings.ReplaceAll(labelled, "competitive", "nonsense")} {
		if !reflect.DeepEqual(cells(t, "screen", write(t, "labelled.csv", content)), want) {
			t.Error("labels changed the result")
		}
	}
}

func TestATrainedModelIsUsedAndNamed(t *testing.T) {
	file, saved := write(t, "labelled.csv", succeed(t, "simulate", "--tenders", "1500", "--labels")), filepath.Join(t.TempDir(), "m.model")
	card := succeed(t, "train", file, "--out", saved, "--trees", "30", "--predictors", "m1")
	rows := cells(t, "screen", file, "--model", saved)
	if name := rows[1][slices.Index(rows[0], "model")]; !strings.HasPrefix(name, "forest-") || !strings.Contains(card, name) {
		t.Errorf("scores name %s; the card is:\n%s", name, card)
	}
}

func TestAnUnreadableBidIsPlacedAndStopsOnlyItsTender(t *testing.T) {
	stdout, stderr, status := call(t, "screen", write(t, "bids.csv", "tender_id,amount\na,100\na,1o5\nb,100\nb,120\n"), "--format", "csv")
	if status != 0 || !strings.Contains(stdout, "a,not-assessable,,") || !strings.Contains(stdout, "b,clear,") {
		t.Errorf("ended with %d and printed %s", status, stdout)
	}
	testenv.Contains(t, stderr, "bids.csv", "row 3", "amount")
}

func TestAVariableStandsInForAnOption(t *testing.T) {
	t.Setenv("BIDSCREEN_MARKET", "roads")
	if rows := cells(t, "screen", write(t, "bids.csv", "tender_id,amount\nt,1\n")); !slices.Contains(rows[1], "roads") {
		t.Errorf("got %q", rows[1])
	}
}

func TestMistakesAreNamedAndPrintNoResult(t *testing.T) {
	good := write(t, "bids.csv", "tender_id,amount\nt,1\nt,2\n")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"screen", "absent.csv"}, failed, "absent.csv"},
		{[]string{"screen", write(t, "x.csv", "tender_id,colour\nt,red\n")}, failed, "amount"},
		{[]string{"screen", good, "--model", good}, failed, "bids.csv"},
		{[]string{"screen", good, "--budget", "5"}, failed, "--budget"},
		{[]string{"screen", good, "--format", "xml"}, misused, "jsonl"},
		{[]string{"train", good, "--out", filepath.Join(t.TempDir(), "m")}, failed, "label"},
		{[]string{"run", "scorrer"}, misused, "featurizer, scorer"},
		{[]string{"tail", "flag"}, failed, "scores, flags"},
		{[]string{"run", "--kafka-listen", "0.0.0.0:0", "--http", "127.0.0.1:0"}, failed, "loopback"},
	} {
		if stdout, stderr, status := call(t, c.args...); status != c.status || stdout != "" || !strings.Contains(stderr, c.says) {
			t.Errorf("%q ended with %d, printed %q and said %q", c.args, status, stdout, stderr)
		}
	}
}
