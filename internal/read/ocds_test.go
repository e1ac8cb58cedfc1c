package read_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// offer writes a bid of a firm that is known by name. More holds further members.
func offer(id, firm string, amount any, more string) string {
	return fmt.Sprintf(`{"id":%q,"tenderers":[{"name":%q}],"value":{"amount":%v}%s}`, id, firm, amount, more)
}

func release(ocid, more string, bids ...string) string {
	return fmt.Sprintf(`{"bids":{"details":[%s]}%s,"ocid":%q}`, strings.Join(bids, ","), more, ocid)
}

func TestEveryWrappingOfOCDSIsRead(t *testing.T) {
	a, b := release("a", "", offer("1", "A", 1, "")), release("b", "", offer("1", "B", 2, ""))
	for name, text := range map[string]string{
		"lines":             a + "\n" + b,
		"array":             "[" + a + "," + b + "]",
		"release package":   `{"uri":"u","releases":[` + a + "," + b + `],"version":"1.1"}`,
		"lines of packages": `{"releases":[` + a + "]}\n" + `{"releases":[` + b + "]}",
		"record package": `{"records":[{"ocid":"a","releases":[{"url":"u"},` + b + `],"compiledRelease":` + a +
			`},{"ocid":"b","releases":[` + b + `]}]}`,
		"late ocid": release("a", `,"tender":{"description":"`+strings.Repeat("x", 300_000)+`"}`, offer("1", "A", 1, "")) + b,
	} {
		t.Run(name, func(t *testing.T) { want(t, brief(mustRead(t, read.Options{}, text)), "a: A=1; b: B=2") })
	}
	want(t, brief(mustRead(t, read.Options{}, `{"ocid":"flat","amount":1}`)), "flat: =1")
}

func TestOCDSAsPublishersWriteIt(t *testing.T) {
	const lots, lot1, lot2, both = `,"tender":{"lots":[{"id":1},{"id":2}]}`, `,"relatedLot":1`, `,"relatedLots":["2"]`, `,"relatedLots":[2,1]`
	for name, c := range map[string]struct{ text, expected string }{
		"numbers, strings and one object": {release("a", "", `{"id":1,"tenderers":{"id":5,"name":"A"},"value":{"amount":"1,250.50"}}`, offer("2", "B", `"1,300"`, "")),
			"a: A=1250.5 B=1300"},
		"statuses": {release("a", "", offer("1", "A", 1, `,"status":"Qualified"`), offer("2", "B", 2, `,"status":"not-qualified"`),
			offer("3", "C", 3, `,"status":"Retirada"`), offer("4", "D", 4, `,"status":"stage 2"`)), "a: A=1 B=2(disqualified) C=3(withdrawn) D=4(pending)"},
		"no amount, bad amount": {release("a", "", offer("1", "A", "null", ""), offer("2", "B", `"lots"`, ""), offer("3", "C", `"1.234"`, "")), "a: A=NaN B=NaN! C=NaN!"},
		"only tenderers":        {release("a", `,"tender":{"tenderers":[{"name":"A"},{"name":"B"}]},"awards":[{"suppliers":[{"name":"B"}]}]`), "a: B=NaN* A=NaN"},
		"consortium":            {release("a", "", `{"tenderers":[{"name":"B"},{"name":"A"}],"value":{"amount":1}}`), "a: A + B=1"},
		"lots": {release("a", lots+`,"awards":[{"status":"active","suppliers":[{"name":"A"}],"relatedLots":[{"lotId":2}]},{"relatedBid":"2"},
			{"status":"cancelled","relatedBid":"1"}]`, offer("1", "A", 1, lot1), offer("2", "B", 2, lot1), offer("3", "A", 3, lot2)), "a/1: A=1 B=2*; a/2: A=3*"},
		"award by amount":      {release("a", lots+`,"awards":[{"suppliers":[{"name":"A"}],"value":{"amount":3}}]`, offer("1", "A", 1, lot1), offer("2", "A", 3, lot2)), "a/1: A=1; a/2: A=3*"},
		"lots bid for as one":  {release("a", lots, offer("1", "A", 1, both), offer("2", "B", 2, both)), "a/1+2: A=1 B=2"},
		"one amount, two lots": {release("a", lots, offer("1", "A", 9, both), offer("2", "B", 2, lot1)), "a/1: A=NaN! B=2; a/2: A=NaN!"},
		"a bid with no lot":    {release("a", lots, offer("1", "A", 1, lot1), offer("2", "B", 2, "")), "a/1: A=1!; a: B=2!"},
		"no bid with a lot":    {release("a", lots, offer("1", "A", 1, ""), offer("2", "A", 50, "")), "a: A=1! A=50!"},
		"lot values": {`{"ocid":"a","tender":{"bids":[{"id":"1","tenderers":[{"name":"A"}],"lotValues":[{"relatedLot":"x","value":{"amount":1}},{"relatedLot":"y","value":{"amount":2}}]}]}}`,
			"a/x: A=1; a/y: A=2"},
		"cancelled lot":       {release("a", `,"tender":{"lots":[{"id":1},{"id":2,"status":"cancelled"}]}`, offer("1", "A", 1, lot1)), "a/1: A=1; a/2: cancelled"},
		"cancelled later":     {release("a", "", offer("1", "A", 1, "")) + `{"ocid":"a","tender":{"status":"cancelled"}}`, "a: cancelled A=1"},
		"only a cancellation": {`{"ocid":"a","tender":{"status":"cancelled"}}`, "a: cancelled"},
		"revised by date": {release("a", `,"date":"2021-03-02 08:00:00.1234567"`, `{"id":"1","value":{"amount":5}}`, `{"id":"2","value":null}`, offer("4", "D", 4, "")) +
			release("a", `,"date":"2021-03-01T10:00:00Z"`, offer("1", "A", 1, ""), offer("2", "B", 2, ""), offer("3", "C", 3, "")), "a: B=NaN C=3 D=4 A=5"},
		"repeated bid ids": {release("a", "", offer("1", "A", 1, ""), offer("1", "B", 2, "")) + release("a", "", offer("1", "A", 1, ""), offer("1", "B", 3, "")), "a: A=1 B=3"},
	} {
		t.Run(name, func(t *testing.T) {
			var report read.Report
			want(t, brief(mustRead(t, read.Options{Report: &report}, c.text)), c.expected)
			want(t, report.OCDS.Kept+report.OCDS.Revised, report.OCDS.Bids)
		})
	}
}

