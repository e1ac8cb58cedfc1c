package read_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

const clean = `tender_id,date,bidder_id,amount,winner
007,2021-03-25,Müller,1250.5,1
7,2021-04-02,Müller,90,0
007,2021-03-25,=B,1234567,0
`

func workbook(t *testing.T, sheets map[string][][]any, dress func(*excelize.File)) string {
	t.Helper()
	f := excelize.NewFile()
	var err error
	for name, rows := range sheets {
		_, err = f.NewSheet(name)
		for i := range rows {
			err = errors.Join(err, f.SetSheetRow(name, fmt.Sprintf("A%d", i+1), &rows[i]))
		}
	}
	if dress != nil {
		dress(f)
	}
	b, failure := f.WriteToBuffer()
	testenv.Must(t, errors.Join(err, failure))
	return b.String()
}

func TestEveryFormOfAFileGivesTheSameOpenings(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	march, april := time.Date(2021, 3, 25, 0, 0, 0, 0, time.UTC), time.Date(2021, 4, 2, 15, 0, 0, 0, time.UTC)
	forms := map[string]struct {
		text string
		o    read.Options
	}{
		"gzip":                {text: testenv.Gzip(clean)},
		"mark and CRLF":       {text: "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"CR":                  {text: strings.ReplaceAll(clean, "\n", "\r")},
		"UTF-16 and tabs":     {text: utf16},
		"windows-1252":        {strings.ReplaceAll(clean, "ü", "\xfc"), read.Options{Encoding: "windows-1252"}},
		"decomposed accents":  {text: strings.Replace(clean, "ü", "u\u0308", 1)},
		"trailing separators": {text: strings.Replace(strings.ReplaceAll(clean, "\n", ",\n"), "winner,", "winner", 1)},
		"guarded cells":       {text: strings.NewReplacer("=B", "'=B", "007", `"=""007"""`).Replace(clean)},
		"Swiss report": {text: "Offerten \"2021\n\nTender;Opening Date;Vendor;Bid value (CHF);Won;Remarks\n;;;CHF;;\n" +
			"007;25.03.2021;Müller;1’250,50;ja;5\" pipe\n;;;;;\n7;02.04.2021; \"Müller\" ;90,–;nein;\n" +
			"Tender;Opening Date;Vendor;Bid value (CHF);Won;Remarks\n007;25.03.2021;=B;1'234'567;;\nTotal;;;1'235'907,50;;\n"},
		"American": {text: "TENDER NO.|Date|Bidder|Bid Amount|Is winner\n007|3/25/21 2:00 PM|Müller|1,250.50|Yes\n7|4/2/21|Müller|90|No\n007|March 25th, 2021|=B|1,234,567|No\n"},
		"own headers": {strings.Replace(clean, "bidder_id,amount", "Oferente,Importe", 1),
			read.Options{Columns: map[string]string{"amount": "importe", "bidder_id": "Oferente"}}},
		"JSON rows": {text: `{"count":3,"data":[{"tender_id":"007","date":"2021-03-25T23:30:00-05:00","bidder":{"id":"Müller"},"amount":1250.5,"winner":true},
			{"Tender ID":7,"date":"2021-04-02","bidder":{"id":"Müller"},"amount":"90"},{"tender_id":"007","bidder":{"id":"=B"},"amount":1.234567e6}]}`},
		"events": {text: `{"bids":[{"bidder_id":"=B","amount":1234567},{"bidder_id":"Müller","amount":1250.5,"winner":true}],"tender_id":"007","date":"2021-03-25"}
			{"tender_id":"7","revision":null,"date":"2021-04-02","bids":[{"bidder_id":"Müller","amount":90,"members":null}]}`},
		"xlsx": {text: workbook(t, map[string][][]any{"Notes": {{"Read me"}}, "Bids": {{"Bids of 2021"}, {}, {"Tender", "Date", "Vendor", "Price", "Winner"},
			{7, march, "Müller", 1250.5, true}, {nil, march, "=B", 1234567, false}, {7, april, "Müller", "90"}}},
			func(f *excelize.File) {
				padded, _ := f.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
				_ = f.SetCellStyle("Bids", "A4", "A4", padded)
				_ = f.MergeCell("Bids", "A4", "A5")
			})},
	}
	expected := mustRead(t, read.Options{}, clean)
	want(t, brief(expected), "007: Müller=1250.5* =B=1.234567e+06; 7: Müller=90")
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			source := read.Source{Name: name, Reader: iotest.OneByteReader(strings.NewReader(form.text))}
			bids, err := read.ReadBids([]read.Source{source}, form.o)
			testenv.Must(t, err)
			want(t, fmt.Sprintf("%#v", openingsOf(bids)), fmt.Sprintf("%#v", expected))
		})
	}
}

