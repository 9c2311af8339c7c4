package metrics_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"daka/services/testkit/apptest"
)

func TestAScrapeHasEachSeries(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.Campaign(nil)
	app.Metrics.Request("BREW", "/c/:slug", http.StatusMethodNotAllowed, time.Millisecond)
	app.Metrics.Job("refresh", time.Millisecond, false)
	app.Metrics.Job("back_up", time.Millisecond, true)
	reply := httptest.NewRecorder()
	app.Metrics.Handler().ServeHTTP(reply, httptest.NewRequestWithContext(app.Ctx, http.MethodGet, "/metrics", nil))
	for name, series := range map[string]string{
		"an unusual method":       `daka_http_request_duration_seconds_count{method="other",route="/c/:slug",status="405"} 1`,
		"a job that never failed": `daka_job_failures_total{job="refresh"} 0`,
		"a job that failed":       `daka_job_failures_total{job="back_up"} 1`,
		"a campaign":              `daka_checkins_total{campaign="read"} 0`,
		"the database":            `daka_store_up{store="database"} 1`,
	} {
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(reply.Body.String(), series+"\n") {
				t.Errorf("the scrape lacks %s", series)
			}
		})
	}
}