func TestALocalIDNeverMergesTwoFirms(t *testing.T) {
	by := func(reference string) string {
		return `{"id":"b","value":{"amount":1},"tenderers":[` + reference + `]}`
	}
	registered := func(local, number string) string {
		return fmt.Sprintf(`,"parties":[{"id":%q,"identifier":{"scheme":"GB-COH","id":%q}}]`, local, number)
	}
	crowd := strings.Repeat(`{"id":"0","name":"Other"},`, 40)
	for text, expected := range map[string]string{
		release("a", registered("1", "11"), by(`{"id":1}`)) + release("b", registered("1", "22"), by(`{"id":1}`)):         "a: GB-COH-11=1; b: GB-COH-22=1",
		release("a", registered("1", "11"), by(`{"id":1}`)) + release("b", registered("9", "11"), by(`{"id":9}`)):         "a: GB-COH-11=1; b: GB-COH-11=1",
		release("a", "", by(`{"id":"ORG-0001"}`)) + release("b", "", by(`{"id":"ORG-0001"}`)):                             "a: a/ORG-0001=1; b: b/ORG-0001=1",
		release("a", "", by(`{"id":"DO-RPE-null","name":"A"}`)) + release("b", "", by(`{"id":"DO-RPE-null","name":"B"}`)): "a: A=1; b: B=1",
		release("a", "", by(`{"identifier":{"scheme":"MD-IDNO","id":42}}`)):                                               "a: MD-IDNO-42=1",
		release("a", registered("", "11"), by(`{"id":"11"}`)):                                                             "a: GB-COH-11=1",
		release("a", registered("1", "11")) + release("a", "", by(`{"id":1}`)):                                            "a: GB-COH-11=1",
		release("a", registered("1", "11")) + release("a", "", by(`{"id":1,"name":"Renamed"}`)):                           "a: GB-COH-11=1",
		release("a", registered("1", "11"), by(`{"id":1}`)) + release("a", registered("1", "22")):                         "a: GB-COH-22=1",
		release("a", `,"parties":[{"id":1,"name":"Redacted"},{"id":2,"name":"Redacted"}]`, by(`{"id":2}`)):                "a: a/2=1",
		release("a", `,"parties":[{"id":1,"name":"A"},`+crowd+`{"id":2,"name":"B"}]`, by(`{"id":1}`)):                     "a: A=1",
	} {
		want(t, brief(mustRead(t, read.Options{}, text)), expected)
	}
}

