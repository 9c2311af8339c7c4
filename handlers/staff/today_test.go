package staff_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func wantSteps(t *testing.T, page *webtest.Reply, want string) {
	t.Helper()
	var got []string
	for _, step := range page.Is(http.StatusOK).Find("#steps li").EachIter() {
		name := strings.TrimPrefix(step.AttrOr("id", ""), "todo-")
		got = append(got, strings.TrimSpace(name+" "+step.Find("[data-state]").AttrOr("data-state", "")))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("the steps are %q, want %q", strings.Join(got, ", "), want)
	}
}

func TestTodayNamesATeachersMissingChildrenAndLeadsToTicking(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.CheckedIn(f.Zhang)
	teacher := f.Staff("teacher@example.com", 1, "向日葵班")
	page := teacher.Get(webtest.AdminPath).Shows(".today-names", "李四").Shows("#turnout", "50%").Hides("张三丰", "王五")
	teacher.Get(page.Link(".own-class a")).Submit("#record", "student", "2").Is(http.StatusOK)
	teacher.Get(webtest.AdminPath).Says(".own-class", "today.all_done").Shows("#turnout", "100%")
}

func TestTodayLeadsToWhoHasNotCheckedInToday(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		f.Launch(f.Campaign, "三小,东区,,\n") // it has no students
		f.CheckedIn(f.Zhang)
		f.CheckedIn(f.Wang)
		admin, head := f.Administrator(), f.Staff("head@example.com", 1)
		admin.Get(webtest.AdminPath).Hides(`id="not-today"`)

		f.Clock.Set("2026-12-11T08:00:00+08:00")
		f.CheckedIn(f.Zhang)
		page := admin.Get(webtest.AdminPath).Says("#not-today", "today.schools_to_go", "Count", 1).Hides(`id="silent"`)
		list := admin.Get(page.Link("#not-today a")).Says("#not-today", "launch.only_not_today").Shows("tbody", "二小")
		if rows := list.Find("tbody tr").Length(); rows != 1 {
			t.Errorf("the list has %d schools", rows)
		}
		page = head.Get(webtest.AdminPath).Says("#not-today", "today.students_to_go", "Count", 1)
		head.Get(head.Get(page.Link("#not-today a")).Link("tbody a")).Shows("main", "李四")
	})
}

func TestTodayLinksToWhatWaitsInEachScope(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		app.QueueMail()
		f := webtest.FixtureOn(t, app, campaigns.Form{"joining": "link"})
		admin := f.Administrator()
		admin.Get(webtest.AdminPath).Says("#silent", "today.silent_schools", "Count", 2).Hides(`id="todo-`)

		admin.Post(webtest.AdminPath+"/webhooks", "url", "https://partner.example/hook", "day.closed", "on")
		webtest.ClaimFreeReward(f.App, f.Campaign, f.Zhang, f.Wang)
		f.SetTask("2026-12-10", "What moves the tides?")
		f.Launch(f.Campaign, "三小,东区,郑老师,zheng@example.com\n四小,东区,冯老师,feng@example.com\n")
		mails, err := f.DB.Mails(f.Ctx, f.Campaign.ID)
		f.Must(err)
		mails[0].State, mails[1].Fault = model.DeliveryFailed, "421 try later"
		for _, mail := range mails {
			f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.SettleMail(f.Ctx, mail, 0) }))
		}
		f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.SuspendEndpoint(f.Ctx, 1, true, 0) }))
		f.Visitor().Post(f.JoinPath(1), "name", "赵六", "class", "向日葵班").Is(http.StatusOK)

		page := admin.Get(webtest.AdminPath).Shows("#todo-mail", "421 try later")
		for name, count := range map[string]int{"tasks": 6, "joined": 1, "claims": 2, "refused": 1, "mail": 1, "webhooks": 1} {
			admin.Get(page.Says("#todo-"+name, "waiting."+name, "Count", count).Link("#todo-" + name + " a")).Is(http.StatusOK)
		}
		f.Staff("head@example.com", 1).Get(webtest.AdminPath).Says("#todo-claims", "waiting.claims", "Count", 1).
			Says("#todo-joined", "waiting.joined", "Count", 1).Hides("todo-tasks", "todo-refused", "todo-mail", "todo-webhooks")
		f.Staff("teacher@example.com", 2, "蒲公英班").Get(webtest.AdminPath).
			Says("#todo-claims", "waiting.claims", "Count", 1).Hides("todo-joined")
		f.WithCampaignRole("editor@example.com", model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Editor}).
			Get(webtest.AdminPath).Says("#todo-tasks", "waiting.tasks", "Count", 6).Hides("todo-claims", "一小", `id="search"`)
	})
}