func TestWhatCannotBeReadIsRefusedWithItsPlaceAndRemedy(t *testing.T) {
	const header = "tender_id,amount\n"
	rows := [][]any{{"tender_id", "amount"}, {"a", 1}}
	cases := map[string]struct {
		text  string
		o     read.Options
		parts []string
	}{
		"ambiguous number": {text: header + "a,950\na,1.234\n", parts: []string{`file1, row 3, column "amount": "1.234" is ambiguous`, trouble(input.DecimalUnclear)}},
		"both marks":       {text: "tender_id;amount\na;1,5\na;1.5\n", parts: []string{`row 2, column "amount": "1,5"`, `"1.5" in row 3`, trouble(input.DecimalUnclear)}},
		"ambiguous date":   {text: "tender_id,amount,date\na,1,03/04/2020\n", parts: []string{`row 2, column "date": "03/04/2020"`, trouble(input.DateOrderUnclear)}},
		"both orders":      {text: "tender_id,amount,date\na,1,13/04/2020\nb,1,04/13/2020\n", parts: []string{"another order", trouble(input.DateOrderUnclear)}},
		"missing column":   {text: "Title\ntender_id,Importe\na,1\n", parts: []string{"row 2", `"tender_id", "Importe"`, trouble(input.ColumnsMissing, "amount")}},
		"rival columns":    {text: "tender_id,price,value\na,1,2\n", parts: []string{`"price" and "value"`, trouble(input.ColumnUnclear, "amount")}},
		"wrong header":     {header, read.Options{Columns: map[string]string{"date": "Fecha"}}, []string{"date=Fecha names no column", trouble(input.HeaderNotFound)}},
		"wrong field":      {header, read.Options{Columns: map[string]string{"amuont": "x"}}, []string{`"amuont" is not a field`}},
		"wrong decimal":    {header, read.Options{Decimal: "dot"}, []string{"is point or comma", trouble(input.DecimalInvalid)}},
		"wrong encoding":   {header, read.Options{Encoding: "klingon"}, []string{`encoding "klingon"`, trouble(input.EncodingInvalid)}},
		"Latin-1":          {text: header + "caf\xe9,1\n", parts: []string{`row 2, column "tender_id"`, trouble(input.EncodingUnclear)}},
		"Latin-1 JSON":     {text: "{\"tender_id\":\"caf\xe9\",\"amount\":1}", parts: []string{trouble(input.EncodingUnclear)}},
		"bare UTF-16":      {text: "t\x00,\x00a\x00\n\x00", parts: []string{trouble(input.EncodingUnclear)}},
		"no tender id":     {header + "a,1\n,2\n", read.Options{SkipBadRows: true}, []string{`row 3, column "tender_id"`, "empty"}},
		"rounded id":       {text: header + "1.23457E+11,1\n", parts: []string{"row 2", "rounded"}},
		"open quote":       {text: header + "a,1\n\"b,2\nc,3\n\"d\",4\n", parts: []string{"row 3", "quotation mark"}},
		"shifted key":      {text: "bidder,tender_id,amount\nA, Inc.,a,1\n", parts: []string{"row 2", "the header has 3 cells and the row 4"}},
		"bad revision":     {text: "tender_id,amount,revision\na,1,-1\n", parts: []string{`row 2, column "revision"`}},
		"bad label":        {"tender_id,amount,label\na,1,maybe\n", read.Options{Labels: true}, []string{`row 2, column "label": "maybe"`}},
		"empty":            {text: "\n\n", parts: []string{"file1: the file is empty"}},
		"broken JSON":      {text: `{"tender_id":"a","amount":1}` + "\n" + `{"tender_id":"a","amount":1,}`, parts: []string{"line 2", `unexpected "}"`}},
		"cut JSON":         {text: `[{"tender_id":"a","amount":1}`, parts: []string{"cut short"}},
		"cut gzip":         {text: testenv.Gzip(clean)[:60], parts: []string{"gzip data is damaged or cut short"}},
		"old workbook":     {text: "\xd0\xcf\x11\xe0", parts: []string{".xls"}},
		"two sheets":       {text: workbook(t, map[string][][]any{"2020": rows, "2021": rows}, nil), parts: []string{`"2020"`, `"2021"`, trouble(input.SheetUnclear)}},
		"no such sheet":    {workbook(t, map[string][][]any{"2020": rows}, nil), read.Options{Sheet: "1999"}, []string{`no sheet "1999"`, `"2020"`}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			_, err := read.ReadBids(sources(c.text), c.o)
			wantText(t, naming.On(err), c.parts...)
		})
	}
}

