package main

import (
	"testing"

	"daka/handlers/webtest"
)

func TestCommandsTakeAKindAndRangesOfExcusedDays(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31",
		"--kind", "reading", "--excused", "2026-12-24~2026-12-26")
	s.daka("campaign", "copy", "--from", "read", "--slug", "fire", "--title", "消防问答", "--start", "2027-01-01", "--end", "2027-01-31",
		"--kind", "quiz", "--excused", "2027-01-10..2027-01-12")
	s.await("/c/read/rules?lang=en", "25 Dec")
	s.await("/c/fire/rules?lang=en", "11 Jan")
	s.await("/c/fire/rules?lang=en", webtest.Text("checking_in.task_detail")[:40])
}
