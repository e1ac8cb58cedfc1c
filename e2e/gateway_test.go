package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
)

// request calls a process's listener, with a secret unless that is empty.
func (p *process) request(t *testing.T, secret, method, path, body string) (status int, answer string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, "http://"+p.started.text("http")+path, strings.NewReader(body))
	kafkatest.Must(t, err)
	if secret != "" {
		r.Header.Set("Authorization", "Bearer "+secret)
	}
	response, err := http.DefaultClient.Do(r)
	kafkatest.Must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	kafkatest.Must(t, err)
	return response.StatusCode, string(text)
}

// post sends what must be taken.
func (p *process) post(t *testing.T, path, body string) (answer row) {
	t.Helper()
	status, text := p.request(t, "", http.MethodPost, path, body)
	if status != http.StatusOK {
		t.Fatalf("%s answered %d: %s", path, status, text)
	}
	kafkatest.Must(t, json.Unmarshal([]byte(text), &answer))
	return answer
}

func TestTheGatewayAnswersAsTheStreamDoes(t *testing.T) {
	s := newSite(t)
	p := s.run("--trees", "30")
	s.do("publish", s.simulated("bids.csv", "--tenders", "1500", "--labels"))
	s.do("publish", s.simulated("awards.csv", "--tenders", "400", "--kind", "awards"), "--kind", "awards")
	s.do("retrain", "--rescore")

	scores, flagged := latest(s.tail("scores"), "simulated"), 0
	for _, o := range s.tail("tenders.opened")[:300] {
		body, err := json.Marshal(o)
		kafkatest.Must(t, err)
		got, want := p.post(t, "/v1/screen", string(body)), scores[o.text("tender_id")+o.text("lot_id")]
		if got["version"] = want["version"]; !reflect.DeepEqual(got, want) { // the stream's holds an offset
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
			method, path, _ := strings.Cut(call, " ")
			status, _ := p.request(t, secrets[role], method, path, opening("t", `"label": "competitive",`, covered...))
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
	kafkatest.Eventually(t, "the process is ready", func() bool {
		status, _ := p.request(t, "", http.MethodGet, "/readyz", "")
		return status == http.StatusOK
	})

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
	metrics, _ := p.request(t, "", http.MethodGet, "/metrics", "")
	if gateway, _ := p.request(t, "", http.MethodGet, "/v1/openapi.json", ""); metrics != 200 || gateway != 404 {
		t.Errorf("got %d and %d", metrics, gateway)
	}
}
