package staff_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/schools"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

const (
	askersAccount  = "13800138000"
	askersPassword = "lantern otter quarry"
)

// askedSchool is a school whose coordinator has posted its link for teachers.
type askedSchool struct {
	webtest.Fixture
	coordinator *webtest.Visitor
	page, link  string
}

func newAskedSchool(t *testing.T, app *apptest.App) askedSchool {
	s := askedSchool{Fixture: webtest.FixtureOn(t, app, nil)}
	s.coordinator, s.page = s.Staff("head@example.com", s.Zhang.SchoolID), fmt.Sprint(webtest.AdminPath, "/schools/", s.Zhang.SchoolID)
	_, s.link, _ = strings.Cut(s.coordinator.Get(s.page).Text("#teacher-message"), s.URL)
	return s
}

func (s askedSchool) ask(phone *webtest.Visitor, account, password string) *webtest.Reply {
	s.T.Helper()
	return phone.Get(s.link+"?step=ask").
		Submit("#ask", "staff_name", "周文", "email", account, "password", password, "class:"+s.Zhang.Class, "on").Says("h1", "teach.waiting")
}

func answerForm(asked *webtest.Reply, answer string) string {
	return "#asker-" + asked.Text("#digits") + ` form[action$="/` + answer + `"]`
}

func (s askedSchool) answer(asked *webtest.Reply, answer string) *webtest.Reply {
	s.T.Helper()
	return s.coordinator.Get(s.page).Submit(answerForm(asked, answer))
}

func (s askedSchool) wantSignIn(account, password string, want bool) {
	s.T.Helper()
	if _, err := s.Accounts.SignIn(s.Ctx, account, password, ""); (err == nil) != want {
		s.T.Fatalf("signing in as %s with %q: %v", account, password, err)
	}
}

func (s askedSchool) wantClasses(account, want string) {
	s.T.Helper()
	person, err := accounts.PersonByLogin(s.Ctx, s.DB.Queries, account)
	s.Must(err)
	if role, _ := person.RoleInSchool(s.Zhang.SchoolID); strings.Join(role.Classes, " ") != want {
		s.T.Fatalf("%s teaches %q, want %q", account, role.Classes, want)
	}
}

func TestATeacherAsksIsApprovedAndNeedsNoSecondLink(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newAskedSchool(t, app)
		phone := s.Visitor()
		asked := s.ask(phone, askersAccount, askersPassword).Hides(s.Zhang.Name)
		s.wantSignIn(askersAccount, askersPassword, false)
		s.Visitor().Get(s.link).Hides("周文", askersAccount)
		s.coordinator.Get(webtest.AdminPath).Says("#waiting", "waiting.teachers_asking", "Count", 1)
		s.Administrator().Get(webtest.AdminPath).Hides("#teacher-requests")

		oldTab := s.coordinator.Get(s.page)
		s.answer(asked, "approve").Says(".notice", "done.teacher_approved").Shows("#staff", "周文")
		oldTab.Submit(answerForm(asked, "decline")).Says("main", "error.teacher_request_gone")
		phone.Get(s.link).Says("h1", "teach.approved").Submit("#request form", "password", askersPassword).IsAt(webtest.AdminPath)
		s.wantClasses(askersAccount, s.Zhang.Class)

		phone.Get(s.link).Submit("#ask", "class", s.Zhang.Class).Says(".alert", "error.asked_classes_held")
		s.answer(phone.Get(s.link).Submit("#ask", "class", "六年级9班"), "approve").Says(".notice", "done.teacher_approved")
		phone.Get(s.link).Says("h1", "teach.approved")
		s.wantClasses(askersAccount, "六年级9班 "+s.Zhang.Class)
	})
}

