package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// queued lists the ids of the flags of one kind that pass a filter, in the order of the alphabet.
func queued(t *testing.T, x *Index, kind report.Kind, f Filter) string {
	t.Helper()
	page, _, err := x.Queue(kind, f, "", 99)
	testenv.Must(t, err)
	var ids []string
	for _, e := range page.Entries {
		ids = append(ids, e.ID)
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestABuyerIsFoundAsPeopleTypeIt(t *testing.T) {
	x := open(t, "", "")
	for i, buyer := range []string{"Łódź", "Gmina Łódź-Widzew", "Landesstraßenbau"} {
		s := &tender.Score{Market: "m", TenderID: fmt.Sprint(i), Buyer: buyer, Category: []string{"45233000", "33450000", ""}[i], Bids: []tender.Bid{{BidderID: "A"}}}
		s.Status = tender.Flagged
		put(t, x, s)
	}
	putProfiles(t, x, profile("firm", "A", ""))
	for f, want := range map[Filter]string{
		{Buyer: "Łódź"}: "0", {Buyer: "lodz"}: "0 1", {Buyer: "WIDZ"}: "1", {Buyer: "strassen"}: "2", {Buyer: "Kraków"}: "", {Buyer: "?"}: "", {Category: "45"}: "0",
	} {
		if got := queued(t, x, report.KindTender, f); got != want || (queued(t, x, report.KindFirm, f) == "A") != (want != "") {
			t.Errorf("%+v gives the tenders %q, not %q, or is wrong on their bidder", f, got, want)
		}
	}
}

func TestAPeriodIsThatOfTheEvidence(t *testing.T) {
	x := open(t, "", "")
	year := func(n int) tender.Date { return tender.NewDate(n, time.June, 1) }
	alone, member, late := profile("firm", "alone", ""), profile("firm", "member", ""), profile("firm", "late", "")
	group := profile("group", "g", "", "member", "late")
	*alone.Firm = tender.FirmProfile{From: year(2000), To: year(2020), FlagsFrom: year(2003), FlagsTo: year(2005)}
	*member.Firm = tender.FirmProfile{From: year(2000), To: year(2020)}
	*late.Firm = tender.FirmProfile{From: year(2012), To: year(2020)}
	*group.Group = tender.GroupProfile{From: year(2010), To: year(2014)}
	putProfiles(t, x, alone, member, late, group)
	for f, want := range map[Filter]string{
		{}: "alone late member", {To: year(2002)}: "", {To: year(2003)}: "alone", {From: year(2006), To: year(2011)}: "member",
		{From: year(2014)}: "late member", {From: year(2015)}: "",
	} {
		if got := queued(t, x, report.KindFirm, f); got != want {
			t.Errorf("from %s to %s it gives %q, not %q", f.From, f.To, got, want)
		}
	}
}

func TestATendersProfileOutlastsWhateverOrderItComesIn(t *testing.T) {
	x := open(t, "", "")
	s := &tender.Score{Market: "m", TenderID: "1"}
	s.Status = tender.Clear
	edition := func(sequence int64) *tender.Profile {
		return &tender.Profile{Kind: tender.OfTender, Key: s.Key, Priority: float64(sequence), Version: tender.Edition{Sequence: sequence}}
	}
	put(t, x, s)
	putProfiles(t, x, edition(1), edition(3), edition(2))
	putProfiles(t, x, edition(2))
	flagged := *s
	flagged.Status = tender.Flagged
	flagged.Version.Activation++
	put(t, x, &flagged)
	page, _, err := x.Queue(report.KindTender, Filter{}, "", 1)
	testenv.Must(t, err)
	if got := page.Entries[0].Priority(); got != 3 {
		t.Errorf("the tender has the profile %v", got)
	}
}
