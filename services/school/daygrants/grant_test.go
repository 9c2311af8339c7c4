package daygrants_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"daka/services/activity/checkins"
	"daka/services/boards/rankings"
	"daka/services/boards/statistics"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/outcome/review"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/daygrants"
	"daka/services/testkit/apptest"
)

func TestEachAreaGetsTheDayOnceAndNobodyElseDoes(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		f.History(f.campaign, "一小,1,2026-12-09 08:00,7\n")
		for _, step := range []struct {
			form    daygrants.Form
			credits []int64
		}{
			{daygrants.Form{Day: yesterday, SchoolName: "一小", Class: "一班"}, []int64{7, 10, 0, 0, 0}},
			{daygrants.Form{Day: yesterday, SchoolName: "一小"}, []int64{7, 10, 10, 0, 0}},
			{daygrants.Form{Day: yesterday, District: "东区"}, []int64{7, 10, 10, 10, 0}},
			{daygrants.Form{Day: yesterday}, []int64{7, 10, 10, 10, 10}},
		} {
			expect(t, "receivers", f.grant(step.form).Receivers, 1)
			expect(t, "receivers of a repeat", f.grant(step.form).Receivers, 0)
			f.expectCredits(step.credits...)
		}
		for _, student := range f.students {
			expect(t, "entries", len(f.entries(student)), 1)
		}
		lines, err := f.DayGrants.List(f.Ctx, operator, f.campaign.ID)
		f.Must(err)
		expect(t, "grants", len(lines), 4)
		expect(t, "the class's", fmt.Sprint(lines[3].Place, " ", lines[3].Students), "一小 1班 1")
	})
}

func TestBadInputAndWrongRolesAreRefused(t *testing.T) {
	t.Parallel()
	f := prepare(apptest.Open(t, apptest.Stores{}), nil)
	own := model.Grant{CampaignID: f.campaign.ID, SchoolID: f.students[0].SchoolID}
	coordinator := access.Actor{Login: "c@example.com", Grants: []model.Grant{own}}
	own.Class = "1班"
	teacher := access.Actor{Grants: []model.Grant{own}}
	for name, c := range map[string]struct {
		actor access.Actor
		form  daygrants.Form
		key   string
	}{
		"tomorrow":         {operator, daygrants.Form{Day: "2026-12-11"}, "correction_future"},
		"before the start": {operator, daygrants.Form{Day: "2026-11-30"}, "correction_outside"},
		"district":         {operator, daygrants.Form{Day: today, District: "南区"}, "day_grant_no_district"},
		"school":           {operator, daygrants.Form{Day: today, SchoolName: "九小"}, "day_grant_no_school"},
		"school's ID":      {operator, daygrants.Form{Day: today, School: "x"}, "no_school"},
		"class":            {operator, daygrants.Form{Day: today, SchoolName: "一小", Class: "9班"}, "day_grant_no_class"},
		"class alone":      {operator, daygrants.Form{Day: today, Class: "1班"}, "day_grant_class_of_which"},
		"other district":   {operator, daygrants.Form{Day: today, District: "西区", SchoolName: "一小"}, "day_grant_other_district"},
		"teacher":          {teacher, daygrants.Form{Day: today, Class: "1班"}, "forbidden"},
		"own school":       {coordinator, daygrants.Form{Day: today, SchoolName: "一小"}, "forbidden"},
		"own class":        {coordinator, daygrants.Form{Day: today, SchoolName: "一小", Class: "1班"}, "forbidden"},
		"no area":          {coordinator, daygrants.Form{Day: today}, "forbidden"},
	} {
		t.Run(name, func(t *testing.T) {
			c.form.Reason = "台风"
			_, err := f.DayGrants.Grant(f.Ctx, c.actor, f.campaign, c.form, confirm.Anything(), nil)
			apptest.Refused(t, err, c.key)
		})
	}
	f.expectCredits(0, 0, 0, 0, 0)

	school := daygrants.Form{Day: yesterday, SchoolName: "一小"}
	f.grant(school)
	_, err := f.DayGrants.Reverse(f.Ctx, coordinator, f.campaign, f.find(school), "不对", nil)
	apptest.Refused(t, err, "forbidden")
	f.expectCredits(10, 10, 10, 0, 0)
}