func TestAskingInAnothersNameTakesNothingOfTheirs(t *testing.T) {
	t.Parallel()
	s := newAskedSchool(t, apptest.Open(t, apptest.Stores{}))
	owner := s.Staff("owner@example.com", s.Zhang.SchoolID, "六年级9班")
	asked := s.ask(s.Visitor(), "owner@example.com", askersPassword)
	s.coordinator.Get(s.page).Says("#teacher-requests", "error.asker_has_account").Hides("/approve")
	s.coordinator.Post(s.page + "/askers/1/approve").Is(http.StatusConflict)
	s.answer(asked, "decline")
	s.wantSignIn("owner@example.com", webtest.Password, true)
	owner.Get(webtest.AdminPath).IsAt(webtest.AdminPath)

	s.Case("an invitation that comes while the request waits", func(*testing.T) {
		asked := s.ask(s.Visitor(), "late@example.com", askersPassword)
		oldTab := s.coordinator.Get(s.page)
		s.coordinator.Post(s.page+"/staff", "email", "late@example.com", "class", "六年级8班").Shows("main", "/admin/link/")
		oldTab.Submit(answerForm(asked, "approve")).Says("main", "error.asker_invited")
		s.wantSignIn("late@example.com", askersPassword, false)
	})
	s.Case("two who give one address", func(*testing.T) {
		impostor := s.Visitor()
		forged, genuine := s.ask(impostor, askersAccount, "walrus pencil harbour"), s.ask(s.Visitor(), askersAccount, askersPassword)
		page := s.coordinator.Get(s.page).Says("#teacher-requests", "teach.contested")
		page.Submit(answerForm(genuine, "approve"))
		page.Submit(answerForm(forged, "approve")).Is(http.StatusConflict)
		s.answer(forged, "decline")
		impostor.Get(s.link).Says("h1", "teach.declined")
		s.wantSignIn(askersAccount, "walrus pencil harbour", false)
		s.wantSignIn(askersAccount, askersPassword, true)
	})
	s.Case("a role that is given to the address after approval", func(*testing.T) {
		s.answer(s.ask(s.Visitor(), "colleague@example.com", askersPassword), "approve")
		s.wantSignIn("colleague@example.com", askersPassword, true)
		s.coordinator.Post(s.page+"/staff", "email", "colleague@example.com", "class", "六年级7班").Shows("main", "/admin/link/")
		s.wantSignIn("colleague@example.com", askersPassword, false)
	})
}

func TestAnAccountAsksSignedInAndOnlyItsHolderGainsTheClass(t *testing.T) {
	t.Parallel()
	s := newAskedSchool(t, apptest.Open(t, apptest.Stores{}))
	s.Staff(askersAccount, s.Zhang.SchoolID, "六年级9班")
	phone := s.Visitor()
	anonymous := phone.Get(s.link)
	form := phone.Get(anonymous.Link("#sign-in")).Submit("main form", "email", askersAccount, "password", webtest.Password)
	anonymous.Submit("#ask", "staff_name", "周文", "class", "1班").Says(".alert", "error.asker_switched")
	s.answer(form.Submit("#ask", "staff_name", "周文", "class", "六年级8班"), "approve").Shows("#staff", "周文")
	s.wantSignIn(askersAccount, webtest.Password, true)

	asked := phone.Get(s.link+"?step=ask").Submit("#ask", "class", "六年级7班")
	oldTab := s.coordinator.Get(s.page)
	s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error {
		_, err := tx.SaveStaff(s.Ctx, askersAccount, "another", false)
		return err
	}))
	oldTab.Submit(answerForm(asked, "approve")).Says("main", "error.asker_changed")
	s.wantClasses(askersAccount, "六年级8班 六年级9班")
}

func TestTeachersRequestsEndWithTimeTheirLinkOrTheirSchool(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newAskedSchool(t, app)
		phone, then := s.Visitor(), s.Now()
		wantStored := func(want int) {
			t.Helper()
			if stored, err := s.DB.WaitingTeachers(s.Ctx, s.Zhang.SchoolID, then); err != nil || len(stored) != want {
				t.Errorf("%d requests are stored (%v), want %d", len(stored), err, want)
			}
		}
		s.ask(phone, askersAccount, askersPassword)
		s.Clock.Advance(model.RequestLifetime - time.Second)
		phone.Get(s.link).Says("h1", "teach.waiting")
		s.Clock.Advance(time.Second)
		phone.Get(s.link).Says("#lapsed", "teach.lapsed")
		wantStored(1)
		s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error { return tx.Sweep(s.Ctx, s.Now()) }))
		wantStored(0)

		s.ask(phone, askersAccount, askersPassword)
		oldForm, page := s.Visitor().Get(s.link), s.coordinator.Get(s.page)
		page = page.Submit("#teacher-link form").Says(".notice", "done.teacher_link_replaced").Hides(s.link, "周文")
		oldForm.Submit("#ask").Is(http.StatusNotFound).Says("main", "error.teacher_link_unknown")
		wantStored(0)
		if notes, err := s.DB.RestoreNotes(s.Ctx); err != nil || notes[len(notes)-1].Act != store.TeacherLinkReplaced {
			t.Errorf("the restore notes are %v (%v)", notes, err)
		}

		_, s.link, _ = strings.Cut(page.Text("#teacher-message"), s.URL)
		s.ask(phone, askersAccount, askersPassword)
		into, err := s.Schools.Add(s.Ctx, access.Operator(), s.Campaign.ID, "新校", "")
		s.Must(err)
		merger := schools.MergeRequest{CampaignID: s.Campaign.ID, FromID: s.Zhang.SchoolID, IntoID: into}
		s.Must(s.Schools.Merge(s.Ctx, access.Operator(), merger, confirm.Anything()))
		phone.Get(s.link).Is(http.StatusNotFound)
		wantStored(0)
	})
}

