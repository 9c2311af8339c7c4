//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"daka/docs/manual"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/mailbox"
)

// reader finds their way by the words that their guide prints in bold.
type reader struct {
	*browser
	guides string
}

func newReader(t *testing.T, guides ...string) reader {
	r := reader{browser: newBrowser(t)}
	for _, guide := range guides {
		r.guides += manual.Source(guide, "zh-CN")
	}
	return r
}

// find returns a selector of the last link or button that reads so.
func (r reader) find(words string) string {
	r.t.Helper()
	found := evaluate[bool](r.browser, fmt.Sprintf(`{
		document.querySelector("[data-found]")?.removeAttribute("data-found");
		const shown = [...document.querySelectorAll("a, button, summary")].filter(e => e.checkVisibility());
		const control = shown.findLast(e => e.innerText.trim() === %q) ?? shown.find(e => e.innerText.trim().startsWith(%[1]q));
		control?.toggleAttribute("data-found") ?? false }`, words))
	if !found {
		r.t.Fatalf("nothing reads %s: %s", words, r.text("body"))
	}
	return "[data-found]"
}

func (r reader) choose(steps ...string) {
	r.t.Helper()
	for _, words := range steps {
		if !strings.Contains(r.guides, "**"+words+"**") {
			r.t.Errorf("the guide doesn't mention %s", words)
		}
		if control := r.find(words); evaluate[bool](r.browser, `document.querySelector("summary[data-found]") !== null`) {
			r.click(control)
		} else {
			r.follow(control)
		}
	}
}

func (r reader) accept(link string) {
	r.t.Helper()
	r.open(link + "?lang=zh-CN")
	r.fill("#new_password", "plum kettle on the roof")
	r.follow("main button")
}

func (r reader) paste(rows string) {
	r.t.Helper()
	r.fill("#roster_pasted", rows)
	r.follow("#preview")
}

// shareTheWork has an editor set the last day's task, and an observer look at the district.
func (r reader) shareTheWork(s *server, box *mailbox.Server) {
	r.t.Helper()
	invite := func(office string, mail int) reader {
		r.choose("学校与学生", "团队")
		r.fill("#invitee", office+"@example.org", "#observed_district", "东湖区")
		r.click(`#invite [value="` + office + `"]`)
		r.follow("#invite button")
		colleague := newReader(r.t, "office")
		colleague.accept(mailedLink(r.t, box, mail))
		colleague.open(s.url + "/admin/campaigns/read")
		return colleague
	}
	editor := invite("editor", 3)
	editor.choose("内容", "每日任务")
	editor.follow(`#days a[href$="2026-12-10"]`)
	editor.fill("#task_text", "读一篇关于潮汐的文章。")
	editor.follow("#task button")
	editor.follow(`#days a[href$="2026-12-10"]`)
	editor.choose("以孩子的视角预览")
	editor.sees("main", "潮汐")

	observer := invite("observer", 4)
	for _, step := range []struct{ tab, shown string }{
		{tab: "启动进度", shown: "东湖小学"}, {tab: "评奖与数据", shown: "东湖"}, {tab: "活动报告", shown: "不足 10 人"},
	} {
		if observer.choose(step.tab); strings.Contains(observer.text("body"), "林小满") {
			r.t.Errorf("%s names a child to an observer", step.tab)
		}
		observer.sees("main", step.shown)
	}
	observer.choose("启动进度")
	observer.follow("#help")
	observer.sees(":target", "区县观察员")
}

func (r reader) publish() {
	r.choose("今日", "检查并发布")
	r.click("#publish summary")
	r.choose("确认发布")
	r.says(".notice", "done.campaign_published")
}

