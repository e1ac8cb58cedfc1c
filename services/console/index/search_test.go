package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// found lists the ids of the firms that a query finds, each with the other name that it was found by.
func found(t *testing.T, x *Index, query string) string {
	t.Helper()
	page, err := x.Search(report.KindFirm, query, "", 9)
	testenv.Must(t, err)
	var ids []string
	for _, e := range page.Entries {
		ids = append(ids, strings.TrimSpace(e.ID+" "+e.BidsAs))
	}
	return strings.Join(ids, ", ")
}

func TestSearchTakesANameAsPeopleTypeIt(t *testing.T) {
	x := open(t, "", "")
	putProfiles(t, x,
		profile("firm", "1", "Dan's Excavating, Inc."), profile("firm", "B-48/2", "Construcciones Núñez"), profile("firm", "3", "沖縄建設株式会社"),
		profile("firm", "4", "ΟΔΟΣ Τεχνική"), profile("firm", "933", "933"), profile("firm", "6", "Drogi Łódź"), profile("firm", "7", "Müller Straßenbau"),
		profile("firm", "8", "C. A. Hull Co., Inc."))
	for query, want := range map[string]string{
		"dans exc": "1", " EXCAVATING inc": "1", "nunez": "B-48/2", "b 48": "B-48/2", "建設": "3", "οδος": "4", "cavating": "", "%": "",
		"Firm 933": "933", "933": "933", "lodz": "6", "strassenbau": "7", "muller": "7", "Mueller": "7", "CA Hull": "8", "c.a. hull": "8",
	} {
		if got := found(t, x, query); got != want {
			t.Errorf("%q finds %q, not %q", query, got, want)
		}
	}
}

func TestSearchFindsEveryNameThatABidStillGives(t *testing.T) {
	x := open(t, "", "")
	bidding := func(id string, revision int64, bids ...tender.Bid) *tender.Score {
		s := &tender.Score{Market: "m", TenderID: id, Bids: bids}
		s.Version.Revision = revision
		return s
	}
	usual, second := tender.Bid{BidderID: "1", BidderName: "North Paving"}, tender.Bid{BidderID: "1", BidderName: "North Asphalt"}
	put(t, x, bidding("T1", 0, usual, tender.Bid{BidderID: "JV", BidderName: "Harbour Consortium", Members: []string{"1", "Quay Works"}}),
		bidding("T2", 0, second), bidding("T3", 0, second))
	putProfiles(t, x, profile("firm", "1", "North Paving"))
	expect := func(finds map[string]string) {
		t.Helper()
		for query, want := range finds {
			if got := found(t, x, query); got != want {
				t.Errorf("%q finds %q, not %q", query, got, want)
			}
		}
	}
	expect(map[string]string{"north": "1", "asphalt": "1 North Asphalt", "consortium": "JV Harbour Consortium", "quay": "Quay Works"})
	put(t, x, bidding("T1", 1, usual), bidding("T2", 1, usual))
	expect(map[string]string{"asphalt": "1 North Asphalt", "consortium": "", "quay": ""})
	put(t, x, bidding("T3", 1, usual))
	expect(map[string]string{"asphalt": "", "paving": "1"})
}

func TestSearchListsEachFirmOnceOverItsPages(t *testing.T) {
	x := open(t, "", "")
	var want []string
	for i := range 30 {
		id, name := fmt.Sprint(i), fmt.Sprint("Road ", i, " Roadworks")
		put(t, x, &tender.Score{Market: "m", TenderID: id, Bids: []tender.Bid{{BidderID: id, BidderName: name}}})
		putProfiles(t, x, profile("firm", id, name))
		want = append(want, report.FirmRef("m", id).Text())
	}
	got := walk(t, func(after string) (Page, error) { return x.Search(report.KindFirm, "road", after, 4) })
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("it finds %v", got)
	}
}

func putProfiles(t *testing.T, x *Index, profiles ...*tender.Profile) {
	t.Helper()
	testenv.Must(t, x.Write(t.Context(), func(b *Batch) {
		for _, p := range profiles {
			b.Profile(p, kafka.Record{})
		}
	}))
}
