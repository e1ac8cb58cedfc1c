package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const alder, shouted, mistyped = "Alder Paving, Inc.", "ALDER PAVING INC", "Alder Pavnig, Inc."

// spelled returns a console whose market has one firm under three spellings, and a verdict under a fourth.
func spelled(t *testing.T) *session {
	t.Parallel()
	bus := kafkatest.Bus(t)
	var book market.Book
	for i, name := range []string{alder, shouted, mistyped} {
		n := plain
		n.firms[0] = name
		s := n.score(n.tenders[i], 100, 101, 130, 170)
		book.Add(&s)
		kafkatest.Send(t, bus, wire.Scores, s)
	}
	kafkatest.Send(t, bus, wire.Verdicts, tender.Verdict{Market: "roads", BidderID: "alder paving", Label: tender.Collusive, Note: "from the court"})
	testenv.Must(t, book.All(t.Context(), interaction.Starter(), func(p *tender.Profile, _ *tender.Flag) error {
		return bus.Send(t.Context(), wire.Profiles, *p)
	}))
	return open(t, bus, "")
}

func TestAFirmIsFoundWithItsTendersAndVerdictsUnderAnySpelling(t *testing.T) {
	d := spelled(t)
	for _, spelling := range []string{alder, shouted, "alder paving"} {
		query := "market=roads&id=" + url.QueryEscape(spelling)
		has(t, d.get("/firm?"+query), "Also known as “<bdi>"+shouted, "from the court", `verdict</dt><dd><span class="tag collusive">`)
		has(t, d.get("/tenders?kind=firm&"+query), "id=T1", "id=T2")
		has(t, d.get("/case.html?kind=firm&"+query), "2 tenders in which the firm bid")
	}
	if page := d.get("/firm?market=roads&id=" + url.QueryEscape(mistyped)); strings.Contains(page, "from the court") {
		t.Error("a spelling that is only suggested has the firm's verdict")
	}
}

func TestASuggestionIsConfirmedUndoneAndRejected(t *testing.T) {
	d := spelled(t)
	decide := func(relation, withdrawn, suggested, merged string) {
		t.Helper()
		w := d.post("/links?market=roads", "link_market", "roads", "bidder_id", alder, "other_id", mistyped, "relation", relation, "withdrawn", withdrawn)
		if w.Code != http.StatusSeeOther {
			t.Fatalf("got %d: %s", w.Code, w.Body)
		}
		has(t, d.get(w.Header().Get("Location")), "The link is recorded", suggested)
		has(t, d.get("/links?market=roads&show=merged"), merged)
	}
	has(t, d.get("/links"), "1 suggestion", mistyped)
	decide("same", "", "0 suggestions", "2 merged spellings")
	decide("same", "true", "1 suggestion", "1 merged spelling")
	decide("distinct", "", "0 suggestions", "1 merged spelling")
	has(t, d.get("/links?show=recorded"), "distinct", investigator.Name, "Undo")
	if links := kafkatest.All(t, d.bus, wire.Links); len(links) != 3 || links[2].DecidedBy != investigator.Name {
		t.Errorf("the topic has %v", links)
	}
	if w := d.post("/links", "bidder_id", alder, "relation", "same"); w.Code != http.StatusBadRequest {
		t.Errorf("a link with one end got %d", w.Code)
	}
}
