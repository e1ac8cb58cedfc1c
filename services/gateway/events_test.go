package gateway

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

const (
	first  = `{"tender_id": 7, "date": "2026-01-02T10:00:00", "label": "collusive", "bids": [{"bidder_id": " b ", "amount": "110.5"}, {"amount": 100, "currency": "eur"}]}`
	second = `{"market": "roads", "tender_id": "007", "lot_id": "a|b", "revision": 3, "title": "<b>\u00e9", "bids": [{"amount": null}, {"amount": -1, "bid_status": "Withdrawn"}]}`
	third  = `{"tender_id": "gone", "tender_status": "cancelled"}`
)

func TestTheSameJSONMeansTheSameByHTTPAndByKafka(t *testing.T) {
	c, bus := openClient(t)
	direct := kafkatest.Bus(t)
	kafkatest.SendBytes(t, direct, wire.Openings.Spec, "any", first, second, third)
	want := last(t, direct, wire.Openings)
	lines, list := first+"\r\n\r\n"+second+"\n"+third, "[\n"+first+" ,\n"+second+","+third+"]\n"
	for i, body := range []string{lines, list, "\ufeff" + list, testenv.Gzip(lines)} {
		if got := c.must("/v1/openings", body).body; got != `{"sent":{"tenders.opened":3}}` {
			t.Errorf("form %d: %s", i, got)
		}
		if got := last(t, bus, wire.Openings); len(got) != 3 || !maps.Equal(got, want) || len(kafkatest.All(t, bus, wire.Openings)) != 3*(i+1) {
			t.Errorf("form %d gave\n%v, want\n%v", i, got, want)
		}
	}
	wantEmpty(t, bus, wire.Verdicts.Spec) // the label went nowhere
}

func TestTheMarketParameterServesOnlyEventsThatNameNone(t *testing.T) {
	c, bus := openClient(t)
	c.must("/v1/openings?market=rail", testenv.Gzip(first+second), "Content-Encoding", "gzip")
	if got := last(t, bus, wire.Openings); got["rail|7|"] == "" || got[`roads|007|a\|b`] == "" {
		t.Errorf("got %v", got)
	}
}

func TestBadInputIsNamedAndNothingIsPublished(t *testing.T) {
	c, bus := openClient(t)
	whole := testenv.Gzip(strings.Repeat(first, 5000))
	for _, bad := range []struct {
		body   string
		status int
		says   string
	}{
		{"", 400, "not a JSON object"},
		{"tender_id,amount\n1,2\n", 400, "bidscreen publish"},
		{first + "\n" + `{"tender_id": }`, 400, "line 2"},
		{first + "\n]", 400, "line 2"},
		{"[" + first + ",", 400, "cut short"},
		{"[" + first + ", 5]", 400, "event 2: it is not a JSON object"},
		{first + `{"tender_id": "x", "bids": [{"amount": "ten"}]} {"bids": []}`, 400,
			`{"number":2,"field":"bids[0].amount","cause":"\"ten\" is not a number"},{"number":3,"field":"tender_id","cause":"is missing"}`},
		{first + `{"tender_id": "x", "bids": [{"bid_status": "odd"}]}`, 400, `"field":"bids[0].bid_status"`},
		{first + `{"tender_id": "x", "bidz": []}`, 400, "bids: is missing"},
		{first + "{\"tender_id\": \"\xe9\", \"bids\": []}", 400, "UTF-8"},
		{`{"releases": [{"ocid": "x"}]}`, 400, "/v1/ocds"},
		{whole[:len(whole)-20], 400, "gzip"},
		{whole[:len(whole)-4], 400, "gzip"},
		{first + `{"tender_id": "x", "bids": [], "title": "` + strings.Repeat("x", wire.MaxEventBytes) + `"}`, 413, "event 2: the event is too large"},
		{first + `{"tender_id": "x", "bids": [` + strings.Repeat("{},", 100_000) + `{}]}`, 413, "event 2: the event is too large"},
		{`{"a":` + strings.Repeat("[", 20_000), 413, "nesting"},
		{testenv.Gzip(first + strings.Repeat(" ", 17<<20)), 413, "limit"},
	} {
		if got := c.post("/v1/openings", bad.body); got.status != bad.status || !strings.Contains(got.body, bad.says) {
			t.Errorf("%.50q: got %d %.300s, want %d and %s", bad.body, got.status, got.body, bad.status, bad.says)
		}
	}
	if got := c.post("/v1/openings", strings.Repeat("{}", 1000)).fields(t)["problems"].([]any); len(got) != maxProblems {
		t.Errorf("%d problems are listed", len(got))
	}
	wantEmpty(t, bus, wire.Openings.Spec, wire.DeadLetters.Spec)
}

