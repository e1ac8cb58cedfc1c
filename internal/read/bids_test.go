package read_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestABadRowStaysInItsTenderWithAFault(t *testing.T) {
	const rows = "tender_id,bidder_id,amount,date,bid_status,currency,note\nok,A,5,,,,\nok,B,6,,,,\nbad,A,1,,,,\n"
	for row, cause := range map[string]string{
		"bad,B,about 7,,,,":      `column "amount": "about 7" is not a number`,
		"bad,B,n/a,,,,":          `"n/a" is not a number`,
		"bad,B,€7,,,USD,":        `in EUR, but the row's currency is "USD"`,
		"bad,B,7,soon,,,":        `column "date": "soon" is not a date`,
		"bad,B,7,,withdrwan,,":   `column "bid_status": "withdrwan"`,
		"bad,B,7,250,,,,":        "the header has 7 cells and the row 8",
		"bad,B,x,7,withdrawn,,,": "the header has 7 cells and the row 8",
		"bad,7":                  "the header has 7 cells and the row 2",
		"bad," + strings.Repeat("B", 2000) + ",7,,,,": "the id has 2000 bytes",
	} {
		var report read.Report
		openings := mustRead(t, read.Options{Report: &report}, rows+row)
		want(t, brief(openings[:1]), "ok: A=5 B=6")
		faulty := openings[1].Bids[0]
		wantText(t, faulty.Fault, "file1, row 5", cause)
		want(t, []any{len(openings[1].Bids), faulty.Amount, faulty.Counts(), report.Problems.Count}, "[2 NaN true 1]")
		wantText(t, report.Summary(), faulty.Fault)
	}
}

func TestAMarketTypedInTwoWaysIsRefused(t *testing.T) {
	for _, other := range []string{"ROADS", "roads.", "ｒｏａｄｓ"} {
		_, err := read.ReadBids(sources("market,tender_id,amount\nroads,a,1\n"+other+",a,2\n"), read.Options{})
		wantText(t, err, "row 3", "market", other)
	}
	want(t, len(mustRead(t, read.Options{}, "market,tender_id,amount\nzone 1.1,a,1\nzone 11,a,2\n")), 2)
}

func TestAmountsAndCurrenciesPassThrough(t *testing.T) {
	openings := mustRead(t, read.Options{}, "tender_id,amount,currency\na,0,\na,(5),\na,inf,\na,,\nb,€1,\nb,2 GBP,\nc,$1,CAD\nc,2,cad\n")
	want(t, brief(openings), "a: =NaN =-5 =0 =+Inf; b: =1 =2GBP; c: =1 =2")
	want(t, []string{openings[1].Currency, openings[2].Currency}, "[EUR CAD]")
}

func TestTheNameIsTheIDWhereThereIsNone(t *testing.T) {
	want(t, brief(mustRead(t, read.Options{}, "tender_id,bidder_name,amount\na,Acme,1\na,N/A,2\n")), "a: Acme=1 =2")
	bid := mustRead(t, read.Options{}, "tender_id,Vendor,Vendor ID,amount,members\na,Acme,01,1,y|x\n")[0].Bids[0]
	want(t, []any{bid.BidderID, bid.BidderName, bid.Members}, "[01 Acme [x y]]")
}

