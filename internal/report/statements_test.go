package report

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var testOrigin = Origin{Budget: score.DefaultBudget, OpeningJSON: func(buf []byte, _ *tender.Opening) []byte { return buf }}

// studyOf reads some files of bids, each revising those before it.
func studyOf(t *testing.T, subject Ref, files ...string) *Study {
	t.Helper()
	var sources []read.Source
	for _, file := range files {
		sources = append(sources, read.Source{Name: "bids.csv", Reader: strings.NewReader(file)})
	}
	bids, err := read.ReadBids(sources, read.Options{Decimal: "point"})
	testenv.Must(t, err)
	return &Study{Run: &score.Run{Tenders: bids}, Model: score.Starter(), CNN: interaction.Starter(), Subjects: []Ref{subject}}
}

var markup = regexp.MustCompile(`(?s)<style>.*?</style>|<svg.*?</svg>|<[^>]*>`)

// readCase gives the text of a case file, with one space wherever its markup has any.
func readCase(t *testing.T, subject Ref, files ...string) string {
	t.Helper()
	c, err := studyOf(t, subject, files...).Case(t.Context(), testOrigin)
	testenv.Must(t, err)
	var page strings.Builder
	testenv.Must(t, c.WriteHTML(&page))
	return html.UnescapeString(strings.Join(strings.Fields(markup.ReplaceAllString(page.String(), " ")), " "))
}

func tenderNamed(id string) Ref { return TenderRef(tender.Key{TenderID: id}) }

const tricky = `tender_id,date,bidder_id,amount,bid_status,winner
withdrawn,2024-01-01,A,90,withdrawn,
withdrawn,2024-01-01,A,130,,
withdrawn,2024-01-01,B,100,,1
invited,2024-01-02,A,,invited,
invited,2024-01-02,B,100,,1
invited,2024-01-02,C,110,,
tied,2024-01-03,A,1000.45,,
tied,2024-01-03,B,1000.45,,
tied,2024-01-03,C,1000.10,,1
tied,2024-01-03,D,1001,,
unstated,2024-01-04,A,120,,
unstated,2024-01-04,B,70,disqualified,
unstated,2024-01-04,C,150,,
stated,2024-01-05,A,200,,1
stated,2024-01-05,B,210,,
`

func TestAFirmsTendersShowTheBidThatCounts(t *testing.T) {
	testenv.Contains(t, readCase(t, FirmRef("", "A"), tricky),
		"5 tenders in which the firm bid, was invited or withdrew", "Tenders 4 ", "figures leave out 1 of these",
		"Wins 2 1 assumed 320 ", "won , 1 of 2 200 ", "won (assumed), 2 of 3 120 ", "2 of 4 shared with 1 other 1,000.45 ", " invited – ", " 2 of 2 130 ")
}

func TestATendersBidsShareTheirPlacesAndKeepTheirDigits(t *testing.T) {
	testenv.Contains(t, readCase(t, tenderNamed("tied"), tricky), "1 C 1,000.10 0% ", " 2 A 1,000.45 0.035% ", " 2 B 1,000.45 0.035% ", " 4 D 1,001 ")
	testenv.Contains(t, readCase(t, tenderNamed("withdrawn"), tricky), "– A 90 – withdrawn", "1 B 100 0% ")
	testenv.Contains(t, readCase(t, tenderNamed("unstated"), tricky), "assumed winner", "states no winner")
}

func TestEarlierRevisionsOpenWithWhatChanged(t *testing.T) {
	const head = "tender_id,title,buyer,bidder_id,amount,tender_status\n"
	first := head + "t,Bridge,Town,A,100,\nt,Bridge,Town,B,104,\nt,Bridge,Town,C,109,\n"
	second := head + "t,Old bridge,Town,A,100,\nt,Old bridge,Town,B,104.5,\nt,Old bridge,Town,D,120,\n"
	page := readCase(t, tenderNamed("t"), first, first, second, head+"t,,,,,cancelled\n")
	testenv.Contains(t, page, "Old bridge Buyer Town", "This tender is cancelled", "as they last stood", "3 D 120 ", "3 C 109 ",
		"1 change ago the tender was cancelled. The tender before",
		"2 changes ago the title was “Bridge”, and became “Old bridge”. in the bid of B, the amount was 104, and became 104.50. "+
			"the bid of C (109) was removed. the bid of D (120) was added. The tender before")
	if strings.Contains(page, "3 changes ago") {
		t.Error("a file that was only sent again counts as a change")
	}
}

