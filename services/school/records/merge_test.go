package records_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/records"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

var operator = access.Operator()

func roster(app *apptest.App, campaign *model.Campaign) string {
	var rows []string
	app.Must(app.DB.EachStudent(app.Ctx, campaign.ID, func(s model.Student) error {
		rows = append(rows, strings.Join([]string{s.Class, s.Number, s.Name}, ","))
		return nil
	}))
	return strings.Join(rows, " ")
}

func same[T comparable](t *testing.T, got, want T) {
	if t.Helper(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func scores(app *apptest.App, campaign *model.Campaign, kind rankings.Kind) string {
	var scores []int64
	for _, row := range app.Board(campaign, kind, "overall").Rows {
		scores = append(scores, row.Score)
	}
	return fmt.Sprint(scores)
}

func classOf(app *apptest.App, student model.Student) model.Class {
	classes, err := app.DB.Classes(app.Ctx, student.SchoolID)
	app.Must(err)
	class, _ := classes.Find(student.Class)
	return class
}

func TestMergedRecordsKeepEachDaysBestBothClaimsAndBothCodes(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(campaigns.Form{"missed_day": "keep", "bonus_every": "0"})
		const file = "一小,1班,1,张三\n一小,2班,41,张三\n一小,1班,2,李四\n"
		students := app.Enrol(campaign, file)
		kept, gone := app.Consenting(students[0]), students[1]
		app.Must(app.Students.Consent(app.Ctx, gone, true, false))
		app.History(campaign, "一小,1,2026-12-01,10\n一小,41,2026-12-01,30\n一小,1,2026-12-02,7\n一小,41,2026-12-02,99\n一小,41,2026-12-03,5\n")
		app.Must(app.Records.Void(app.Ctx, records.Correction{
			Actor: operator, Campaign: campaign, StudentID: gone.ID,
			Form: map[string]string{"entry": "2026-12-02 #1", "reason": "误录"},
		}))
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
			reward, err := tx.AddReward(app.Ctx, model.Reward{CampaignID: campaign.ID, Title: "书签", Stock: 9, PerStudent: 2})
			for i, id := range []int64{kept.ID, gone.ID, gone.ID} {
				app.Must(err)
				_, err = tx.AddClaim(app.Ctx, model.Claim{
					RewardID: reward, StudentID: id, Seq: i / 2, Code: fmt.Sprint("CODE234", i), Status: model.ClaimWaiting,
				}, 0)
			}
			return err
		}))
		same(t, scores(app, campaign, rankings.Students), "[35 17]")

		app.Must(app.Records.Merge(app.Ctx, operator, campaign.ID, gone.ID, kept.ID, confirm.Anything()))
		app.Case(t, "the boards have each day's best", func(t *testing.T) {
			same(t, scores(app, campaign, rankings.Students), "[42]")
			same(t, scores(app, campaign, rankings.Schools), "[42]")
		})
		app.Case(t, "both codes and sessions open the record", func(t *testing.T) {
			for _, student := range []model.Student{kept, gone} {
				found, err := app.Students.Identify(app.Ctx, app.Code(student), "192.0.2.1")
				app.Must(err)
				resumed, err := app.Students.Resume(app.Ctx, student.ID, student.SessionVersion)
				app.Must(err)
				same(t, [2]int64{found.ID, resumed.ID}, [2]int64{kept.ID, kept.ID})
				same(t, found.PublicName, false) // one guardian said no
			}
		})
		app.Case(t, "the download has all claims, and the other record's code and class", func(t *testing.T) {
			record, err := app.Students.Record(app.Ctx, kept)
			app.Must(err)
			same(t, fmt.Sprint(record.Claims[0].Seq, record.Claims[1].Seq, record.Claims[2].Seq), "2 1 0")
			download, err := record.JSON(campaign)
			app.Must(err)
			same(t, strings.Contains(string(download), app.Code(gone)) && strings.Contains(string(download), `"2班"`), true)
		})
		app.Case(t, "the audit log follows", func(t *testing.T) {
			log, err := app.DB.AuditLog(app.Ctx, store.AuditFilter{StudentID: kept.ID}, 1)
			app.Must(err)
			same(t, log.Items[0].Action+log.Items[1].Reason+log.Items[1].StudentName, "record_merge误录张三")
		})
		app.Case(t, "the old file doesn't double the child", func(t *testing.T) {
			app.Enrol(campaign, file)
			same(t, roster(app, campaign), "1班,1,张三 1班,2,李四")
		})
		app.Case(t, "a new code ends the other record's too", func(t *testing.T) {
			app.Must(app.Classes.ReissueCode(app.Ctx, operator, campaign.ID, kept.ID))
			_, err := app.Students.Identify(app.Ctx, app.Code(gone), "192.0.2.1")
			apptest.Refused(t, err, "code_unknown")
			_, err = app.Students.Resume(app.Ctx, gone.ID, gone.SessionVersion)
			apptest.Refused(t, err, "signed_out")
		})
	})
}

