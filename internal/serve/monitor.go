package serve

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Monitor gathers one process's metrics and readiness. It is safe for concurrent use.
type Monitor struct {
	registry                   *prometheus.Registry
	events, rejections, status *prometheus.CounterVec
	retries                    prometheus.Counter
	lag, model, drift          *prometheus.GaugeVec
	latency, scores            *prometheus.HistogramVec
	requests                   *prometheus.CounterVec
	answering                  *prometheus.HistogramVec

	mu      sync.Mutex
	markets map[string]*trend
	models  map[[2]string]string // by kind and market
	pending map[string]int
	halted  string
}

// NewMonitor returns a monitor with a registry of its own.
func NewMonitor() *Monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("bidscreen_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return with.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	seconds := prometheus.ExponentialBuckets(0.001, 3, 12)
	return &Monitor{
		registry:   registry,
		events:     counter("events_total", "Events dealt with.", "service"),
		rejections: counter("rejections_total", "Events sent to dead-letters.", "service", "reason"),
		status:     counter("scores_total", "Tenders scored, by outcome. History that is scored again does not count.", "market", "status"),
		retries:    counter("retries_total", "Failed requests to Kafka or the schema registry.").WithLabelValues(),
		lag:        gauge("lag_events", "Events not yet dealt with, on a partition that this worker holds.", "service", "partition"),
		model:      gauge("model_info", "The model in use.", "kind", "market", "model"),
		drift:      gauge("score_drift", "The mean of about the last 200 scores, less that of about the last 5,000.", "market"),
		latency:    histogram("latency_seconds", "From an event's writing to the acknowledgement of its outputs.", seconds, "service"),
		requests:   counter("http_requests_total", "Requests answered, by status code.", "service", "code"),
		answering:  histogram("http_request_seconds", "The time taken to answer a request.", seconds, "service"),
		scores:     histogram("score", "The scores of assessable tenders.", prometheus.LinearBuckets(0.1, 0.1, 9), "market"),
		markets:    map[string]*trend{}, models: map[[2]string]string{}, pending: map[string]int{},
	}
}

// Metrics serves the metrics in Prometheus's format.
func (m *Monitor) Metrics() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Served counts and times the requests that a service answers. Paths are no label, since they can name a firm.
func (m *Monitor) Served(service string, handler http.Handler) http.Handler {
	labels := prometheus.Labels{"service": service}
	timed := promhttp.InstrumentHandlerDuration(m.answering.MustCurryWith(labels), handler)
	return promhttp.InstrumentHandlerCounter(m.requests.MustCurryWith(labels), timed)
}

// Handled counts events whose outputs are acknowledged, given when each was written.
func (m *Monitor) Handled(service string, written []time.Time) {
	m.events.WithLabelValues(service).Add(float64(len(written)))
	latency, now := m.latency.WithLabelValues(service), time.Now()
	for _, t := range written {
		latency.Observe(max(0, now.Sub(t).Seconds()))
	}
}

// Lag records how far a worker is behind on a partition.
func (m *Monitor) Lag(service string, partition int, events int64) {
	m.lag.WithLabelValues(service, strconv.Itoa(partition)).Set(float64(max(0, events)))
}

// Released forgets the lag of a partition that another worker may now hold.
func (m *Monitor) Released(service string, partition int) {
	m.lag.DeleteLabelValues(service, strconv.Itoa(partition))
}

// Rejected counts a dead letter. The reason is one of a few fixed words.
func (m *Monitor) Rejected(service, reason string) {
	m.rejections.WithLabelValues(service, reason).Inc()
}

// Retried counts a failed request.
func (m *Monitor) Retried() { m.retries.Inc() }
