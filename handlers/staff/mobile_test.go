package staff_test

import (
	"net/http"
	"regexp"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/testkit/apptest"
)

func TestACoordinatorWithOnlyANumberIsRungInvitedAndSignsIn(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.QueueMail()
	f := webtest.FixtureOn(t, app, nil)
	admin, phone := f.Administrator(), f.Visitor()
	file := "学校,区县,联系人,手机号\n青禾小学,东区,周宁,138 1234 5678\n白露小学,东区,吴桐,0571-87654321转12\n"
	launch := admin.Upload(launchPath+"/import", "file", []byte(file)).Says("#notes", "launch.by_hand").Submit("#apply form")
	launch.Shows(`a[href="tel:13812345678"]`, "13812345678").Shows(`a[href="tel:057187654321,12"]`, "0571")
	observer := f.WithCampaignRole("seer@example.com", model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Observer, District: "东区"})
	observer.Get(launchPath).Shows("main", "青禾小学").Hides("5678", "87654321")
	observer.Get(launchPath+"/export?format=csv&all_columns=1").Is(http.StatusOK).Hides("5678", "87654321")

	message := admin.Get(launch.Link("#messages")).Shows("textarea", "周宁", "青禾小学", "13812345678").Text("textarea")
	link := regexp.MustCompile(`/admin/link/\w+`).FindString(message)
	phone.Post(link, "password", "+86 138 1234 5678").Says("#new_password-error", "error.password_own_number")
	phone.Post(link, "password", webtest.Password).Is(http.StatusOK)
	f.Visitor().Post("/admin/signin", "email", "＋86 138-1234-5678", "password", webtest.Password).Shows("main", "青禾小学")
	f.Visitor().Post("/admin/forgot", "email", "13812345678").Says("#email-error", "error.forgot_mobile")
	admin.Get("/admin/people?q=138+1234+5678").Shows("#people", "周宁")
	admin.Post("/admin/people/"+accountID(f, "13812345678")+"/reset").Omits("handover.mailed").Shows("#message", "/admin/link/")
	if backlog, err := f.DB.MailBacklog(f.Ctx, f.Clock.Now()); err != nil || backlog.Waiting > 0 {
		t.Errorf("the outbox holds %+v, %v", backlog, err)
	}
}

func TestANumberWithAnAccountGainsNoRoleUntilItsHolderIsConfirmed(t *testing.T) {
	t.Parallel()
	const number = "13812345678"
	for name, ask := range map[string]func(f webtest.Fixture, head *webtest.Visitor) (*webtest.Reply, string){
		"administrator": func(f webtest.Fixture, _ *webtest.Visitor) (*webtest.Reply, string) {
			return f.Administrator().Get("/admin/people").Submit("#invite", "email", number).Shows("#holder", "周宁", "远山小学"), "#invite"
		},
		"editor": func(f webtest.Fixture, _ *webtest.Visitor) (*webtest.Reply, string) {
			return f.Administrator().Get("/admin/campaigns/read/team").Submit("#invite", "email", number, "office", "editor"), "#invite"
		},
		"teacher": func(f webtest.Fixture, head *webtest.Visitor) (*webtest.Reply, string) {
			reply := head.Get(schoolPath(f.Zhang.SchoolID)).Submit("#invite", "email", number, "class", "一班")
			return reply.Shows("#holder", "周**").Hides("周宁", "远山小学"), "#invite"
		},
		"file of teachers": func(f webtest.Fixture, head *webtest.Visitor) (*webtest.Reply, string) {
			reply := head.Upload(schoolPath(f.Zhang.SchoolID)+"/teachers", "file", []byte("教师,手机,班级\n吴桐,"+number+",一班\n"))
			return reply.Shows("#holders", "周**").Hides("周宁", "远山小学"), "#apply form"
		},
		"file of schools": func(f webtest.Fixture, _ *webtest.Visitor) (*webtest.Reply, string) {
			return f.Administrator().Upload(launchPath+"/import", "file", []byte("学校,手机\n青禾小学,"+number+"\n")), "#apply form"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, nil)
			f.Launch(f.App.Campaign(campaigns.Form{"slug": "run"}), "远山小学,,周宁,"+number+"\n")
			head := f.Staff("head@example.com", f.Zhang.SchoolID)
			gained := func() bool {
				staff, err := f.DB.StaffByLogin(f.Ctx, number)
				f.Must(err)
				return staff.Administrator || len(f.Administrator().Get("/admin/people?q="+number).Texts("#people small a")) > 1
			}
			reply, form := ask(f, head)
			if reply.Submit(form, "same_person", "something else"); gained() {
				t.Fatal("the role was given unconfirmed")
			}
			reply, form = ask(f, head)
			if reply.Submit(form, "same_person", reply.Find("[name=same_person]").AttrOr("value", "")).Is(http.StatusOK); !gained() {
				t.Error("the confirmed role wasn't given")
			}
		})
	}
}

func TestMailOnTheSiteLetsNoCoordinatorVoidThePasswordOfAnotherSchoolsNumber(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.QueueMail()
	f := webtest.FixtureOn(t, app, nil)
	elsewhere := f.Enrol(f.App.Campaign(campaigns.Form{"slug": "run"}), "远山小学,一班,1,赵六\n")[0].SchoolID
	invited := f.Staff("other@example.com", elsewhere).Get("/admin/campaigns/run/schools").
		Submit("#invite", "email", "13812345678", "class", "一班")
	f.Visitor().Post(handedLink(f, invited), "password", webtest.Password).Is(http.StatusOK)
	f.Staff("head@example.com", f.Zhang.SchoolID).Upload(schoolPath(f.Zhang.SchoolID)+"/teachers", "file", []byte("手机,班级\n13812345678,一班\n")).
		Says(".alert", "error.fresh_link_needs_administrator")
}

func TestAStudentsRecordHidesTheNumberOfWhoeverMovedThem(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Must(f.DB.Audit(f.Ctx, access.Actor{Login: "13812345678"}.StudentAuditEntry(f.Now(), "correct_move", f.Zhang, "")))
	f.Staff("teacher@example.com", f.Zhang.SchoolID, f.Zhang.Class).Get(paths.Staff(f.Campaign.Slug).Student(f.Zhang.ID)).
		Shows("#changes", "138****5678").Hides("13812345678")
}

func TestThePreviewSaysThatAnAddressOpensNoSecondAccount(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Staff("13812345678", f.Zhang.SchoolID)
	file := "学校,邮箱,手机号\n" + f.Zhang.School + ",zhou@example.com,13812345678\n"
	f.Administrator().Upload(launchPath+"/import", "file", []byte(file)).
		Says("#notes", "staff_file.keeps_account", "Login", "13812345678", "Value", "zhou@example.com")
}
