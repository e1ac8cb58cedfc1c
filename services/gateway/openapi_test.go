package gateway

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestTheServedDocumentIsValidAndListsEveryRoute(t *testing.T) {
	c, _ := openClient(t)
	doc, err := openapi3.NewLoader().LoadFromData([]byte(c.call(http.MethodGet, "/v1/openapi.json", nil).body))
	testenv.Must(t, err)
	testenv.Must(t, doc.Validate(t.Context(), openapi3.EnableExamplesValidation()))
	if got, want := slices.Sorted(maps.Keys(doc.Paths.Map())), slices.Sorted(maps.Keys(routes)); !slices.Equal(got, want) {
		t.Fatalf("it lists %q, want %q", got, want)
	}
	for path, to := range routes {
		operations := doc.Paths.Value(path).Operations()
		var options []string
		for _, p := range operations[to.method].Parameters {
			options = append(options, p.Value.Name)
		}
		if role := operations[to.method].Extensions["x-role"]; len(operations) != 1 || role != string(to.least) || !slices.Equal(options, to.options) {
			t.Errorf("%s: %d operations, for %v, with %q", path, len(operations), role, options)
		}
	}
}

// silentKafka returns a bus, as patient as a service's, to a port that takes connections and never answers.
func silentKafka(t *testing.T) *kafka.Bus {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	return kafka.New(kafka.Config{Brokers: []string{listener.Addr().String()}})
}

func TestEveryStatusOfEveryOperationCanBeHadWithItsExample(t *testing.T) {
	c, bus := openClient(t)
	accounts := filepath.Join(t.TempDir(), "accounts.json")
	_, err := serve.AddAccount(accounts, "ana", serve.Investigator, true)
	testenv.Must(t, err)
	locked := newClient(t, bus, Limits{}, serve.Config{Accounts: accounts})
	proxied := newClient(t, bus, Limits{}, serve.Config{Proxies: []string{"127.0.0.2"}, ProxyRole: serve.Investigator})
	small := newClient(t, bus, Limits{BodyBytes: 10}, serve.Config{})
	cutOff := newClient(t, silentKafka(t), Limits{Kafka: 20 * time.Millisecond}, serve.Config{})
	full := newClient(t, bus, Limits{Requests: 1}, serve.Config{})
	full.gateway.requests.TryAcquire(1)
	broken := filepath.Join(t.TempDir(), "accounts.json")
	_, err = serve.AddAccount(broken, "ana", serve.Investigator, true)
	testenv.Must(t, err)
	unreadable := newClient(t, bus, Limits{}, serve.Config{Accounts: broken})
	testenv.Must(t, os.Remove(broken))
	testenv.Must(t, bus.MarketNames().Claim(t.Context(), "roads"))

	doc, err := document()
	testenv.Must(t, err)
	for path, to := range routes {
		operation := doc.Paths.Value(path).GetOperation(to.method)
		var example []byte
		unavailable := unreadable
		if operation.RequestBody != nil {
			example, err = json.Marshal(operation.RequestBody.Value.Content["application/json"].Example)
			testenv.Must(t, err)
			unavailable = cutOff
		}
		ways := map[int]struct {
			*client
			query   string
			headers []string
		}{
			200: {client: c}, 400: {c, "?markt=roads", nil}, 401: {client: locked}, 403: {client: proxied}, 413: {client: small},
			415: {c, "", []string{"Content-Encoding", "br"}}, 421: {c, "", []string{"Host", "other.example"}}, 429: {client: full}, 503: {client: unavailable},
			409: {c, "?market=Roads", nil},
		}
		for code, response := range operation.Responses.Map() {
			status, _ := strconv.Atoi(code)
			way := ways[status]
			body := string(example)
			if status == http.StatusConflict {
				body = strings.ReplaceAll(body, `"roads"`, `"Roads"`)
			}
			got := way.call(to.method, path+way.query, strings.NewReader(body), way.headers...)
			if got.status != status {
				t.Errorf("%s answered %d, want %d: %.200s", path, got.status, status, got.body)
			}
			if want := response.Value.Content["application/json"].Example; status == http.StatusOK && want != nil && !reflect.DeepEqual(any(got.fields(t)), want) {
				t.Errorf("%s answered its example with %s, want %v", path, got.body, want)
			}
		}
	}
}

func TestOtherPathsAndMethodsAreNamed(t *testing.T) {
	c, _ := openClient(t)
	if got := c.post("/v1/opening", "{}"); got.status != http.StatusNotFound || !strings.Contains(got.body, "openapi.json") {
		t.Errorf("got %v", got)
	}
	if got := c.call(http.MethodGet, "/v1/openings", nil); got.status != http.StatusMethodNotAllowed || !strings.Contains(got.body, "only POST") {
		t.Errorf("got %v", got)
	}
}
