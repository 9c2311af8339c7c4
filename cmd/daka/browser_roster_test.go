package main

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"daka/services/testkit/testenv"
)

func TestBrowserImportsARoster(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	address := s.url + "/admin/campaigns/read/roster"
	file, err := filepath.Abs("../../services/school/rosters/testdata/excel-gb18030.csv")
	testenv.Must(t, err)
	b := newBrowser(t)
	b.setUpAdministrator(s)

	b.inspectBoth("roster", address)
	b.do("choosing the file", chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.follow("#preview")
	b.follow("#gb18030 button")
	b.sees("#new", "李昊")
	b.follow("#apply")
	b.says(".notice", "roster.imported", "New", 6)
	b.inspect("roster-imported")

	b.open(address + "?lang=zh-CN")
	b.fill("#roster_pasted", "李昊\t新班\t31\n赵六\t新班\t32", "#roster_school", "东湖小学")
	b.follow("#preview")
	b.inspect("roster-mapping")
	b.fill("#roster_column_name", "0", "#roster_column_class", "1", "#roster_column_student_no", "2")
	b.follow("#mapping button")
	b.click("#proposed input")
	b.inspect("roster-preview")
	b.follow("#apply")
	b.says(".notice", "roster.imported", "New", 1)
	b.says(".notice", "roster.imported", "Moved", 1)

	b.open(address)
	b.fill("#roster_pasted", "学校,班级,学号,姓名\n西湖小学,四(1)班,1,王子涵\n西湖小学,四(1)班,2,苏念\n西湖小学,四(1)班,20260003,张伟\n西湖小学,四(1)班,20260004,白露\n"+
		"西湖小学,四(1)班,5,周宁")
	b.follow("#preview")
	b.follow("#apply")
	for _, lang := range []string{"zh-CN", "en"} {
		b.open(address + "?lang=" + lang)
		b.fill("#roster_pasted", "学校,班级,学号,姓名\n西湖小学,四(1)班,1,王子轩\n西湖小学,四(1)班,20260009,张伟\n转出学生\n西湖小学,四(1)班,2,苏念")
		b.follow("#preview")
		b.says("#plan", "roster.answer_other_unnumbered")
		b.inspect("roster-newcomers")
	}
}