func TestAMarketsReasonsAddUpAndItsUnassessedFirmsAreListed(t *testing.T) {
	file := tricky
	for i := range 12 {
		file += fmt.Sprintf("blank%d,2024-02-01,E%d,,,\nblank%[1]d,2024-02-01,F,100,,\nblank%[1]d,2024-02-01,G,105,,\n", i, i)
	}
	testenv.Contains(t, readCase(t, MarketRef(""), file), "Not assessable 12 ", "a bid has no amount 12 ", "of 2 assessed",
		"2 firms bid in too few tenders", "All 2 are listed. C (3 tenders); D (1 tender).")

	source := newFileSource(nil)
	for i := range mostObstacles + 3 {
		source.count(&tender.Score{Market: "m", Status: tender.NotAssessable, Reasons: []string{fmt.Sprint("reason ", i)}})
	}
	if m, err := ViewMarket(source, "m", score.DefaultBudget); err != nil || len(m.Obstacles) != mostObstacles || m.Unexplained != 3 {
		t.Errorf("%d reasons are listed, and %d tenders have others: %v", len(m.Obstacles), m.Unexplained, err)
	}
}

func TestAGroupsTendersAreAllThereAndPlacedAgainstItsPeriod(t *testing.T) {
	const file = `tender_id,date,bidder_id,amount,bid_status,tender_status
undated,,A,1000,,
undated,,B,1100,,
before,2020-01-01,A,1000,,
before,2020-01-01,B,1100,,
in,2021-01-01,A,1000,,
in,2021-01-01,B,1100,,
cancelled,2021-02-01,A,1000,,cancelled
cancelled,2021-02-01,B,1100,,cancelled
withdrew,2021-03-01,A,1000,,
withdrew,2021-03-01,B,1100,withdrawn,
after,2022-01-01,A,1000,,
after,2022-01-01,B,1100,,
`
	source, _, err := studyOf(t, FirmRef("", "A"), file).Source(t.Context(), testOrigin)
	testenv.Must(t, err)
	day := tender.NewDate(2021, 1, 1)
	profile := &tender.Profile{Group: &tender.GroupProfile{From: day, To: day, Tenders: 1, Firms: []tender.Member{{BidderID: "A"}, {BidderID: "B"}}}}
	shared, err := SharedTenders(source, &Entry{Ref: GroupRef(tender.DefaultMarket, "g"), Profile: profile})
	testenv.Must(t, err)
	var got []string
	for _, one := range shared.Tenders {
		got = append(got, one.ID+": "+string(one.Part))
	}
	if want := "after: after it, cancelled: not compared, in: in the period, before: before it, undated: undated"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestAFirmThatKeepsCompanyOutsideAnyGroupIsSaidToDoBoth(t *testing.T) {
	source := newFileSource(new(score.Run))
	source.addProfile(&tender.Profile{Kind: tender.OfFirm, Market: "m", BidderID: "A", Status: tender.Clear, Firm: &tender.FirmProfile{
		CoBidders: []tender.CoBidder{{BidderID: "B", Name: "B", Chance: 0.2}, {BidderID: "7", Name: "7", Chance: 1e-6}},
	}})
	firm, err := ViewFirm(source, source.entries[FirmRef("m", "A")], 0)
	testenv.Must(t, err)
	var page strings.Builder
	testenv.Must(t, caseTemplates().ExecuteTemplate(&page, "firm", firm))
	testenv.Contains(t, page.String(), "It meets <bdi>Firm 7</bdi> more often than chance would explain, but is in none of the groups")
}
