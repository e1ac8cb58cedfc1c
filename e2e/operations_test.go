package e2e

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/broker"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// metric adds up the series of a metric that have all the labels. It is NaN where there is none.
func (p *process) metric(t *testing.T, name string, labels ...string) float64 {
	t.Helper()
	_, text := p.request(t, "GET /metrics", "")
	sum, found := 0.0, false
	for line := range strings.Lines(text) {
		series, value, _ := strings.Cut(strings.TrimSpace(line), "} ")
		if strings.HasPrefix(series, "bidscreen_"+name+"{") && !slices.ContainsFunc(labels, func(l string) bool { return !strings.Contains(series, l) }) {
			number, err := strconv.ParseFloat(value, 64)
			testenv.Must(t, err)
			sum, found = sum+number, true
		}
	}
	if !found {
		return math.NaN()
	}
	return sum
}

func TestAProcessIsAliveButNotReadyWithoutKafka(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	if len(kafkatest.External()) > 0 {
		t.Skip("it starts and stops a broker of its own")
	}
	s := newSite(t)
	address, kafka := local(freePort()), local(freePort())
	s.brokers = kafka
	cmd := s.command(t.Context(), "run", "--http", address)
	testenv.Must(t, cmd.Start())
	awaitProbe(t, address, "/healthz", http.StatusOK, "ok")
	awaitProbe(t, address, "/readyz", http.StatusServiceUnavailable, "being prepared")
	awaitProbe(t, address, "/v1/openapi.json", http.StatusServiceUnavailable, "starting")

	embedded, err := broker.Start(broker.Config{Listen: kafka})
	testenv.Must(t, err)
	awaitProbe(t, address, "/readyz", http.StatusOK, "ok")
	testenv.Must(t, embedded.Close())
	awaitProbe(t, address, "/readyz", http.StatusServiceUnavailable, "Kafka keeps failing")
	awaitProbe(t, address, "/healthz", http.StatusOK, "ok")

	testenv.Must(t, cmd.Process.Signal(syscall.SIGTERM))
	testenv.Must(t, cmd.Wait())
}

func TestAWorkerHasItsModelsOnceItIsReady(t *testing.T) {
	s := newSite(t)
	brokers := s.brokers
	first := s.run("--trees", "10")
	s.do("publish", s.simulated("bids.csv", "--tenders", "1000", "--labels"))
	s.do("publish", s.simulated("awards.csv", "--tenders", "50", "--kind", "awards"), "--kind", "awards")
	s.do("retrain", "--rescore")
	active := map[string]string{}
	for _, e := range kafkatest.All(t, s.bus(), wire.Models) {
		if e.Activation != nil && e.Market == "simulated" {
			active[e.Activation.Kind] = e.Activation.Model
		}
	}
	first.stop(t)

	s.brokers = brokers
	p := s.run("scorer", "recommender")
	p.awaitReady(t)
	for _, kind := range []string{"screen", "recommender"} {
		if active[kind] == "" || p.metric(t, "model_info", `market="simulated"`, fmt.Sprintf("model=%q", active[kind])) != 1 {
			t.Errorf("the %s model %q is not loaded", kind, active[kind])
		}
	}
}

func TestMetricsCountWhatTheTopicsHold(t *testing.T) {
	s := newSite(t)
	p := s.run("gateway", "featurizer", "scorer", "markets")
	send := func(name string, count int, amounts []any) (drift float64) {
		events := make([]string, count)
		for i := range events {
			events[i] = opening(fmt.Sprint(name, i), "", amounts...)
		}
		kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, name, events...)
		s.drain()
		return p.metric(t, "score_drift", `market="default"`)
	}
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "bad", "not an event", `{"bids": []}`, `{"bids": []}`, opening("alone", "", 100))
	p.post(t, "/v1/openings", opening("by-http", "", spread...))
	p.request(t, "POST /v1/nowhere", "")
	if steady, shifted := send("usual", 200, spread), send("rigged", 100, covered); steady != 0 || !(shifted > 0) {
		t.Errorf("the drift is %v while scores are steady, and %v once they rise", steady, shifted)
	}

	scores := s.tail("scores")
	for series, want := range map[string]float64{
		`events_total service="featurizer"`:                         305,
		`events_total service="scorer"`:                             302,
		`events_total service="markets"`:                            302,
		`latency_seconds_count service="scorer"`:                    302,
		`lag_events service="featurizer"`:                           0,
		`rejections_total service="featurizer" reason="unreadable"`: 1,
		`rejections_total service="featurizer" reason="bad_field"`:  2,
		`scores_total market="default" status="not-assessable"`:     1,
		`scores_total market="default" status="flagged"`:            100,
		`scores_total market="default" status="clear"`:              201,
		`score_count market="default"`:                              301,
		`http_requests_total service="gateway" code="200"`:          1,
		`http_requests_total service="gateway" code="404"`:          1,
		`http_request_seconds_count service="gateway"`:              2,
		`model_info market="default" ` + scores[0].text("model"):    1,
	} {
		if words := strings.Fields(series); p.metric(t, words[0], words[1:]...) != want {
			t.Errorf("%s is %v, want %v", series, p.metric(t, words[0], words[1:]...), want)
		}
	}
}

func TestSIGTERMLetsARequestInHandFinish(t *testing.T) {
	s := newSite(t)
	brokers := s.brokers
	p := s.run("gateway", "featurizer")
	address, body := p.address(), opening("in-hand", "", spread...)
	conn, err := net.Dial("tcp", address)
	testenv.Must(t, err)
	defer conn.Close()
	answers := bufio.NewReader(conn)
	exchange := func(text string, want int) {
		t.Helper()
		_, err := io.WriteString(conn, text)
		testenv.Must(t, err)
		response, err := http.ReadResponse(answers, nil)
		testenv.Must(t, err)
		if response.Body.Close() != nil || response.StatusCode != want {
			t.Fatalf("got %s, want %d", response.Status, want)
		}
	}
	exchange(fmt.Sprintf("POST /v1/openings HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", address, len(body)), http.StatusContinue)

	testenv.Must(t, p.cmd.Process.Signal(syscall.SIGTERM))
	kafkatest.Eventually(t, "new connections are refused", func() bool {
		late, err := net.Dial("tcp", address)
		if err == nil {
			late.Close()
		}
		return err != nil
	})
	exchange(body, http.StatusOK)
	<-p.ended
	if !p.cmd.ProcessState.Success() {
		t.Errorf("the process ended with %v", p.cmd.ProcessState)
	}

	s.brokers = brokers
	s.run("featurizer")
	if opened := s.tail("tenders.opened"); len(opened) != 1 || opened[0]["tender_id"] != "in-hand" {
		t.Errorf("the topic holds %v", opened)
	}
}
