package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/term"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func runPython(t *testing.T, script, argument string) string {
	t.Helper()
	testenv.Slow(t, "starts Python")
	command := exec.CommandContext(t.Context(), testenv.Python(t), filepath.Join("testdata", script), argument)
	command.Stderr = t.Output()
	out, err := command.Output()
	testenv.Must(t, err)
	return string(out)
}

func TestParquetFromPyarrowGivesWhatItsCSVGives(t *testing.T) {
	folder := t.TempDir()
	runPython(t, "parquet_files.py", folder)
	results := func(file string) string {
		return succeed(t, "screen", file, "--format", "csv") + succeed(t, "features", file, "--format", "csv") + succeed(t, "firms", file, "--format", "csv")
	}
	want := results(filepath.Join(folder, "bids.csv"))
	testenv.Contains(t, want, "3000000059,", "2023-03-01", "大阪市", "F0a,")
	files, _ := filepath.Glob(filepath.Join(folder, "*.parquet"))
	if len(files) != 10 {
		t.Fatalf("the files are %q", files)
	}
	for _, file := range files {
		if diff := cmp.Diff(want, results(file)); diff != "" {
			t.Errorf("%s: %.1000s", filepath.Base(file), diff)
		}
	}
}

// objects reads JSON Lines, and takes null and an empty text for the same.
func objects(t *testing.T, lines string) (all []map[string]any) {
	for line := range strings.Lines(lines) {
		var object map[string]any
		testenv.Must(t, json.Unmarshal([]byte(line), &object))
		for name, value := range object {
			if value == nil {
				object[name] = ""
			}
		}
		all = append(all, object)
	}
	return all
}

func TestPyarrowReadsOurParquetAsOurJSONLines(t *testing.T) {
	text := "tender_id,date,title,bidder_id,amount\n007,,=1+1,A,5\n"
	for i := range 400 {
		text += fmt.Sprintf("T%d,2023-01-%02d,橋,F%d,%d\n", i/4, 1+i/4%28, i%7, 1000+i*i%97)
	}
	bids := write(t, "bids.csv", text)
	for command, types := range map[string][]string{
		"screen": {"tender_id string, status string, score double, priority double, reasons list<element: string not null>",
			"calibrated bool", "date date32[day]", "estimate double, bids int64"},
		"features": {"tender_id string, ", " double, market string"},
		"firms":    {"wins int64, from date32[day]"},
		"groups":   {"members null, status null"},
	} {
		file := write(t, "rows.parquet", succeed(t, command, bids, "--format", "parquet"))
		schema, rows, _ := strings.Cut(runPython(t, "parquet_rows.py", file), "\n")
		testenv.Contains(t, schema, types...)
		if diff := cmp.Diff(objects(t, succeed(t, command, bids, "--format", "jsonl")), objects(t, rows)); diff != "" {
			t.Errorf("%s: %.1000s", command, diff)
		}
	}
}

func TestEveryCommandThatWritesCSVWritesParquet(t *testing.T) {
	var walk func(options reflect.Type)
	walk = func(options reflect.Type) {
		for field := range options.Fields() {
			formats := strings.Split(field.Tag.Get("enum"), ",")
			if slices.Contains(formats, "csv") && !slices.Contains(formats, "parquet") {
				t.Errorf("%s.%s has only %q", options.Name(), field.Name, formats)
			}
			if field.Type.Kind() == reflect.Struct {
				walk(field.Type)
			}
		}
	}
	walk(reflect.TypeFor[commands]())
}

func TestScreenGivesEachTendersFacts(t *testing.T) {
	rows := cells(t, "screen", write(t, "bids.csv", `tender_id,date,buyer,title,estimate,currency,bidder_id,bidder_name,amount,winner,bid_status,award_rule
stated,2023-03-01,Zug,Bridge,150,CHF,1,Alder,100,,,
stated,2023-03-01,Zug,Bridge,150,CHF,2,Birch,120,1,,
stated,2023-03-01,Zug,Bridge,150,CHF,3,Cedar,90,,withdrawn,
lowest,,,,,,1,Alder,100,,disqualified,
lowest,,,,,,2,Birch,120,,,
tied,,,,,,1,Alder,100,,,
tied,,,,,,2,Birch,100,,,
unpriced,,,,,,1,Alder,100,,,
unpriced,,,,,,2,Birch,,,,
rated,,,,,,1,Alder,100,,,best value
rated,,,,,,2,Birch,120,,,best value
`))
	const released = 12 // columns, which keep their places
	for i, want := range []string{
		"date,buyer,title,winner,amount,estimate,bids,currency,winner_id,winner_stated",
		"2023-03-01,Zug,Bridge,Birch,120,150,2,CHF,2,true",
		",,,Birch,120,,2,,2,false", ",,,,100,,2,,,false", ",,,,100,,2,,,false", ",,,,100,,2,,,false",
	} {
		if got := strings.Join(rows[i][released:], ","); got != want {
			t.Errorf("%s: got %s, want %s", rows[i][0], got, want)
		}
	}
}

func TestParquetIsNotWrittenToATerminal(t *testing.T) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil || !term.IsTerminal(int(screen.Fd())) {
		testenv.Missing(t, "a pseudo-terminal")
	}
	defer screen.Close()
	var errs strings.Builder
	bids := write(t, "bids.csv", "tender_id,amount\n1,100\n")
	if status := execute(t.Context(), []string{"screen", bids, "--format", "parquet"}, screen, &errs); status != failed {
		t.Errorf("it ended with %d", status)
	}
	testenv.Contains(t, errs.String(), "--format parquet > results.parquet")
}