func TestBrowserFollowsTheManualThroughACampaignAndItsSuccessor(t *testing.T) {
	t.Parallel()
	box := mailbox.Start(t)
	s := startMailingServer(t, box)
	office, school, family := newReader(t, "office"), newReader(t, "coordinators", "teachers"), newReader(t, "families")
	family.do("resizing", chromedp.EmulateViewport(360, 700))
	_, err := chromedp.Call(family.ctx, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{
		MatchedNetworkConditions: []*network.Conditions{{Latency: 400, DownloadThroughput: 50_000, UploadThroughput: 50_000}},
	})
	testenv.Must(t, err)

	office.setUpAdministrator(s)
	office.open(s.url + "/admin?lang=zh-CN")
	office.choose("新建活动")
	office.fill("#title", "每日阅读", "#slug", "read", "#start", "2026-12-09", "#end", "2026-12-10")
	office.follow("main button")
	office.choose("学校与学生", "启动进度")
	office.paste("学校名称,区县,联系人,邮箱\n东湖小学,东湖区,周老师,zhou@example.com")
	office.choose("导入并邀请", "内容", "奖品")
	office.fill("#reward_title", "书签", "#reward_stock", "5", "#reward_cost", "10")
	office.choose("添加奖品")

	school.accept(mailedLink(t, box, 1))
	school.open(s.url + "/admin/campaigns/read")
	school.choose("学校与学生")
	school.choose("导入教师")
	school.paste("教师,邮箱,班级\n唐老师,tang@example.com,三年级1班")
	school.follow("#apply button")

	teacher := newReader(t, "teachers")
	teacher.accept(mailedLink(t, box, 2))
	teacher.open(s.url + "/admin/campaigns/read")
	teacher.choose("我的班级", "导入名单")
	teacher.paste("学号\t姓名\n1\t林小满\n2\t苏念")
	teacher.choose("确认导入", "我的班级")
	teacher.choose("打印登录条")
	slip := s.url + "/s/" + strings.Fields(teacher.text(".slip-code"))[0]

	family.open(s.url + "/?lang=zh-CN")
	family.open(slip)
	family.follow("main button")
	family.says("#opens-later", "opening.late")
	office.publish()
	family.open(s.url + "/me")
	family.click("#consent")
	family.choose("确认并继续", "打卡", "成长", "去看看")
	family.click("#reward-1 summary")
	family.follow("#reward-1 button")

	teacher.open(s.url + "/admin/campaigns/read")
	teacher.choose("领奖")
	teacher.fill("#claim_search", family.text("#claims code"))
	teacher.follow("#search button")
	teacher.agree("#claims")
	teacher.choose("我的班级")
	teacher.click(`#record [name="student"]`)
	teacher.choose("为勾选的学生代打卡")

	office.shareTheWork(s, box)

	s.clock.Set("2026-12-11T00:10:00+08:00")
	office.choose("评奖与数据", "结果")
	office.fill("#appeal_until", "2026-12-11")
	office.choose("开始公示")
	office.fill("#tier_title", "一等奖", "#bound", "1")
	office.follow("#tier button")

	school.choose("学校与学生", "学生")
	school.fill("#student_search", "林小满")
	school.follow("#search button")
	school.follow("#found a")
	school.follow("#day-2026-12-09 a")
	school.fill("#grant_reason", "家长提供了截图")
	school.choose("补记打卡")
	s.await("/api/v1/campaigns/read/boards/students/overall", `"score":20`)

	s.clock.Set("2026-12-12T00:10:00+08:00")
	office.choose("公平核查", "结果", "确认最终结果")
	office.says("main", "closing.open_certificates")
	teacher.choose("今日", "结果", "打开并打印")
	teacher.sees("main", "林小满", "一等奖")
	family.choose("我的打卡")
	family.reloadUntil("#result", "一等奖")

	office.choose("今日", "筹备下一期活动")
	office.fill("#title", "寒假运动", "#start", "2026-12-12", "#end", "2026-12-31")
	office.follow("main button")
	office.follow("#confirm")
	office.publish()
	office.open(s.url + "/admin/campaigns/read/results")
	office.fill("#purge", "read")
	office.choose("清除个人信息")
	office.reloadUntilSays("main", "closing.purged")
	office.choose("活动报告")
	office.says("main", "report.too_small", "Count", 10)

	family.open(slip)
	family.follow("main button")
	family.follow(`form[action$="/consent"] button`)
	family.choose("打卡")
	family.sees("body", "寒假运动", "林小满", "+10")
	s.daka("verify")
}
