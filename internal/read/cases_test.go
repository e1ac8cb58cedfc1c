package read_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/xlsx"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func caseText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "cases", name))
	testenv.Must(t, err)
	return string(text)
}

// screened writes what is screened of each opening, as "tender/lot ~estimate: bidder=amount ...", or else why nothing is.
func screened(openings []tender.Opening) string {
	var lines []string
	for i := range openings {
		o := &openings[i]
		var features tender.Features
		new(score.Extractor).Screen(o, &features)
		line := strings.TrimSuffix(o.TenderID+"/"+o.LotID, "/")
		if tender.Positive(o.Estimate) {
			line += " ~" + strconv.FormatFloat(o.Estimate, 'f', -1, 64)
		}
		line += ":"
		for _, b := range o.Bids {
			if b.Counts() && b.Fault == "" {
				line += " " + b.BidderID + "=" + strconv.FormatFloat(b.Amount, 'f', -1, 64)
			}
		}
		if !features.Assessable() {
			kind, _, _ := strings.Cut(score.KindOfReason(features.Obstacle), ":")
			line += " [" + strings.Replace(kind, "only one bidder", "only one bid", 1) + "]"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// twice repeats the rows of a table under its one-line header.
func twice(text string) string {
	_, rows, _ := strings.Cut(text, "\n")
	return text + rows
}

func TestEachCaseIsScreenedAsItsCleanFileIsAndSoIsItsDouble(t *testing.T) {
	for _, name := range []string{"consortium-row-per-member", "estimate-as-bidder", "line-items", "lot-on-first-row-only",
		"one-firm-variants", "placeholder-ids", "subtotal-rows", "wide-bidder-per-column"} {
		t.Run(name, func(t *testing.T) {
			var options read.Options
			if strings.HasPrefix(name, "wide") {
				options.Shape = read.ShapeWide
			}
			text, expected := caseText(t, name+".csv"), screened(mustRead(t, read.Options{}, caseText(t, name+".clean.csv")))
			want(t, screened(mustRead(t, options, text)), expected)
			want(t, screened(mustRead(t, options, twice(text))), expected)
		})
	}
}

func TestTheCasesWithoutACleanFile(t *testing.T) {
	for name, expected := range map[string]string{
		"rounds.csv":                    "T1: Alder=100000 Birch=104000 Cedar=104200 Dogwood=104500",
		"bidder-no-is-a-position.csv":   "T1: Alder=100 Birch=110 Cedar=125; T2: Dogwood=200 Alder=230 Elm=260",
		"relet-same-id.csv":             "R-7: [the rows look like two tenders with one id]",
		"inline-string-with-value.xlsx": "T1: A=1000 B=1200 C=1500",
		"percent-cells.xlsx":            "T1: Alder=12.5 Birch=13 Cedar=13.02 Dogwood=13.05 [the amounts are percentages, such as discounts, and not prices]",
		"placeholder-amounts.csv":       "T1: [fewer than two amounts are prices]; T2: Alder=100000 Birch=104000 Cedar=104200 Dogwood=104500",
	} {
		want(t, screened(mustRead(t, read.Options{}, caseText(t, name))), expected)
	}
	want(t, len(mustRead(t, read.Options{}, caseText(t, "rounds.csv"))[0].Bids), 8)
	want(t, mustRead(t, read.Options{}, caseText(t, "consortium-row-per-member.csv"))[0].Bids[1].Members, "[Birch Cedar Dogwood]")

	var report read.Report
	mustRead(t, read.Options{Report: &report}, caseText(t, "subtotal-rows.csv"))
	wantText(t, &report, "total (1), total or average (2)")
}

func TestASpreadsheetsErrorIsNoFirmAndNoTender(t *testing.T) {
	_, err := read.ReadBids(sources(caseText(t, "error-cells.xlsx")), read.Options{})
	wantText(t, err, `row 11, column "tender_id": "#REF!" is a spreadsheet's error`)
	bid := mustRead(t, read.Options{}, "tender_id,bidder_id,amount\nT,A,101\nT,#REF!,121\n")[0].Bids[0]
	want(t, bid.Bidder(), "")
	wantText(t, bid.Fault, `row 3, column "bidder_id": "#REF!"`)
}

// sumsOfWorkbook adds up the extended amounts in cents, with none of the code that reads tables.
func sumsOfWorkbook(t *testing.T, path string) map[[2]string]float64 {
	const proposal, vendor, extended = 1, 7, 9
	file, err := os.Open(path)
	testenv.Must(t, err)
	defer file.Close()
	book, err := xlsx.Open(file, 1<<30)
	testenv.Must(t, err)
	cents, digits := map[[2]string]float64{}, strings.NewReplacer("$", "", ",", "", ".", "", "(", "-", ")", "")
	testenv.Must(t, book.Rows(book.Sheets[0], func(number int, cells []xlsx.Cell) error {
		x, err := strconv.ParseFloat(digits.Replace(cells[extended].Text), 64)
		if number == 1 {
			return nil
		}
		cents[[2]string{cells[proposal].Text, strings.TrimSpace(cells[vendor].Text)}] += x
		return err
	}))
	return cents
}

// The expected counts and sums are pandas's, of groupby(["Proposal ID", "Vendor Name"])["Ext Amount"].sum().
func TestMichigansTabulationsGiveTheTotalsOfPandas(t *testing.T) {
	testenv.Slow(t, "reads three whole workbooks twice")
	for name, expected := range map[string]string{
		"2024-03-01": "46 144 203731945.05 68656913.56",
		"2024-12-06": "67 232 984933232.98 240875944.27",
		"2024-12-13": "1 2 64098949.20 38877258.90",
	} {
		path := testenv.Shared(t, "data/items/"+name+".xlsx")
		bids, err := read.ReadBids(read.Files(path), read.Options{Columns: map[string]string{"tender_id": "Proposal ID"}})
		testenv.Must(t, err)
		cents := sumsOfWorkbook(t, path)
		var count int
		var amounts, estimates float64
		for i := range bids.Len() {
			var o tender.Opening
			bids.Opening(i, &o)
			estimates += o.Estimate
			want(t, o.Estimate, cents[[2]string{o.TenderID, "Eng Est"}]/100)
			want(t, o.Incomparable(), "")
			for _, b := range o.Bids {
				count++
				amounts += b.Amount
				want(t, b.Amount, cents[[2]string{o.TenderID, b.BidderID}]/100)
				if !b.Counts() || len(b.Items) == 0 || math.IsNaN(b.Items[0].UnitPrice) {
					t.Errorf("the bid of %s for %s is set aside, or has no unit prices", b.BidderID, o.TenderID)
				}
			}
		}
		want(t, fmt.Sprintf("%d %d %.2f %.2f", bids.Len(), count, amounts, estimates), expected)
	}
}

func troubleOf(t *testing.T, o read.Options, text string) *input.SettingError {
	t.Helper()
	_, err := read.ReadBids(sources(text), o)
	setting, ok := errors.AsType[*input.SettingError](err)
	if !ok {
		t.Fatalf("got %v, want an error that a setting mends, for\n%s", err, text)
	}
	return setting
}