func rowCounts(app *apptest.App, names ...string) string {
	tables, err := app.DB.Tables(app.Ctx)
	app.Must(err)
	counts := make([]int, len(names))
	for _, table := range tables {
		if at := slices.Index(names, table.Name); at >= 0 {
			app.Must(app.DB.EachRow(app.Ctx, table, func([]any) error { counts[at]++; return nil }))
		}
	}
	return fmt.Sprint(counts)
}

func TestADeletionAndAPurgeLeaveNothingOfAMergedChild(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(campaigns.Form{"end": "2026-12-09"})
		students := app.Enrol(campaign, "一小,1班,1,张三\n一小,1班,2,张叁\n一小,2班,1,李四\n一小,2班,2,李肆\n")
		tables := strings.Fields("children classes spare_codes merged_students former_details")
		app.Must(app.Records.Merge(app.Ctx, operator, campaign.ID, students[1].ID, students[0].ID, confirm.Anything()))
		app.Must(app.Records.Merge(app.Ctx, operator, campaign.ID, students[3].ID, students[2].ID, confirm.Anything()))
		same(t, rowCounts(app, tables...), "[2 2 2 2 2]")
		app.Case(t, "a deletion", func(t *testing.T) {
			app.Must(app.Students.Delete(app.Ctx, students[0], true))
			same(t, rowCounts(app, tables...), "[1 1 1 1 1]")
		})
		app.Case(t, "a purge", func(t *testing.T) {
			app.Finalise(campaign)
			apptest.Refused(t, app.Records.Delete(app.Ctx, operator, campaign.ID, students[2].ID), "results_final")
			app.Must(app.Results.Purge(app.Ctx, operator, campaign.ID, "read"))
			app.Latest(campaign)
			app.Must(app.Results.FinishPurges(app.Ctx))
			same(t, rowCounts(app, tables...), "[0 0 0 0 0]")
		})
	})
}

func TestAFreezeAllowsAMergerWithinASchoolOnly(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"missed_day": "keep"})
	students := app.Enrol(campaign, "一小,1班,1,张三\n一小,1班,2,张叁\n二小,1班,3,张三\n")
	app.History(campaign, "一小,2,2026-12-01,10\n")
	app.Clock.Advance(time.Minute)
	campaign = app.Change(campaign, campaigns.Form{"publishing": "frozen"})
	app.Clock.Advance(time.Minute)
	app.History(campaign, "一小,2,2026-12-02,50\n")
	apptest.Refused(t, app.Records.Merge(app.Ctx, operator, campaign.ID, students[2].ID, students[0].ID, confirm.Anything()), "frozen")
	app.Must(app.Records.Merge(app.Ctx, operator, campaign.ID, students[1].ID, students[0].ID, confirm.Anything()))
	same(t, scores(app, campaign, rankings.Students), "[10]")
}

func TestTheOldFileUndoesNoCorrectionByHand(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		const file = "一小,三1班,1,张山\n一小,三1班,,李思\n一小,三1班,3,王五\n一小,三1班,4,赵六\n一小,三1班,5,周宁\n一小,三2班,1,吴桐\n"
		s := app.Enrol(campaign, file)
		app.Must(app.Classes.Rename(app.Ctx, operator, campaign.ID, s[0].ID, "张三"))
		app.Must(app.Classes.Rename(app.Ctx, operator, campaign.ID, s[1].ID, "欧阳明月"))
		apptest.Refused(t, app.Classes.Renumber(app.Ctx, operator, campaign.ID, s[2].ID, "5", false), "class_number_held")
		app.Must(app.Classes.Renumber(app.Ctx, operator, campaign.ID, s[2].ID, "5", true))
		app.Must(app.Records.Move(app.Ctx, records.Correction{
			Actor: operator, Campaign: campaign, StudentID: s[3].ID, Form: map[string]string{"class": "三年级二班", "reason": "转班"},
		}))
		app.Must(app.Classes.UpdateClass(app.Ctx, operator, campaign.ID, s[0].SchoolID, classOf(app, s[0]).ID,
			map[string]string{"class": "四1班"}))
		app.Must(app.Schools.Update(app.Ctx, operator, campaign.ID, s[0].SchoolID, "第一小学", ""))
		const want = "四1班,1,张三 四1班,,欧阳明月 四1班,5,王五 三2班,4,赵六 四1班,3,周宁 三2班,1,吴桐"
		same(t, roster(app, campaign), want)
		app.Case(t, "the same file again", func(t *testing.T) {
			app.Enrol(campaign, file)
			same(t, roster(app, campaign), want)
		})
		app.Case(t, "an old label is free for another class", func(t *testing.T) {
			app.Enrol(campaign, "第一小学,三1班,1,白露\n")
			same(t, roster(app, campaign), want+" 三1班,1,白露")
		})
	})
}
