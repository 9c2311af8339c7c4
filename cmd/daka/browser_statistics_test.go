package main

import (
	"testing"
)

func TestBrowserReadsStatistics(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	address := s.url + "/admin/campaigns/demo/statistics"
	b.open(address)
	b.says("#participation", "statistics.took_part")
	b.follow("#per-day > p a")
	b.says("h1", "statistics.arrivals")
	b.inspectBoth("statistics", address)
	b.inspectBoth("arrivals", address+"/arrivals?day=2026-12-09")
}