func TestAColumnSettlesItsSpelling(t *testing.T) {
	for _, c := range []struct{ cells, decimal, expected string }{
		{"0.1164 0.129 0.155", "", "a: =0.1164 =0.129 =0.155"},
		{"1.234 12.5", "", "a: =1.234 =12.5"},
		{"1.234 12,5", "", "a: =12.5 =1234"},
		{"1.234 1.234.567", "", "a: =1234 =1.234567e+06"},
		{"1.234", "point", "a: =1.234"},
		{"1.234 2.5", "comma", "a: =NaN! =1234"},
		{"1.5 2.5 3.5 4,5", "", "a: =NaN! =1.5 =2.5 =3.5"},
	} {
		text := "tender_id;amount\na;" + strings.ReplaceAll(c.cells, " ", "\na;")
		want(t, brief(mustRead(t, read.Options{Decimal: c.decimal}, text)), c.expected)
	}
	want(t, mustRead(t, read.Options{}, "tender_id;amount;estimate\na;12,5;1.234\n")[0].Estimate, 1234)
	want(t, mustRead(t, read.Options{DateOrder: "mdy"}, "tender_id,amount,date\na,1,03/04/2020\n")[0].Date, "2020-03-04")
}

func TestTypedNumbersAreNeverAmbiguous(t *testing.T) {
	book := workbook(t, map[string][][]any{"A": {{"tender_id", "amount"}, {"a", 1.234}, {"a", 2.345}}, "B": {{"tender_id", "amount"}, {"b", "1.234"}}},
		func(f *excelize.File) {
			for cell, format := range map[string]string{"B2": `#,##0.00\ [$€-407]`, "B3": `"CHF"\ 0.00`} {
				style, _ := f.NewStyle(&excelize.Style{CustomNumFmt: &format})
				_ = f.SetCellStyle("A", cell, cell, style)
			}
		})
	want(t, brief(mustRead(t, read.Options{Sheet: "a"}, book)), "a: =1.234EUR =2.345")
	_, err := read.ReadBids(sources(book), read.Options{Sheet: "B"})
	wantText(t, err, "ambiguous")
	want(t, brief(mustRead(t, read.Options{}, `{"tender_id":12345678901234567890,"amount":1.234}`)), "12345678901234567890: =1.234")
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (n int, err error) {
	for n < len(p) {
		copied := copy(p[n:], e.text[e.at:])
		n, e.at = n+copied, (e.at+copied)%len(e.text)
	}
	return n, nil
}

func TestEndlessInputIsRefusedAtALimit(t *testing.T) {
	testenv.Slow(t, "reads up to each limit")
	const header = "tender_id,amount\n"
	for _, c := range []struct {
		start, repeated string
		maxBytes        int64
		what            string
	}{
		{header, "a,1\nb,1\nc,1\n", 1 << 20, "size of the input"},
		{header, "a,1\n", 0, "rows with one tender id"},
		{header, "a,1\nb,2\n", 0, "rows with one tender id"},
		{`{"tender_id":"a","bids":[`, `{"amount":1},`, 0, "rows with one tender id"},
		{`{"tender_id":"a","bids":[{"items":[`, `{},`, 0, "rows with one tender id"},
		{header + "a,", "1111", 0, "length of the row"},
		{header + `a,"`, "1\n", 0, "length of the row"},
		{header + strings.Repeat("a", 70_000) + ",1\n", "\n", 0, "length of the value"},
		{`{"tender_id":"`, "aaaa", 0, "length of a JSON value"},
		{`{"`, "aaaa", 0, "length of a JSON value"},
		{`{"note":`, "[", 0, "nesting"},
		{``, `{"releases":[`, 0, "nesting"},
		{``, `{"data":[`, 0, "nesting"},
		{testenv.Gzip(`{"note":"`), testenv.Gzip(strings.Repeat("a", 1<<20)), 0, "growth of the compressed data"},
		{"PK\x03\x04", "aaaa", 1 << 20, "size of the input"},
	} {
		reader := io.MultiReader(strings.NewReader(c.start), &endless{text: c.repeated})
		_, err := read.ReadBids([]read.Source{{Name: "upload", Reader: reader}}, read.Options{MaxBytes: c.maxBytes})
		if limit, ok := errors.AsType[*input.LimitError](err); !ok || !strings.Contains(limit.What, c.what) {
			t.Errorf("%.30q: got %.200v, want the limit on the %s", c.start+c.repeated, err, c.what)
		}
	}
}