func TestAGrantLeavesOutTheDisqualifiedAndVoidedDays(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		f.History(f.campaign, "一小,2,2026-12-09 08:00,10\n二小,4,2026-12-09 08:00,10\n")
		f.Must(f.Records.Disqualify(f.Ctx, f.correction(0, map[string]string{})))
		f.Must(f.Records.Void(f.Ctx, f.correction(1, map[string]string{"entry": yesterday + " #1"})))
		f.voidDays(f.students[3].SchoolID)
		plan := f.grant(daygrants.Form{Day: yesterday})
		expect(t, "receivers, voided, disqualified", fmt.Sprint(plan.Receivers, plan.Voided, plan.Disqualified), "2 2 1")
		f.expectCredits(0, 0, 10, 0, 10)

		// A repeat reaches who was reinstated, but not whose granted day staff have voided. One reversal takes both back.
		f.Must(f.Records.Reinstate(f.Ctx, f.correction(0, map[string]string{})))
		f.Must(f.Records.Void(f.Ctx, f.correction(2, map[string]string{"entry": yesterday + " #1"})))
		f.grant(daygrants.Form{Day: yesterday})
		f.expectCredits(10, 0, 0, 0, 10)
		expect(t, "losers", f.reverse(daygrants.Form{Day: yesterday}).Losers, 2)
		f.expectCredits(0, 0, 0, 0, 0)
	})
}

func TestAGrantLeavesOutWhoArrivedLater(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		f.Clock.Advance(24 * time.Hour)
		f.Enrol(f.campaign, "一小,1班,6,周八\n")
		expect(t, "not yet enrolled", f.grant(daygrants.Form{Day: today}).NotYetEnrolled, 1)
		f.expectCredits(10, 10, 10, 10, 10, 0)
		expect(t, "receivers on the day of arrival", f.grant(daygrants.Form{Day: "2026-12-11"}).Receivers, 6)
	})
}

func (f *fixture) voidDays(schoolID int64) {
	f.T.Helper()
	form := map[string]string{"kind": "void", "from": "2026-12-01", "to": today, "reason": "代打卡"}
	f.Must(f.Review.Rule(f.Ctx, operator, f.Latest(f.campaign), review.Proposal{SchoolID: schoolID, Form: form, Answer: confirm.Anything()}))
}

func TestARulingLeavesAGrantedDayAlone(t *testing.T) {
	t.Parallel()
	f := prepare(apptest.Open(t, apptest.Stores{}), nil)
	f.History(f.campaign, "二小,4,2026-12-08 08:00,7\n")
	f.grant(daygrants.Form{Day: yesterday, SchoolName: "二小"})
	f.voidDays(f.students[3].SchoolID)
	f.expectCredits(0, 0, 0, 10, 0)
}

func TestACheckInAfterAGrantIsKeptAndPaidOnce(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		f.grant(daygrants.Form{Day: today})
		zhang := f.Consenting(f.students[0])
		for _, want := range []ledger.Outcome{ledger.Accepted, ledger.Already} {
			outcome, err := f.Checkins.Tap(f.Ctx, f.campaign, zhang)
			f.Must(err)
			expect(t, "the tap", outcome, want)
		}
		f.History(f.campaign, "一小,2,2026-12-10 08:00,25\n一小,3,2026-12-10,10\n")
		f.expectCredits(10, 25, 10, 10, 10)
		own, err := f.Students.Own(f.Ctx, f.Latest(f.campaign), zhang)
		f.Must(err)
		expect(t, "the place in the day's order", own.Arrival, 1)
		arrivals, err := f.Statistics.Arrivals(f.Ctx, operator, f.campaign, nil, 1)
		f.Must(err)
		expect(t, "arrivals", len(arrivals.Items), 3)

		reversal := f.reverse(daygrants.Form{Day: today})
		expect(t, "losers and keepers", fmt.Sprint(reversal.Losers, reversal.CheckedIn), "2 3")
		f.expectCredits(10, 25, 10, 0, 0)
		expect(t, "receivers afterwards", f.grant(daygrants.Form{Day: today}).Receivers, 2)
		f.expectCredits(10, 25, 10, 10, 10)
	})
}

func TestAGrantGivesAMakeUpBackUntilItIsReversed(t *testing.T) {
	t.Parallel()
	f := prepare(apptest.Open(t, apptest.Stores{}), campaigns.Form{"make_ups": "1"})
	left := func(student int) int {
		return checkins.OfferMakeUps(f.campaign, f.entries(f.students[student]), f.Now()).Left
	}
	f.Must(f.Checkins.MakeUp(f.Ctx, f.campaign, f.Consenting(f.students[0]), yesterday))
	expect(t, "made up", f.grant(daygrants.Form{Day: yesterday}).MadeUp, 1)
	f.Must(f.Checkins.MakeUp(f.Ctx, f.campaign, f.Consenting(f.students[1]), yesterday)) // from an old tab
	expect(t, "make-ups left", fmt.Sprint(left(0), left(1)), "1 1")
	f.expectCredits(10, 10, 10, 10, 10)
	f.reverse(daygrants.Form{Day: yesterday})
	expect(t, "make-ups left after the reversal", fmt.Sprint(left(0), left(1)), "0 1")
	f.expectCredits(10, 0, 0, 0, 0)
}

