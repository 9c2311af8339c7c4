package site_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

const signUpPath = "/c/read/signup"

func TestSignUpIsOffUntilStaffAllowIt(t *testing.T) {
	t.Parallel()
	a := newAsking(t, nil)
	visitor, form := a.Visitor(), paths.Campaign("read").SignUpAt(a.Zhang.SchoolID)
	visitor.Get("/").Omits("ask.sign_up")
	visitor.Get("/signin").Says("#without-code", "signin.lost").Omits("ask.no_code_sign_up")
	for _, address := range []string{signUpPath, form, "/c/read/missing-school"} {
		visitor.Get(address).Is(http.StatusNotFound).Hides("一小")
	}
	visitor.Post(form, "name", "赵六", "class", "一班", "consent", "on").Is(http.StatusNotFound)
	visitor.Post("/c/read/missing-school", "school", "九小").Is(http.StatusNotFound)

	a.Change(a.Campaign, campaigns.Form{"sign_up": "on"})
	a.Settle()
	visitor.Get("/signin").Says("#without-code", "ask.no_code_sign_up")
	schools := visitor.Get(visitor.Get("/").Link("#sign-up"))
	visitor.Get(schools.Link(`#schools a[href="`+form+`"]`)).Submit("#ask", "name", "赵六", "class", "三年级2班", "consent", "on").IsAt(waitingPath)
	got := a.waiting(a.Zhang.SchoolID)
	if len(got) != 1 || !got[0].FromFrontPage || got[0].Class != "三年级2班" || len(a.Roster(a.Campaign)) != 3 {
		t.Errorf("got the requests %+v, and the roster %+v", got, a.Roster(a.Campaign))
	}
}

func TestSignUpFindsASchoolAmongAThousand(t *testing.T) {
	t.Parallel()
	a := newAsking(t, campaigns.Form{"sign_up": "on"})
	var schools []model.School
	for i := range 1000 {
		schools = append(schools, model.School{Name: fmt.Sprintf("第%03d小学", i), District: fmt.Sprint(min(i/100, 5), "区")})
	}
	a.Must(a.DB.Write(a.Ctx, func(tx *store.Tx) error { return tx.AddSchools(a.Ctx, a.Campaign.ID, schools) }))
	for query, want := range map[string][2]int{
		"": {6, 2}, "?district=0区": {0, 100}, "?district=5区": {0, 0}, "?district=5区&q=第999": {0, 1}, "?q=７７７学": {0, 1}, "?q=%25": {0, 0},
	} {
		page := a.Visitor().Get(signUpPath + query).Is(http.StatusOK)
		if got := [2]int{page.Find("#districts a").Length(), page.Find("#schools a").Length()}; got != want {
			t.Errorf("%q lists %v districts and schools, want %v", query, got, want)
		}
	}
	a.Visitor().Get(signUpPath + "?district=5区").Shows("#too-many")
}

func TestSignUpListsNoClassesThatWouldGiveAChildAway(t *testing.T) {
	t.Parallel()
	a := newAsking(t, campaigns.Form{"sign_up": "on", "min_named_school": "5"})
	a.Enrol(a.Campaign, webtest.RosterRows("大校,三年级1班", 100, 12)+webtest.RosterRows("大校,三年级2班", 200, 12)+
		webtest.RosterRows("小校,三年级1班", 300, 2)+webtest.RosterRows("小校,三年级2班", 400, 1)+
		webtest.RosterRows("一班校,三年级1班", 500, 30)+webtest.RosterRows("一班校,三年级2班", 600, 1))
	named, err := a.DB.SchoolsByName(a.Ctx, a.Campaign.ID)
	a.Must(err)
	for school, want := range map[string][]string{"大校": {"三年级1班", "三年级2班"}, "小校": nil, "一班校": nil} {
		form := paths.Campaign("read").SignUpAt(named[school].ID)
		if got := a.Visitor().Get(form).Texts(`option:not([value=""])`); !slices.Equal(got, want) {
			t.Errorf("%s lists %q, want %q", school, got, want)
		}
		if want == nil { // neither the school's spelling nor a refusal says that the class exists
			a.Visitor().Post(form, "name", "赵六", "class", "三(1)班", "consent", "on").IsAt(waitingPath).Hides("三年级1班")
			a.Visitor().Post(form, "name", "赵六", "class", "三年级", "consent", "on").IsAt(waitingPath)
		}
	}
}

func TestTheOfficeSeesWhichSchoolsFamiliesMiss(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		a := askingOn(t, app, campaigns.Form{"sign_up": "on"})
		want := func(school string) *webtest.Reply {
			return a.Visitor().Post("/c/read/missing-school", "school", school, "district", "东区")
		}
		want("").Is(http.StatusBadRequest)
		want("一小").IsAt(paths.Campaign("read").SignUpAt(a.Zhang.SchoolID))
		for _, school := range []string{"九小", "九小", "八小"} {
			want(school).Says("main", "done.school_wanted")
		}
		a.Clock.Advance(2 * time.Hour)
		want("九 小")
		office, list := a.Administrator(), "/admin/campaigns/read/schools"
		office.Get("/admin/campaigns/read").Says("main", "waiting.wanted_schools", "Count", 2)
		page := office.Get(list).Shows("#wanted li:first-child", "九小").Says("#wanted li:first-child", "wanted_schools.families", "Count", 2)
		page.Submit(`#wanted li:first-child form[action$="/schools"]`).Shows("main", "九小")
		office.Get(list).Submit(`#wanted li:only-child form[action$="wanted"]`).Omits("wanted_schools.title")
	})
}
