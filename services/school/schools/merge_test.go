package schools_test

import (
	"strings"
	"testing"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/school/schools"
	"daka/services/testkit/apptest"
)

func TestClassesWhoseNumbersClashStayApartAndTheOldFileStillFindsThem(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		const file = "一小,三年级1班,01,张三\n一小,四年级1班,01,白露\n二小,三(1)班,01,李四\n二小,四年级1班,02,王五\n二小,五年级1班,01,赵六\n"
		students := app.Enrol(campaign, file)
		merging := schools.MergeRequest{CampaignID: campaign.ID, FromID: students[2].SchoolID, IntoID: students[0].SchoolID}
		app.Must(app.Schools.Merge(app.Ctx, access.Operator(), merging, confirm.Anything()))
		var places []string
		for _, student := range app.Enrol(campaign, file) {
			places = append(places, student.School+student.Class+student.Number)
		}
		if got := strings.Join(places, " "); got != "一小三年级1班01 一小四年级1班01 一小三(1)班（二小）01 一小四年级1班02 一小五年级1班01" {
			t.Errorf("got %s", got)
		}
	})
}

func TestAMergerAddsLockedEnrolments(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"missed_day": "keep", "min_enrolment": "1"})
	students := app.Enrol(campaign, "一小,1班,1,张三\n二小,1班,2,李四\n三小,1班,3,王五\n")
	app.History(campaign, "一小,1,2026-12-01,940\n二小,2,2026-12-01,1005\n三小,3,2026-12-01,50\n")
	for _, student := range students[:2] {
		app.Must(app.Schools.SetEnrolment(app.Ctx, access.Operator(), campaign.ID, student.SchoolID, "24"))
	}
	merging := schools.MergeRequest{CampaignID: campaign.ID, FromID: students[1].SchoolID, IntoID: students[0].SchoolID}
	app.Must(app.Schools.Merge(app.Ctx, access.Operator(), merging, confirm.Anything()))
	if rows := app.Board(campaign, rankings.PerStudent, "overall").Rows; len(rows) != 2 || rows[1].Score != 4052 || rows[1].Rank != 2 {
		t.Errorf("got %+v, want 40.52 in last place", rows)
	}
}

func TestAFreezeRefusesThePreviewOfASchoolMerge(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	students := app.Enrol(campaign, "一小,1班,1,张三\n二小,1班,2,李四\n")
	app.Change(campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-09T12:00"})
	merging := schools.MergeRequest{CampaignID: campaign.ID, FromID: students[1].SchoolID, IntoID: students[0].SchoolID}
	_, err := app.Schools.PreviewMerge(app.Ctx, access.Operator(), merging)
	apptest.Refused(t, err, "frozen")
}
