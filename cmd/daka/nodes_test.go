//go:build unix

package main

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

func TestNodesThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	f := newFleet(t, t.TempDir(), testenv.PostgresURL(t), testenv.RedisURL(t))
	f.secret = strings.Repeat("invented", 8)
	for range 3 {
		f.addNode("--data", t.TempDir()).Launch()
	}
	for _, n := range f.nodes {
		n.Await(n.ready)
	}
	if repeats := f.count(f.connect(), `SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`); repeats > 0 {
		t.Errorf("%d migrations ran twice", repeats)
	}

	f.refusesNode("each has the same --redis", "--redis", "")
	f.secret = strings.Repeat("another!", 8)
	f.refusesNode("this secret differs")
}

func TestWhatOneNodeIsToldHoldsOnTheOther(t *testing.T) {
	t.Parallel()
	f := newFleet(t, t.TempDir(), testenv.PostgresURL(t), testenv.RedisURL(t))
	f.program = os.Args[0] // these nodes keep the race detector
	f.busy(2).load.confirm(40)
	f.load.stop()
	one, other := f.nodes[0], f.nodes[1]

	form := campaigns.FormOf(f.campaign)
	form["title"] = "A new title"
	testenv.Must(t, f.app.Campaigns.Update(t.Context(), operator, f.campaign.ID, form, confirm.Anything()))
	for _, n := range f.nodes {
		testenv.Eventually(t, "the title shows", func() bool { return strings.Contains(newPhone().get(n.url+"/c/read").body, "A new title") })
	}

	lost, kept := newPhone(), newPhone()
	lost.signIn(one, f.load.roster[0][4])
	kept.signIn(one, f.load.roster[0][4])
	if reply := lost.get(other.url + "/c/read/me"); !reply.ok() {
		t.Fatalf("the other node doesn't know the session: %+v", reply)
	}
	kept.post(one.url+"/c/read/signout-everywhere", nil)
	if reply := lost.get(other.url + "/c/read/me"); reply.location != "/signin" {
		t.Errorf("a revoked session got %+v", reply)
	}

	for try := range 11 {
		reply := newPhone().post(f.nodes[try%2].url+"/admin/signin", url.Values{"email": {"a@example.com"}, "password": {"wrong"}})
		if limited := reply.status == http.StatusTooManyRequests; limited != (try == 10) {
			t.Errorf("try %d got status %d", try+1, reply.status)
		}
	}
}

func TestLogsAndMetricsTellWhatHappenedButNotToWhom(t *testing.T) {
	t.Parallel()
	f, metrics := newFleet(t, t.TempDir(), "", ""), "127.0.0.1:"+daemon.FreePort()
	f.daka("seed", "--campaign", "read", "--students", "5", "--schools", "1", "--days", "0")
	n := f.addNode("--metrics-addr", metrics, "--log-format", "json", "--log-requests").start()
	row, student := f.rows("roster")[0], newPhone()
	name, code := row[3], row[4]
	student.get(n.url + "/s/" + code)
	student.get(n.url + "/admin/campaigns/read/students?q=" + url.QueryEscape(name))
	student.get(n.url + "/admin/link/invented-token")
	student.signIn(n, code+"?")
	student.signIn(n, code)
	student.post(n.url+"/c/read/checkin", nil)

	var scraped string
	for _, want := range []string{
		`daka_checkins_total{campaign="read"} 1`,
		`daka_http_request_duration_seconds_count{method="POST",route="/c/:slug/checkin",status="303"} 1`,
		`daka_refresh_lag_seconds{campaign="read"} 0`,
		`daka_job_failures_total{job="refresh"} 0`,
		`daka_store_up{store="database"} 1`,
	} {
		testenv.Eventually(t, "the metrics say "+want, func() bool {
			scraped = student.get("http://" + metrics + "/metrics").body
			return strings.Contains(scraped, want)
		})
	}
	if reply := student.get(n.url + "/metrics"); reply.status != http.StatusNotFound {
		t.Errorf("the public address answers /metrics with %d", reply.status)
	}
	log := n.Output()
	if !strings.Contains(log, `"route":"/s/:code"`) || !strings.Contains(log, `"msg":"request","id":"`) {
		t.Errorf("the log lacks requests: %s", log)
	}
	for _, private := range []string{name, url.QueryEscape(name), code, "invented-token"} {
		if strings.Contains(log+scraped, private) {
			t.Errorf("%q is in the log or the metrics", private)
		}
	}
}
