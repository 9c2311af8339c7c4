package daygrants_test

import (
	"slices"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/services/school/records"
	"daka/services/testkit/apptest"
)

const yesterday, today = "2026-12-09", "2026-12-10"

var operator = access.Operator()

// fixture has five students: two in 1班 and one in 2班 of 一小, one in 二小, which is in 东区 too, and one in 三小, in 西区.
type fixture struct {
	*apptest.App
	campaign *model.Campaign
	students []model.Student
}

func prepare(app *apptest.App, settings campaigns.Form) *fixture {
	f := &fixture{App: app, campaign: app.Change(app.Campaign(settings), campaigns.Form{"missed_day": "keep"})}
	f.students = app.Enrol(f.campaign, "一小,1班,1,张三\n一小,1班,2,李四\n一小,2班,3,王五\n二小,1班,4,赵六\n三小,1班,5,孙七\n")
	for student, district := range map[int]string{0: "东区", 3: "东区", 4: "西区"} {
		app.District(f.campaign, f.students[student].SchoolID, district)
	}
	app.Settle()
	return f
}

func onBoth(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) { test(t, prepare(app, nil)) })
}

func (f *fixture) grant(form daygrants.Form) daygrants.Plan {
	f.T.Helper()
	if form.Reason == "" {
		form.Reason = "台风停课"
	}
	plan, err := f.DayGrants.Grant(f.Ctx, operator, f.Latest(f.campaign), form, confirm.Anything(), nil)
	f.Must(err)
	return plan
}

func (f *fixture) find(form daygrants.Form) int64 {
	f.T.Helper()
	form.Reason = "弄错了"
	id, err := f.DayGrants.Find(f.Ctx, operator, f.campaign, form)
	f.Must(err)
	return id
}

func (f *fixture) reverse(form daygrants.Form) daygrants.Reversal {
	f.T.Helper()
	reversal, err := f.DayGrants.Reverse(f.Ctx, operator, f.Latest(f.campaign), f.find(form), "弄错了", nil)
	f.Must(err)
	return reversal
}

func (f *fixture) correction(student int, form map[string]string) records.Correction {
	form["reason"] = "核实"
	return records.Correction{Actor: operator, Campaign: f.Latest(f.campaign), StudentID: f.students[student].ID, Form: form}
}

func (f *fixture) entries(student model.Student) []model.Entry {
	f.T.Helper()
	entries, err := f.DB.Entries(f.Ctx, student.ID)
	f.Must(err)
	return entries
}

// expectCredits checks each remaining student's credits, and that the boards and arrivals agree with the ledger.
func (f *fixture) expectCredits(want ...int64) {
	f.T.Helper()
	var got []int64
	for _, student := range f.Roster(f.campaign) {
		got = append(got, scoring.Evaluate(f.campaign.Rules, model.ScoringEntries(f.entries(student)), f.campaign.LiveCutoff(f.Now())).Earned)
	}
	if !slices.Equal(got, want) {
		f.T.Fatalf("got credits %v, want %v", got, want)
	}
	f.verify()
}

func (f *fixture) verify() {
	f.T.Helper()
	f.Settle()
	boards, err := f.BoardUpdater.VerifyBoards(f.Ctx, f.campaign.ID, nil)
	f.Must(err)
	ledger, err := f.BoardUpdater.VerifyLedger(f.Ctx, f.campaign.ID)
	f.Must(err)
	if differences := slices.Concat(boards.Differences, ledger.Differences); len(differences) > 0 {
		f.T.Fatalf("verify found %q", differences)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
