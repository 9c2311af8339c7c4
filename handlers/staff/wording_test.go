package staff_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
)

func TestTheClassPageCountsEveryoneWhoHasNotCheckedIn(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Student(f.Zhang)
	admin := f.Administrator().With("Accept-Language", "zh-CN")
	admin.Get(webtest.AdminPath+"/schools/1/class?class=向日葵班").Shows("#counts", "已打卡 0 未打卡 2 其中从未登录 1")
	admin.Get(webtest.AdminPath+"/classes?school=1").Shows("tbody", "0 / 2 2 1")
}

func TestListsAndTheAuditLogAreInChineseForThoseWhoAsk(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.ClaimFreeReward(f.App, f.Campaign, f.Zhang)
	f.History(f.Campaign, "一小,S7001,2026-12-01,10\n")
	f.Change(f.Campaign, campaigns.Form{"missed_day": "keep", "title": "新; x: y"})
	admin := f.Administrator().With("Accept-Language", "zh-CN")
	admin.Post(webtest.AdminPath+"/results/tiers", "title", "组织奖", "board", "per-student", "measure", "score", "bound", "40.5")
	admin.Post(webtest.AdminPath+"/results/tiers", "title", "一等奖", "board", "students", "measure", "rank", "bound", "1")
	admin.Post(webtest.AdminPath+"/webhooks", "url", "https://partner.example/hook", "day.closed", "on")
	f.Clock.Set("2027-01-02T12:00:00+08:00")
	f.Finalise(f.Campaign)

	for path, want := range map[string][]string{
		"/claims/export":                                         {"奖品,学校,班级,学号,姓名,状态,领奖码", "张三丰,待领取"},
		"/results/winners":                                       {"学校,班级,学号,姓名,榜单,奖项,名次", "张三丰,学生榜,一等奖"},
		"/statistics/export/participation":                       {"学校,区县,在册人数"},
		"/statistics/export/days":                                {"日期,打卡次数"},
		"/statistics/export/runs":                                {"最长连续天数,人数"},
		"/statistics/export/not-started":                         {"学校,区县"},
		"/statistics/export/arrivals":                            {"序号,时间"},
		"/statistics/export/board?board=students&period=overall": {"rank,school"},
	} {
		f.Case(path, func(_ *testing.T) {
			admin.Get(webtest.AdminPath+path).Shows("body", want...)
		})
	}
	admin.With("Accept-Language", "").Get(webtest.AdminPath+"/claims/export").Shows("body", "reward,school", "张三丰,claimed")

	log := admin.Get("/admin/audit").Shows("#log", "40.50", "新增 3 人", "每日阅读 → 新; x: y", "命令行").Text("#log")
	log = strings.NewReplacer("admin@example.com", "", "https://partner.example", "", "partner.example", "", "read", "").Replace(log)
	if english := regexp.MustCompile(`[a-z_]{3,}`).FindAllString(log, -1); english != nil {
		t.Errorf("the log holds %q", english)
	}
}

func TestAfterAPurgeNoPageAsksForARoster(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	f.Clock.Set("2027-01-02T12:00:00+08:00")
	f.Finalise(f.Campaign)
	f.Must(f.Results.Purge(f.Ctx, access.Operator(), f.Campaign.ID, "read"))
	f.Must(f.Results.FinishPurges(f.Ctx))
	f.Settle()
	invitations := []string{webtest.Text("today.import"), webtest.Text("classes.import"), webtest.Text("roster.title")}
	for _, path := range []string{"", "/classes?school=1", "/students", "/roster", "/schools/1/slips", "/statistics", "/enrolment"} {
		f.Case("page "+path, func(t *testing.T) {
			text := admin.Get(webtest.AdminPath + path).Is(http.StatusOK).Text("main :not(:has(h1), h1)")
			if slices.ContainsFunc(invitations, func(words string) bool { return strings.Contains(text, words) }) {
				t.Errorf("%s says %q", path, text)
			}
		})
	}
	admin.Get(webtest.AdminPath).Says("main", "board.purged")
}
