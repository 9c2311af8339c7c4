package main

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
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
	file := newInstallation(t).file("十二月每日任务\n序号,日期,任务说明\n1,2026-12-30,读一首诗\n制表：编辑部\n")
	for _, language := range []string{"zh-CN", "en"} {
		b.open(s.url + "/admin/campaigns/read/tasks?lang=" + language)
		b.do("choosing the file", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{file}))
		b.follow("form[enctype] button")
		b.sees("#passed", "十二月每日任务", "序号", "制表")
		b.inspect("tasks-imported")
	}

	b.open(s.url + "/signin")
	b.fill("#code", code)
	b.follow("main button")
	b.consent()
	b.inspect("task-me")
	b.follow("#task .button")
	b.click(`[name="answer_1"][value="B"]`)
	b.follow("#quiz button")
	b.says("#scores", "task.scored", "Number", 1, "Count", 12)
	b.inspectBoth("task", s.url+"/c/read/task")

	s.clock.Advance(24 * time.Hour)
	b.open(s.url + "/c/read/me")
	b.follow("#earlier-tasks")
	b.sees("main", "月球的引力")
	b.says("main", "task.scored", "Count", 12)
	b.inspectBoth("task-answers", evaluate[string](b, "location.href"))
}

func TestBrowserSaysWhatBecomesOfARedrawnDivisionsTasks(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31",
		"--divisions", "低年级=1-3,高年级=4-6")
	s.daka("import", "tasks", newInstallation(t).file("日期,年级,任务说明\n2026-12-30,低年级,读儿歌\n2026-12-30,高年级,读古诗\n"))
	b := newBrowser(t)
	b.setUpAdministrator(s)
	for _, language := range []string{"en", "zh-CN"} {
		b.open(s.url + "/admin/campaigns/read/settings/divisions?lang=" + language)
		b.fill("#division_to_1", "2", "#division_name_2", "中年级", "#division_from_2", "2", "#division_to_2", "5")
		b.follow(`[name="step"][value="more"]`)
		b.follow("main button")
		b.says("#division_from_2-error", "error.division_overlap")
		b.inspect("divisions-refused")
		b.fill("#division_from_2", "3")
		b.follow("main button")
		b.sees("#effect", "低年级", "中年级", "高年级")
		b.inspect("divisions-redrawn")
	}
	b.follow(confirmSettings)
	b.inspectBoth("tasks-set-aside", s.url+"/admin/campaigns/read/tasks")
	b.sees("main .state", "高年级")
}
