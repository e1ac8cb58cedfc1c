package evaluate

import (
	"math"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/report/tables"
)

func TestOneSectionIsPrintedInEveryForm(t *testing.T) {
	caught, runs := Rate("caught", "CAUGHT %"), Count("runs", "")
	section := &Section{Part: "strict", Market: "north", Title: "a trial", TrainedOn: []string{"north", "south"}, Rows: []Row{
		{Market: "north", Method: "CNN", Figures: []Figure{caught.Of(0.875), runs.Of(3)}},
		{Market: "north", Method: "rule", Figures: []Figure{caught.Of(math.NaN()), runs.Of(3)}},
	}}
	section.Skip("the rest")
	for _, c := range []struct {
		format        tables.Format
		columns, want string
	}{
		{tables.Table, "", "north: a trial [strict]\nMETHOD  CAUGHT %\nCNN     87.5\nrule\nSkipped the rest.\n\n"},
		{tables.CSV, "method measure value runs", "method,measure,value,runs\nCNN,caught,0.875,3\nrule,caught,,3\n"},
		{tables.CSV, "detail measure runs", "detail,measure,runs\n,caught,3\n,caught,3\nthe rest,skipped,\n"},
		{tables.JSONL, "trained_on caught", `{"trained_on":["north","south"],"caught":0.875}` + "\n" + `{"trained_on":["north","south"],"caught":null}` + "\n"},
	} {
		var out strings.Builder
		printer := Printer{Out: &out, Format: c.format, Columns: strings.Fields(c.columns)}
		if err := printer.Print(section); err != nil || out.String() != c.want {
			t.Errorf("%s of %q: got %v and\n%s", c.format, c.columns, err, out.String())
		}
	}
}
