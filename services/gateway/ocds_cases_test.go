package gateway

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// What each case gives as a file is tested where OCDS is read.
func TestEachCasePostedReleaseByReleaseGivesWhatItsFileGives(t *testing.T) {
	c, bus := openClient(t)
	paths, _ := filepath.Glob("../../internal/read/testdata/cases/*.json*")
	want := map[string]string{}
	for _, path := range paths {
		market := filepath.Base(path)
		for line := range strings.Lines(testenv.Read(t, path)) {
			c.must("/v1/ocds?market="+market, line)
		}
		bids, err := read.ReadBids(read.Files(path), read.Options{Market: market})
		testenv.Must(t, err)
		for i := range bids.Len() {
			var o tender.Opening
			bids.Opening(i, &o)
			want[wire.Openings.Key(&o)] = string(wire.Openings.AppendJSON(nil, &o))
		}
	}
	if len(paths) < 14 || len(want) != len(paths) {
		t.Fatalf("%d cases have %d tenders", len(paths), len(want))
	}
	got := last(t, bus, wire.Openings)
	for key, opening := range want {
		if got[key] != opening {
			t.Errorf("got  %s\nwant %s", got[key], opening)
		}
		delete(got, key)
	}
	for _, superseded := range got {
		testenv.Contains(t, superseded, `"cancelled"`)
	}
}

func TestAPartysDetailsAreSentCorrectedAndWithdrawnAsLinks(t *testing.T) {
	c, bus := openClient(t)
	party := func(day int, details string) string {
		return release(day, "tenderUpdate", `"parties": [{"id": "A", "name": "Alder", "roles": ["tenderer"], `+details+`}]`)
	}
	c.must("/v1/ocds", announced+party(2, `"address": {"streetAddress": "3 Mill Lane"}, "contactPoint": {"email": "a@a.example", "telephone": "0113 496 0001"}`))
	c.must("/v1/ocds", party(3, `"address": {"streetAddress": "4 Mill Lane"}, "contactPoint": {"email": null}`))
	var got []string
	for _, link := range kafkatest.All(t, bus, wire.Links) {
		got = append(got, fmt.Sprintf("%s, %s: %s %v", link.BidderID, link.Source, link.Detail, link.Withdrawn))
	}
	slices.Sort(got)
	want := []string{
		"Alder, ocds-1 address: 3 Mill Lane false", "Alder, ocds-1 address: 4 Mill Lane false",
		"Alder, ocds-1 email:  true", "Alder, ocds-1 email: a@a.example false", "Alder, ocds-1 telephone: 0113 496 0001 false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