func TestHeavyRequestsAreBoundedAndLeaveRoomForLightOnes(t *testing.T) {
	t.Parallel()
	c := newClient(t, kafkatest.Bus(t), Limits{Heavy: 1, Kafka: kafkatest.Timeout}, serve.Config{})
	large := first + strings.Repeat(" ", 2*lightBytes)
	working := &request{}
	testenv.Must(t, c.gateway.countAsHeavy(working))

	many := `{"tender_id": "t", "bids": [` + strings.Repeat(`{"amount": 1},`, lightBids) + `{"amount": 2}]}`
	if a, b := c.post("/v1/openings", large), c.post("/v1/screen", many); a.status != 429 || b.status != 429 {
		t.Errorf("got %d and %d", a.status, b.status)
	}
	c.must("/v1/openings", first)
	c.gateway.heavy.Release(1)
	c.must("/v1/openings", large)
	c.must("/v1/screen", many)
}

func TestStalledUploadsKeepNoOtherOut(t *testing.T) {
	c, _ := openClient(t)
	large := first + strings.Repeat(" ", 2*lightBytes)
	held := make(chan answer)
	var feeds []io.Closer
	for range 8 {
		body, feed := io.Pipe()
		go func() { held <- c.call(http.MethodPost, "/v1/openings", body) }()
		_, err := io.WriteString(feed, large) // it returns once the gateway has read it all
		testenv.Must(t, err)
		feeds = append(feeds, feed)
	}
	c.must("/v1/openings", large)
	for _, feed := range feeds {
		feed.Close()
		if got := <-held; got.status != 200 {
			t.Errorf("an upload that went on got %v", got)
		}
	}
}

func TestAPlatformNeverSeesAScoreNorGivesAVerdict(t *testing.T) {
	t.Parallel()
	bus, accounts, as := kafkatest.Bus(t), filepath.Join(t.TempDir(), "accounts.json"), map[serve.Role][]string{}
	for _, role := range []serve.Role{serve.Platform, serve.Investigator, serve.RoleMonitor} {
		secret, err := serve.AddAccount(accounts, "the "+string(role), role, true)
		testenv.Must(t, err)
		as[role] = []string{"Authorization", "Bearer " + secret}
	}
	c := newClient(t, bus, Limits{Kafka: kafkatest.Timeout}, serve.Config{Accounts: accounts})
	const verdict = `{"tender_id": "7", "label": "competitive", "decided_by": "the court", "note": "Ruling 12."}`
	got := fmt.Sprint(c.post("/v1/screen", first, as[serve.Platform]...).status, c.post("/v1/verdicts", verdict, as[serve.Platform]...).status,
		c.post("/v1/openings", first, as[serve.RoleMonitor]...).status)
	if got != "403 403 403" {
		t.Errorf("got %s", got)
	}
	c.must("/v1/openings", first, as[serve.Platform]...)
	c.must("/v1/recommend", first, as[serve.Platform]...)
	wantEmpty(t, bus, wire.Verdicts.Spec)

	c.must("/v1/screen", first, as[serve.Investigator]...)
	c.must("/v1/verdicts", verdict, as[serve.Investigator]...)
	if v := kafkatest.All(t, bus, wire.Verdicts)[0]; v.DecidedBy != "the investigator" || v.DecidedAt.IsZero() || v.Note != "Ruling 12. (entered as decided by the court)" {
		t.Errorf("got %+v", v)
	}
}

func TestAQuestionIsAboutOneEventAndPublishesNothing(t *testing.T) {
	c, bus := openClient(t)
	for target, body := range map[string]string{"/v1/screen": first + second, "/v1/recommend": "[]", "/v1/recommend?top=0": first} {
		if got := c.post(target, body); got.status != 400 {
			t.Errorf("%s: %v", target, got)
		}
	}
	if got := c.must("/v1/screen", second).fields(t); got["status"] != "not-assessable" || got["score"] != nil {
		t.Errorf("got %v", got)
	}
	if got := c.must("/v1/recommend", first).fields(t); got["status"] != "no-history" {
		t.Errorf("got %v", got)
	}
	wantEmpty(t, bus, wire.Openings.Spec, wire.Scores.Spec, wire.Notices.Spec, wire.Recommendations.Spec)
}

func FuzzBodiesAreTakenOrRefused(f *testing.F) {
	for _, seed := range []string{first + second, "[" + third + "]", announced + opened, `{"records": [{"compiledRelease": ` + awarded + `}]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		r := &request{Request: new(http.Request), market: "m", body: body}
		for _, err := range []error{decode(r, wire.Openings, func(*tender.Opening) error { return nil }), (&posting{request: r}).check()} {
			if _, ok := errors.AsType[*refusal](err); err != nil && !ok {
				t.Errorf("the caller would be told that Kafka failed: %v", err)
			}
		}
	})
}
