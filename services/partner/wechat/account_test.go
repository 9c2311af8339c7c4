package wechat_test

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"daka/services"
	"daka/services/core/access"
	"daka/services/ops/backup"
	"daka/services/partner/wechat"
	"daka/services/platform/problem"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/fakewechat"
)

const otherAppID = "wxffffffffffffffff"

func TestBadSettingsAreRefused(t *testing.T) {
	t.Parallel()
	f := open(t, 1, nil)
	for key, change := range map[string]func(*wechat.Form){
		"wechat_app_id":       func(form *wechat.Form) { form.AppID = "gh_0123456789ab" },
		"wechat_secret":       func(form *wechat.Form) { form.AppID, form.Secret = otherAppID, "" },
		"wechat_template":     func(form *wechat.Form) { form.TemplateID = "打卡提醒" },
		"wechat_wording_line": func(form *wechat.Form) { form.Wording = "thing1=a\n请打卡" },
		"wechat_has_links":    func(form *wechat.Form) { form.AppID = otherAppID },
	} {
		t.Run(key, func(t *testing.T) {
			form := validForm()
			change(&form)
			apptest.Refused(t, f.WeChat.Save(f.Ctx, access.Operator(), form), key)
		})
	}
	f.save(func(form *wechat.Form) { form.Secret = "" })
	f.remind("o0")
	if stored := f.WeChat.Account().Credentials; bytes.Contains(stored, []byte(fakewechat.Secret)) {
		t.Error("the secret is stored in the clear")
	}
}

func TestRemovingTheAccountEndsItsLinksEvenAfterARestore(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app, 1, nil)
		f.remind("o0")
		first, path := f.WeChat.Account().Partner, filepath.Join(t.TempDir(), "daka.backup")
		_, err := app.Backups.Take(app.Ctx, path)
		app.Must(err)
		app.Must(app.WeChat.Remove(app.Ctx, access.Operator(), first.ID))
		config := services.Config{DataDir: t.TempDir(), Now: app.Clock.Now}
		_, err = services.Restore(app.Ctx, config, path, backup.RestoreOptions{Notes: []string{app.Config.DataDir}})
		app.Must(err)
		for name, site := range map[string]*apptest.App{"live": app, "restored": (&apptest.App{Config: config}).Another(t)} {
			links, err := site.DB.LinksOfChild(app.Ctx, f.students[0].ChildID)
			app.Must(err)
			if len(links) != 0 || site.WeChat.Account().SetUp() {
				t.Errorf("the %s site has %d links, and the account %+v", name, len(links), site.WeChat.Account().Partner)
			}
		}

		f.save(func(form *wechat.Form) { form.AppID = otherAppID })
		if f.WeChat.Account().Partner.ReaderScope == first.ReaderScope {
			t.Error("two accounts share their readers")
		}
		apptest.Refused(t, app.WeChat.Remove(app.Ctx, access.Operator(), first.ID), "wechat_account_gone")
	})
}

func TestACodeIsExchangedOnce(t *testing.T) {
	t.Parallel()
	f := open(t, 1, nil)
	code := f.wechat.Code("o0")
	reader, err := f.WeChat.Exchange(f.Ctx, code)
	f.Must(err)
	children, err := f.Readers.Children(f.Ctx, reader)
	if err != nil || len(children) != 1 || children[0] != f.students[0].ChildID {
		t.Errorf("got %v, %v", children, err)
	}
	for name, test := range map[string]struct{ code, key string }{
		"used":               {code, "wechat_code"},
		"with another field": {f.wechat.Code("o0") + "&a=b", "wechat_code"},
		"of a snapshot":      {f.wechat.Code(fakewechat.Snapshot), "wechat_snapshot"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := f.WeChat.Exchange(f.Ctx, test.code)
			apptest.Refused(t, err, test.key)
		})
	}
}

func TestAFailedCallsErrorHoldsNoSecret(t *testing.T) {
	t.Parallel()
	f := open(t, 1, nil)
	expired, cancel := context.WithDeadline(f.Ctx, time.Time{})
	defer cancel()
	_, timedOut := f.WeChat.Exchange(expired, "a")
	f.WeChat.Config.StandIn += "0000" // no port, so nothing is dialled
	_, away := f.WeChat.Exchange(f.Ctx, "a")
	for key, err := range map[string]error{"wechat_timeout": timedOut, "wechat_away": away} {
		apptest.Refused(t, err, key)
		if text := fmt.Sprintf("%+v", err); strings.Contains(text, fakewechat.Secret) || !problem.Is(err, problem.Unavailable) {
			t.Errorf("the error is %s", text)
		}
	}
}
