// Package apptest opens whole installations for tests. No job runs by itself: call Settle.
package apptest

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"testing"
	"time"

	"daka/services"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/ops/backup"
	"daka/services/outcome/results"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/school/onboarding"
	"daka/services/school/rosters"
	"daka/services/staff/mailer"
	"daka/services/storage/store"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/mailbox"
)

// Stores chooses an installation's stores. The zero value is SQLite with boards in the process.
type Stores struct {
	Postgres, Redis bool
}

// App is an installation whose clock stands at 2026-12-10 12:00 in Shanghai.
type App struct {
	*services.App
	T      testenv.Failer
	Ctx    context.Context
	Config services.Config
	Clock  *testenv.Clock

	test testing.TB // closes the installation when it ends
}

// Open returns a new, empty installation.
func Open(t testing.TB, stores Stores) *App {
	t.Helper()
	clock := testenv.NewClock("2026-12-10T12:00:00+08:00")
	config := services.Config{DataDir: t.TempDir(), Now: clock.Now, BoardTimeout: time.Minute}
	if stores.Postgres {
		config.DatabaseURL = clonePostgres(t)
	} else {
		cloneSQLite(t, filepath.Join(config.DataDir, "daka.db"))
	}
	if stores.Redis {
		config.RedisURL = testenv.RedisURL(t)
	}
	return (&App{Config: config, Clock: clock}).Another(t)
}

// Another opens the same installation again, as a second process would.
func (a *App) Another(t testing.TB) *App {
	t.Helper()
	app, err := services.Open(t.Context(), a.Config)
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, app.Close()) })
	return &App{App: app, T: t, Ctx: t.Context(), Config: a.Config, Clock: a.Clock, test: t}
}

// Reopen replaces the services with ones opened on a changed Config, as a restart with other flags would.
// Boards that were in the process are gone until the next Settle.
func (a *App) Reopen(change func(*services.Config)) {
	a.test.Helper()
	change(&a.Config)
	a.App = a.Another(a.test).App
}

// QueueMail reopens the installation with a mail server on loopback, so that invitations and resets are queued as mail.
func (a *App) QueueMail() {
	a.test.Helper()
	server, err := mailer.NewServer(mailbox.Start(a.test).URL(), "daka@example.com")
	a.Must(err)
	render := func(content model.MailContent) (subject, body string) { return content.Campaign, content.Address }
	a.Reopen(func(c *services.Config) {
		c.Mail = mailer.Config{Server: server, Origin: "https://daka.example.com", Render: render}
	})
}

// Restored takes a backup, and returns a new installation on SQLite into which it was restored.
func (a *App) Restored(t testing.TB) *App {
	t.Helper()
	path, config := filepath.Join(t.TempDir(), "daka.backup"), services.Config{DataDir: t.TempDir(), Now: a.Clock.Now}
	_, err := a.Backups.Take(a.Ctx, path)
	testenv.Must(t, err)
	_, err = services.Restore(a.Ctx, config, path, backup.RestoreOptions{})
	testenv.Must(t, err)
	return (&App{Config: config, Clock: a.Clock}).Another(t)
}

// OnBoth runs a test on SQLite with boards in the process, and on PostgreSQL with Redis, in parallel.
func OnBoth(t *testing.T, test func(*testing.T, *App)) {
	t.Helper()
	for name, stores := range map[string]Stores{"sqlite+memory": {}, "postgres+redis": {Postgres: true, Redis: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, Open(t, stores))
		})
	}
}

// Case runs a subtest on the same installation, whose helpers then fail the subtest.
func (a *App) Case(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	defer func() { a.T = t }()
	t.Run(name, func(t *testing.T) {
		a.T = t
		test(t)
	})
}

// Must stops the test on an error.
func (a *App) Must(err error) {
	a.T.Helper()
	testenv.Must(a.T, err)
}

// Settle runs every job once.
func (a *App) Settle() {
	a.T.Helper()
	for _, job := range []func(context.Context) error{
		a.Catalog.Reload, a.Bulk.Finish, a.BoardUpdater.Repair, a.BoardUpdater.RollDays, a.BoardUpdater.Refresh, a.BoardUpdater.Repair,
		a.Rankings.Watch,
	} {
		a.Must(job(a.Ctx))
	}
}

// Campaign creates a campaign named "read" that runs through December 2026, unless settings say otherwise.
func (a *App) Campaign(settings campaigns.Form) *model.Campaign {
	a.T.Helper()
	form := campaigns.NewForm()
	maps.Copy(form, campaigns.Form{"slug": "read", "title": "每日阅读", "start": "2026-12-01", "end": "2026-12-31"})
	form["min_named_school"] = "1" // most tests have a few students, and tell their rows apart by school
	maps.Copy(form, settings)
	campaign, err := a.Campaigns.Create(a.Ctx, access.Operator(), form)
	a.Must(err)
	salted := *campaign
	salted.TieSalt = 1 // so that a test's ties fall the same way each time
	a.Must(a.DB.Write(a.Ctx, func(tx *store.Tx) error { return tx.UpdateCampaign(a.Ctx, salted) }))
	return a.Latest(campaign)
}

// Change changes some of a campaign's settings, and returns it as it then is.
func (a *App) Change(campaign *model.Campaign, settings campaigns.Form) *model.Campaign {
	a.T.Helper()
	form := campaigns.FormOf(a.Latest(campaign))
	maps.Copy(form, settings)
	a.Must(a.Campaigns.Update(a.Ctx, access.Operator(), campaign.ID, form, confirm.Anything()))
	return a.Latest(campaign)
}

// Latest returns a campaign as it now is.
func (a *App) Latest(campaign *model.Campaign) *model.Campaign {
	a.T.Helper()
	a.Must(a.Catalog.Reload(a.Ctx))
	latest, err := a.Catalog.ByID(a.Ctx, campaign.ID)
	a.Must(err)
	return latest
}

