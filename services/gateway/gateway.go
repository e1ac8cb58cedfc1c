// Package gateway is the service that takes events over HTTP, and screens one tender or recommends for one
// notice on request. It writes the input topics, and reads the models and its own journal of OCDS releases.
package gateway

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/recommender"
)

// Name is the service's name.
const Name = "gateway"

type route struct {
	method string
	least  serve.Role
	// options are the query parameters that it takes.
	options []string
	// answer returns JSON.
	answer func(*Gateway, *request) ([]byte, error)
}

var routes = map[string]route{
	"/v1/openings":     {http.MethodPost, serve.Platform, []string{"market"}, submit(wire.Openings, nil)},
	"/v1/notices":      {http.MethodPost, serve.Platform, []string{"market"}, submit(wire.Notices, nil)},
	"/v1/awards":       {http.MethodPost, serve.Platform, []string{"market"}, submit(wire.Awards, nil)},
	"/v1/companies":    {http.MethodPost, serve.Platform, []string{"market"}, submit(wire.Companies, nil)},
	"/v1/ocds":         {http.MethodPost, serve.Platform, []string{"market", "decimal", "companies"}, (*Gateway).submitOCDS},
	"/v1/verdicts":     {http.MethodPost, serve.Investigator, []string{"market"}, submit(wire.Verdicts, sign)},
	"/v1/links":        {http.MethodPost, serve.Investigator, []string{"market"}, (*Gateway).submitLinks},
	"/v1/screen":       {http.MethodPost, serve.Investigator, []string{"market"}, (*Gateway).screen},
	"/v1/recommend":    {http.MethodPost, serve.Platform, []string{"market", "top"}, (*Gateway).recommend},
	"/v1/openapi.json": {http.MethodGet, serve.Platform, nil, func(*Gateway, *request) ([]byte, error) { return openAPI() }},
}

// Limits bound what callers can make the gateway hold and wait for. A zero field has its default.
type Limits struct {
	// BodyBytes bounds a body, as sent and after decompression: 16 MiB.
	BodyBytes int64
	// Requests bounds the requests in hand, at 256, and Heavy those of them that take much memory or time, at 4.
	Requests, Heavy int64
	// Kafka bounds the wait for Kafka in one request: 10 seconds.
	Kafka time.Duration
}

// Gateway answers the paths under /v1/. It must stand behind an access.Guard.
type Gateway struct {
	bus             *kafka.Bus
	limits          Limits
	requests, heavy *semaphore.Weighted
	intake          *serve.Intake
	models          *registry.Registry
	advisor         *recommender.Advisor
	journal         *journal
	markets         *kafka.MarketNames
	mux             *http.ServeMux
}

// New returns a gateway that has not yet reached Kafka.
func New(bus *kafka.Bus, l Limits) *Gateway {
	l = Limits{cmp.Or(l.BodyBytes, 16<<20), cmp.Or(l.Requests, 256), cmp.Or(l.Heavy, 4), cmp.Or(l.Kafka, 10*time.Second)}
	g := &Gateway{
		bus: bus, limits: l, requests: semaphore.NewWeighted(l.Requests), heavy: semaphore.NewWeighted(l.Heavy),
		intake: serve.NewIntake(l.BodyBytes, bodiesInHand),
		models: registry.New(bus), advisor: recommender.NewAdvisor(bus), journal: newJournal(bus), markets: bus.MarketNames(),
		mux: http.NewServeMux(),
	}
	for path, to := range routes {
		g.mux.Handle(path, serve.Require(to.least, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { g.serve(w, r, to) })))
	}
	g.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		serve.Refuse(w, r, http.StatusNotFound, fmt.Sprintf("there is no %.80q; /v1/openapi.json lists the paths", r.URL.Path))
	})
	return g
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) { g.mux.ServeHTTP(w, r) }

// Run reads the journal and the models, so that no request has to wait for that, and returns.
func (g *Gateway) Run(ctx context.Context) error {
	defer g.bus.Monitor.Begin(Name, "is loading its journal and models")()
	err := g.bus.Prepare(ctx, kafka.JournalTopic)
	if err == nil {
		_, err = g.journal.find(ctx, nil)
	}
	if err == nil {
		err = g.markets.Sync(ctx)
	}
	if err == nil {
		_, err = g.scorer(ctx, registry.AllMarkets)
	}
	return kafka.UnlessStopped(ctx, err)
}