func TestTheHighestRevisionWins(t *testing.T) {
	const header = "tender_id,revision,amount,tender_status\n"
	var report read.Report
	bids, err := read.ReadBids(sources(
		header+"a,2,20,\nb,,1,\na,1,10,\nc,,5,\na,2,21,\nd,1,7,\nb,,2,\n",
		header+"b,,3,\na,,99,\nd,2,,cancelled\n",
		`{"tender_id":"e","bids":[{"amount":1}]} {"tender_id":"e","bids":[{"amount":2}]} {"tender_id":"c","tender_status":"cancelled","bids":[]}`,
	), read.Options{Report: &report})
	testenv.Must(t, err)
	want(t, brief(openingsOf(bids)), "a: =20 =21; b: =3; c: cancelled; d: cancelled; e: =2")
	want(t, report.Superseded, 5)
	testenv.Contains(t, report.Summary(), `tender "a" is left out`, "cannot replace or cancel revision 2")
	var o tender.Opening
	want(t, []int64{bids.Opening(1, &o), bids.Opening(4, &o), bids.Opening(0, &o), *o.Revision}, "[1 4 0 2]")
	want(t, brief(mustRead(t, read.Options{}, `{"tender_id":"c","tender_status":"cancelled","bids":[]}`)), "c: cancelled")
}

func TestAnEventsOwnValuesAreNotItsBids(t *testing.T) {
	want(t, brief(mustRead(t, read.Options{}, `{"tender_id":"a","amount":9,"winner":"B","bids":[{"amount":1},{"amount":null}]}
		{"tender_id":"b","bids":[{"amount":1}]} {"tender_id":"b","tender_status":"cancelled"}`)), "a: =NaN =1; b: cancelled")
}

func TestColumnsThatOnlyShareANameDoNoHarm(t *testing.T) {
	o := mustRead(t, read.Options{}, "tender_id,amount,Status,members,price\na,1,stage 2,3,x\na,2,Withdrawn,3,y\n")
	want(t, fmt.Sprint(brief(o), o[0].Bids[0].Members), "a: =1 =2(withdrawn)[]")
}

func TestARowsMarketOverridesItsSourcesAndThatTheOption(t *testing.T) {
	all := sources("market,tender_id,lot,amount\n,a,1,1\nroads,a,1,2\nmilk,a,1,3\n,a,2,4\n", "tender_id,amount\na,5\n")
	all[0].Market = "roads"
	bids, err := read.ReadBids(all, read.Options{Market: "rest"})
	testenv.Must(t, err)
	var got []string
	for _, o := range openingsOf(bids) {
		got = append(got, fmt.Sprint(o.Key, len(o.Bids)))
	}
	want(t, got, "[roads|a|1 2 milk|a|1 1 roads|a|2 1 rest|a| 1]")
}

func TestLabelsAreReadOnlyOnRequest(t *testing.T) {
	const rows = "tender_id,bidder_id,amount,label,cartel_member\na,B,1,Collusive,1\na,A,2,,1\na,C,3,collusive,0\nb,A,1,,\n"
	for labels, expected := range map[bool]string{true: "[collusive 2 [A B]  0]", false: "[ 0 []  0]"} {
		bids, err := read.ReadBids(sources(rows), read.Options{Labels: labels})
		testenv.Must(t, err)
		want(t, []any{bids.Label(0), bids.Members(0), bids.MemberIDs(0), bids.Label(1), bids.Members(1)}, expected)
	}
	want(t, brief(mustRead(t, read.Options{}, "tender_id,amount,label,label\na,1,\xff?,x\n")), "a: =1")
}

func TestContradictionsAreToldAndNoOrderOfRowsChangesThem(t *testing.T) {
	rows := []string{"a,1,2021-03-02,10,Zug,collusive", "a,2,2021-03-01,11,Bern,competitive", "a,3,,,,"}
	for range rows {
		rows = append(rows[1:], rows[0])
		var report read.Report
		bids, err := read.ReadBids(sources("tender_id,amount,date,estimate,region,label\n"+strings.Join(rows, "\n")), read.Options{Labels: true, Report: &report})
		testenv.Must(t, err)
		o := openingsOf(bids)[0]
		want(t, []any{o.Date, o.Estimate, o.Region, bids.Label(0), report.Warnings.Count}, "[2021-03-01 NaN Bern  4]")
		wantText(t, report.Summary(), `tender "a" has both "Bern" and "Zug"`)
	}
	reused := mustRead(t, read.Options{}, "tender_id,amount,date\na,1,2019-05-01\na,2,2021-05-01\n")
	wantText(t, reused[0].Bids[0].Fault, "two tenders with one id")
}