// Enrol imports rows of school,class,student_no,name, and returns all students in the order added.
func (a *App) Enrol(campaign *model.Campaign, rows string) []model.Student {
	a.T.Helper()
	file := []byte("school,class,student_no,name\n" + rows)
	plan, err := a.Rosters.Plan(a.Ctx, access.Operator(), campaign.ID, file, rosters.ReadOptions{})
	a.Must(err)
	a.Must(a.Rosters.Apply(a.Ctx, access.Operator(), plan, confirm.Anything(), nil))
	return a.Roster(campaign)
}

// Roster returns a campaign's students in the order added.
func (a *App) Roster(campaign *model.Campaign) []model.Student {
	a.T.Helper()
	var students []model.Student
	a.Must(a.DB.EachStudent(a.Ctx, campaign.ID, func(s model.Student) error {
		students = append(students, s)
		return nil
	}))
	return students
}

// Launch imports rows of school,district,coordinator,email.
func (a *App) Launch(campaign *model.Campaign, rows string) onboarding.Plan {
	a.T.Helper()
	source := onboarding.Source{File: []byte("school,district,coordinator,email\n" + rows)}
	plan, err := a.Onboarding.Plan(a.Ctx, access.Operator(), campaign.ID, source)
	a.Must(err)
	a.Must(a.Onboarding.Import(a.Ctx, access.Operator(), campaign.ID, source, confirm.To(plan.Digest())))
	return plan
}

// District puts a school into a district.
func (a *App) District(campaign *model.Campaign, schoolID int64, district string) {
	a.T.Helper()
	school, err := access.Operator().School(a.Ctx, a.DB.Queries, access.Teacher, campaign.ID, schoolID)
	a.Must(err)
	school.District = district
	a.Must(a.Catalog.Write(a.Ctx, func(tx *store.Tx) error {
		if err := tx.SaveSchool(a.Ctx, school); err != nil {
			return err
		}
		return tx.Edited(a.Ctx, campaign.ID, store.GroupingEdit(a.Now().UnixMilli(), schoolID, 0))
	}))
}

// Copy copies a campaign to one named "next" that runs through January 2027, unless the form says otherwise.
func (a *App) Copy(from *model.Campaign, changes campaigns.Form) *model.Campaign {
	a.T.Helper()
	form := campaigns.Form{"slug": "next", "title": "寒假阅读", "start": "2027-01-01", "end": "2027-01-31"}
	maps.Copy(form, changes)
	plan, err := a.Rollover.Plan(a.Ctx, access.Operator(), a.Latest(from), form, form["next_year"] != "")
	a.Must(err)
	a.Must(a.Rollover.Copy(a.Ctx, access.Operator(), plan, confirm.Anything(), nil))
	next, err := a.Catalog.BySlug(a.Ctx, form["slug"])
	a.Must(err)
	return next
}

// Consenting gives a guardian's consent, with the public name, and returns the student as they then are.
func (a *App) Consenting(student model.Student) model.Student {
	a.T.Helper()
	a.Must(a.Students.Consent(a.Ctx, student, true, true))
	student, err := a.DB.Student(a.Ctx, student.ID)
	a.Must(err)
	return student
}

// Code returns a student's sign-in code.
func (a *App) Code(student model.Student) string {
	return a.Keys.Decrypt(student.EncryptedCode).Printed()
}

// History imports rows of school,student_no,time,score.
func (a *App) History(campaign *model.Campaign, rows string) {
	a.T.Helper()
	_, err := a.CheckinFiles.Import(a.Ctx, access.Operator(), campaign, []byte("school,student_no,time,score\n"+rows), "", nil)
	a.Must(err)
}

// Board settles, and returns a public board.
func (a *App) Board(campaign *model.Campaign, kind rankings.Kind, periodName string) *rankings.Board {
	a.T.Helper()
	a.Settle()
	campaign = a.Latest(campaign)
	view, err := a.Rankings.View(a.Ctx, campaign)
	a.Must(err)
	period, err := rankings.ParsePeriod(campaign, periodName, view.CurrentOn(rankings.Query{Kind: kind}))
	a.Must(err)
	board, err := view.Board(a.Ctx, rankings.Query{Kind: kind, Period: period})
	a.Must(err)
	return board
}

// Finalise confirms the results of a campaign that has ended.
func (a *App) Finalise(campaign *model.Campaign) {
	a.T.Helper()
	a.Must(a.Results.Announce(a.Ctx, access.Operator(), campaign.ID, campaign.Today(a.Now()).String()))
	campaign = a.Latest(campaign)
	a.Settle()
	view, err := a.Rankings.View(a.Ctx, campaign)
	a.Must(err)
	outlook, err := a.Results.Awards(a.Ctx, campaign, view)
	a.Must(err)
	a.Must(a.Results.Confirm(a.Ctx, access.Operator(), campaign.ID, results.Confirmation{Answer: confirm.To(outlook.Digest()), Early: true}))
}

// CSV returns what write puts into a sheet, without the byte-order mark.
func (a *App) CSV(write func(sheet.Writer) error) string {
	a.T.Helper()
	var text bytes.Buffer
	out := sheet.NewCSV(&text)
	a.Must(write(out))
	a.Must(out.Close())
	return string(bytes.TrimPrefix(text.Bytes(), []byte("\uFEFF")))
}

// Refused stops the test unless err is a problem with the given message key.
func Refused(t testenv.Failer, err error, key string) {
	t.Helper()
	if problems := problem.All(err); len(problems) == 0 || problems[0].Key != key {
		t.Fatalf("got error %v, want %s", err, key)
	}
}
