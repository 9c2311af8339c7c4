package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

const weChatTeacher = "teacher@example.com"

// linkInWeChat signs in by password inside WeChat, and links the account.
func linkInWeChat(site *webtest.Site, login string) {
	site.T.Helper()
	phone := site.InWeChat()
	phone.Post("/admin/signin", "email", login, "password", webtest.Password)
	account := phone.Get("/admin/account")
	for range 2 {
		account.Submit("#link-wechat", "wechat_password", webtest.Password).Says("main", "done.wechat_staff_linked")
	}
}

func TestLinkedStaffArriveFromWeChat(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		weChat := f.UseWeChat()
		desk := f.Staff(weChatTeacher, f.Zhang.SchoolID, f.Zhang.Class)
		desk.Get("/admin/account").Says("#own-wechat", "wechat_signin.staff_open_there")
		desk.Post("/admin/account/wechat", "wechat_password", webtest.Password).Says("main", "warning.wechat_no_answer")

		found := f.InWeChat()
		found.Post("/admin/signin", "email", weChatTeacher, "password", webtest.Password)
		found.Get("/admin/account").Submit("#link-wechat", "wechat_password", "a guess").Says("#own-wechat", "error.wechat_password_wrong")
		f.InWeChat().Get("/admin").IsAt("/admin/signin").Submit("#by-wechat form").Says("main", "warning.wechat_staff_unlinked")

		linkInWeChat(f.Site, weChatTeacher)
		const asked = webtest.AdminPath + "/students"
		phone := f.InWeChat()
		phone.Get(asked).IsAt(asked)
		phone.Get(webtest.MePath).IsAt("/signin")
		phone.Post("/admin/signout").IsAt("/admin/signin")
		phone.Get(asked).IsAt("/admin/signin").Submit("#by-wechat form").IsAt(asked)

		weChat.SignIn("oStranger")
		f.InWeChat().Get(asked).IsAt("/admin/signin")

		desk.Post("/admin/signin", "email", weChatTeacher, "password", webtest.Password)
		desk.Post("/admin/account/wechat/remove").IsAt("/admin/account")
		phone.Get(asked).IsAt("/admin/signin")
	})
}

func TestWeChatDoesNotReplaceASecondFactor(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.UseWeChat()
	codes := webtest.AddGuardedAdministrator(f.App)
	first := f.InWeChat()
	first.Post("/admin/signin", "email", "guarded@example.com", "password", webtest.Password).Submit("main form", "code", codes[0])
	first.Get("/admin/account").Submit("#link-wechat", "wechat_password", webtest.Password).Is(http.StatusOK)

	phone := f.InWeChat()
	phone.Get("/admin/people").IsAt("/admin/signin/code")
	phone.Get("/admin/signin").IsAt("/admin/signin")
	phone.Get("/admin/people").IsAt("/admin/signin/code").Submit("main form", "code", codes[1]).IsAt("/admin/people")
}

func TestWhatEndsAPasswordEndsTheLinkToWeChat(t *testing.T) {
	t.Parallel()
	operator := access.Operator()
	for name, end := range map[string]func(webtest.Fixture, model.Staff) error{
		"a reset": func(f webtest.Fixture, staff model.Staff) error {
			_, err := f.Accounts.Reset(f.Ctx, operator, staff.ID)
			return err
		},
		"a recovery link": func(f webtest.Fixture, staff model.Staff) error {
			_, err := f.Accounts.RecoveryToken(f.Ctx, operator, staff.Login)
			return err
		},
		"a new password": func(f webtest.Fixture, staff model.Staff) error {
			f.Staff(staff.Login, f.Wang.SchoolID, f.Wang.Class)
			return nil
		},
		"a voided password": func(f webtest.Fixture, staff model.Staff) error {
			return f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.VoidPassword(f.Ctx, staff.ID) })
		},
		"a lost second factor": func(f webtest.Fixture, staff model.Staff) error {
			return f.Accounts.RemoveSecondFactor(f.Ctx, operator, staff.ID)
		},
		"a removal": func(f webtest.Fixture, staff model.Staff) error { return f.Accounts.Remove(f.Ctx, operator, staff.ID) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, nil)
			f.UseWeChat()
			f.Staff(weChatTeacher, f.Zhang.SchoolID, f.Zhang.Class)
			linkInWeChat(f.Site, weChatTeacher)
			staff, err := f.DB.StaffByLogin(f.Ctx, weChatTeacher)
			f.Must(err)
			f.Must(end(f, staff))
			if linked, _, err := f.Accounts.WeChatLink(f.Ctx, access.Actor{ID: staff.ID}, accounts.WeChatUser{}); linked || err != nil {
				t.Errorf("the account is still linked: %v", err)
			}
			f.InWeChat().Get("/admin/account").IsAt("/admin/signin")
		})
	}
}
