package staff_test

import (
	"net/http"
	"strconv"
	"testing"

	"daka/handlers/webtest"
	"daka/services/platform/paths"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/fakewechat"
)

func TestTheWeChatTestExplainsEachRefusal(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	wechat := app.SetUpWeChat()
	site := webtest.Serve(t, app)
	site.Campaign(map[string]string{"closes": "18:00"})
	admin := site.Administrator()
	test := func() *webtest.Reply {
		return admin.Get(paths.AdminWeChat).Submit(`form[action$="/test"]`).Hides(fakewechat.Secret, fakewechat.TokenPrefix)
	}
	test().Says("#step-address", "wechat_setup.passed").Says("#step-file", "error.wechat_no_file").
		Says("#step-token", "wechat_setup.passed").Says("#step-hour", "error.wechat_hour_closed").Shows("#sample", "每日阅读")
	for code, key := range map[int]string{
		40013: "bad_app_id", 40125: "bad_secret", 40164: "allow_address", 45009: "quota", 89503: "confirm_address", 12345: "refused",
	} {
		site.Case(key, func(*testing.T) {
			wechat.Refuse(fakewechat.Token, code)
			page := test().Says("#step-token", "error.wechat_"+key, "Code", strconv.Itoa(code)).Says("#step-template", "wechat_setup.skipped")
			if code == 40164 {
				page.Shows("#step-token", fakewechat.RefusedAddress)
			}
		})
	}
	wechat.Refuse(fakewechat.Token, 0)
	admin.Get(paths.AdminWeChat).Submit("#wechat", "wechat_template", "another")
	test().Says("#step-template", "error.wechat_bad_template")
	wechat.Refuse(fakewechat.Templates, 48001)
	test().Says("#step-template", "error.wechat_no_permission")
	if sent := wechat.Calls(fakewechat.Send); sent != 0 {
		t.Errorf("the test sent %d messages", sent)
	}
}

func TestTheWeChatSecretNeverComesBack(t *testing.T) {
	t.Parallel()
	admin := webtest.Serve(t, apptest.Open(t, apptest.Stores{})).Administrator()
	empty := admin.Get(paths.AdminWeChat)
	empty.Submit("#wechat", "wechat_app_id", "gh_1", "wechat_secret", fakewechat.Secret).
		Is(http.StatusBadRequest).Says("#wechat_app_id-error", "error.wechat_app_id").Hides(fakewechat.Secret)
	oldTab := admin.Get(paths.AdminWeChat)
	saved := empty.Submit("#wechat", "wechat_app_id", fakewechat.AppID, "wechat_secret", fakewechat.Secret).
		Says("main", "done.wechat_saved").Hides(fakewechat.Secret)
	oldTab.Submit("#wechat", "wechat_app_id", "wxffffffffffffffff", "wechat_secret", fakewechat.Secret).
		Is(http.StatusConflict).Hides(fakewechat.Secret)
	saved.Submit(`form[action$="/test"]`).Says("#step-token", "error.wechat_away").Hides(fakewechat.Secret)
	saved.Submit(`form[action$="/remove"]`).Says("main", "done.wechat_removed").Hides(fakewechat.AppID)
}

func TestStatusAndTheGuardianLearnWhatBecameOfReminders(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	wechat := app.SetUpWeChat()
	site := webtest.Serve(t, app)
	student := site.Consenting(site.Enrol(site.Campaign(nil), "一小,三1班,1,王小明\n")[0])
	site.Must(app.Readers.Link(app.Ctx, app.WeChat.Account().Partner, "oGuardian", student, true))
	app.Clock.Set("2026-12-10T19:00:00+08:00")
	admin := site.Administrator()
	admin.Get(paths.AdminStatus).Says("#reminders", "wechat_status.none")

	wechat.Refuse(fakewechat.Token, 40164)
	site.Must(app.WeChat.Remind(app.Ctx))
	admin.Get(paths.AdminStatus).Says("#reminders", "error.wechat_allow_address", "Detail", fakewechat.RefusedAddress)

	wechat.Refuse(fakewechat.Token, 0)
	wechat.RefuseRecipient("oGuardian", 43004)
	admin.Get(paths.AdminWeChat).Submit("#wechat")
	site.Must(app.WeChat.Remind(app.Ctx))
	admin.Get(paths.AdminStatus).Says("#reminders", "wechat_status.finished").Hides("oGuardian")
	site.Student(student).Get(paths.Campaign("read").Data()).Says("#links", "wechat_unreached.not_following").Hides("oGuardian")

	admin.Get(paths.AdminWeChat).Submit("#wechat", "wechat_template", "")
	site.Student(student).Get(paths.Campaign("read").Data()).Says("#links", "wechat_unreached.no_reminders")
}

func TestATrialReminderGoesOnlyToTheAdministratorsOwnWeChat(t *testing.T) {
	t.Parallel()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	wechat := site.UseWeChat()
	const trial = `form[action$="/trial"]`
	desk, phone := site.Administrator(), site.InWeChat()
	phone.Jar = desk.Jar
	wechat.SignIn("oAdministrator")
	phone.Get(paths.AdminWeChat).Submit(trial).Says("main", "warning.wechat_trial_elsewhere")
	phone.Get(paths.AdminAccount).Submit("#link-wechat", "wechat_password", webtest.Password)
	desk.Get(paths.AdminWeChat).Submit(trial).Says("main", "warning.wechat_trial_elsewhere")

	for code, key := range map[int]string{43004: "error.wechat_not_following", 47003: "error.wechat_bad_wording"} {
		wechat.RefuseRecipient("oAdministrator", code)
		phone.Get(paths.AdminWeChat).Submit(trial).Says("#step-trial", key).Hides("oAdministrator")
	}
	wechat.RefuseRecipient("oAdministrator", 0)
	for range 2 {
		phone.Get(paths.AdminWeChat).Submit(trial).Says("main", "done.wechat_trial_sent")
	}
	if sent := wechat.Messages(); len(sent) != 1 || sent[0].To != "oAdministrator" {
		t.Errorf("sent %v", sent)
	}
}
