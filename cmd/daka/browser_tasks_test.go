package main

import (
	"strings"
	"testing"
	"time"
)

func TestBrowserSetsAndAnswersATask(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	s.daka("import", "roster", "testdata/example/roster.csv")
	code := strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")[4]
	b := newBrowser(t)

	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/read/tasks")
	b.follow("#days a:has(+ .badge)")
	b.fill("#task_text", "读一篇关于潮汐的文章。", "#task_link", "https://example.com/tides",
		"#task_question_1", "潮汐主要由什么引起？", "#task_options_1", "海风\n月球的引力", "#task_right_1", "B")
	b.inspect("task-form")
	b.follow("#task button")
	b.inspect("task-list")

	b.open(s.url + "/signin")
	b.fill("#code", code)
	b.follow("main button")
	b.consent()
	b.inspect("task-me")
	b.follow("#task .button")
	b.click(`[name="answer_1"][value="B"]`)
	b.follow("#quiz button")
	b.sees("#scores", "Attempt 1: 12 credits")
	b.inspectBoth("task", s.url+"/c/read/task")

	s.clock.Advance(24 * time.Hour)
	b.open(s.url + "/c/read/me")
	b.follow("#task a")
	b.sees("main", "月球的引力", "12 credits")
	b.inspectBoth("task-answers", evaluate[string](b, "location.href"))
}
