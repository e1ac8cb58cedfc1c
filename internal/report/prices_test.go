package report

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/market/markettest"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestACaseShowsTheMatchingItemsOfAFirmUnderAnyOfItsIDs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	s := markettest.Itemized(random, "T", 0, 30, "a", "z", "c")
	s.Bids[markettest.BidOf(s, "a")].Items[0].Name = "<b>kerb</b>"
	markettest.Copy(&s.Opening, markettest.BidOf(s, "a"), markettest.BidOf(s, "z"), 1.07)
	s.Bids[markettest.BidOf(s, "c")].Items[0].Name = "<b>kerb</b>"
	links := new(tender.Links)
	links.Add(tender.Link{BidderID: "b", OtherID: "z", Relation: tender.Same})
	run := &score.Run{Tenders: score.Openings{s.Opening, markettest.New("U", 1, 0.5, "b=1 c=2").Opening}, Links: links}
	for _, subject := range []Ref{TenderRef(s.Key), FirmRef(s.Market, "b")} {
		study := Study{Run: run, Model: score.Starter(), CNN: interaction.Starter(), Subjects: []Ref{subject}}
		c, err := study.Case(t.Context(), testOrigin)
		testenv.Must(t, err)
		var page strings.Builder
		testenv.Must(t, c.WriteHTML(&page))
		for text, want := range map[string]int{"30 of 30 in the ratio 1 to 1.07": 1, ">match<": 30, "&lt;b&gt;kerb": 1, "<b>kerb": 0} {
			if got := strings.Count(page.String(), text); got != want {
				t.Errorf("the case of %v has %q %d times, want %d", subject, text, got, want)
			}
		}
	}
}
