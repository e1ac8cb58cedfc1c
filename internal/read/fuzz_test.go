package read_test

import (
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// readAnything holds every kind of reading to what it promises, whatever the input.
func readAnything(t *testing.T, text string) {
	o := read.Options{Labels: true, SkipBadRows: true, Report: &read.Report{}}
	if bids, err := read.ReadBids(sources(text), o); err == nil {
		seen := map[tender.Key]bool{}
		for i, opening := range openingsOf(bids) {
			version := opening.Version(0)
			if err := opening.Normalize(); err != nil || opening.Version(0) != version || seen[opening.Key] {
				t.Errorf("%+v is not normalized, or comes twice: %v", opening, err)
			}
			seen[opening.Key] = true
			if bids.Members(i) < len(bids.MemberIDs(i)) {
				t.Errorf("%v has more member ids than members", opening.Key)
			}
		}
		if a := o.Report.OCDS; a != nil && a.Bids != a.Kept+a.Revised+a.Rejected {
			t.Errorf("bids are not accounted for: %+v", a)
		}
	}
	awards, _ := read.ReadAwards(sources(text), o)
	for _, award := range awards {
		if err := award.Normalize(); err != nil {
			t.Error(err)
		}
	}
	companies, _ := read.ReadCompanies(sources(text), o)
	for _, company := range companies {
		if err := company.Normalize(); err != nil {
			t.Error(err)
		}
	}
	_, _ = read.ReadNotices(sources(text), o)
	_, _ = read.ReadVerdicts(sources(text), o)
}

func FuzzTables(f *testing.F) {
	f.Add(clean)
	f.Add("Title\r\nTender;Lot;Price;Status;revision;currency;label;company;winner\r\n\"a\" ;1;1.234,5 €;withdrawn;1;EUR;collusive;5\" x;1\r\n# end\n")
	f.Add(`[{"tender_id":1,"market":"m","bids":[{"amount":"1,5","members":["a"],"bidder":{"id":2}}]},{"company_id":"c","accounts":[{"year":1,"ebit":2}]}]`)
	f.Fuzz(readAnything)
}

func FuzzOCDS(f *testing.F) {
	a := release("a", `,"date":"2021-01-01","parties":[{"id":1,"name":"A","roles":["supplier"]}],"tender":{"status":null,"lots":[{"id":1},{"id":2}]},
		"awards":[{"id":1,"relatedBid":"1","suppliers":[{"id":1}]}]`, offer("1", "A", `"1,5"`, `,"relatedLots":[1,2]`), offer("2", "B", 2, `,"relatedLot":1`))
	f.Add(a + a)
	f.Add(`{"records":[{"ocid":"a","releases":[{"url":"u"}],"compiledRelease":` + a + `}]}`)
	f.Fuzz(readAnything)
}
