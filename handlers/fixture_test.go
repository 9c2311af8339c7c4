package handlers_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

const (
	mePath      = "/c/read/me"
	checkInPath = "/c/read/checkin"
	boardPath   = "/c/read/boards/students/overall"
	embedPath   = "/embed/read/students/overall"
	jsonPath    = "/api/v1/campaigns/read/boards/students/overall"
	rankPath    = "/api/v1/campaigns/read/me/rank"
	checkInForm = `form[action$="/checkin"]`
)

// fixture is a site with the campaign "read" and three invented students, none of whom has consent yet.
type fixture struct {
	*webtest.Site
	campaign        *model.Campaign
	zhang, li, wang model.Student
}

func newFixture(t *testing.T, settings campaigns.Form) fixture {
	t.Helper()
	return fixtureOn(t, apptest.Open(t, apptest.Stores{}), settings)
}

func fixtureOn(t *testing.T, app *apptest.App, settings campaigns.Form) fixture {
	t.Helper()
	campaign := app.Campaign(settings)
	students := app.Enrol(campaign, "一小,向日葵班,S7001,张三丰\n一小,向日葵班,S7002,李四\n二小,蒲公英班,S7003,王五\n")
	app.Settle()
	return fixture{webtest.Serve(t, app), campaign, students[0], students[1], students[2]}
}

// checkedIn returns the browser of a student who has just checked in.
func (f fixture) checkedIn(student model.Student) *webtest.Visitor {
	f.T.Helper()
	visitor := f.Student(f.Consenting(student))
	visitor.Post(checkInPath).Is(http.StatusOK)
	return visitor
}

func (f fixture) wantEntries(student model.Student, want int) {
	f.T.Helper()
	entries, err := f.DB.Entries(f.Ctx, student.ID)
	f.Must(err)
	if len(entries) != want {
		f.T.Fatalf("%s has %d ledger entries, want %d", student.Name, len(entries), want)
	}
}

func wantHeader(t *testing.T, reply *webtest.Reply, name, want string) {
	t.Helper()
	if got := reply.Header.Get(name); got != want {
		t.Errorf("%s: %s is %q, want %q", reply.Address, name, got, want)
	}
}

func wantAddress(t *testing.T, reply *webtest.Reply, want string) {
	t.Helper()
	if reply.Is(http.StatusOK).Address != want {
		t.Errorf("arrived at %s, want %s", reply.Address, want)
	}
}

func wantRows(t *testing.T, reply *webtest.Reply, want ...string) {
	t.Helper()
	got := reply.Is(http.StatusOK).Texts("table.board tbody tr")
	rank := func(row string) string { return strings.Fields(row)[0] }
	sameRank := func(a, b string) bool { return rank(a) == rank(b) }
	// Equals stand by lot.
	if !slices.EqualFunc(got, want, sameRank) || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: rows are %q, want %q", reply.Address, got, want)
	}
}
