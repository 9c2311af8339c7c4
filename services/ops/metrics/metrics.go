// Package metrics exposes a server's metrics to Prometheus. No label holds anything that a visitor typed.
package metrics

import (
	"context"
	"net/http"
	"net/http/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

const scrapeTimeout = 3 * time.Second

// Metrics holds one server's metrics.
type Metrics struct {
	registry    *prometheus.Registry
	requests    *prometheus.HistogramVec
	jobs        *prometheus.HistogramVec
	jobFailures *prometheus.CounterVec
}

// New returns metrics that read the state of campaigns when they are scraped.
func New(db *store.DB, catalog *campaigns.Catalog, boards *rankings.Reader, now func() time.Time) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		stateCollector{db: db, catalog: catalog, boards: boards, now: now})
	factory := promauto.With(registry)
	buckets := prometheus.ExponentialBuckets(0.001, 3, 10)
	return &Metrics{
		registry: registry,
		requests: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "daka_http_request_duration_seconds", Help: "How long requests took.", Buckets: buckets,
		}, []string{"method", "route", "status"}),
		jobs: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "daka_job_duration_seconds", Help: "How long this server's runs of a job took.", Buckets: buckets,
		}, []string{"job"}),
		jobFailures: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "daka_job_failures_total", Help: "This server's failed runs of a job.",
		}, []string{"job"}),
	}
}

// Handler serves /metrics and the profiles for go tool pprof. It leaves out pprof's cmdline, which may hold a password.
func (m *Metrics) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	routes.Handle("GET /debug/pprof/heap", pprof.Handler("heap"))
	return routes
}

// Request counts one request. Route is a pattern, never a path.
func (m *Metrics) Request(method, route string, status int, took time.Duration) {
	if method != http.MethodGet && method != http.MethodHead && method != http.MethodPost {
		method = "other"
	}
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Observe(took.Seconds())
}

// Job counts one run of a job.
func (m *Metrics) Job(name string, took time.Duration, failed bool) {
	m.jobs.WithLabelValues(name).Observe(took.Seconds())
	failures := m.jobFailures.WithLabelValues(name) // creates the series, so that it shows 0 before the first failure
	if failed {
		failures.Inc()
	}
}

var (
	byCampaign = []string{"campaign"}
	checkins   = prometheus.NewDesc("daka_checkins_total", "Check-ins in the ledger; the same on every server.", byCampaign, nil)
	lag        = prometheus.NewDesc("daka_refresh_lag_seconds", "The age of the oldest change that the boards don't show.", byCampaign, nil)
	waiting    = prometheus.NewDesc("daka_refresh_waiting", "Changes that the boards don't show.", byCampaign, nil)
	answering  = prometheus.NewDesc("daka_store_up", "Whether a store answers this server.", []string{"store"}, nil)
)

// stateCollector is a prometheus.Collector that queries the database at each scrape.
type stateCollector struct {
	db      *store.DB
	catalog *campaigns.Catalog
	boards  *rankings.Reader
	now     func() time.Time
}

func (stateCollector) Describe(out chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{checkins, lag, waiting, answering} {
		out <- description
	}
}

func (s stateCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	err := s.collectCampaigns(ctx, out)
	for name, up := range map[string]bool{"database": err == nil, "boards": s.boards.Reachable()} {
		value := 0.0
		if up {
			value = 1
		}
		out <- prometheus.MustNewConstMetric(answering, prometheus.GaugeValue, value, name)
	}
}

// collectCampaigns fails if the database doesn't answer, even when there is no campaign.
func (s stateCollector) collectCampaigns(ctx context.Context, out chan<- prometheus.Metric) error {
	if _, err := s.db.Installation(ctx); err != nil {
		return err
	}
	for _, campaign := range s.catalog.All() {
		if err := s.collectCampaign(ctx, campaign, out); err != nil {
			return err
		}
	}
	return nil
}

func (s stateCollector) collectCampaign(ctx context.Context, campaign *model.Campaign, out chan<- prometheus.Metric) error {
	arrived, err := s.db.CountArrivals(ctx, campaign.ID)
	if err != nil {
		return err
	}
	backlog, err := s.db.Backlog(ctx, campaign.ID)
	if err != nil {
		return err
	}
	out <- prometheus.MustNewConstMetric(checkins, prometheus.CounterValue, float64(arrived), campaign.Slug)
	out <- prometheus.MustNewConstMetric(waiting, prometheus.GaugeValue, float64(backlog.Count), campaign.Slug)
	out <- prometheus.MustNewConstMetric(lag, prometheus.GaugeValue, backlog.Lag(s.now()).Seconds(), campaign.Slug)
	return nil
}
