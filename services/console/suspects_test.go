package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/market"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// examined follows the picker's button to the page of some suspects.
func (d *session) examined(form url.Values) (address string) {
	d.t.Helper()
	form.Set("examine", "true")
	w := d.send(http.MethodGet, "/suspects?"+form.Encode(), "", nil)
	if w.Code != http.StatusSeeOther {
		d.t.Fatalf("got %d\n%s", w.Code, w.Body)
	}
	address = w.Header().Get("Location")
	d.get(strings.Replace(address, "/group?", "/case.csv?kind=group&", 1)) // which waits until the market has been read
	return address
}

func TestSuspectsArePickedAndGetAGroupsPageAndCaseFile(t *testing.T) {
	t.Parallel()
	m, err := simulate.New(simulate.Config{Market: "roads", Tenders: 200, Cartels: 1})
	testenv.Must(t, err)
	var openings score.Openings
	for each := range m.Tenders() {
		openings = append(openings, each.Opening)
	}
	bus := kafkatest.Bus(t)
	var book market.Book
	testenv.Must(t, (&score.Run{Tenders: openings}).Scores(t.Context(), score.Starter(), score.DefaultBudget, func(_ int, s *tender.Score) error {
		book.Add(s)
		return bus.Send(t.Context(), wire.Scores, *s)
	}))
	testenv.Must(t, book.Review("roads").Firms(t.Context(), interaction.Starter(), func(p *tender.Profile, _ *tender.Flag) error {
		return bus.Send(t.Context(), wire.Profiles, *p)
	}))
	d, members := open(t, bus, ""), m.Cartels()[0].Members

	picker := "/suspects?market=roads&firm=" + members[0]
	has(t, d.get("/firm?market=roads&id="+members[0]), picker)
	has(t, d.get(picker+"&q="+members[1]), "1 suspect so far", fmt.Sprintf(`value="%s" checked`, members[0]), fmt.Sprintf(`value="%s">`, members[1]))
	has(t, d.get(d.examined(url.Values{"firm": members[:3]})), "Named suspects", "no allowance for a search", "Who else fits", members[3], "no longer named beforehand")

	address := d.examined(url.Values{"market": {"roads"}, "firm": members, "chosen": {"afterwards"}})
	inquiry, err := book.Review("roads").Inquiry(t.Context())
	testenv.Must(t, err)
	profile, err := inquiry.Examine(market.Suspects{IDs: members, Afterwards: true})
	testenv.Must(t, err)
	conduct, err := inquiry.Conduct(profile)
	testenv.Must(t, err)
	for _, page := range []string{address, strings.Replace(address, "/group?", "/case.html?kind=group&", 1)} {
		has(t, d.get(page), append(conduct.Sentences(), "is estimated at", "Why it is flagged", "chosen after a look at the bids")...)
	}

	for address, cause := range map[string]string{
		picker + "&examine=true":                                 "two suspects or more",
		picker + "&firm=nobody&examine=true":                     `has the id "nobody"`,
		"/group?market=roads&id=firm%3Dx%26firm%3Dy":             `has the id "x"`,
		"/case.html?kind=group&market=no&id=firm%3Dx%26firm%3Dy": `has the id "x"`,
	} {
		w := d.send(http.MethodGet, address, "", nil)
		if w.Code != http.StatusBadRequest {
			t.Errorf("%s gives %d", address, w.Code)
		}
		has(t, w.Body.String(), cause)
	}
}

func TestSuspectsFollowNewTendersAndTheirNamesStayText(t *testing.T) {
	d := full(t, hostile)
	form := url.Values{"market": {hostile.market}, "firm": hostile.firms[:3]}
	page := d.get(d.examined(form))
	has(t, page, "bid against each other in 2 tenders")
	if strings.Contains(page, "<script>") || strings.Contains(page, "<img src=x") {
		t.Error("a name became markup")
	}
	kafkatest.Send(t, d.bus, wire.Scores, hostile.score("later", 100, 120, 140))
	kafkatest.Eventually(t, "the third tender is counted", func() bool { return strings.Contains(d.get(d.examined(form)), "3 shared tenders") })
}
