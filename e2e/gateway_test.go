package e2e

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestTheGatewayAnswersAsTheStreamDoes(t *testing.T) {
	s := newSite(t)
	p := s.run("--trees", "30")
	s.do("publish", s.simulated("bids.csv", "--tenders", "1500", "--labels"))
	s.do("publish", s.simulated("awards.csv", "--tenders", "400", "--kind", "awards"), "--kind", "awards")
	s.do("retrain", "--rescore")

	scores, flagged := latest(s.tail("scores"), "simulated"), 0
	for _, o := range s.tail("tenders.opened")[:300] {
		body, err := json.Marshal(o)
		testenv.Must(t, err)
		got := p.post(t, "/v1/screen", string(body))
		want := scores[o.text("tender_id")+o.text("lot_id")]
		got["version"] = want["version"] // the stream's holds an offset
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got\n%v\nwant\n%v", got, want)
		}
		if got["status"] == "flagged" && strings.HasPrefix(got.text("model"), "forest-") {
			flagged++
		}
	}
	if flagged == 0 {
		t.Error("no tender was flagged by the market's own model")
	}

	const notice = `{"market": "simulated", "tender_id": "next", "title": "Road resurfacing", "estimate": 250000}`
	p.post(t, "/v1/notices", notice)
	var want row
	kafkatest.Eventually(t, "the notice has its recommendation", func() bool {
		want = latest(s.tail("recommendations"), "simulated")["next"]
		return want != nil
	})
	if got := p.post(t, "/v1/recommend", notice); got["status"] != "recommended" || !reflect.DeepEqual(got["companies"], want["companies"]) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestAccountsGuardEveryPathButTheProbes(t *testing.T) {
	s := newSite(t)
	secrets := map[string]string{}
	for _, role := range []string{"platform", "investigator", "monitor"} {
		secrets[role] = strings.TrimSpace(s.do("accounts", "add", "the "+role, "--role", role, "--accounts", "accounts.json"))
	}
	p := s.run("--accounts", "accounts.json")
	statuses := func(role string) (all []int) {
		for _, call := range []string{"GET /healthz", "GET /metrics", "POST /v1/openings", "POST /v1/screen", "POST /v1/verdicts"} {
			status, _ := p.request(t, call, opening("t", `"label": "competitive",`, covered...), testenv.Bearer(secrets[role])...)
			all = append(all, status)
		}
		return all
	}
	for role, want := range map[string]string{
		"nobody": "[200 401 401 401 401]", "platform": "[200 403 200 403 403]", "investigator": "[200 200 200 200 200]", "monitor": "[200 200 403 403 403]",
	} {
		if got := fmt.Sprint(statuses(role)); got != want {
			t.Errorf("%s got %s, want %s", role, got, want)
		}
	}
	if verdicts := s.tail("verdicts"); len(verdicts) != 1 || verdicts[0]["decided_by"] != "the investigator" {
		t.Errorf("verdicts: %v", verdicts)
	}
	p.awaitReady(t)

	s.do("accounts", "remove", "the platform", "--accounts", "accounts.json")
	if got, listed := statuses("platform")[2], s.rows("accounts", "list", "--accounts", "accounts.json", "--format", "jsonl"); got != 401 || len(listed) != 2 {
		t.Errorf("a removed account got %d, and the list is %v", got, listed)
	}
	p.kill()
	for _, secret := range secrets {
		if strings.Contains(p.log.String(), secret) {
			t.Error("the log holds a secret")
		}
	}
}

func TestOnlyLoopbackIsServedWithoutAuthentication(t *testing.T) {
	if _, stderr, err := newSite(t).try("run", "--http", "0.0.0.0:0"); err == nil || !strings.Contains(stderr, "needs authentication") {
		t.Errorf("got %v: %s", err, stderr)
	}
}

func TestAWorkerListensOnlyIfToldWhere(t *testing.T) {
	s := newSite(t)
	if quiet := s.run("featurizer", "--http", ""); quiet.started["http"] != nil {
		t.Errorf("it listens on %v", quiet.started["http"])
	}
	p := s.run("scorer")
	metrics, _ := p.request(t, "GET /metrics", "")
	if gateway, _ := p.request(t, "GET /v1/openapi.json", ""); metrics != 200 || gateway != 404 {
		t.Errorf("got %d and %d", metrics, gateway)
	}
}