func TestASchoolWithoutRosterOrCoordinatorTakesRequestsUpToALimit(t *testing.T) {
	t.Parallel()
	s := newAskedSchool(t, apptest.Open(t, apptest.Stores{}))
	id, err := s.Schools.Add(s.Ctx, access.Operator(), s.Campaign.ID, "新校", "")
	s.Must(err)
	admin := s.Administrator()
	_, link, _ := strings.Cut(admin.Get(fmt.Sprint(webtest.AdminPath, "/schools/", id)).Text("#teacher-message"), s.URL)
	if faults := s.Visitor().Post(link, "password", "password123").Is(http.StatusBadRequest).Texts(".error"); len(faults) != 4 {
		t.Errorf("an empty form with a weak password has the errors %q", faults)
	}
	fields := []string{"staff_name", "周文", "email", askersAccount, "password", askersPassword, "class", "三(1、2)班"}
	s.Visitor().Post(link, fields...).Says("h1", "teach.waiting")
	admin.Get(webtest.AdminPath).Says("#waiting", "waiting.teachers_asking", "Count", 1)
	s.coordinator.Post(s.page + "/askers/1/approve").Is(http.StatusNotFound)

	s.Must(s.DB.Write(s.Ctx, func(tx *store.Tx) error {
		for range 199 {
			if _, err := tx.AddTeacherRequest(s.Ctx, model.TeacherRequest{SchoolID: id, AskedAt: s.Now().UnixMilli()}, 0); err != nil {
				return err
			}
		}
		return nil
	}))
	s.Visitor().Post(link, fields...).Is(http.StatusTooManyRequests).Says(".alert", "error.teacher_requests_full")
}

func TestTeachersMayAskAfterFinalResultsUntilThePurge(t *testing.T) {
	t.Parallel()
	s := newAskedSchool(t, apptest.Open(t, apptest.Stores{}))
	s.CheckedIn(s.Zhang)
	s.Clock.Set(webtest.January)
	s.Finalise(s.Campaign)
	s.answer(s.ask(s.Visitor(), askersAccount, askersPassword), "approve").Says(".notice", "done.teacher_approved")
	s.ask(s.Visitor(), "late@example.com", askersPassword)
	s.Must(s.Results.Purge(s.Ctx, access.Operator(), s.Campaign.ID, "read"))
	s.Visitor().Get(s.link).Is(http.StatusNotFound)
	if left, err := s.DB.WaitingTeachers(s.Ctx, s.Zhang.SchoolID, s.Now()); err != nil || len(left) != 0 {
		t.Errorf("the purge left %v (%v)", left, err)
	}
}

func TestAPasswordAloneDoesNotAskForAnAccountWithASecondFactor(t *testing.T) {
	t.Parallel()
	s := newAskedSchool(t, apptest.Open(t, apptest.Stores{}))
	webtest.AddGuardedAdministrator(s.App)
	phone := s.Visitor()
	phone.Get(s.link+"?step=signin").Submit("main form", "email", "guarded@example.com", "password", webtest.Password).
		IsAt("/admin/signin/code")
	phone.Get(s.link).Says("#ask", "teach.have_account").Hides("guarded@example.com")
	s.ask(phone, "guarded@example.com", webtest.Password)
	s.coordinator.Post(s.page+"/askers/1/approve").Says("main", "error.asker_has_account")
}
