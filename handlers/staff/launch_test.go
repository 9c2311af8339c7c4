package staff_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
)

const launchPath = "/admin/campaigns/read/launch"

func TestALaunchWithoutMailWorksFromDownloadedLinks(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	accept := func(visitor *webtest.Visitor, download string) *webtest.Visitor {
		invitee := f.Visitor()
		link := regexp.MustCompile(`/admin/link/\w+`).FindString(visitor.Get(download).Body)
		invitee.Get(link).Submit("main form", "new_password", webtest.Password, "password", webtest.Password).Is(http.StatusOK)
		return invitee
	}
	admin := f.Administrator()
	upload := admin.Get(launchPath + "/import")
	upload.Submit("main form", "pasted", "学校名称\t邮箱\n一小\tzhou@").Shows("main", "B2").Says("main", "staff_file.faults")
	page := upload.Submit("main form", "pasted", "学校名称\t区县\t邮箱\n一小\t东区\tzhou@example.com\n三小\t西区\t").
		Shows("#summary", webtest.Text("staff_file.new_schools")+" 1", webtest.Text("staff_outcome.invited")+" 1").Submit("#apply form")
	page.Says("#invitations", "launch.unaccepted", "Count", 1).Says("#invitations", "launch.no_mail").
		Shows("#stages", "1 "+webtest.Text("launch_stage.listed"), "2 "+webtest.Text("launch_stage.roster"))
	admin.Get(launchPath+"?district=西区").Shows("tbody", "三小").Hides("一小")
	coordinator := accept(admin, launchPath+"/invitations/export")

	school := fmt.Sprint("/admin/campaigns/read/schools/", f.Zhang.SchoolID)
	coordinator.Get(school+"/teachers").Submit("main form", "pasted", "教师\t邮箱\t班级\n吴桐\twu@example.com\t向日葵班").
		Submit("#apply form").Says("#invitations", "launch.teachers_unaccepted", "Count", 1)
	coordinator.Get(school+"/letter").Says("#stub", "letter.stub_yes").Hides("张三丰")
	teacher := accept(coordinator, school+"/invitations/export")
	teacher.Get(school+"/class?class=向日葵班").Shows("main", "张三丰").Says("#paper-consent", "classes.paper_consent")
	f.Visitor().Get("/admin/signin").Hides("/admin/forgot")
}

func TestACoordinatorGetsNoLinkThatOpensAnotherSchool(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Launch(f.App.Campaign(campaigns.Form{"slug": "other"}), "别处小学,,吴桐,wu@example.com\n")
	school, coordinator := fmt.Sprint("/admin/campaigns/read/schools/", f.Zhang.SchoolID), f.Staff("zhou@example.com", f.Zhang.SchoolID)
	coordinator.Get(school+"/teachers").Submit("main form", "pasted", "邮箱\t班级\nwu@example.com\t向日葵班").Submit("#apply form")
	coordinator.Get(school+"/invitations/export").Shows("body", "wu@example.com").Hides("/admin/link/")
}

func TestAnObserversStatisticsCountOnlyTheirDistrict(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Launch(f.Campaign, "一小,东区,,\n二小,西区,,\n")
	f.CheckedIn(f.Zhang)
	f.CheckedIn(f.Wang)
	f.Settle()
	observer := f.WithCampaignRole("observer@example.com",
		model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Observer, District: "东区"})
	const statistics = "/admin/campaigns/read/statistics"
	observer.Get(statistics).Shows("#participation", webtest.Text("statistics.enrolled")+" 2", webtest.Text("statistics.checkins")+" 1").
		Hides("二小", "/arrivals")
	observer.Get(statistics+"/export/days?from=2026-12-10&to=2026-12-10").Shows("body", "2026-12-10,1")
	observer.Get(fmt.Sprint(statistics, "?school=", f.Wang.SchoolID)).Is(http.StatusForbidden)
}
