package wechat_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/partner/wechat"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/fakewechat"
)

func TestAGuardianIsRemindedOnceADay(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app, 3, nil)
		f.link("o0", f.students[1], true)
		f.link("quiet", f.students[1], false)
		other := app.Campaign(campaigns.Form{"slug": "run"})
		f.link("o0", app.Consenting(app.Enrol(other, "二小,四1班,1,李华\n")[0]), true)
		_, err := app.Checkins.Tap(app.Ctx, f.campaign, f.students[2])
		app.Must(err)

		app.Clock.Set("2026-12-10T18:59:59+08:00")
		f.remind()
		app.Clock.Set(evening)
		var servers errgroup.Group
		for _, server := range []*apptest.App{app, app.Another(t), app.Another(t)} {
			servers.Go(func() error { return server.WeChat.Remind(app.Ctx) })
		}
		app.Must(servers.Wait())
		f.remind("o0", "o1")
		app.Clock.Advance(time.Hour)
		f.remind("o0", "o1")
		if calls := f.wechat.Calls(fakewechat.Send); calls != 2 || f.wechat.ForcedRefreshes() != 0 || !f.round().Finished {
			t.Errorf("%d calls, %d forced refreshes, and the round is %+v", calls, f.wechat.ForcedRefreshes(), f.round())
		}
		app.Clock.Set("2026-12-11T19:00:00+08:00")
		f.remind("o0", "o0", "o1", "o1", "o2")
	})
}

func TestAReminderNamesTheCampaignAndNoChild(t *testing.T) {
	t.Parallel()
	f := open(t, 1, campaigns.Form{"title": strings.Repeat("读", 25)})
	f.wechat.SetTemplate("学生姓名:{{thing1.DATA}}\n活动名称:{{thing2.DATA}}\n时间:{{time3.DATA}}\n状态:{{const4.DATA}}\n备注:{{thing5.DATA}}")
	f.remind()
	if got, want := f.round().Stop, (model.WeChatFailure{Key: "wechat_needs_wording", Detail: "const4"}); got != want {
		t.Errorf("stopped by %+v, want %+v", got, want)
	}
	f.save(func(form *wechat.Form) { form.Wording = "const4 = 待完成\r\n" })
	f.remind("o0")
	want := "{o0 https://daka.example.com/c/read/me map[const4:{待完成} thing1:{您的孩子} thing2:{" + strings.Repeat("读", 19) +
		"…} thing5:{今天还没有打卡} time3:{2026年12月10日 19:00}]}"
	if got := fmt.Sprint(f.wechat.Messages()[0]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNobodyIsRemindedWhenNothingIsDue(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		settings campaigns.Form
		prepare  func(*fixture)
	}{
		"an excused day":      {settings: campaigns.Form{"excused": "2026-12-10"}},
		"after closing time":  {settings: campaigns.Form{"closes": "19:00"}},
		"before the start":    {settings: campaigns.Form{"start": "2026-12-11"}},
		"morning in its zone": {settings: campaigns.Form{"zone": "Europe/London"}},
		"late at night":       {prepare: func(f *fixture) { f.Clock.Set("2026-12-10T22:00:00+08:00") }},
		"no template":         {prepare: func(f *fixture) { f.save(func(form *wechat.Form) { form.TemplateID = "" }) }},
		"a draft":             {prepare: func(f *fixture) { f.WeChat.Catalog.All()[0].Draft = true }},
		"a deleted child":     {prepare: func(f *fixture) { f.Must(f.Students.Delete(f.Ctx, f.students[0], true)) }},
		"a granted day": {prepare: func(f *fixture) {
			form := daygrants.Form{Day: "2026-12-10", Reason: "台风"}
			_, err := f.DayGrants.Grant(f.Ctx, access.Operator(), f.Latest(f.campaign), form, confirm.Anything(), nil)
			f.Must(err)
		}},
		"a restore that evening": {prepare: func(f *fixture) {
			restored := f.Restored(t)
			f.WeChat.DB, f.WeChat.Catalog = restored.DB, restored.Catalog
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := open(t, 1, test.settings)
			if test.prepare != nil {
				test.prepare(f)
			}
			f.remind()
			if calls := f.wechat.Calls(fakewechat.Token); calls != 0 {
				t.Errorf("asked for %d tokens", calls)
			}
		})
	}
}

func TestOneRecipientsRefusalStopsNobodyElse(t *testing.T) {
	t.Parallel()
	f := open(t, 4, nil)
	f.wechat.RefuseRecipient("o0", 43004)
	f.wechat.RefuseRecipient("o1", 40003)
	f.wechat.RefuseRecipient("o2", 99999)
	f.remind("o3")
	if round := f.round(); !round.Finished || round.Sent != 1 || round.NotFollowing != 1 || round.Failed != 2 {
		t.Errorf("the round is %+v", round)
	}
	download := func() string {
		file, err := f.Students.WholeJSON(f.Ctx, f.students[0])
		f.Must(err)
		return strings.Join(strings.Fields(string(file)), "")
	}
	if want := `"reader":"o0","last_reminded_on":"2026-12-10","last_reminder_failed":"not_following"`; !strings.Contains(download(), want) {
		t.Errorf("the download lacks %s: %s", want, download())
	}
	f.wechat.RefuseRecipient("o0", 0)
	f.Clock.Advance(24 * time.Hour)
	f.remind("o0", "o3", "o3")
	if strings.Contains(download(), "not_following") {
		t.Error("a guardian who now follows is still told to")
	}
}

func TestARefusalOfTheAccountPausesSendingAndLosesNobody(t *testing.T) {
	t.Parallel()
	for key, refusal := range map[string]struct {
		path string
		code int
	}{
		"wechat_bad_secret": {fakewechat.Token, 40125}, "wechat_allow_address": {fakewechat.Token, 40164},
		"wechat_no_permission": {fakewechat.Templates, 48001}, "wechat_token": {fakewechat.Send, 40001},
		"wechat_bad_wording": {fakewechat.Send, 47003},
	} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			f := open(t, 2, nil)
			f.wechat.Refuse(refusal.path, refusal.code)
			f.remind()
			if stop := f.round().Stop; stop.Key != key {
				t.Errorf("stopped by %+v", stop)
			}
			f.wechat.Refuse(refusal.path, 0)
			f.remind()
			f.Clock.Advance(10 * time.Minute)
			f.remind("o0", "o1")
		})
	}
}

