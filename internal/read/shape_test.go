package read_test

import (
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The layouts are invented, with the words that road authorities use. In each, Alder bids 10 × 30 + 700 and Birch 10 × 35 + 750.
func TestTabulationsOfItemsAreSummed(t *testing.T) {
	const both = "P1: Alder=1000 Birch=1100"
	for name, c := range map[string]struct{ text, expected string }{
		"the bid's total on each row": {`Project ID,Bid Item Sequence Number,Bid Code,Bid Item Description,Bid Item Quantity,Bid Item Unit Price Amount,Vendor Name,Bid Total Amount,Sealed Engineer's Estimate
P1,1,100-6002,PREP ROW,10,30,Alder,1000,990
P1,2,500-6001,MOBILIZATION,1,700,Alder,1000,990
P1,1,100-6002,PREP ROW,10,35,Birch,1100,990
P1,2,500-6001,MOBILIZATION,1,750,Birch,1100,990
`, "P1 ~990: Alder=1000 Birch=1100"},
		"the bid's total on its first row": {`Project ID,Item,Qty,Unit Price,Bidder,Bid Total
P1,1,10,30,Alder,1000
P1,2,1,700,Alder,
P1,1,10,35,Birch,1100
P1,2,1,750,Birch,
`, both},
		"totals with no unit prices": {"Project ID,Item,Bidder,Bid Total\nP1,1,Alder,1000\nP1,2,Alder,1000\nP1,1,Birch,1100\nP1,2,Birch,1100\n", both},
		"an extension beside the total": {`Project No,Ref No,Item No,Description,Unit,Quantity,Contractor,Unit Price,Extension,Total Bid
P1,1,203E1,EXCAVATION,CY,10,Alder,$30.00,$300.00,"$1,000.00"
P1,2,624E1,MOBILIZATION,LS,1,Alder,$700.00,$700.00,"$1,000.00"
P1,1,203E1,EXCAVATION,CY,10,Birch,$35.00,$350.00,"$1,100.00"
P1,2,624E1,MOBILIZATION,LS,1,Birch,$750.00,$750.00,"$1,100.00"
`, both},
		"unit prices only": {`Contract ID,Pay Item,Quantity,Bidder Name,Unit Price
P1,105-06845,10.000,Alder,30.00
P1,110-01001,1.000,Alder,700.00
P1,105-06845,10.000,Birch,35.00
P1,110-01001,1.000,Birch,750.00
`, both},
		"an item stated once, above its bidders": {`Contract No,Item No,Description,Quantity,Bidder,Unit Price,Amount
P1,10,Excavation,10,ODOT Estimate,29,290
P1,,,,Alder,30,300
P1,,,,Birch,35,350
P1,20,Mobilization,1,ODOT Estimate,700,700
P1,,,,Alder,700,700
P1,,,,Birch,750,750
`, "P1 ~990: Alder=1000 Birch=1100"},
		"a bidder stated once, above its items": {"Contract No,Bidder,Item,Amount\nP1,Alder,a,300\n,,b,700\n,Birch,a,350\n,,b,750\n", both},
		"headings and totals among the items": {`Contract No,Bidder,Description,Qty,Bid Price,Bid Amount
P1,,SECTION 1,,,
P1,Alder,Excavation,10,30,300
P1,Alder,Section 1 Total,,,300
P1,Alder,Mobilization,1,700,700
P1,Alder,Total Bid,,,1000
P1,Birch,Excavation,10,35,350
P1,Birch,Mobilization,1,750,750
P1,Birch,,,,1100
`, both},
		"alternates": {`Contract No,Bidder,Item,Alternate,Amount
P1,Alder,asphalt,A1,300
P1,Alder,concrete,A2,
P1,Alder,base,,700
P1,Birch,asphalt,A1,N/A
P1,Birch,concrete,A2,350
P1,Birch,base,,750
`, both},
		"an estimate for each item": {"Contract No,Bidder,Item,Engineer's Estimate,Amount\nP1,Alder,a,29,300\nP1,Alder,b,700,700\nP1,Birch,a,29,350\nP1,Birch,b,700,750\n", both},
		"one line in two sections":  {"Contract No,Bidder,Item,Amount\nP1,Alder,a,150\nP1,Alder,a,150\nP1,Alder,b,700\nP1,Birch,a,175\nP1,Birch,a,175\nP1,Birch,b,750\n", both},
		"one row copied":            {"Contract No,Bidder,Item,Amount\nP1,Alder,a,300\nP1,Alder,a,300\nP1,Alder,b,700\nP1,Birch,a,350\nP1,Birch,b,750\n", both},
		"a bid that lacks an item": {"Contract No,Bidder,Item,Amount\nP1,Alder,a,No bid\nP1,Alder,b,700\nP1,Birch,a,350\nP1,Birch,b,750\n",
			"P1: Alder=700 Birch=1100 [the bidders priced different items, so their totals cannot be compared]"},
	} {
		t.Run(name, func(t *testing.T) {
			var report read.Report
			want(t, screened(mustRead(t, read.Options{Report: &report}, c.text)), c.expected)
			want(t, report.Summary(), "")
			want(t, screened(mustRead(t, read.Options{}, twice(c.text))), c.expected)
		})
	}
}

func TestUnitPricesAreKept(t *testing.T) {
	o := mustRead(t, read.Options{}, "tender_id,bidder_id,item,unit,quantity,unit_price\nT,A,b,LS,1,700\nT,A,a,m2,10,0.3\nT,B,a,m2,10,0.5\nT,B,b,LS,1,750\n")[0]
	want(t, o.Bids[0].Items, "[{a m2 10 0.3 3} {b LS 1 700 700}]")
}

func TestColumnsForEachBidderAreReadOnRequest(t *testing.T) {
	for text, expected := range map[string]string{
		"Tender,Date,Estimate,Alder,Birch,Notes,Winner\nT1,2024-03-01,99,100,110,late,Birch\nT2,2024-03-02,,-,200,,\nTotal,,,100,310,,\n": "T1 ~99: Alder=100 Birch=110; T2: Birch=200 [only one bid]",
		"Tender,Bid 1,Bid 2,Bid 3\nT1,100,110,\nT2,5,6,7\n":                                  "T1: =100 =110; T2: =5 =6 =7",
		"Tender,Bidder 1,Amount 1,Bidder 2,Amount 2\nT1,Alder,100,Birch,110\n":               "T1: Alder=100 Birch=110",
		"Tender,Item,Qty,Alder Unit Price,Birch Unit Price\nT1,a,10,30,35\nT1,b,1,700,750\n": "T1: Alder=1000 Birch=1100",
		`Bid tabulation
,,,Engineer's Estimate,,Alder,,Birch,
Item No,Description,Quantity,Unit Price,Amount,Unit Price,Amount,Unit Price,Amount
1,Excavation,10,29,290,30,300,35,350
2,Mobilization,1,700,700,700,700,750,750
,Total,,,990,,1000,,1100
`: "file1 ~990: Alder=1000 Birch=1100",
	} {
		want(t, troubleOf(t, read.Options{}, text).MayBeWide, true)
		want(t, screened(mustRead(t, read.Options{Shape: read.ShapeWide}, text)), expected)
	}
	want(t, brief(mustRead(t, read.Options{Shape: read.ShapeWide}, "Tender,Alder,Birch,Winner\nT1,100,110,BIRCH\n")), "T1: Alder=100 Birch=110*")
	want(t, troubleOf(t, read.Options{Shape: read.ShapeWide}, "Tender,Item,Qty,Alder,Birch\nT1,a,10,30,35\n").Fields, "[quantity]")
}

func TestAShapeInDoubtStopsUntilASettingSettlesIt(t *testing.T) {
	const rows = "tender_id,part,bidder,amount\nT,x,A,300\nT,y,A,700\nT,x,B,350\nT,y,B,750\n"
	want(t, troubleOf(t, read.Options{}, rows).Trouble, input.ShapeUnclear)
	want(t, troubleOf(t, read.Options{Shape: "tall"}, rows).Trouble, input.ShapeInvalid)
	for expected, options := range map[string]read.Options{
		"T: A=1000 B=1100":                   {Shape: read.ShapeItems},
		"T: A=300 B=350":                     {Shape: read.ShapeVariants},
		"T/x: A=300 B=350; T/y: A=700 B=750": {Columns: map[string]string{"lot_id": "part"}},
	} {
		want(t, screened(mustRead(t, options, rows)), expected)
	}
	want(t, screened(mustRead(t, read.Options{Columns: map[string]string{"item": "part"}}, rows)), "T: A=1000 B=1100")
	wantText(t, screened(mustRead(t, read.Options{Shape: read.ShapeBids}, rows)), "[at least half of the bidders have several amounts")

	const prices = "tender_id,item,quantity,bidder,Bid Price\nT,x,10,A,30\nT,y,1,A,700\nT,x,10,B,35\nT,y,1,B,750\n"
	want(t, troubleOf(t, read.Options{}, prices).Trouble, input.PriceUnclear)
	want(t, screened(mustRead(t, read.Options{Columns: map[string]string{"unit_price": "Bid Price"}}, prices)), "T: A=1000 B=1100")
	want(t, screened(mustRead(t, read.Options{Columns: map[string]string{"amount": "Bid Price"}}, prices)), "T: A=730 B=785")
}

func TestRowsAreTakenForWhatTheyAre(t *testing.T) {
	const twoTenders = "T: [the rows look like two tenders with one id]"
	for text, expected := range map[string]string{
		// Columns that only share a name with those about rows.
		"tender_id,item,bidder,amount\nT,1,A,5\nT,2,B,6\nT,3,C,7\n":                         "T: A=5 B=6 C=7",
		"tender_id,item,quantity,bidder,price\nT,salt,90,A,5\nT,salt,90,B,6\n":              "T: A=5 B=6",
		"tender_id,round,bidder,amount\nT,spring,A,5\nT,spring,B,6\n":                       "T: A=5 B=6",
		"tender_id,Bid No,bidder,amount\nT,77,A,5\nT,77,B,5\n":                              "T: A=5 B=5",
		"tender_id,item,bidder,amount\nT,1,A,5\nT,2,,6\nT,3,,7\n":                           "T: A=5 =6 =7",
		"tender_id,lot,bidder,amount\nT,1,A,5\nT,2,A,6\nT,,A,9\nT,1,B,6\nT,2,B,7\nT,,B,8\n": "T/1: A=5 B=6; T/2: A=6 B=7; T: B=8 A=9",
		"tender_id,lot,bidder,amount\nT,1,A,5\nT,1,B,6\nTotal,2,,11\n":                      "T/1: A=5 B=6",
		"tender_id,round,bidder,amount\nT,1.0E+00,A,5\nT,1.0,B,6\nT,2,A,4\nT,2,B,3\n":       "T: A=5 B=6",
		"tender_id,bidder,amount\nT,A,5\nT,B,6\nT,Total,18\nT\u00a0Total,,18\n":             "T: A=5 B=6",
		"tender_id,bid_id,amount\nT,,5\nT,2,6\nT,2,6\n":                                     "T: =5 =6",
		// One cell does not lose a tender.
		"tender_id,bidder,amount\nT,A,5\nT,B,6\nT,C,No bid\nT,D,Withdrawn\nT,E,辞退\nT,F,無効\n":    "T: A=5 B=6",
		"tender_id,bidder,amount,status\nT,A,5,\nT,B,6,\nT,C,,disqualified\nT,D,n/a,rejected\n": "T: A=5 B=6",
		"tender_id,bidder,amount\nT,NAT,5\nT,Nan,6\nT,NaN,7\nT,Total,8\n":                       "T: NAT=5 Nan=6 =7 Total=8",
		// Copies and spellings.
		"tender_id,amount\nT,5\nT,5\nT,6\nT,5\nT,5\nT,6\n":                                "T: =5 =5 =6",
		"tender_id,amount\nT,5\nT,5\nU,6\nU,6\n":                                          "T: =5 =5; U: =6 =6",
		"tender_id,bidder,amount\nT,Alder Paving Inc,5\nT,ALDER PAVING,6\nT,Birch Co,7\n": "T: Alder Paving Inc=5 Birch Co=7",
		"tender_id,bidder,amount\nT,Alder Inc,5\nT,Alder LLC,6\n":                         "T: Alder Inc=5 Alder LLC=6",
		// Ids.
		"tender_id,Bidder No,amount\nT,1,5\nT,2,6\nU,1,7\nU,2,8\nU,3,9\n":                                   "T: =5 =6; U: =7 =8 =9",
		"tender_id,bidder_id,bidder_name,amount\nT,5501,Alder,5\nU,5501,Oak Roads,6\nV,5501,Alder Co,7\n":   "T: 5501=5 [only one bid]; U: 5501=6 [only one bid]; V: 5501=7 [only one bid]",
		"tender_id,bidder_id,bidder_name,amount\nT,ไม่ระบุ,Alder,5\nU,ไม่ระบุ,Birch,6\nU,ไม่ระบุ,Cedar,7\n": "T: Alder=5 [only one bid]; U: Birch=6 Cedar=7",
		// Different tenders.
		"tender_id,buyer,bidder,amount\nT,Zug,A,5\nT,Bern,B,6\n":                                                   twoTenders,
		"tender_id,buyer,bidder,amount\nT,Zug,A,5\nT,ZUG,B,6\n":                                                    "T: A=5 B=6",
		"tender_id,date,bidder,amount\nT,2024-03-05,A,5\nT,2024-04-09,B,6\n":                                       twoTenders,
		"tender_id,Letting Date,bidder,amount\nT,2024-03-05,A,5\nT,2024-03-12,B,6\n":                               twoTenders,
		"tender_id,title,estimate,bidder,amount\nT,Road,5,A,5\nT,Bridge,60,B,60\n":                                 twoTenders,
		"tender_id,date,round,bidder,amount\nT,2024-03-05,1st,A,5\nT,2024-03-05,1st,B,6\nT,2024-05-05,Final,A,4\n": "T: A=5 B=6",
		// Amounts that are no prices.
		"tender_id,bidder,Bid (%)\nT,A,5\nT,B,6\n":                      "T: A=5 B=6 [the amounts are percentages, such as discounts, and not prices]",
		"tender_id,bidder,amount,VAT included\nT,A,5,yes\nT,B,6,no\n":   "T: A=5 B=6 [some amounts include VAT and others are without it]",
		"tender_id,bidder,amount\nT,A,999999\nT,B,999999\nT,C,990000\n": "T: C=990000 A=999999 B=999999",
	} {
		if got := screened(mustRead(t, read.Options{}, text)); got != expected {
			t.Errorf("got  %s\nwant %s\nfor\n%s", got, expected, text)
		}
	}
}

func TestADateOfOneNumberOrAnotherCalendar(t *testing.T) {
	for _, stamp := range []string{"2024031510", "202403151030", "20240315103059", "1710498600", "1710498600000"} {
		want(t, mustRead(t, read.Options{}, "tender_id,date,amount\nT,"+stamp+",5\n")[0].Date, "2024-03-15")
	}
	o := mustRead(t, read.Options{}, "tender_id,date,amount\nT,15/03/2566,5\n")[0]
	want(t, o.Date.Known(), false)
	wantText(t, o.Bids[0].Fault, `row 2, column "date"`, "another calendar")
}

func TestATenderWithTooManyItemsKeepsItsTotals(t *testing.T) {
	text := "tender_id,bidder,item,amount\n"
	for _, row := range []string{"A,a", "A,b", "B,a", "B,b"} {
		for _, letter := range "uvwxyz" {
			text += "T," + row + strings.Repeat(string(letter), tender.MaxItemBytes/20) + ",2\n"
		}
	}
	o := mustRead(t, read.Options{}, text)
	want(t, []any{screened(o), len(o[0].Bids[0].Items)}, "[T: A=24 B=24 0]")
}
