package main

import (
	"strings"
	"testing"
)

// postLongNotices gives the city's families two notices of the greatest length.
func (b *browser) postLongNotices(s *server) {
	b.t.Helper()
	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/read/notices")
	for _, sentence := range []string{"请各位家长留意短信。", "台风来袭，明天停课。"} {
		b.fill("#notice_wording", strings.Repeat(sentence, 30))
		b.follow("#notice button")
		b.says(".notice", "done.notice_saved")
	}
}

func TestBrowserShowsNoticesAndUndoesAVoid(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--kind", "daily", "--slug", "read", "--title", "每日打卡", "--start", "2026-12-06", "--end", "2026-12-20")
	s.daka("import", "roster", example+"roster.csv")
	b, desk := newBrowser(t), s.url+"/admin/campaigns/read"
	b.postLongNotices(s)
	b.fill("#notice_wording", "请各班今天放学前发完登录条。")
	b.click(`[name="audience"][value="staff"]`)
	b.follow("#notice button")
	b.inspectBoth("notices", desk+"/notices")
	b.inspectBoth("notices-staff", desk)
	b.inspectBoth("notices-front", s.url+"/c/read")
	b.signInWith(s, strings.Split(s.daka("export", "roster"), "\n")[1])
	b.consent()
	b.follow(".stamp-button")

	b.inspectBoth("review-finder", desk+"/review?school=1")
	b.follow("#places a")
	b.follow("#void button")
	b.fill("#ruling_reason", "代打卡")
	b.follow("#rule button")
	b.says("#back-to-class", "review.back_to")
	b.inspect("review-decided")
	b.open(s.url + "/c/read/me?lang=zh-CN")
	b.says("#day-voided", "me.day_voided")
	b.click("#notices summary")
	b.inspect("notices-unfolded")

	b.open(desk + "/students/1")
	b.fill("#adjust_credits", "10", "#adjust_reason", "补回被作废的积分")
	b.follow("#adjust button")
	b.open(desk + "/review")
	b.click("#rulings summary")
	b.fill("#reason_1", "申诉成立")
	b.follow("#rulings button")
	b.inspect("refunds")
	b.follow("#refunds button")
	b.says(".notice", "done.review_reversed")
}
