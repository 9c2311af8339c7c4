package wechat_test

import (
	"fmt"
	"slices"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/partner/wechat"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/fakewechat"
)

const evening = "2026-12-10T19:00:00+08:00"

// fixture is a campaign at the reminders' hour. Student i is linked to the guardian oi, who wants reminders.
type fixture struct {
	*apptest.App
	wechat   *fakewechat.Server
	campaign *model.Campaign
	students []model.Student
}

func newFixture(app *apptest.App, students int, settings campaigns.Form) *fixture {
	f := &fixture{App: app, wechat: app.SetUpWeChat(), campaign: app.Campaign(settings)}
	var rows string
	for i := range students {
		rows += fmt.Sprintf("一小,三1班,%d,王小明\n", i+1)
	}
	for i, student := range app.Enrol(f.campaign, rows) {
		f.students = append(f.students, app.Consenting(student))
		f.link(fmt.Sprint("o", i), f.students[i], true)
	}
	app.Clock.Set(evening)
	return f
}

func open(t *testing.T, students int, settings campaigns.Form) *fixture {
	return newFixture(apptest.Open(t, apptest.Stores{}), students, settings)
}

func (f *fixture) link(openID string, student model.Student, remind bool) {
	f.T.Helper()
	f.Must(f.Readers.Link(f.Ctx, f.WeChat.Account().Partner, openID, student, remind))
}

func validForm() wechat.Form {
	return wechat.Form{AppID: fakewechat.AppID, Secret: fakewechat.Secret, TemplateID: fakewechat.TemplateID}
}

func (f *fixture) save(change func(*wechat.Form)) {
	f.T.Helper()
	form := validForm()
	change(&form)
	f.Must(f.WeChat.Save(f.Ctx, access.Operator(), form))
}

// recipients lists everybody who has had a reminder, once for each.
func (f *fixture) recipients() (openIDs []string) {
	for _, message := range f.wechat.Messages() {
		openIDs = append(openIDs, message.To)
	}
	slices.Sort(openIDs)
	return openIDs
}

// remind runs the job, and checks who has had a reminder so far.
func (f *fixture) remind(want ...string) {
	f.T.Helper()
	f.Must(f.WeChat.Remind(f.Ctx))
	if got := f.recipients(); !slices.Equal(got, want) {
		f.T.Fatalf("reminded %v, want %v", got, want)
	}
}

func (f *fixture) round() model.ReminderRound {
	f.T.Helper()
	rounds, err := f.WeChat.Rounds(f.Ctx, access.Operator())
	f.Must(err)
	return rounds[0].ReminderRound
}
