package onboarding_test

import (
	"strings"
	"testing"
	"time"

	"daka/services/core/access"
	"daka/services/platform/sheet"
	"daka/services/school/classes"
	"daka/services/staff/accounts"
	"daka/services/testkit/apptest"
)

func (f fixture) exported(filter map[string]string) string {
	_, rows, _ := strings.Cut(f.CSV(func(out sheet.Writer) error {
		return f.Onboarding.ExportProgress(f.Ctx, access.Operator(), f.campaign, filter, out)
	}), "\n")
	return rows
}

func TestASchoolMovesThroughEveryStage(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app)
		expect := func(stage, figures string) {
			f.T.Helper()
			got := f.exported(map[string]string{"district": "东区", "stage": stage})
			if !strings.HasPrefix(got, "一小,东区,"+stage) || !strings.HasSuffix(got, figures+"\n") || strings.Count(got, "\n") != 1 {
				f.T.Fatalf("at %s, got %q", stage, got)
			}
		}
		app.Case(t, "listed", func(*testing.T) {
			f.Launch(f.campaign, "一小,东区,,\n二小,西区,,\n")
			expect("listed", "no,no,0,0,0,0,0")
		})
		app.Case(t, "invited", func(*testing.T) {
			f.Launch(f.campaign, "一小,东区,周宁,zhou@example.com\n")
			expect("invited", "yes,no,0,0,0,0,0")
		})
		app.Case(t, "accepted", func(*testing.T) {
			f.Must(f.accept(f.invitations()["zhou@example.com"]))
			expect("accepted", "yes,yes,0,0,0,0,0")
		})
		students := f.Enrol(f.campaign, "一小,1班,1,林小满\n一小,1班,2,苏念\n一小,2班,3,白露\n")
		app.Case(t, "with a roster", func(*testing.T) {
			expect("roster", "3,2,0,0,0")
		})
		app.Case(t, "with slips", func(*testing.T) {
			selection := classes.SlipSelection{SchoolID: students[0].SchoolID, Class: new("1班")}
			_, err := f.Classes.Slips(f.Ctx, access.Operator(), f.campaign.ID, selection)
			f.Must(err)
			expect("slips", "3,2,1,0,0")
		})
		app.Case(t, "signed in", func(*testing.T) {
			f.Must(f.Students.RecordSignIn(f.Ctx, students[0]))
			expect("signed_in", "3,2,1,1,0")
		})
		batch := classes.Batch{
			SchoolID: students[0].SchoolID, Class: "1班", Day: "2026-12-10", Students: []int64{students[0].ID, students[1].ID},
		}
		app.Case(t, "checked in", func(*testing.T) {
			_, err := f.Classes.RecordCheckins(f.Ctx, access.Operator(), f.campaign, batch)
			f.Must(err)
			expect("checked_in", "3,2,1,1,2")
		})
		app.Case(t, "an undone check-in doesn't count", func(*testing.T) {
			f.Must(f.Classes.UndoCheckin(f.Ctx, access.Operator(), f.campaign, students[1].ID, "2026-12-10"))
			expect("checked_in", "3,2,1,1,1")
		})
		app.Case(t, "each child counts once", func(*testing.T) {
			_, err := f.Classes.RecordCheckins(f.Ctx, access.Operator(), f.campaign, batch)
			f.Must(err)
			f.History(f.campaign, "一小,3,2026-12-10 08:00,5\n一小,3,2026-12-10 09:00,7\n")
			expect("checked_in", "3,2,1,1,3")
		})
		app.Case(t, "the next day starts anew", func(*testing.T) {
			f.Clock.Advance(24 * time.Hour)
			expect("signed_in", "3,2,1,1,0")
		})
	})
}

func TestAnObserverSeesOnlyTheirDistrictUnderItsNewName(t *testing.T) {
	t.Parallel()
	f := newFixture(apptest.Open(t, apptest.Stores{}))
	f.Launch(f.campaign, "一小,东区,周宁,zhou@example.com\n二小,西区,,\n")
	form := accounts.TeamInvitation{Login: "observer@example.com", Role: "observer", District: "东区"}
	handover, err := f.Accounts.InviteToCampaign(f.Ctx, access.Operator(), f.campaign.ID, form)
	f.Must(err)
	session, err := f.Accounts.Redeem(f.Ctx, handover.Token, "", "plum kettle on the roof")
	f.Must(err)
	f.Must(f.Schools.RenameDistrict(f.Ctx, access.Operator(), f.campaign.ID, "东区", "新区"))
	observer, err := f.Accounts.Resume(f.Ctx, session)
	f.Must(err)

	progress, err := f.Onboarding.Progress(f.Ctx, observer, f.campaign, nil)
	if err != nil || len(progress.Schools) != 1 || progress.Schools[0].Name != "一小" || progress.Schools[0].Coordinators[0].Login != "" {
		t.Errorf("got %+v, %v", progress, err)
	}
	_, err = f.Onboarding.Progress(f.Ctx, observer, f.campaign, map[string]string{"district": "西区"})
	apptest.Refused(t, err, "no_district")
}
