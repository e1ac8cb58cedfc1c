package gateway

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

var document = sync.OnceValues(func() (*openapi3.T, error) {
	text, err := openAPI()
	if err != nil {
		return nil, err
	}
	return openapi3.NewLoader().LoadFromData(text)
})

// client calls a gateway behind a guard, and holds every answer to the OpenAPI document.
type client struct {
	t       testing.TB
	gateway *Gateway
	handler http.Handler
}

func newClient(t testing.TB, bus *kafka.Bus, limits Limits, config serve.Config) *client {
	guard, err := serve.NewGuard(config)
	testenv.Must(t, err)
	g := New(bus, limits)
	return &client{t, g, guard.Protect(serve.Platform, g)}
}

func openClient(t *testing.T) (*client, *kafka.Bus) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	return newClient(t, bus, Limits{Kafka: kafkatest.Timeout}, serve.Config{}), bus
}

type answer struct {
	status int
	body   string
}

func (a answer) fields(t testing.TB) (fields map[string]any) {
	testenv.Must(t, json.Unmarshal([]byte(a.body), &fields))
	return fields
}

// call takes headers as names and values in turn.
func (c *client) call(method, target string, body io.Reader, headers ...string) answer {
	c.t.Helper()
	r, w := httptest.NewRequestWithContext(c.t.Context(), method, "http://localhost"+target, body), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	c.handler.ServeHTTP(w, r)
	doc, err := document()
	testenv.Must(c.t, err)
	if path := doc.Paths.Value(r.URL.Path); path != nil && path.GetOperation(method) != nil {
		route := &routers.Route{Spec: doc, Path: r.URL.Path, PathItem: path, Method: method, Operation: path.GetOperation(method)}
		if err := openapi3filter.ValidateResponse(c.t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, Route: route},
			Status:                 w.Code, Header: w.Header(), Body: io.NopCloser(bytes.NewReader(w.Body.Bytes())),
			Options: &openapi3filter.Options{IncludeResponseStatus: true},
		}); err != nil {
			c.t.Errorf("%s answered %d against its description: %v", target, w.Code, err)
		}
	}
	return answer{w.Code, strings.TrimSpace(w.Body.String())}
}

func (c *client) post(target, body string, headers ...string) answer {
	c.t.Helper()
	return c.call(http.MethodPost, target, strings.NewReader(body), headers...)
}

// must posts what has to be taken.
func (c *client) must(target, body string, headers ...string) answer {
	c.t.Helper()
	a := c.post(target, body, headers...)
	if a.status != http.StatusOK {
		c.t.Fatalf("%s answered %d: %s", target, a.status, a.body)
	}
	return a
}

// last returns the JSON of the last event of each key.
func last[T any](t *testing.T, bus *kafka.Bus, topic *wire.Topic[T]) map[string]string {
	byKey := map[string]string{}
	for _, event := range kafkatest.All(t, bus, topic) {
		byKey[topic.Key(&event)] = string(topic.AppendJSON(nil, &event))
	}
	return byKey
}

func wantEmpty(t *testing.T, bus *kafka.Bus, topics ...wire.Spec) {
	t.Helper()
	for _, topic := range topics {
		testenv.Must(t, (&kafka.Cursor{Bus: bus, Topic: topic}).CatchUp(t.Context(), func(r kafka.Record) error {
			t.Errorf("%s has a record for %s", topic.Name, r.Key)
			return nil
		}))
	}
}
