package staff_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/notices"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/schools"
	"daka/services/testkit/apptest"
	"daka/views"
)

const noticesPath = webtest.AdminPath + "/notices"

func postNotice(writer *webtest.Visitor, wording string, fields ...string) *webtest.Reply {
	return writer.Get(noticesPath).Submit("#notice", append([]string{"wording", wording}, fields...)...)
}

// wantNotices compares the last word of each notice on a page.
func wantNotices(t *testing.T, page *webtest.Reply, want ...string) {
	t.Helper()
	var got []string
	for _, text := range page.Is(http.StatusOK).Texts("#notices .wording") {
		got = append(got, text[strings.LastIndex(text, " ")+1:])
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s shows the notices %q, want %q", page.Address, got, want)
	}
}

func TestANoticeReachesOnlyItsReadersOnItsDays(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		f.District(f.Campaign, f.Zhang.SchoolID, "东区")
		admin, first, second := f.Administrator(), views.ID(f.Zhang.SchoolID), views.ID(f.Wang.SchoolID)
		zhang, wang := f.Student(f.Consenting(f.Zhang)), f.Student(f.Consenting(f.Wang))
		wantNotices(t, f.Visitor().Get("/c/read"))
		for _, audience := range []string{"families", "staff"} {
			postNotice(admin, audience+"-city", "audience", audience).Says(".notice", "done.notice_saved")
			postNotice(admin, audience+"-east", "audience", audience, "district", "东区")
			postNotice(admin, audience+"-second", "audience", audience, "school", second)
		}
		postNotice(admin, "later", "from", "2026-12-13", "to", "2026-12-13")
		postNotice(f.Staff("head@example.com", f.Zhang.SchoolID), "own", "audience", "staff")

		wantNotices(t, f.Visitor().Get("/c/read"), "families-city")
		wantNotices(t, zhang.Get(webtest.MePath), "families-east", "families-city")
		wantNotices(t, wang.Get(webtest.MePath), "families-second", "families-city")
		wantNotices(t, admin.Get(webtest.AdminPath), "staff-second", "staff-east", "staff-city")
		wantNotices(t, f.Staff("teacher@example.com", f.Zhang.SchoolID, "向日葵班").Get(webtest.AdminPath), "own", "staff-east", "staff-city")
		observer := f.WithCampaignRole("o@example.com", model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Observer, District: "东区"})
		wantNotices(t, observer.Get(webtest.AdminPath), "staff-east", "staff-city")

		f.Must(f.Schools.RenameDistrict(f.Ctx, access.Operator(), f.Campaign.ID, "东区", "新区"))
		wantNotices(t, zhang.Get(webtest.MePath), "families-east", "families-city")
		merge := schools.MergeRequest{CampaignID: f.Campaign.ID, FromID: f.Wang.SchoolID, IntoID: f.Zhang.SchoolID}
		f.Must(f.Schools.Merge(f.Ctx, access.Operator(), merge, confirm.Anything()))
		wantNotices(t, wang.Get(webtest.MePath), "families-second", "families-east", "families-city")
		admin.Get(noticesPath+"/3").Shows(`[name=school] [selected][value="`+first+`"]`, "一小")

		f.Clock.Set("2026-12-13T00:00:00+08:00")
		f.Settle()
		wantNotices(t, f.Visitor().Get("/c/read"), "later")
		wantNotices(t, zhang.Get(webtest.MePath), "later")
	})
}

func TestANoticeIsEditedAndWithdrawnAndTheLogKeepsItsWordings(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		admin := f.Administrator()
		postNotice(admin, "<i>first</i>")
		wantNotices(t, f.Visitor().Get("/c/read"), "<i>first</i>")
		oldTab := admin.Get(noticesPath + "/1")
		admin.Get(noticesPath+"/1").Submit("#notice", "wording", "second").IsAt(noticesPath)
		oldTab.Submit("#notice", "wording", "third").Is(http.StatusConflict).Says(".alert", "error.form_stale")
		wantNotices(t, f.Visitor().Get("/c/read"), "second")

		admin.Get(noticesPath).Submit("#notice-1 form").Says("#notice-1", "notice_state.withdrawn")
		wantNotices(t, f.Visitor().Get("/c/read"))
		oldTab.Submit("#notice", "wording", "fourth").Is(http.StatusConflict).Says(".alert", "error.notice_withdrawn")
		admin.Get("/admin/audit").Shows("#log", "<i>first</i>", "second").Says("#log", "action.notice_withdraw").Hides("third", "fourth")
		if revision := f.Latest(f.Campaign).NoticeRevision; revision != 3 {
			t.Errorf("the notices' revision is %d", revision)
		}
	})
}

