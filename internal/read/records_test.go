package read_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestAwardsHaveEveryFieldOfANotice(t *testing.T) {
	const file = "Tender;Lot;Date;Buyer;Title;Procedure;Type;Subtype;CPV;Region;Province;City;Lat;Lon;Estimate;Duration days;Supplier name;Award value;Offers\n" +
		"a;2;25.03.2021;Zug;Salt;open;goods;bulk;03000000;CH0;ZG;Baar;47,195;-8,526;1.000,50;30;Acme;950;3\n"
	awards, err := read.ReadAwards(sources(file), read.Options{Market: "m"})
	notices, failure := read.ReadNotices(sources(file), read.Options{Market: "m"})
	if err != nil || failure != nil {
		t.Fatal(err, failure)
	}
	a, n := awards[0], notices[0]
	want(t, []any{n.Key, n.Date, n.Buyer, n.Title, n.Procedure, n.Type, n.Subtype, n.Category, n.Region, n.Place, n.Estimate, n.DurationDays},
		"[m|a|2 2021-03-25 Zug Salt open goods bulk 03000000 CH0 {ZG Baar 47.195 -8.526} 1000.5 30]")
	want(t, []any{a.Notice == n, a.WinnerID, a.WinnerName, a.AwardAmount, a.Offers}, "[true Acme Acme 950 3]")
}

func TestABadRecordIsAnErrorUnlessItMayBeSkipped(t *testing.T) {
	const file = "tender_id,winner_id,estimate\na,A,1\nb,,2\nc,C,lots\n"
	var report read.Report
	_, err := read.ReadAwards(sources(file), read.Options{Report: &read.Report{}})
	wantText(t, naming.On(err), `file1, row 3, column "winner_id": is empty`, "cannot be read: 2", trouble(input.RowsUnreadable))
	awards, err := read.ReadAwards(sources(file), read.Options{Report: &report, SkipBadRows: true})
	testenv.Must(t, err)
	want(t, []any{len(awards), awards[1].Estimate, report.Problems.Count}, "[2 NaN 2]")
	wantText(t, report.Summary(), `row 4, column "estimate": "lots" is not a number`)
}

func TestVerdictsAreOnTendersOrFirms(t *testing.T) {
	const header = "tender_id,bidder_id,label,from,to,selection,decided_at\n"
	verdicts, err := read.ReadVerdicts(sources(header+"a,,Competitive,,,audit,2023-05-14 10:30+02:00\n,007,collusive,2020,31 Dec 2021,,\n"), read.Options{})
	testenv.Must(t, err)
	want(t, []any{verdicts[0].Label, verdicts[0].Selection, verdicts[0].DecidedAt}, "[competitive audit 2023-05-14 08:30:00 +0000 UTC]")
	want(t, []any{verdicts[1].Subject(), verdicts[1].Selection, verdicts[1].DecidedAt.IsZero()}, "[default|007|2020-01-01|2021-12-31 reviewer true]")
	for row, cause := range map[string]string{"a,,guilty,,,,": `row 2, column "label"`, ",A,collusive,spring,,,": `row 2, column "from"`} {
		_, err = read.ReadVerdicts(sources(header+row), read.Options{SkipBadRows: true})
		wantText(t, err, cause)
	}
	_, err = read.ReadVerdicts(sources(`{"releases":[]}`), read.Options{})
	wantText(t, err, "OCDS, which has no verdicts")
}

func TestACompanysYearsAreMergedInAnyOrder(t *testing.T) {
	const expected = "[{default 01 New name false 12  [n:1 n:2 n:3] {Bern  NaN NaN} [{2020 100 NaN NaN} {2021 200 NaN NaN}]}]"
	rows := []string{"01,Old name,1,10,n:2|n:1,Bern,2020,100", "01,New name,no,12,n:3|n:1,,2021,200", "01,,,,,,2022,"}
	for range rows {
		rows = slices.Concat(rows[1:], rows[:1])
		companies, err := read.ReadCompanies(sources("company_id,name,active,employees,activity_codes,province,year,operating_income\n"+strings.Join(rows, "\n")), read.Options{})
		want(t, fmt.Sprint(companies, err), expected+" <nil>")
	}
	companies, err := read.ReadCompanies(sources(`{"company_id":"01","name":"New name","active":false,"employees":12,"province":"Bern",
		"activity_codes":["n:3","n:1","n:2"],"accounts":[{"year":2021,"operating_income":200},{"year":2020,"operating_income":100}]}`), read.Options{})
	want(t, fmt.Sprint(companies, err), expected+" <nil>")
}

func TestTwoAccountsForOneYearAreTold(t *testing.T) {
	var report read.Report
	companies, err := read.ReadCompanies(sources("name,year,ebit\nTotal,2020,5\nTotal,2020,4\n"), read.Options{Report: &report})
	want(t, fmt.Sprint(companies[0].CompanyID, companies[0].Active, companies[0].Accounts, err), "Totaltrue [{2020 NaN 5 NaN}] <nil>")
	wantText(t, report.Summary(), "row 3", "two different accounts")
}
