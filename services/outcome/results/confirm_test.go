package results_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/results"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/records"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func (e ended) adjust(student model.Student, credits string) error {
	return e.adjustOn("2026-12-01", student, credits)
}

func (e ended) adjustOn(day string, student model.Student, credits string) error {
	form := map[string]string{"day": day, "credits": credits, "reason": "申诉"}
	return e.Records.Adjust(e.Ctx, records.Correction{Actor: operator, Campaign: e.campaign(), StudentID: student.ID, Form: form})
}

func (e ended) exported(kind rankings.Kind) string {
	return e.CSV(func(out sheet.Writer) error {
		return e.BoardExports.Export(e.Ctx, operator, e.campaign(), kind, "overall", out, nil)
	})
}

func (e ended) rows(kind rankings.Kind, period string) string {
	var rows []string
	for _, row := range e.Board(e.campaign(), kind, period).Rows {
		rows = append(rows, fmt.Sprint(row.Rank, ":", row.Name, ":", row.Score))
	}
	slices.Sort(rows) // equals stand by lot
	return strings.Join(rows, " ")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

func TestTheStagesComeInOrder(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	t.Run("nothing is announced while the campaign runs", func(t *testing.T) {
		e.Clock.Set("2026-12-02T23:59:59+08:00")
		apptest.Refused(t, e.Results.Announce(e.Ctx, operator, e.id, "2026-12-12"), "results_running")
	})
	e.Case(t, "nothing is confirmed before the announcement", func(t *testing.T) {
		e.Clock.Set("2026-12-10T12:00:00+08:00")
		apptest.Refused(t, e.confirm(), "results_not_provisional")
	})
	t.Run("appeals can't end in the past", func(t *testing.T) {
		apptest.Refused(t, e.Results.Announce(e.Ctx, operator, e.id, "2026-12-09"), "results_appeal_past")
	})
	e.Case(t, "the announcement ends a freeze", func(t *testing.T) {
		e.Change(e.campaign(), campaigns.Form{"publishing": "frozen"})
		e.announce()
		equal(t, e.campaign().Publishing, model.PublishLive)
	})
	t.Run("nothing is purged before the results are final", func(t *testing.T) {
		apptest.Refused(t, e.Results.Purge(e.Ctx, operator, e.id, "read"), "results_not_final")
	})
	e.Case(t, "ties must be decided", func(t *testing.T) {
		e.tier("金奖", "students", "rank", "3", model.TiesUndecided)
		apptest.Refused(t, e.confirm(), "results_ties_open")
		e.Must(e.Results.DecideTies(e.Ctx, operator, e.id, e.awards().Cuts[0].ID, "include"))
	})
	onTime := results.Confirmation{Answer: confirm.To(e.awards().Digest())}
	t.Run("appeals must have ended", func(t *testing.T) {
		apptest.Refused(t, e.Results.Confirm(e.Ctx, operator, e.id, onTime), "results_appeals_open")
	})
	e.Case(t, "a correction needs another look", func(t *testing.T) {
		e.Must(e.adjust(e.students[6], "10"))
		e.Clock.Set("2026-12-13T00:00:00+08:00")
		apptest.Refused(t, e.Results.Confirm(e.Ctx, operator, e.id, onTime), "preview_changed")
	})
	e.Case(t, "results are confirmed once", func(t *testing.T) {
		e.Must(e.Results.Confirm(e.Ctx, operator, e.id, results.Confirmation{Answer: confirm.To(e.awards().Digest())}))
		equal(t, e.awards().Cuts[0].Winners, 7)
		apptest.Refused(t, e.confirm(), "results_final")
	})
}

func TestStaffLookAgainAfterACorrectionThatMovesNoBoundary(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.announce()
	seen := results.Confirmation{Answer: confirm.To(e.awards().Digest()), Early: true}
	e.Must(e.adjust(e.students[1], "50"))
	apptest.Refused(t, e.Results.Confirm(e.Ctx, operator, e.id, seen), "preview_changed")
}

func TestMovingTheLastDayTakesTheAnnouncementBack(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.announce()
	equal(t, e.Change(e.campaign(), campaigns.Form{"title": "另一个标题"}).Announced(), true)
	equal(t, e.Change(e.campaign(), campaigns.Form{"end": "2026-12-11"}).Announced(), false)
}

func TestWinnersAndFinishersExportWithinAScope(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		e.announce()
		e.tier("优秀奖", "students", "score", "15", model.TiesUndecided)
		e.tier("冠军", "students", "rank", "1", model.TiesUndecided)
		e.tier("组织奖", "schools", "rank", "1", model.TiesUndecided)
		e.tier("人均奖", "per-student", "score", "22.5", model.TiesUndecided)
		e.Must(e.confirm())
		const header = "school,class,student_no,name,board,award,rank,score,days,finisher\n"
		const teachers = "二小,2班,6,学生己,students,优秀奖,2,20,1,\n"
		app.Case(t, "the operator gets everyone", func(t *testing.T) {
			equal(t, e.winners(operator), header+
				"一小,,,,per-student,人均奖,1,22.5,,\n一小,,,,schools,组织奖,1,90,,\n"+
				"一小,1班,1,学生甲,students,冠军,1,40,2,yes\n一小,1班,3,学生丙,students,优秀奖,2,20,2,yes\n"+
				"一小,2班,5,学生戊,students,优秀奖,2,20,2,yes\n"+
				"二小,1班,2,学生乙,students,优秀奖,2,20,2,yes\n二小,1班,4,学生丁,students,优秀奖,2,20,2,yes\n"+teachers)
		})
		app.Case(t, "a teacher gets their own class only", func(t *testing.T) {
			teacher := access.Actor{Grants: []model.Grant{{CampaignID: e.id, SchoolID: e.students[1].SchoolID, Class: "2班"}}}
			equal(t, e.winners(teacher), header+teachers)
			_, err := e.Results.Certificates(e.Ctx, teacher, e.campaign(), e.students[0].SchoolID, "")
			apptest.Refused(t, err, "forbidden")
		})
	})
}

