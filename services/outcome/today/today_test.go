package today_test

import (
	"fmt"
	"testing"
	"time"

	"daka/services"
	"daka/services/boards/statistics"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/today"
	"daka/services/platform/civil"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// city has three schools in one district. The third has a single student. It is noon on 10 December.
type city struct {
	*apptest.App
	campaign *model.Campaign
	students []model.Student
}

func newCity(app *apptest.App) city {
	app.Clock.Set("2026-12-10T12:00:00+08:00")
	c := city{App: app}
	c.campaign = app.Campaign(campaigns.Form{"start": "2026-12-06", "min_named_school": "2", "excused": "2026-12-07"})
	c.students = app.Enrol(c.campaign, "一小,1班,1,赵一\n一小,1班,2,钱二\n一小,2班,3,孙三\n二小,1班,4,李四\n二小,1班,5,周五\n三小,1班,6,吴六\n")
	for school := range int64(3) {
		app.District(c.campaign, school+1, "东区")
	}
	app.History(c.campaign, `一小,3,2026-12-06 08:00,10
二小,4,2026-12-06 08:00,0
一小,1,2026-12-07 08:00,0
二小,4,2026-12-08 08:00,10
三小,6,2026-12-08 08:00,10
一小,2,2026-12-09 12:01,10
一小,1,2026-12-09 12:00,10
三小,6,2026-12-09 07:00,10
一小,1,2026-12-10 08:00,10
三小,6,2026-12-10 08:00,10
`)
	app.Settle()
	return c
}

func (c city) summary(actor access.Actor) today.Summary {
	summary, err := c.Today.Summary(c.Ctx, actor, c.Latest(c.campaign))
	c.Must(err)
	return summary
}

func (c city) inSchool(class string) access.Actor {
	return access.Actor{Grants: []model.Grant{{CampaignID: c.campaign.ID, SchoolID: 1, Class: class}}}
}

func (c city) assigned(role model.CampaignRole, district string) access.Actor {
	return access.Actor{Assignments: []model.RoleAssignment{{CampaignID: c.campaign.ID, Role: role, District: district}}}
}

func (c city) wantTurnout(t *testing.T, actor access.Actor, want string) {
	t.Helper()
	u := c.summary(actor).Turnout
	if got := fmt.Sprint(u.PerDay, " by now ", u.YesterdayByNow, " of ", u.Enrolled, " silent ", u.Silent, " own ", u.Classes); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachRoleCountsItsOwnScope(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := newCity(app)
		c.wantTurnout(t, access.Operator(), "[2 1 2 3 2] by now 2 of 6 silent [{2 二小 2 []}] own []")
		c.wantTurnout(t, c.assigned(model.Editor, ""), "[2 1 2 3 2] by now 2 of 6 silent [] own []")
		c.wantTurnout(t, c.assigned(model.Observer, "东区"), "[2 1 1 2 1] by now 1 of 5 silent [{2 二小 2 []}] own []")
		c.wantTurnout(t, c.inSchool(""), "[1 1 0 2 1] by now 1 of 3 silent [{1 2班 1 [孙三]}] own []")
		c.wantTurnout(t, c.inSchool("1班"), "[0 1 0 2 1] by now 1 of 2 silent [] own [{1 1班 2 [钱二]}]")
		_, err := c.Today.Summary(c.Ctx, access.Actor{}, c.campaign)
		apptest.Refused(t, err, "forbidden")
	})
}

func TestVoidsAndDisqualificationsCountAsInStatistics(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := newCity(app)
		day := c.campaign.Today(c.Now())
		void := func(student model.Student) ledger.Draft {
			return ledger.Draft{Entry: model.Entry{
				Entry: scoring.Entry{Day: day - 1, Kind: scoring.Void}, StudentID: student.ID, Source: model.FromCorrection,
			}}
		}
		again := ledger.Draft{Entry: ledger.Attempt(c.students[0].ID, day-1, 10, c.Now(), model.FromCorrection)}
		c.Must(c.DB.Write(c.Ctx, func(tx *store.Tx) error {
			if _, err := ledger.Append(c.Ctx, tx, c.campaign.ID, c.Now(), void(c.students[0]), void(c.students[1]), again); err != nil {
				return err
			}
			if err := tx.SetDisqualified(c.Ctx, c.students[5].ID, true); err != nil {
				return err
			}
			return tx.Edited(c.Ctx, c.campaign.ID, store.ScoresEdit(c.Now().UnixMilli(), c.students[5].ID))
		}))
		c.Settle()
		c.wantTurnout(t, access.Operator(), "[2 1 1 1 1] by now 0 of 5 silent [{2 二小 2 []}] own []")
		c.wantTurnout(t, c.inSchool("1班"), "[0 1 0 1 1] by now 0 of 2 silent [] own [{1 1班 2 [钱二]}]")
		report, err := c.Statistics.Report(c.Ctx, access.Operator(), c.Latest(c.campaign), statistics.Form{})
		c.Must(err)
		if got := fmt.Sprint(report.PerDay); got != "[2 1 1 1 1]" {
			t.Errorf("the statistics say %s", got)
		}
	})
}