// The file is long enough to fill several blocks of each column.
func TestShuffledRowsGiveTheOpeningsThatWereWritten(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	expected := map[tender.Key]tender.Version{}
	var rows []string
	for i := range 6000 {
		o := tender.Opening{TenderID: fmt.Sprint("t", i/2), LotID: fmt.Sprint(i % 2), Date: tender.Date(730000 + rng.IntN(5000)),
			Estimate: float64(1+rng.IntN(1e9)) / 100, Buyer: fmt.Sprint("buyer ", rng.IntN(300))}
		for j := range 1 + rng.IntN(8) {
			b := tender.Bid{BidderID: fmt.Sprint(rng.IntN(100_000)), Amount: rng.Float64() * 1e6, Winner: j == 0}
			o.Bids = append(o.Bids, b)
			rows = append(rows, fmt.Sprintf("%s,%s,%v,%v,%s,%s,%v,%v", o.TenderID, o.LotID, o.Date, o.Estimate, o.Buyer, b.BidderID, b.Amount, b.Winner))
		}
		testenv.Must(t, o.Normalize())
		expected[o.Key] = o.Version(0)
	}
	for range 2 {
		var progress int
		bids, err := read.ReadBids(sources("tender_id,lot_id,date,estimate,buyer,bidder_id,amount,winner\n"+strings.Join(rows, "\n")),
			read.Options{Progress: func(rows int) { progress = rows }})
		testenv.Must(t, err)
		want(t, []int{bids.Len(), progress}, []int{len(expected), len(rows)})
		var readers sync.WaitGroup
		for half := range 2 {
			readers.Go(func() {
				var o tender.Opening
				for i := half; i < bids.Len(); i += 2 {
					if position := bids.Opening(i, &o); o.Version(position) != expected[o.Key] {
						t.Errorf("tender %v differs from what was written", o.Key)
						return
					}
				}
			})
		}
		readers.Wait()
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
}

func TestTheReportSaysHowAFileWasUnderstood(t *testing.T) {
	var report read.Report
	mustRead(t, read.Options{Report: &report}, testenv.Gzip("Bids\nTender;Price;Date;\x1b[31mNote\na;1,5;25/03/2021;\n;;;\n"))
	want(t, report.String(), `file1: csv, in gzip, separated by semicolons, header in row 2; rows read: 1
  tender_id        from "Tender"
  amount           from "Price", decimal comma
  date             from "Date", date order dmy
  columns ignored: "\x1b[31mNote"
  shape: a row is one bid
  rows skipped: empty (1), title (1)
`)
	text, err := json.Marshal(report)
	wantText(t, fmt.Sprint(string(text), err), `"separator":";"`, `"field":"amount","decimal":"comma"`)
}

// The counts are those that the data's own description gives.
func TestThePublicBidsAreReadWhole(t *testing.T) {
	for name, expected := range map[string][]int{"swiss": {21231, 4344, 1376}, "okinawa": {13515, 1080, 159}, "turin": {20286, 278, 143},
		"ohio": {7004, 3754, 487}, "michigan": {25912, 7153, 0}} {
		var report read.Report
		bids, err := read.ReadBids(read.Files(testenv.Shared(t, "data/bids/"+name+".csv")), read.Options{Labels: true, Report: &report})
		testenv.Must(t, err)
		got := []int{0, bids.Len(), 0}
		for i, o := range openingsOf(bids) {
			got[0] += len(o.Bids)
			if bids.Label(i) == tender.Collusive {
				got[2]++
			}
		}
		if !slices.Equal(got, expected) || report.Summary() != "" {
			t.Errorf("%s: got %v bids, tenders and collusive ones, want %v\n%s", name, got, expected, report.Summary())
		}
	}
}