func TestNothingMovesFinalResults(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		leader, second := e.Consenting(e.students[0]), e.Consenting(e.students[1])
		e.announce()
		e.Must(e.confirm())
		equal(t, e.rows(rankings.Students, "overall"), "1:学*甲:40 2::20 2::20 2::20 2::20 2:学*乙:20 7::10")
		exported := e.exported(rankings.Students)

		app.Case(t, "corrections, rules and imports are refused", func(t *testing.T) {
			apptest.Refused(t, e.adjust(second, "50"), "results_final")
			form := campaigns.FormOf(e.campaign())
			form["missed_day"] = "reset"
			apptest.Refused(t, e.Campaigns.Update(e.Ctx, operator, e.id, form, confirm.Anything()), "results_final")
			file := []byte("school,student_no,time,score\n二小,8,2026-12-01 08:00,99")
			_, err := e.CheckinFiles.Import(e.Ctx, operator, e.campaign(), file, "", nil)
			apptest.Refused(t, err, "results_final")
		})
		app.Case(t, "other rules don't score them again", func(t *testing.T) {
			// Other rules in the database stand in for a later version that scores differently.
			changed := *e.campaign()
			changed.MissedDay, changed.BonusEvery, changed.BonusCredits = scoring.Reset, 1, 7
			e.Must(e.DB.Write(e.Ctx, func(tx *store.Tx) error { return tx.UpdateCampaign(e.Ctx, changed) }))
			equal(t, e.exported(rankings.Students), exported)
		})
		app.Case(t, "a deletion and a withdrawn name leave the ranks", func(t *testing.T) {
			e.Must(e.Students.Delete(e.Ctx, leader, true))
			secondDay := e.CSV(func(out sheet.Writer) error {
				return e.BoardExports.Export(e.Ctx, operator, e.campaign(), rankings.Students, "2026-12-02", out, nil)
			})
			equal(t, strings.Split(secondDay, "\n")[1], "2,二小,1班,2,学生乙,10")
			e.Must(e.Students.SetPublicName(e.Ctx, second, false))
			equal(t, e.rows(rankings.Students, "overall"), "1::40 2::20 2::20 2::20 2::20 2::20 7::10")
			equal(t, e.rows(rankings.Schools, "2026-12-02"), "1:一小:40 2:二小:20")
			equal(t, e.rows(rankings.PerStudent, "overall"), "1:一小:2250 2:二小:1500")
			equal(t, e.exported(rankings.Students), strings.Replace(exported, "1班,1,学生甲", ",,", 1))
			view, err := e.Rankings.View(e.Ctx, e.campaign())
			e.Must(err)
			place, err := view.Place(e.Ctx, second.ID, scoring.Period{Span: scoring.Overall})
			e.Must(err)
			equal(t, place, rankings.Place{Rank: 2, Score: 20, Total: 7, Gap: 20})
		})
	})
}

func TestAFirstConsentReachesFinalBoards(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.announce()
	e.Must(e.confirm())
	equal(t, strings.Fields(e.rows(rankings.Students, "overall"))[0], "1::40")
	e.Must(e.Students.Consent(e.Ctx, e.students[0], true, true))
	equal(t, strings.Fields(e.rows(rankings.Students, "overall"))[0], "1:学*甲:40")
}

