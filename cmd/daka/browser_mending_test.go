package main

import (
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
)

func TestBrowserKeepsARosterPreviewsTotalsInStep(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	s.daka("import", "roster", newInstallation(t).file("学校,班级,学号,姓名\n青禾小学,三年级1班,1,林小满\n青禾小学,三年级1班,2,苏念\n"+
		"青禾小学,三年级1班,3,唐一诺\n青禾小学,三年级1班,4,吴桐\n青禾小学,三年级2班,1,白露\n"))
	b := newScriptedBrowser(t)
	b.setUpAdministrator(s)
	for _, language := range []string{"zh-CN", "en"} {
		b.open(s.url + "/admin/campaigns/read/roster?lang=" + language)
		b.fill("#roster_pasted", "三(1)班名单\n学号\t姓名\n1\t苏念\n2\t唐一诺\n3\t白露\n4\t韩子墨\n5\t周宁\n以下空白", "#roster_school", "青禾小学")
		b.follow("#preview")
		b.inspect("roster-questions")
	}
	shows := func(totals string) {
		testenv.Eventually(t, "the totals are "+totals, func() bool { return strings.HasPrefix(b.text("#totals dd"), totals) })
	}
	shows("2 2 0 0")
	b.click("#proposed [name=move]")
	shows("1 2 1 0")
	b.click("#doubts [value=other]")
	shows("2 2 1 0")
	b.follow("#new [name=leave_out]") // which changes the lists, and so loads the whole preview again
	shows("1 2 1 0")
	b.follow("#apply")
	b.says(".notice", "roster.imported", "New", 1, "Changed", 2, "Moved", 1)
}

func TestBrowserMendsARoster(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	s.daka("import", "roster", newInstallation(t).file("学校,班级,学号,姓名\n青禾小学,三年级2班,1,林小满\n青禾小学,三年级2班,2,苏念\n"+
		"青禾小学,三年级2班,3,唐一诺\n青禾小学,302,1,林小满\n青禾小学,302,2,白露\n青禾小学,2021级1班,1,苏念\n"))
	desk := s.url + "/admin/campaigns/read"
	b := newBrowser(t)
	b.setUpAdministrator(s)
	b.inspectBoth("record-find", desk+"/students/6/merge")
	b.inspectBoth("record-delete", desk+"/students/6/delete")
	b.inspectBoth("record-merge", desk+"/students/6/merge?into=2")
	b.inspectBoth("class-grades", desk+"/schools/1/classes")
	b.follow("#grades button")
	b.sees("#twins", "302 → 三年级2班")
	b.inspectBoth("class-edit", desk+"/schools/1/classes/2")
	b.inspectBoth("class-merge", desk+"/schools/1/classes/2/merge?into=1")
	b.follow("#confirm button")
	b.sees("#classes", "三年级2班 "+webtest.Text("grade_name.3")+" 4", "2021级1班 "+webtest.Text("grade_name.6")+" 1")
}