func TestTodayIsAChecklistBeforeTheStartAndAfterTheEnd(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-11", "end": "2026-12-12"})
	admin, teacher := f.Administrator(), f.Staff("teacher@example.com", 1, "向日葵班")
	wantSteps(t, admin.Get(webtest.AdminPath),
		"schools done, coordinators not_yet, rosters done, slips not_yet, families not_yet, front not_yet, rehearse")
	teacher.Get(webtest.AdminPath + "/schools/1/slips")
	wantSteps(t, teacher.Get(webtest.AdminPath), "rosters done, slips done, class_link, families not_yet, rehearse")

	f.Clock.Set("2026-12-13T12:00:00+08:00")
	wantSteps(t, admin.Get(webtest.AdminPath), "announce not_yet, confirm not_yet, report, next not_yet")
	f.Finalise(f.Campaign)
	f.Copy(f.Campaign, nil)
	wantSteps(t, admin.Get(webtest.AdminPath), "announce done, confirm done, certificates, report, next done, purge not_yet, archive not_yet")
	wantSteps(t, teacher.Get(webtest.AdminPath), "results, certificates")
}

func TestEverydayTasksAreWithinTwoClicksOfToday(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.OfferReward(f.App, f.Campaign, nil)
	for name, test := range map[string]struct {
		visitor *webtest.Visitor
		pages   string
	}{
		"administrator": {
			visitor: f.Administrator(),
			pages:   "students launch roster tasks/2026-12-10 claims bulletins embed statistics report review results team settings",
		},
		"coordinator": {visitor: f.Staff("head@example.com", 1), pages: "schools/1/letter schools/1/teachers schools/1/slips claims report"},
		"teacher": {
			visitor: f.Staff("teacher@example.com", 1, "向日葵班"),
			pages:   "schools/1/class schools/1/slips schools/1/new-student roster claims students/1 students/1/edit",
		},
	} {
		f.Case(name, func(t *testing.T) {
			reached := map[string]bool{}
			links := func(address string) (addresses []string) {
				for _, link := range test.visitor.Get(address).Is(http.StatusOK).Find(`a[href^="` + webtest.AdminPath + `/"]`).EachIter() {
					addresses = append(addresses, link.AttrOr("href", ""))
					path, _, _ := strings.Cut(link.AttrOr("href", ""), "?")
					reached[path] = true
				}
				return addresses
			}
			for _, first := range links(webtest.AdminPath) {
				links(first)
			}
			for page := range strings.FieldsSeq(test.pages) {
				if !reached[webtest.AdminPath+"/"+page] {
					t.Errorf("%s takes more than two clicks", page)
				}
			}
		})
	}
}

func TestTodayCountsTheOpenFairPlayCases(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t, apptest.Open(t, apptest.Stores{}))
	page := room.admin.Get(webtest.AdminPath)
	cases := room.admin.Get(page.Link("#todo-flags a")).IsAt(reviewPath).Find(".case").Length()
	page.Says("#todo-flags", "waiting.flags", "Count", cases)
	room.Staff("head@example.com", 1).Get(webtest.AdminPath).Hides("todo-flags")
}

func TestTodayCountsTheRefusedInvitationsThatTheSchoolsPageLists(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		app.QueueMail()
		f := webtest.FixtureOn(t, app, nil)
		head := f.Staff("head@example.com", 1)
		head.Get(schoolPath(1)).Submit("#invite", "email", "typo@example.com", "class", "四1/四2").Is(http.StatusOK)
		_, err := f.Accounts.InviteToSchool(f.Ctx, access.Operator(), accounts.Invitation{
			CampaignID: f.Campaign.ID, SchoolID: 1, Login: "deputy@example.com", Coordinator: true,
		})
		f.Must(err)
		mails, err := f.DB.Mails(f.Ctx, f.Campaign.ID)
		f.Must(err)
		for _, mail := range mails {
			mail.State = model.DeliveryFailed
			f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.SettleMail(f.Ctx, mail, 0) }))
		}
		today := head.Get(webtest.AdminPath).Says("#todo-refused", "waiting.refused", "Count", 2)
		head.Get(today.Link("#todo-refused a")).Says("#refused", "school_page.refused", "Count", 2)
	})
}