func TestACertificateOutlastsAReopening(t *testing.T) {
	t.Parallel()
	e := newEnded(apptest.Open(t, apptest.Stores{}))
	e.announce()
	e.tier("冠军", "students", "rank", "1", model.TiesUndecided)
	e.Must(e.confirm())
	certificates, err := e.Results.OwnCertificates(e.Ctx, e.campaign(), e.students[0])
	e.Must(err)
	certificate := certificates[0]
	equal(t, certificate.Award, "冠军")
	e.Case(t, "a student who earned none has none", func(t *testing.T) {
		_, err := e.Results.OwnCertificates(e.Ctx, e.campaign(), e.students[6])
		apptest.Refused(t, err, "certificate_none")
	})
	e.Case(t, "a made-up token is unknown", func(t *testing.T) {
		for _, forged := range []string{"", "x", strings.Repeat("A", len(certificate.Token))} {
			_, err := e.Results.Verify(e.Ctx, e.campaign(), forged)
			apptest.Refused(t, err, "certificate_unknown")
		}
	})
	e.Case(t, "reopening needs a reason, and ends a freeze", func(t *testing.T) {
		apptest.Refused(t, e.Results.Reopen(e.Ctx, operator, e.id, " "), "required")
		e.Change(e.campaign(), campaigns.Form{"publishing": "frozen"})
		e.Must(e.Results.Reopen(e.Ctx, operator, e.id, "漏记一次打卡"))
		equal(t, e.campaign().Publishing, model.PublishLive)
		log, err := e.DB.AuditLog(e.Ctx, store.AuditFilter{Action: "results_reopen"}, 1)
		e.Must(err)
		equal(t, log.Items[0].Reason, "漏记一次打卡")
	})
	e.Case(t, "while reopened, the certificate says so", func(t *testing.T) {
		_, err := e.Results.Verify(e.Ctx, e.campaign(), certificate.Token)
		apptest.Refused(t, err, "certificate_reopened")
	})
	e.Case(t, "once confirmed again, it shows the new result", func(t *testing.T) {
		e.Must(e.adjust(e.students[1], "50"))
		e.Must(e.confirm())
		verified, err := e.Results.Verify(e.Ctx, e.campaign(), certificate.Token)
		e.Must(err)
		equal(t, fmt.Sprint(verified.Rank, verified.Award, verified.Finisher), "2true")
	})
}

func TestAPurgeLeavesSchoolResultsAndTotals(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEnded(app)
		bystander := e.Enrol(e.Campaign(campaigns.Form{"slug": "other"}), "一小,1班,1,别处生")[0]
		e.announce()
		e.tier("冠军", "students", "rank", "1", model.TiesUndecided)
		e.tier("组织奖", "schools", "rank", "1", model.TiesUndecided)
		e.Must(e.confirm())
		before, schools := e.awards(), e.exported(rankings.PerStudent)
		certificates, err := e.Results.OwnCertificates(e.Ctx, e.campaign(), e.students[0])
		e.Must(err)
		certificate := certificates[0]

		t.Run("it needs the campaign's slug", func(t *testing.T) {
			apptest.Refused(t, e.Results.Purge(e.Ctx, operator, e.id, "other"), "purge_unconfirmed")
		})
		e.Must(e.Results.Purge(e.Ctx, operator, e.id, "read"))
		equal(t, e.rows(rankings.Students, "overall"), "")
		e.Must(e.Another(t).Results.FinishPurges(e.Ctx))

		app.Case(t, "only this campaign's ledgers go", func(t *testing.T) {
			left, err := e.DB.Ledgers(e.Ctx, []int64{e.students[0].ID, e.students[7].ID, bystander.ID})
			e.Must(err)
			equal(t, fmt.Sprint(len(left), left[0].StudentID), fmt.Sprint(1, bystander.ID))
		})
		app.Case(t, "totals, awards and schools' results stay", func(t *testing.T) {
			after := e.awards()
			equal(t, after.Totals, before.Totals)
			equal(t, fmt.Sprint(after.Cuts, after.Finishers), fmt.Sprint(before.Cuts, before.Finishers))
			equal(t, e.exported(rankings.PerStudent), schools)
		})
		app.Case(t, "students' results and certificates go", func(t *testing.T) {
			equal(t, e.exported(rankings.Students), "rank,school,class,student_no,name,score\n")
			equal(t, strings.Count(e.winners(operator), "\n"), 2)
			attendance, _, err := e.Rankings.Attendance(e.Ctx, e.campaign())
			e.Must(err)
			equal(t, len(attendance), 0)
			_, err = e.Results.Verify(e.Ctx, e.campaign(), certificate.Token)
			apptest.Refused(t, err, "certificate_gone")
		})
		t.Run("the results can't be reopened", func(t *testing.T) {
			apptest.Refused(t, e.Results.Reopen(e.Ctx, operator, e.id, "why"), "results_purged")
		})
	})
}