func TestOCDSYieldsNoticesAwardsAndCompanies(t *testing.T) {
	text := release("a", `,"date":"2021-05-01","buyer":{"id":"b"},"parties":[{"id":"b","name":"Zug","address":{"region":"ZG"}},
		{"id":"s","name":"Acme","identifier":{"scheme":"CH-UID","id":"1"},"roles":["supplier"],"details":{"scale":"sme"}}],
		"tender":{"title":"Works","procurementMethod":"open","value":{"amount":100,"currency":"CHF"},"awardCriteria":"priceOnly",
			"tenderPeriod":{"startDate":"2021-03-01T00:00:00+01:00","endDate":"2021-04-01T00:00:00+02:00"},
			"items":[{"relatedLot":"1","classification":{"id":"45000000"}}],
			"lots":[{"id":"1","title":"Road","value":{"amount":60,"currency":"CHF"}},{"id":"2"}]},
		"awards":[{"id":"1","relatedBids":["1"],"value":{"amount":55}}]`,
		`{"id":"1","relatedLots":["1"],"tenderers":[{"id":"s"}],"value":{"amount":55,"currency":"CHF"}}`) + `{"ocid":"planned","planning":{}}`
	o := mustRead(t, read.Options{Market: "m"}, text)[0]
	want(t, []any{o.Key, o.Date, o.Currency, o.Estimate, o.AwardRule, o.Buyer, o.Title, o.Category, o.Region}, "[m|a|1 2021-04-01 CHF 60 lowest-price Zug Road 45000000 ZG]")
	notices, _ := read.ReadNotices(sources(text), read.Options{})
	want(t, []any{len(notices), notices[1].Date, notices[1].Title, notices[1].Procedure, notices[1].Estimate}, "[2 2021-03-01 Works open NaN]")
	awards, _ := read.ReadAwards(sources(text), read.Options{})
	want(t, []any{len(awards), awards[0].Key, awards[0].WinnerID, awards[0].WinnerName, awards[0].AwardAmount, awards[0].Offers}, "[1 default|a|1 CH-UID-1 Acme 55 1]")
	companies, _ := read.ReadCompanies(sources(text), read.Options{})
	want(t, []any{len(companies), companies[0].CompanyID, companies[0].SizeClass}, "[1 CH-UID-1 sme]")
}

func TestAReleaseThatCannotBePlacedIsCounted(t *testing.T) {
	text := `{"records":[{"ocid":"linked","releases":[{"url":"u"}]},{"releases":[` + release("", "", offer("1", "A", 1, "")) + `]}]}`
	_, err := read.ReadBids(sources(text), read.Options{})
	wantText(t, err, "file1, release 1: the record only links")
	var report read.Report
	mustRead(t, read.Options{Report: &report, SkipBadRows: true}, text)
	want(t, []int{report.Problems.Count, report.OCDS.Bids, report.OCDS.Rejected}, "[2 1 1]")
	wantText(t, report.Summary(), "release 2: the ocid is empty")
}

func TestLinesOfAnyLengthAreReadAndABrokenOneIsNamed(t *testing.T) {
	var lines []string
	for i := range 6000 {
		lines = append(lines, release(fmt.Sprint(i), "", offer("1", "A", i, "")))
	}
	lines[4000] = release("long", `,"note":"`+strings.Repeat("x", 600_000)+`"`, offer("1", "A", 1, ""))
	want(t, len(mustRead(t, read.Options{}, strings.Join(lines, "\r\n"))), len(lines))
	for _, broken := range []int{5999, 5000, 3500, 0} {
		lines[broken] = `{"ocid":"x","tag":[],}`
		_, err := read.ReadBids(sources(strings.Join(lines, "\n")), read.Options{})
		wantText(t, err, fmt.Sprintf("line %d: this is not valid JSON", broken+1))
	}
}

func TestIgnoredBytesTakeNoMemory(t *testing.T) {
	const ignored = 32 << 20
	reader := io.MultiReader(strings.NewReader(`{"ocid":"a","tender":{"description":"`), io.LimitReader(&endless{text: strings.Repeat("x", 4096)}, ignored),
		strings.NewReader(`"},"bids":{"details":[`+offer("1", "A", 1, "")+`]}}`))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	bids, err := read.ReadBids([]read.Source{{Name: "large", Reader: reader}}, read.Options{})
	runtime.ReadMemStats(&after)
	testenv.Must(t, err)
	want(t, brief(openingsOf(bids)), "a: A=1")
	if after.TotalAlloc-before.TotalAlloc > ignored/8 {
		t.Errorf("allocated %d bytes to pass over %d", after.TotalAlloc-before.TotalAlloc, ignored)
	}
}

func TestTheArmenianPackageIsReadWhole(t *testing.T) {
	var report read.Report
	bids, err := read.ReadBids(read.Files(testenv.Shared(t, "data/ocds/armenia-release-package.json")), read.Options{Report: &report})
	testenv.Must(t, err)
	held := 0
	for _, o := range openingsOf(bids) {
		held += len(o.Bids)
	}
	want(t, []int{held, report.Problems.Count}, "[36 0]")
	wantText(t, report.String(), "100 releases", "36 read = 36 kept", "not-qualified = disqualified (3), qualified = valid (33)")
}
