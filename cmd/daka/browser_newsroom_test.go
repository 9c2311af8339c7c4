package main

import (
	"encoding/base64"
	"image/png"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

func TestBrowserPublishesTheDemosBulletinAndPictures(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b := newScriptedBrowser(t)
	b.inspectBoth("bulletin", s.url+"/c/demo/bulletin")
	b.sees("article", "9 Dec")
	b.says("article", "bulletin.goal_minutes")
	b.says("article", "bulletin.question")
	b.says("article", "bulletin.answer")
	b.inspectBoth("bulletin-week", s.url+"/c/demo/bulletin/week")
	b.inspectBoth("bulletin-embed", s.url+"/embed/demo/bulletin/day?theme=dark")
	for name, path := range map[string]string{
		"bulletin": "/bulletin/latest", "classes": "/boards/classes/week", "students": "/boards/students/overall",
	} {
		for _, language := range []string{"zh-CN", "en"} {
			b.open(s.url + "/c/demo" + path + "/picture?lang=" + language)
			testenv.Eventually(t, "the picture is drawn", func() bool { return b.text("#saving:not([hidden])") != "" })
			b.inspect("picture-" + name)
		}
		encoded, _ := strings.CutPrefix(evaluate[string](b, `document.getElementById("picture").src`), "data:image/png;base64,")
		size, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		if err != nil || size.Width < 540 || size.Height > 8192 || size.Height < 2*size.Width {
			t.Errorf("the picture of %s is %d by %d: %v", name, size.Width, size.Height, err)
		}
	}
}

func TestBrowserPrintsTheReportAndRulesOnAFlag(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b, desk := newBrowser(t), s.url+"/admin/campaigns/demo"
	b.setUpAdministrator(s)
	for _, guide := range []string{"families", "teachers", "coordinators", "office"} {
		b.inspectBoth("help-"+guide, s.url+"/help/"+guide)
	}
	b.inspectBoth("report", desk+"/report")
	b.sees(".report", "2,000", "东湖区")
	b.says(".report", "figure.minutes")
	b.says(".report", "figure.right_answers")
	b.useMedia("print")
	evaluate[bool](b, asAnOlderPhone)
	if extra := evaluate[[]string](b, besideThePaper); len(extra) > 0 {
		t.Errorf("the report also prints %q", extra)
	}
	b.useMedia("")
	if sheets := b.printedSheets("report"); sheets < 2 || sheets > 5 {
		t.Errorf("the report prints on %d sheets", sheets)
	}
	if flags := s.daka("export", "review"); strings.Count(flags, "\n") != 3 || !strings.Contains(flags, ",一年级1班,regular_gaps,") {
		t.Errorf("the flags are %s", flags)
	}
	b.inspectBoth("review", desk+"/review")
	b.inspectBoth("review-dossier", evaluate[string](b, `document.querySelector(".case .button").href`))
	b.follow("#void button")
	b.fill("#ruling_reason", "学校确认由脚本代打")
	b.inspect("review-preview")
	b.follow("#rule button")
	b.says("main", "review.none")
	b.says("main", "ruled.void")
	b.click("#rulings summary")
	b.inspect("review-ruled")
	b.fill(`#rulings [name="reason"]`, "弄错了班级")
	b.follow("#rulings button")
	b.says("main", "signal.regular_gaps")
	b.says("main", "review.reversed")
}

func TestBrowserEditsAndCorrectsABulletin(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	desk := s.url + "/admin/campaigns/demo/bulletins"
	b.open(desk + "?lang=en")
	b.click(".ask summary")
	b.follow(".ask button")
	b.says("#state", "desk.withdrawn")
	b.inspectBoth("bulletin-proof", desk)
	b.fill(`[name="headline_en"]`, "A city reads")
	b.follow("#proof button")
	b.click("#correct > summary")
	b.fill(`[name="headline_en"]`, "The whole city reads")
	b.follow("#proof button")
	b.inspectBoth("bulletin-published", desk)
	b.inspectBoth("bulletin-corrected", s.url+"/c/demo/bulletin")
	b.says("#edition", "correction.words")
	b.follow("#editions a:last-child")
	b.sees("h1", "A city reads")
	b.inspect("bulletin-superseded")
}