func TestABadNoticeIsRefused(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.District(f.Campaign, f.Zhang.SchoolID, "东区")
	admin, head, second := f.Administrator(), f.Staff("head@example.com", f.Zhang.SchoolID), views.ID(f.Wang.SchoolID)
	for key, fields := range map[string][]string{
		"required":              {"wording", " \n"},
		"too_long":              {"wording", strings.Repeat("长", notices.MaxWording+1)},
		"end_before_start":      {"to", "2026-12-09"},
		"notice_past":           {"from", "2026-12-08", "to", "2026-12-09"},
		"notice_other_district": {"district", "东区", "school", second},
	} {
		f.Case(key, func(*testing.T) {
			postNotice(admin, "a", fields...).Is(http.StatusBadRequest).Says(".error", "error."+key)
		})
	}
	valid := []string{"wording", "a", "audience", "families", "from", "2026-12-10", "to", "2026-12-10"}
	head.Post(noticesPath, append(valid, "school", second)...).Is(http.StatusForbidden)
	head.Post(noticesPath, append(valid, "district", "东区")...).Is(http.StatusForbidden)
	head.Post(noticesPath, valid...).Is(http.StatusOK)
	wantNotices(t, f.Visitor().Get("/c/read"))

	for range 10 {
		postNotice(admin, "office", "school", views.ID(f.Zhang.SchoolID)).Is(http.StatusOK)
	}
	postNotice(admin, "office", "school", views.ID(f.Zhang.SchoolID)).Says(".alert", "error.notice_too_many")
	head.Post(noticesPath + "/2/withdraw").Is(http.StatusForbidden)
	f.Staff("other@example.com", f.Wang.SchoolID).Post(noticesPath + "/1/withdraw").Is(http.StatusForbidden)
	head.Post(noticesPath + "/1/withdraw").Is(http.StatusOK)
}

func TestNoticesOutliveFinalResultsButNotAChildsName(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"end": "2026-12-10"})
		li := f.Student(f.Consenting(f.Li))
		f.Clock.Set("2026-12-11T12:00:00+08:00")
		f.Finalise(f.Campaign)
		admin := f.Administrator()
		postNotice(admin, "city")
		postNotice(admin, "祝贺张三丰和李四", "school", views.ID(f.Zhang.SchoolID))
		wantNotices(t, li.Get(webtest.MePath), "祝贺张三丰和李四", "city")

		f.Student(f.Zhang).Get(webtest.MePath+"/delete").Submit("main form", "erase_child", "on").IsAt("/deleted")
		wantNotices(t, li.Get(webtest.MePath), "祝贺***和李四", "city")
		admin.Get("/admin/audit").Hides("张三丰")

		postNotice(admin, "全市表扬李四")
		f.Visitor().Get("/c/read").Shows("main", "李四")

		f.Must(f.Results.Purge(f.Ctx, access.Operator(), f.Campaign.ID, "read"))
		f.Visitor().Get("/c/read").Hides("李四")
		admin.Get("/admin/audit").Hides("李四")
		wantNotices(t, postNotice(admin, "thanks"), "thanks")
	})
}

func TestNoticesCostAChildsPageNoQuery(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.District(f.Campaign, f.Zhang.SchoolID, "东区")
	postNotice(f.Administrator(), "east", "district", "东区")
	zhang := f.Student(f.Consenting(f.Zhang))
	wantNotices(t, zhang.Get(webtest.MePath), "east")
	// A page that asked the database again would show this.
	_, err := webtest.NewTables(t, f.App).DB.ExecContext(f.Ctx, `UPDATE notices SET wording = 'unseen'`)
	f.Must(err)
	wantNotices(t, zhang.Get(webtest.MePath), "east")
}
