package webtest

import (
	"fmt"
	"net/http"
	"testing"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/schools"
	"daka/services/testkit/apptest"
	"daka/views"
)

// Fixture is a site with the campaign "read" and three invented students, none of whom has consent yet.
type Fixture struct {
	*Site
	Campaign        *model.Campaign
	Zhang, Li, Wang model.Student
}

// NewFixture opens a Fixture on SQLite.
func NewFixture(t *testing.T, settings campaigns.Form) Fixture {
	t.Helper()
	return FixtureOn(t, apptest.Open(t, apptest.Stores{}), settings)
}

// FixtureOn sets a Fixture up in an installation.
func FixtureOn(t *testing.T, app *apptest.App, settings campaigns.Form) Fixture {
	t.Helper()
	campaign := app.Campaign(settings)
	students := app.Enrol(campaign, "一小,向日葵班,S7001,张三丰\n一小,向日葵班,S7002,李四\n二小,蒲公英班,S7003,王五\n")
	app.Settle()
	return Fixture{Site: Serve(t, app), Campaign: campaign, Zhang: students[0], Li: students[1], Wang: students[2]}
}

// CheckedIn returns the browser of a student who has just checked in.
func (f Fixture) CheckedIn(student model.Student) *Visitor {
	f.T.Helper()
	visitor := f.Student(f.Consenting(student))
	visitor.Post(CheckInPath).Is(http.StatusOK)
	return visitor
}

// WantEntries stops the test unless a student's ledger has that many entries.
func (f Fixture) WantEntries(student model.Student, want int) {
	f.T.Helper()
	entries, err := f.DB.Entries(f.Ctx, student.ID)
	f.Must(err)
	if len(entries) != want {
		f.T.Fatalf("%s has %d ledger entries, want %d", student.Name, len(entries), want)
	}
}

// JoinPath returns the link by which families join a school.
func (s *Site) JoinPath(schoolID int64) string {
	s.T.Helper()
	school, err := s.DB.School(s.Ctx, schoolID)
	s.Must(err)
	return fmt.Sprint("/c/read/join/", schoolID, "/", schools.JoinToken(s.Keys, school))
}

// WantSignedOut fails unless a phone reaches none of the children's pages and codes.
func (f Fixture) WantSignedOut(phone *Visitor, children ...model.Student) {
	f.T.Helper()
	for _, child := range children {
		for _, path := range []string{MePath, MePath + "/code", MePath + "/data", MePath + "/data.json"} {
			phone.Get(path+"?student="+views.ID(child.ID)).Hides(child.Name, f.Code(child)).IsAt("/signin")
		}
	}
}

// SetTask gives a day a quiz of one question, whose right answer is B.
func (f Fixture) SetTask(day, prompt string) {
	f.T.Helper()
	f.Must(f.Tasks.Set(f.Ctx, access.Operator(), f.Campaign, tasks.Slot{Date: day}, tasks.Edit{Form: tasks.Form{
		"task_text": "Read about tides", "task_link": "https://example.com/tides", "task_credits": "3", "task_attempts": "2",
		"task_question_1": prompt, "task_options_1": "Wind\r\nMoon", "task_right_1": "B",
	}, Answer: confirm.Anything()}))
}