func TestATokenThatEndsMidwayIsReplaced(t *testing.T) {
	t.Parallel()
	f := open(t, 2, nil)
	f.wechat.AfterCall(func(path string) {
		if path == fakewechat.Templates {
			f.wechat.ExpireTokens()
		}
	})
	f.remind("o0", "o1")
	if calls := f.wechat.Calls(fakewechat.Token); calls != 2 || f.wechat.ForcedRefreshes() != 0 {
		t.Errorf("asked for %d tokens, %d by force", calls, f.wechat.ForcedRefreshes())
	}
}

func TestWeChatsQuotaStopsSendingForTheDay(t *testing.T) {
	t.Parallel()
	f := open(t, 3, nil)
	f.wechat.SetQuota(1)
	f.Must(f.WeChat.Remind(f.Ctx))
	calls := f.wechat.Calls(fakewechat.Send)
	f.Clock.Advance(2 * time.Hour)
	f.Must(f.WeChat.Remind(f.Ctx))
	if round := f.round(); round.Stop.Key != "wechat_quota" || round.Sent != 1 || f.wechat.Calls(fakewechat.Send) != calls {
		t.Errorf("the round is %+v, after %d more calls", round, f.wechat.Calls(fakewechat.Send)-calls)
	}
	f.wechat.SetQuota(10)
	f.save(func(*wechat.Form) {})
	f.remind("o0", "o1", "o2")
}

func TestTheDailyLimitLeavesOutOtherFamiliesEachDay(t *testing.T) {
	t.Parallel()
	f := open(t, 40, nil)
	f.save(func(form *wechat.Form) { form.DailyLimit = "10" })
	for day := 1; day <= 5; day++ {
		f.Must(f.WeChat.Remind(f.Ctx))
		if sent, stop := len(f.recipients()), f.round().Stop; sent != 10*day || stop.Key != "wechat_limit" {
			t.Fatalf("day %d: %d sent in all, and stopped by %+v", day, sent, stop)
		}
		f.Clock.Advance(24 * time.Hour)
	}
	if reached := len(slices.Compact(f.recipients())); reached <= 15 {
		t.Errorf("five days reached only %d families", reached)
	}
}

func TestARoundGoesThroughSeveralBatches(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app, 1, nil)
		want := []string{"o0"}
		for i := range 220 {
			want = append(want, fmt.Sprintf("p%03d", i))
			f.link(want[i+1], f.students[0], true)
		}
		f.remind(want...)
		if tokens, sends := f.wechat.Calls(fakewechat.Token), f.wechat.Calls(fakewechat.Send); tokens != 1 || sends != 221 {
			t.Errorf("%d tokens for %d calls", tokens, sends)
		}
	})
}

func TestAnInterruptedReminderIsNeverDeliveredTwice(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		killed bool
		later  time.Duration
		calls  int
	}{
		"a kill, and a quick restart":   {killed: true, later: time.Minute, calls: 2},
		"a kill, and a late restart":    {killed: true, later: 11 * time.Minute, calls: 1},
		"a shutdown while WeChat hangs": {later: time.Minute, calls: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := open(t, 1, nil)
			server := f.Another(t)
			ctx, stop := context.WithCancel(f.Ctx)
			defer stop()
			f.wechat.Hang(fakewechat.Send, true)
			f.wechat.AfterCall(func(path string) {
				if path != fakewechat.Send {
					return
				}
				if test.killed {
					_ = server.DB.Close() // so that it records nothing more
				}
				stop()
			})
			if err := server.WeChat.Remind(ctx); (err != nil) != test.killed {
				t.Fatalf("the first server's run ended with %v", err)
			}
			f.wechat.AfterCall(nil)
			f.wechat.Hang(fakewechat.Send, false)
			f.Clock.Advance(test.later)
			f.remind("o0")
			if calls := f.wechat.Calls(fakewechat.Send); calls != test.calls || !f.round().Finished {
				t.Errorf("%d calls, and the round is %+v", calls, f.round())
			}
		})
	}
}

func TestABusyWeChatIsTriedAgainAfterAMinute(t *testing.T) {
	t.Parallel()
	f := open(t, 2, nil)
	f.wechat.Refuse(fakewechat.Send, -1)
	f.remind()
	f.wechat.Refuse(fakewechat.Send, 0)
	f.Clock.Advance(time.Minute)
	f.remind("o0", "o1")
}
