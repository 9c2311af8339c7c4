package main

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const phoneWidth, phoneHeight = 360, 640

func (b *browser) usePhone() {
	b.t.Helper()
	b.do("resizing", chromedp.EmulateViewport(phoneWidth, phoneHeight))
}

// fitsAPhone checks that the day's action ends on the first screen, and the page on the second.
func (b *browser) fitsAPhone(name, action string) {
	b.t.Helper()
	b.usePhone()
	if end := evaluate[float64](b, `document.querySelector("`+action+`").getBoundingClientRect().bottom + scrollY`); end > phoneHeight {
		b.t.Errorf("%s: the action ends %.0f px down", name, end)
	}
	if length := evaluate[int](b, `document.documentElement.scrollHeight`); length > 2*phoneHeight {
		b.t.Errorf("%s: the page is %d px long", name, length)
	}
	b.inspect(name)
	b.usePhone()
}

func TestBrowserFitsAChildsDayOnAPhone(t *testing.T) {
	t.Parallel()
	const title = "江城市第十二届中小学生“书香伴我成长”寒假每日阅读与消防安全知识打卡活动"
	const text = "读一读《海洋的呼吸》第三章，想一想潮水为什么每天涨落两次，再把你的发现讲给爸爸妈妈听，请他们也说一说自己见过的大海。"
	for _, kind := range []string{"daily", "reading", "quiz"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, files := startServer(t, []string{"--data", t.TempDir()}), newInstallation(t)
			s.daka("campaign", "create", "--kind", kind, "--slug", "read", "--title", title, "--start", "2026-12-06", "--end", "2026-12-20")
			s.daka("import", "roster", example+"roster.csv")
			s.daka("import", "tasks", files.file("日期,任务说明,题目,选项A,选项B,答案\n2026-12-10,"+text+",潮汐由什么引起？,海风,月球,B\n"))
			roster := strings.Split(s.daka("export", "roster"), "\n")
			b := newBrowser(t)
			b.postLongNotices(s)
			b.signInWith(s, roster[1])
			b.consent()
			for i, language := range []string{"zh-CN", "en"} {
				b.open(s.url + "/signin?lang=" + language)
				b.signInWith(s, roster[2+i])
				b.consent()
				b.says(".notice", "done.consented")
				b.sees(".siblings", "陈晓彤")
				b.sees(".today #task", "海洋的呼吸")
				b.sees("#notices", "台风")
				b.fitsAPhone("today-"+kind, ".stamp-button")

				b.follow(".stamp-button")
				if kind == "quiz" {
					b.click(`[name="answer_1"]`)
					b.follow("#quiz button")
					b.follow("#back")
				}
				b.says("#rank", "me.rank")
				b.fitsAPhone("today-"+kind+"-stamped", ".seal")
			}
		})
	}
}

// signInWith scans the slip of a row of the exported roster.
func (b *browser) signInWith(s *server, row string) {
	b.t.Helper()
	b.open(s.url + "/s/" + strings.Split(row, ",")[4])
	b.follow("main button")
}
