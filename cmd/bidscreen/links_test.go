package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

const nameVariants = "../../internal/read/testdata/cases/name-variants.csv"

func TestAlderIsOneFirmUnderAnySpelling(t *testing.T) {
	firms := cells(t, "firms", nameVariants)
	tenders := slices.Index(firms[0], "tenders")
	if len(firms) != 3 || firms[1][tenders] != "4" || firms[2][tenders] != "4" {
		t.Errorf("the firms are %q", firms)
	}
	dir := t.TempDir()
	for _, spelling := range []string{"ALDER PAVING, INC.", "alder paving"} {
		succeed(t, "firms", nameVariants, "--plot", spelling, "--out", filepath.Join(dir, "plot.svg"))
		succeed(t, "report", nameVariants, "--firm", spelling, "--out", filepath.Join(dir, "case.html"))
		testenv.Contains(t, testenv.Read(t, filepath.Join(dir, "case.html")), "4 tenders in which the firm bid", "Also known as", "Alder Paving Inc<")
	}
}

func TestALinksFileShowsInListsAndCaseFiles(t *testing.T) {
	bids := rotating(t, "a", "b", "c")
	links := write(t, "links.csv", "bidder_id,other_id,relation\na,b,Owner\na,c,owner\n")
	const tie = "a and b share an owner, and bid against each other in 40 tenders"
	testenv.Contains(t, succeed(t, "groups", bids, "--links", links), "group of one owner", tie)
	testenv.Contains(t, succeed(t, "firms", bids, "--links", links, "--format", "csv"), tie)
	page := filepath.Join(t.TempDir(), "case.html")
	succeed(t, "report", bids, "--links", links, "--out", page)
	testenv.Contains(t, testenv.Read(t, page), tie, `class="bond"`, "links from links.csv")
}

func TestScreenTellsOfRivalsAtOneOCDSAddressUntilALinkTakesThatBack(t *testing.T) {
	release := write(t, "release.json", `{"ocid": "ocds-1", "id": "1", "date": "2024-03-01T00:00:00Z", "tag": ["tender"], "tender": {"id": "t"},
		"parties": [
			{"id": "a", "name": "Ash", "roles": ["tenderer"], "address": {"streetAddress": "1 Mill Lane", "locality": "Leeds"}},
			{"id": "b", "name": "Elm", "roles": ["tenderer"], "address": {"streetAddress": "1 MILL LANE", "locality": "Leeds"}}],
		"bids": {"details": [
			{"id": "1", "status": "valid", "tenderers": [{"id": "a", "name": "Ash"}], "value": {"amount": 100, "currency": "GBP"}},
			{"id": "2", "status": "valid", "tenderers": [{"id": "b", "name": "Elm"}], "value": {"amount": 104, "currency": "GBP"}}]}}`)
	testenv.Contains(t, succeed(t, "screen", release, "--format", "csv"), "Ash and Elm share an address")
	links := write(t, "links.csv", "bidder_id,other_id,relation,withdrawn\nAsh,Elm,address,yes\n")
	if rows := succeed(t, "screen", release, "--links", links, "--format", "csv"); strings.Contains(rows, "share an address") {
		t.Errorf("got %s", rows)
	}
}

func TestABadLinkIsRefusedWithItsPlace(t *testing.T) {
	links := write(t, "links.csv", "bidder_id,other_id,relation\na,b,owner\na,c,cousin\n")
	_, stderr, status := call(t, "groups", rotating(t, "a", "b", "c"), "--links", links)
	if status == 0 || !strings.Contains(stderr, "links.csv") || !strings.Contains(stderr, "3") || !strings.Contains(stderr, `"cousin" is not one of`) {
		t.Errorf("it ended with %d and said %q", status, stderr)
	}
}
