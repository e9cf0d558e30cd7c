// Package metrics counts what the whole service does, for Prometheus. Labels come
// from fixed sets, so none holds an owner, a context or anything from a page.
package metrics

import (
	"cmp"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// The reasons for which a request or a call is refused before any work is done.
const (
	Unauthenticated = "auth"
	Perimeter       = "perimeter"
	RateLimit       = "rate_limit"
)

// Metrics is safe for concurrent use.
type Metrics struct {
	gatherer   *prometheus.Registry
	registerer prometheus.Registerer
	calls      *prometheus.CounterVec
	durations  *prometheus.HistogramVec
	refusals   *prometheus.CounterVec
}

// New returns metrics whose names all begin with browserd_.
func New() *Metrics {
	gatherer := prometheus.NewRegistry()
	m := &Metrics{
		gatherer: gatherer, registerer: prometheus.WrapRegistererWithPrefix("browserd_", gatherer),
		calls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "calls_total", Help: "Calls, by method and by outcome: ok or the kind of the error.",
		}, []string{"method", "outcome"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "call_duration_seconds", Help: "How long calls took, waiting included.",
			Buckets: []float64{.001, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
		}, []string{"method"}),
		refusals: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "refusals_total", Help: "Requests and calls refused before any work, by reason.",
		}, []string{"reason"}),
	}
	for _, reason := range []string{Unauthenticated, Perimeter, RateLimit} {
		m.refusals.WithLabelValues(reason)
	}
	m.registerer.MustRegister(m.calls, m.durations, m.refusals, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Call counts a finished call. method is empty if there is no such method.
func (m *Metrics) Call(method, outcome string, took time.Duration) {
	method = cmp.Or(method, "unknown")
	m.calls.WithLabelValues(method, outcome).Inc()
	m.durations.WithLabelValues(method).Observe(took.Seconds())
}

// Refusal counts a refusal.
func (m *Metrics) Refusal(reason string) { m.refusals.WithLabelValues(reason).Inc() }

// With returns a view of m whose Gauge and Counter add series that carry a label.
func (m *Metrics) With(label, value string) *Metrics {
	view := *m
	view.registerer = prometheus.WrapRegistererWith(prometheus.Labels{label: value}, m.registerer)
	return &view
}

// Gauge adds a value that is read at each scrape.
func (m *Metrics) Gauge(name, help string, read func() int) {
	m.registerer.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) }))
}

// Counter is Gauge for a value that only grows.
func (m *Metrics) Counter(name, help string, read func() int) {
	m.registerer.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read()) }))
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.gatherer, promhttp.HandlerOpts{})
}
