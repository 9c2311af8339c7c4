package demo_test

import (
	"strings"
	"testing"

	"daka/services/ops/demo"
	"daka/services/testkit/apptest"
)

func TestSeedMakesACampaignOfTheGivenSize(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.Must(app.Demo.Seed(app.Ctx, "seeded", demo.Size{Students: 12, Schools: 3, Days: 2}, nil))
	campaign, err := app.Catalog.BySlug(app.Ctx, "seeded")
	app.Must(err)
	schools, err := app.DB.Schools(app.Ctx, campaign.ID)
	app.Must(err)
	if students := app.Roster(campaign); len(students) != 12 || len(schools) != 3 || campaign.First.String() != "2026-12-08" {
		t.Errorf("got %d students in %d schools, from %s", len(students), len(schools), campaign.First)
	}
}

func TestSeedRefusesASizeOutOfRange(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	for name, size := range map[string]demo.Size{
		"no students":                {Schools: 1},
		"more schools than students": {Students: 2, Schools: 3},
		"too many days":              {Students: 1, Schools: 1, Days: 357},
	} {
		t.Run(name, func(t *testing.T) {
			apptest.Refused(t, app.Demo.Seed(app.Ctx, "seeded", size, nil), "number_range")
		})
	}
}

func TestTheDemoHasNoCheckInFromLaterToday(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.Clock.Set("2026-12-10T09:00:00+08:00")
	_, err := app.Demo.Demo(app.Ctx)
	app.Must(err)
	campaign, err := app.Catalog.BySlug(app.Ctx, "demo")
	app.Must(err)
	ids, err := app.DB.StudentIDs(app.Ctx, campaign.ID)
	app.Must(err)
	now := app.Clock.Now()
	entries, err := app.DB.EntriesBetween(app.Ctx, ids, campaign.Today(now), campaign.Last)
	app.Must(err)
	if len(entries) == 0 {
		t.Fatal("nobody has checked in today")
	}
	for _, entry := range entries {
		if entry.MadeAt > now.UnixMilli() {
			t.Fatalf("a check-in is %d ms ahead of the clock", entry.MadeAt-now.UnixMilli())
		}
	}
}

func TestTheDemoHasOneInventedNoticeAndGrantedDayHoweverOftenItStarts(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	for _, now := range []string{"2026-12-10T09:00:00+08:00", "2026-12-11T09:00:00+08:00"} {
		app.Clock.Set(now)
		_, err := app.Demo.Demo(app.Ctx)
		app.Must(err)
	}
	campaign, err := app.Catalog.BySlug(app.Ctx, "demo")
	app.Must(err)
	grants, err := app.DB.DayGrants(app.Ctx, campaign.ID)
	if app.Must(err); len(grants) != 1 || grants[0].Students == 0 || !strings.Contains(grants[0].Made.Reason, "虚构") {
		t.Errorf("the grants are %+v", grants)
	}
	notices, err := app.DB.NoticesOn(app.Ctx, campaign.ID, campaign.Today(app.Now()))
	if app.Must(err); len(notices) != 1 || !strings.Contains(notices[0].Wording, "虚构") {
		t.Errorf("the notices are %+v", notices)
	}
}
