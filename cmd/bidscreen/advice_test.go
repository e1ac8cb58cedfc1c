package main

import (
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestATroubleWithAFileNamesTheOptionThatMendsIt(t *testing.T) {
	const header = "tender_id,amount\n"
	const release = `{"ocid": "a", "tag": ["tender"], "bids": {"details": [{"id": "1", "value": {"amount": "1.234"}}]}}`
	for _, c := range []struct{ file, options, says string }{
		{header + "a,1.234\n", "", "no other value settles it; say which with --decimal point or --decimal comma"},
		{release, "", `"1.234" is ambiguous; say which is the decimal mark with --decimal point`},
		{"tender_id,amount,date\na,1,03/04/2020\n", "", "do not settle it; say which with --date-order dmy, mdy or ymd"},
		{header + "caf\xe9,1\n", "", "is not UTF-8; name its encoding, such as --encoding windows-1252"},
		{"a,b\n1,2\n", "", "name yours with --column tender_id=HEADER --column amount=HEADER"},
		{"tender_id,price,value\na,1,2\n", "", "could both be amount; choose with --column amount=HEADER"},
		{"tender_id,amount,winner\na,1,maybe\n", "", "(--column winner= leaves the column unread)"},
		{"tender_id,amount,estimate\na,1,5\na,2,6\n", "", "name their column with --column lot_id=HEADER"},
		{header, "--column date=Fecha", "--column date=Fecha names no column"},
		{header, "--column amuont=x", `--column takes FIELD=HEADER, and "amuont" is not a field`},
		{header, "--decimal dot", `--decimal is point or comma, not "dot"`},
		{header, "--date-order dym", `--date-order is dmy, mdy or ymd, not "dym"`},
		{header, "--encoding klingon", `--encoding "klingon" is not known`},
		{header, "--market " + strings.Repeat("m", 2000), "--market: has 2000 bytes"},
	} {
		stdout, stderr, _ := call(t, append([]string{"check", write(t, "file", c.file)}, strings.Fields(c.options)...)...)
		if !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%q lacks %q", stdout+stderr, c.says)
		}
	}
	_, err := read.ReadAwards(read.Files(write(t, "file", "tender_id,winner_id,estimate\na,A,lots\n")), read.Options{})
	if got := withAdvice(err); !strings.Contains(got, "(rows that cannot be read: 1; `bidscreen check` lists them, and --skip-bad-rows goes on") {
		t.Errorf("got %q", got)
	}
}

func TestAnEventThatLacksItsSchemaNamesTheOptionOnce(t *testing.T) {
	for value, option := range map[string]string{"\xc3\x0112345678": "--writer-schema", "\x00\x00\x00\x00\x07abc": "--schema-registry"} {
		reason := withAdvice(wire.Openings.Decode(t.Context(), &wire.Codec{}, []byte(value), new(tender.Opening)))
		if strings.Count(reason, option) != 1 || adviseOnEvent(reason) != reason {
			t.Errorf("got %q, and then %q", reason, adviseOnEvent(reason))
		}
	}
}
