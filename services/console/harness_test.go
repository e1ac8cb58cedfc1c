package console_test

import (
	"context"
	"html"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/console"
)

var investigator = serve.Caller{Name: "first-investigator", Role: serve.Investigator}

// session is a running console, and somebody who uses it.
type session struct {
	t      *testing.T
	bus    *kafka.Bus
	site   http.Handler
	caller serve.Caller
	stop   func()
}

// open starts a console, and waits until it has read all that is on the topics.
func open(t *testing.T, bus *kafka.Bus, path string) *session {
	t.Helper()
	site, err := console.Open(t.Context(), bus, path)
	testenv.Must(t, err)
	if len(bus.Monitor.Pending()) == 0 {
		t.Error("the process is ready before the index has caught up")
	}
	stop := kafkatest.Serve(t, bus, func(ctx context.Context, _ *kafka.Bus) error { return site.Run(ctx) })
	kafkatest.Eventually(t, "the index has caught up", func() bool { return len(bus.Monitor.Pending()) == 0 })
	return &session{t, bus, site, investigator, stop}
}

func (d session) as(name string, role serve.Role) *session {
	d.caller = serve.Caller{Name: name, Role: role}
	return &d
}

func (d *session) send(method, address, contentType string, body io.Reader) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(serve.WithCaller(d.t.Context(), d.caller), method, address, body)
	r.Header.Set("Content-Type", contentType)
	w := httptest.NewRecorder()
	d.site.ServeHTTP(w, r)
	return w
}

// get returns a page that must exist.
func (d *session) get(address string) string {
	d.t.Helper()
	w := d.send(http.MethodGet, address, "", nil)
	if w.Code != http.StatusOK {
		d.t.Fatalf("GET %s: %d\n%s", address, w.Code, w.Body)
	}
	return w.Body.String()
}

func (d *session) post(address string, pairs ...string) *httptest.ResponseRecorder {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return d.send(http.MethodPost, address, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

var linkPattern = regexp.MustCompile(`href="(/[^"]*)`)

// crawl returns every page that links lead to from the queue.
func (d *session) crawl() map[string]string {
	d.t.Helper()
	found := map[string]string{}
	for waiting := []string{"/"}; len(waiting) > 0; waiting = waiting[1:] {
		if address := waiting[0]; found[address] == "" {
			found[address] = d.get(address)
			for _, link := range linkPattern.FindAllStringSubmatch(found[address], -1) {
				target, _, _ := strings.Cut(html.UnescapeString(link[1]), "#")
				waiting = append(waiting, target)
			}
		}
	}
	return found
}

func has(t *testing.T, page string, texts ...string) {
	t.Helper()
	testenv.Contains(t, html.UnescapeString(page), texts...)
}

// names are what a fixture's things are called.
type names struct {
	market, buyer, text string
	tenders             [3]string // flagged, clear, and with one bid
	firms               [4]string
}

var plain = names{"roads", "County", "Bridge repairs", [3]string{"T1", "T2", "T3"}, [4]string{"A", "B", "C", "D"}}

func (n names) score(id string, amounts ...float64) tender.Score {
	o := tender.Opening{Market: n.market, TenderID: id, Date: tender.NewDate(2024, time.March, 1), Buyer: n.buyer, Title: n.text, Category: n.text, Region: n.text}
	for i, amount := range amounts {
		o.Bids = append(o.Bids, tender.Bid{BidderID: n.firms[i], BidderName: n.firms[i], Amount: amount, Winner: i == 0})
	}
	_ = o.Normalize()
	var record tender.Features
	new(score.Extractor).Extract(&o, 0, &record)
	return score.Scorer{Model: score.Starter(), Budget: score.DefaultBudget}.Append(nil, &record)[0]
}

// publish puts something on every topic that the console reads, as the services would.
func (n names) publish(t *testing.T, bus *kafka.Bus) {
	flagged := n.score(n.tenders[0], 100, 104, 104.2, 104.5)
	kafkatest.Send(t, bus, wire.Scores, flagged, n.score(n.tenders[1], 100, 101, 130, 170), n.score(n.tenders[2], 100))

	texts := []string{n.text}
	market := tender.Key{Market: n.market}
	common := tender.Profile{
		Key: market, Status: tender.Flagged, Score: 0.9, Priority: 0.9, Reasons: texts, Notes: texts, Stakes: []tender.Money{{Amount: 100, Currency: n.text}},
		Evidence: []tender.Evidence{{Signal: "co-bidding", Text: n.text}}, RedFlags: []tender.RedFlag{{Text: n.text}}, Version: tender.Edition{Sequence: 1},
	}
	group := common
	group.Kind = tender.OfGroup
	group.GroupID = "g1"
	group.Name = n.firms[0] + " and others"
	group.Members = n.firms[:]
	group.Group = &tender.GroupProfile{
		Size: 4, Tenders: 1, Pairs: []tender.Pair{{A: 0, B: 1, Shared: 2}},
		Rounds: []tender.Round{{TenderID: n.tenders[0], Date: flagged.Date, Flagged: true, Bidders: []int{0, 1, 2, 3}}},
	}
	for _, id := range n.firms {
		firm := common
		firm.Kind = tender.OfFirm
		firm.BidderID, firm.Name = id, id
		firm.Firm = &tender.FirmProfile{
			Tenders: 2, Groups: []string{"g1"}, Periods: []tender.Period{{Year: 2024, Score: 0.9}},
			CoBidders: []tender.CoBidder{{BidderID: n.firms[1], Name: n.firms[1]}}, Parts: []tender.Part{{Name: "cnn", Score: math.NaN()}},
		}
		kafkatest.Send(t, bus, wire.Profiles, firm)
		group.Group.Firms = append(group.Group.Firms, tender.Member{BidderID: id, Name: id, Tenders: 1})
	}
	kafkatest.Send(t, bus, wire.Profiles, group)

	notice := tender.Notice{Key: flagged.Key, Title: n.text, Buyer: n.buyer}
	candidates := []tender.Candidate{{Rank: 1, CompanyID: n.firms[1], Name: n.firms[1], Reasons: texts}}
	kafkatest.Send(t, bus, wire.Recommendations, tender.Recommendation{Notice: notice, Status: tender.Recommended, Companies: candidates})
	kafkatest.Send(t, bus, wire.UnlikelyWinners, tender.UnlikelyWinner{Notice: notice, WinnerID: n.firms[0], Reasons: texts, Expected: candidates})
	kafkatest.Send(t, bus, wire.Verdicts, tender.Verdict{Key: flagged.Key, Label: tender.Inconclusive, DecidedBy: n.text, Note: n.text})
	kafkatest.Send(t, bus, wire.DeadLetters, wire.DeadLetter{Topic: "tenders.opened", Reason: n.text, Value: []byte(n.text + "\xff")})
	kafkatest.Send(t, bus, wire.Retrainings, wire.Retraining{ID: "r", Done: true, Outcomes: []wire.Outcome{{Market: n.market, Summary: n.text}}})
}

// full returns a console with a little of everything in it.
func full(t *testing.T, n names) *session {
	t.Parallel()
	bus := kafkatest.Bus(t)
	n.publish(t, bus)
	return open(t, bus, "")
}