func TestAReversalLeavesWhatAnotherGrantCovers(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		school, district := daygrants.Form{Day: yesterday, SchoolName: "一小"}, daygrants.Form{Day: yesterday, District: "东区"}
		f.Must(f.Records.Grant(f.Ctx, f.correction(0, map[string]string{"day": yesterday})))
		f.grant(school)
		f.grant(district)
		id := f.find(school)
		reversal := f.reverse(school)
		expect(t, "losers and covered", fmt.Sprint(reversal.Losers, reversal.Covered), "0 2")
		f.expectCredits(10, 10, 10, 10, 0)
		_, err := f.DayGrants.Reverse(f.Ctx, operator, f.campaign, id, "再撤销", nil)
		apptest.Refused(t, err, "day_grant_reversed_already")
		f.reverse(district)
		f.expectCredits(10, 0, 0, 0, 0)
	})
}

func TestAReversalFollowsMergedAndMovedStudents(t *testing.T) {
	t.Parallel()
	onBoth(t, func(_ *testing.T, f *fixture) {
		school := daygrants.Form{Day: yesterday, SchoolName: "一小"}
		f.grant(school)
		f.Must(f.Records.Merge(f.Ctx, operator, f.campaign.ID, f.students[1].ID, f.students[0].ID, confirm.Anything()))
		seat := map[string]string{"school": strconv.FormatInt(f.students[4].SchoolID, 10), "class": "1班"}
		f.Must(f.Records.Move(f.Ctx, f.correction(2, seat)))
		f.expectCredits(10, 10, 0, 0)
		f.reverse(school)
		f.expectCredits(0, 0, 0, 0)
	})
}

func TestAFreezeHoldsAGrantBackAndFinalResultsKeepIt(t *testing.T) {
	t.Parallel()
	f := prepare(apptest.Open(t, apptest.Stores{}), nil)
	f.Change(f.campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-10T12:30"})
	f.Clock.Advance(time.Hour)
	f.grant(daygrants.Form{Day: yesterday})
	expect(t, "frozen rows", len(f.Board(f.campaign, rankings.Students, "overall").Rows), 0)
	f.Change(f.campaign, campaigns.Form{"publishing": "live", "frozen_at": ""})
	expect(t, "live rows", len(f.Board(f.campaign, rankings.Students, "overall").Rows), 5)

	f.Clock.Set("2027-01-02T12:00:00+08:00")
	f.Finalise(f.campaign)
	final := f.Latest(f.campaign)
	_, err := f.DayGrants.Grant(f.Ctx, operator, f.campaign, daygrants.Form{Day: today, Reason: "迟了"}, confirm.Anything(), nil)
	apptest.Refused(t, err, "results_final")
	_, err = f.DayGrants.Reverse(f.Ctx, operator, final, f.find(daygrants.Form{Day: yesterday}), "迟了", nil)
	apptest.Refused(t, err, "results_final")
	report, err := f.Statistics.Report(f.Ctx, operator, final, nil)
	f.Must(err)
	expect(t, "final check-ins and granted days", fmt.Sprint(report.Checkins, report.Granted), "0 5")

	f.Must(f.Results.Purge(f.Ctx, operator, final.ID, final.Slug))
	lines, err := f.DayGrants.List(f.Ctx, operator, final.ID)
	f.Must(err)
	expect(t, "the reason after a purge", lines[0].Made.Reason, "")
}

func TestADeletedChildsNameLeavesTheReason(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		f.grant(daygrants.Form{Day: yesterday, Reason: "李四确诊，全班停课"})
		f.Must(f.Records.Delete(f.Ctx, operator, f.campaign.ID, f.students[1].ID))
		lines, err := f.Restored(t).DayGrants.List(f.Ctx, operator, f.campaign.ID)
		f.Must(err)
		expect(t, "the grant's reason", lines[0].Made.Reason, "***确诊，全班停课")
		expect(t, "a classmate's entry", f.entries(f.students[0])[0].Reason, "***确诊，全班停课")
	})
}

