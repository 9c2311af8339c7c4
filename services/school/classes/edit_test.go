package classes_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/classes"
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

func classOf(app *apptest.App, student model.Student) model.Class {
	all, err := app.DB.Classes(app.Ctx, student.SchoolID)
	app.Must(err)
	class, _ := all.Find(student.Class)
	return class
}

func TestTwinClassesMergeWithTheirTeachersAndTheirDoubledChildren(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		first := app.Enrol(campaign, "一小,三年级2班,1,张三\n一小,三年级2班,2,李四\n一小,三年级2班,3,白露\n")[0]
		twin := func(number, name string) model.Student {
			return model.Student{
				CampaignID: campaign.ID, SchoolID: first.SchoolID, Class: "三(2)班", Number: number, Name: name, EncryptedCode: []byte(name),
			}
		}
		var teacher model.Staff
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) (err error) {
			teacher, err = tx.SaveStaff(app.Ctx, "t@example.com", "none", false)
			return errors.Join(err, tx.AddStudents(app.Ctx, []model.Student{twin("1", "张三"), twin("2", "王五")}),
				tx.AddGrant(app.Ctx, teacher.ID, model.Grant{SchoolID: first.SchoolID, Class: "三(2)班"}))
		}))
		all, err := app.Classes.List(app.Ctx, operator, campaign.ID, first.SchoolID)
		app.Must(err)
		from, into := all.Twins()[0][0], all.Twins()[0][1]
		merger, err := app.Classes.PreviewMerge(app.Ctx, operator, campaign.ID, first.SchoolID, from.ID, into.ID)
		app.Must(err)
		sameChild := []int64{merger.Pairs[0].From.ID}
		app.Must(app.Classes.Merge(app.Ctx, operator, campaign.ID, first.SchoolID, from.ID, into.ID, sameChild, confirm.To(merger.Digest())))
		app.Case(t, "the doubled child is one, and a clashing number is dropped", func(t *testing.T) {
			same(t, roster(app, campaign), "三年级2班,1,张三 三年级2班,2,李四 三年级2班,3,白露 三年级2班,,王五")
		})
		app.Case(t, "the old file takes nobody's number", func(t *testing.T) {
			app.Enrol(campaign, "一小,三(2)班,1,张三\n一小,三(2)班,2,王五\n")
			same(t, roster(app, campaign), "三年级2班,1,张三 三年级2班,2,李四 三年级2班,3,白露 三年级2班,,王五")
		})
		app.Case(t, "the teacher follows", func(t *testing.T) {
			grants, err := app.DB.Grants(app.Ctx, teacher.ID)
			app.Must(err)
			same(t, fmt.Sprint(len(grants))+grants[0].Class, "1三年级2班")
		})
	})
}

func TestAConfirmedGradeLetsOtherSpellingsFindTheClass(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	student := app.Enrol(campaign, "一小,302,1,张三\n一小,四年级1班,1,李四\n")[0]
	grade, number := classes.GradeFields(classOf(app, student))
	app.Must(app.Classes.ConfirmGrades(app.Ctx, operator, campaign.ID, student.SchoolID, map[string]string{grade: "3", number: "2"}))
	app.Enrol(campaign, "一小,三年级二班,1,张三\n一小,三(2)班,2,王五\n")
	same(t, roster(app, campaign), "302,1,张三 四年级1班,1,李四 302,2,王五")
	labels, err := app.DB.KnownClasses(app.Ctx, student.SchoolID)
	app.Must(err)
	same(t, fmt.Sprint(labels), "[302 四年级1班]")
}

func TestAFreezeRefusesThePreviewOfAClassMerge(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"divisions": "小学=1-6"})
	students := app.Enrol(campaign, "一小,三年级1班,1,张三\n一小,三年级2班,2,李四\n")
	app.Change(campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-09T12:00"})
	from, into := classOf(app, students[0]), classOf(app, students[1])
	_, err := app.Classes.PreviewMerge(app.Ctx, operator, campaign.ID, from.SchoolID, from.ID, into.ID)
	apptest.Refused(t, err, "frozen")
}