func TestTheFiguresStayLiveUnderAFreeze(t *testing.T) {
	t.Parallel()
	c := newCity(apptest.Open(t, apptest.Stores{}))
	c.Change(c.campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-10T18:00"})
	c.Clock.Set("2026-12-13T12:00:00+08:00")
	c.History(c.Latest(c.campaign), "二小,4,2026-12-11 08:00,10\n二小,4,2026-12-13 08:00,10\n")
	c.Settle()
	c.wantTurnout(t, access.Operator(), "[2 1 2 3 2 1 0 1] by now 0 of 6 silent [{1 一小 3 []} {3 三小 1 []}] own []")
	c.History(c.Latest(c.campaign), "二小,5,2026-12-11 08:00,10\n")
	c.wantTurnout(t, access.Operator(), "[2 1 2 3 2 2 0 1] by now 0 of 6 silent [{1 一小 3 []} {3 三小 1 []}] own []")
}

func TestTheChartHasCorrectionsThatTheBoardsHoldBack(t *testing.T) {
	t.Parallel()
	for name, publishing := range map[string]campaigns.Form{
		"frozen": {"publishing": "frozen", "frozen_at": "2026-12-10T18:00"}, "daily": {"publishing": "daily"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
				c := newCity(app)
				void := func(student model.Student, day civil.Day) {
					entry := model.Entry{Entry: scoring.Entry{Day: day, Kind: scoring.Void}, StudentID: student.ID, Source: model.FromCorrection}
					c.Must(c.DB.Write(c.Ctx, func(tx *store.Tx) error {
						_, err := ledger.Append(c.Ctx, tx, c.campaign.ID, c.Now(), ledger.Draft{Entry: entry})
						return err
					}))
				}
				void(c.students[3], c.campaign.First)
				c.Change(c.campaign, publishing)
				c.Clock.Set("2026-12-11T12:00:00+08:00")
				c.Settle()
				c.wantTurnout(t, access.Operator(), "[1 1 2 3 2 0] by now 2 of 6 silent [{2 二小 2 []}] own []")
				void(c.students[3], c.campaign.First+2)
				c.History(c.Latest(c.campaign), "二小,4,2026-12-06 09:00,10\n二小,5,2026-12-06 08:00,10\n三小,6,2026-12-06 08:00,10\n")
				c.Settle()
				c.wantTurnout(t, access.Operator(), "[4 1 1 3 2 0] by now 2 of 6 silent [{2 二小 2 []}] own []")
				c.wantTurnout(t, c.assigned(model.Observer, "东区"), "[3 1 0 2 1 0] by now 1 of 5 silent [{2 二小 2 []}] own []")
			})
		})
	}
}

func TestADayOffMakesNoSchoolSilent(t *testing.T) {
	t.Parallel()
	c := newCity(apptest.Open(t, apptest.Stores{}))
	c.Change(c.campaign, campaigns.Form{"excused": "2026-12-07,2026-12-11,2026-12-12"})
	c.Clock.Set("2026-12-13T06:00:00+08:00")
	c.Settle()
	c.wantTurnout(t, access.Operator(), "[2 1 2 3 2 0 0 0] by now 0 of 6 silent [{2 二小 2 []}] own []")
}

func TestOnlyTheChartWaitsForTheBoards(t *testing.T) {
	t.Parallel()
	c := newCity(apptest.Open(t, apptest.Stores{}))
	c.Reopen(func(*services.Config) {}) // the boards were in memory
	u := c.summary(access.Operator()).Turnout
	if !u.Delayed || u.Today() != 2 || u.YesterdayByNow != 2 || len(u.Silent) != 1 {
		t.Errorf("got %+v", u)
	}
}

func TestTodayHasALargeCampaignReviewedOnceADay(t *testing.T) {
	t.Parallel()
	c := newCity(apptest.Open(t, apptest.Stores{}))
	c.Review.Large = 1
	var reviewed time.Time
	for _, step := range []struct {
		now string
		due bool
	}{{"2026-12-10T12:00:00+08:00", true}, {"2026-12-10T23:59:00+08:00", false}, {"2026-12-11T07:00:00+08:00", true}} {
		c.Clock.Set(step.now)
		if glance := c.summary(access.Operator()).Waiting.FairPlay; glance.Coming != step.due || !glance.AsOf.Equal(reviewed) {
			t.Errorf("at %s, got %+v", step.now, glance)
		}
		c.Must(c.Review.PrepareWanted(c.Ctx))
		if step.due {
			reviewed = c.Now()
		}
		if glance := c.summary(access.Operator()).Waiting.FairPlay; glance.Coming || !glance.AsOf.Equal(reviewed) {
			t.Errorf("after the job at %s, got %+v", step.now, glance)
		}
	}
}

func TestTheLaunchCountsSchoolsOrClasses(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := newCity(app)
		c.Launch(c.campaign, "四小,东区,郑老师,zheng@example.com\n")
		c.Must(c.DB.Write(c.Ctx, func(tx *store.Tx) error { return tx.MarkSlipsPrinted(c.Ctx, 1, "1班") }))
		c.Must(c.DB.Write(c.Ctx, func(tx *store.Tx) error { return tx.MarkSlipsPrinted(c.Ctx, 3, "1班") }))
		for _, student := range []model.Student{c.Consenting(c.students[0]), c.students[5]} {
			c.Must(c.DB.Write(c.Ctx, func(tx *store.Tx) error { return tx.RecordSignIn(c.Ctx, student.ID, c.Now().UnixMilli()) }))
		}
		c.Clock.Set("2026-12-05T12:00:00+08:00")
		for want, actor := range map[string]access.Actor{
			"{{0 0 0} {0 4} {3 4} {1 4} {2 4}}": access.Operator(),
			"{{0 0 0} {0 4} {3 4} {1 4} {1 3}}": c.assigned(model.Observer, "东区"),
			"{{3 1 1} {0 2} {2 2} {1 2} {1 2}}": c.inSchool(""),
			"{{2 1 1} {0 1} {1 1} {1 1} {1 1}}": c.inSchool("1班"),
		} {
			if got := fmt.Sprint(*c.summary(actor).Launch); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	})
}