func TestStatisticsSetGrantedDaysApart(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		f.History(f.campaign, "一小,1,2026-12-06 08:00,10\n一小,2,2026-12-05 08:00,10\n一小,2,2026-12-07 08:00,10\n")
		f.grant(daygrants.Form{Day: "2026-12-06", District: "东区"})
		f.Settle()
		export := func(table, school string) string {
			form := statistics.Form{"from": "2026-12-05", "to": "2026-12-07", "school": school}
			return strings.Join(strings.Fields(f.CSV(func(out sheet.Writer) error {
				return f.Statistics.Export(f.Ctx, operator, f.Latest(f.campaign), table, form, out)
			})), " ")
		}
		expect(t, "days", export("days", ""), "day,checkins,granted 2026-12-05,1,0 2026-12-06,1,3 2026-12-07,1,0")
		expect(t, "one school's days", export("days", fmt.Sprint(f.students[0].SchoolID)),
			"day,checkins,granted 2026-12-05,1,0 2026-12-06,1,2 2026-12-07,1,0")
		expect(t, "participation", export("participation", ""),
			"school,district,enrolled,participants,percent,checkins,granted 一小,东区,3,2,66.7,3,2 二小,东区,1,0,0,0,1 三小,西区,1,0,0,0,0")
		expect(t, "runs", export("runs", ""), "longest_run,students 1,3 2,0 3,1")
		expect(t, "not started", export("not-started", ""), "school,district,enrolled 二小,东区,1 三小,西区,1")

		coordinator := access.Actor{Grants: []model.Grant{{CampaignID: f.campaign.ID, SchoolID: f.students[0].SchoolID}}}
		for _, actor := range []access.Actor{operator, coordinator} {
			summary, err := f.Today.Summary(f.Ctx, actor, f.Latest(f.campaign))
			f.Must(err)
			expect(t, "Today's chart", fmt.Sprint(summary.Turnout.PerDay), "[0 0 0 0 1 1 1 0 0 0]")
		}
	})
}

func (f *fixture) enrolMany(students int) {
	var rows strings.Builder
	for i := range students {
		fmt.Fprintf(&rows, "大校,%d班,%d,生%d\n", 1+i/40, 100+i, i)
	}
	f.students = f.Enrol(f.campaign, rows.String())
	f.Settle()
}

func TestGrantedDaysRaiseNoFlag(t *testing.T) {
	t.Parallel()
	f := prepare(apptest.Open(t, apptest.Stores{}), nil)
	f.enrolMany(80)
	for day := range 10 {
		f.grant(daygrants.Form{Day: fmt.Sprintf("2026-12-%02d", day+1), SchoolName: "大校", Class: "1班"})
	}
	queue, err := f.Review.Queue(f.Ctx, operator, f.Latest(f.campaign))
	f.Must(err)
	expect(t, "prepared, and cases", fmt.Sprint(!queue.Missing(), len(queue.Cases)), "true 0")
}

func TestAGrantAndItsReversalOutliveTheirProcess(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		const students = 5100 // several chunks, and a rebuild
		f.enrolMany(students - len(f.students))
		// Like a crash, runtime.Goexit skips all error handling.
		dieAfterOneChunk := func(work func(ledger.Progress) error) {
			var group sync.WaitGroup
			group.Go(func() { t.Errorf("it survived, with %v", work(func(int, int) { runtime.Goexit() })) })
			group.Wait()
		}
		expectDays := func(checkins, granted int) {
			t.Helper()
			f.Must(f.Another(t).Bulk.Finish(f.Ctx))
			f.verify()
			report, err := f.Statistics.Report(f.Ctx, operator, f.Latest(f.campaign), nil)
			f.Must(err)
			expect(t, "check-ins and granted days", fmt.Sprint(report.Checkins, report.Granted), fmt.Sprint(checkins, granted))
		}
		form, last := daygrants.Form{Day: today, Reason: "台风"}, f.Consenting(f.students[students-1])
		dieAfterOneChunk(func(progress ledger.Progress) error {
			_, err := f.DayGrants.Grant(f.Ctx, operator, f.campaign, form, confirm.Anything(), progress)
			return err
		})
		expect(t, "the first and the last student's entries", fmt.Sprint(len(f.entries(f.students[0])), len(f.entries(last))), "1 0")
		_, err := f.Checkins.Tap(f.Ctx, f.campaign, last)
		f.Must(err)
		expectDays(1, students-1)
		expect(t, "the entries of who checked in meanwhile", len(f.entries(last)), 1)

		id := f.find(form)
		dieAfterOneChunk(func(progress ledger.Progress) error {
			_, err := f.DayGrants.Reverse(f.Ctx, operator, f.campaign, id, "弄错了", progress)
			return err
		})
		expectDays(1, 0)
	})
}

func TestGrantsAtOnceAddEachDayOnce(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, f *fixture) {
		var group sync.WaitGroup
		for _, school := range []string{"一小", "一小", "二小", "三小"} {
			group.Go(func() {
				form := daygrants.Form{Day: yesterday, SchoolName: school, Reason: "台风"}
				if _, err := f.DayGrants.Grant(f.Ctx, operator, f.campaign, form, confirm.Anything(), nil); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		f.expectCredits(10, 10, 10, 10, 10)
		f.reverse(daygrants.Form{Day: yesterday, SchoolName: "一小"})
		f.expectCredits(0, 0, 0, 10, 10)
	})
}
