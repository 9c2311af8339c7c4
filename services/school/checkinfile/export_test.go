package checkinfile_test

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/sheet"
	"daka/services/testkit/apptest"
)

func TestAnExportWithAllColumnsCanBeImportedWhateverTheNumbers(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	const roster = "一小,1班,,张三\n一小,1班,99010120170307123X,李四\n一小,1班,99010120170408123X,王五\n二小,,,赵六\n"
	first, second := app.Campaign(nil), app.Campaign(campaigns.Form{"slug": "again"})
	for _, student := range app.Enrol(first, roster) {
		_, err := app.Checkins.Tap(app.Ctx, first, app.Consenting(student))
		app.Must(err)
	}
	app.History(first, "一小,99010120170408123X,2026-12-10 08:00,99\n一小,99010120170408123X,2026-11-30,5\n")
	app.Enrol(second, roster)
	export := func(campaign *model.Campaign) string {
		return app.CSV(func(out sheet.Writer) error {
			return app.CheckinFiles.ExportAllColumns(app.Ctx, access.Operator(), campaign, out, nil)
		})
	}
	const want = `school,class,student_no,time,score,name,record,source,counts
一小,1班,,2026-12-10T12:00:00+08:00,10,张三,1,student,yes
一小,1班,****123X,2026-12-10T12:00:00+08:00,10,李四,2,student,yes
一小,1班,****123X,2026-11-30T00:00:00+08:00,5,王五,3,import,no
一小,1班,****123X,2026-12-10T12:00:00+08:00,10,王五,3,student,no
一小,1班,****123X,2026-12-10T08:00:00+08:00,99,王五,3,import,yes
二小,,,2026-12-10T12:00:00+08:00,10,赵六,4,student,yes
`
	if got := export(first); got != want {
		t.Fatalf("got\n%s", got)
	}
	for name, c := range map[string]struct {
		campaign *model.Campaign
		added    int
	}{"its own campaign knows every row": {campaign: first}, "another campaign takes every row": {campaign: second, added: 6}} {
		t.Run(name, func(t *testing.T) {
			result, err := app.CheckinFiles.Import(app.Ctx, access.Operator(), c.campaign, []byte(want), "", nil)
			if err != nil || result.Added != c.added || result.Known != 6-c.added {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
	if got := export(second); !strings.Contains(got, "99,王五,7,import,yes") || strings.Count(got, "李四") != 1 {
		t.Errorf("got\n%s", got)
	}
}

func TestATimeThatAClockChangeSkipsStaysOnItsDay(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"zone": "America/Santiago", "start": "2026-09-01"})
	student := app.Enrol(campaign, "一小,1班,1,张三\n")[0]
	app.History(campaign, "一小,1,2026-09-06,10\n一小,1,2026-09-06 00:30,20\n")
	entries, err := app.DB.Entries(app.Ctx, student.ID)
	if err != nil || len(entries) != 2 || entries[0].Day.String()+entries[1].Day.String() != "2026-09-062026-09-06" {
		t.Errorf("got %+v, %v", entries, err)
	}
}

func TestARemarkBeforeACheckinDoesNotDropIt(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	app.Enrol(campaign, "一小,三年级1班,1,张三\n")
	file := "备注,学校,班级,学号,时间,得分\n班主任代录,一小,三(1)班,01,2026-12-01,10\n合计,,,,,10\n"
	if result, err := app.CheckinFiles.Import(app.Ctx, access.Operator(), campaign, []byte(file), "", nil); err != nil || result.Added != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestACheckinNeverGoesToAnotherChildWhoNowHasItsNumber(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	students := app.Enrol(campaign, "一小,1班,1,张伟\n一小,1班,2,张伟\n")
	const header = "school,class,student_no,time,score,name,record\n"
	_, err := app.CheckinFiles.Import(app.Ctx, access.Operator(), campaign, []byte(header+"一小,1班,2,2026-12-01,10,赵敏,\n"), "", nil)
	apptest.Refused(t, err, "checkin_of_another")
	_, err = app.CheckinFiles.Import(app.Ctx, access.Operator(), campaign, []byte(header+"一小,1班,2,2026-12-01,10,张伟,1\n"), "", nil)
	app.Must(err)
	if entries, err := app.DB.Entries(app.Ctx, students[0].ID); err != nil || len(entries) != 1 {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestOnlyALongNumberVouchesForACheckinUnderANearName(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	app.Enrol(campaign, "一小,1班,3,王子涵\n一小,2班,20260001,李子涵\n")
	for name, c := range map[string]struct{ row, refusal string }{
		"a near name with a short number":   {row: "1班,3,王子轩", refusal: "checkin_of_another"},
		"another's masked name":             {row: "1班,3,李*", refusal: "checkin_of_another"},
		"the name with another long number": {row: "2班,20260002,李子涵", refusal: "student_unknown"},
		"the child's masked name":           {row: "1班,3,王*涵"},
		"a near name with the long number":  {row: "2班,20260001,李梓涵"},
	} {
		t.Run(name, func(t *testing.T) {
			file := "school,class,student_no,name,time,score\n一小," + c.row + ",2026-12-01,10\n"
			result, err := app.CheckinFiles.Import(app.Ctx, access.Operator(), campaign, []byte(file), "", nil)
			if c.refusal != "" {
				apptest.Refused(t, err, c.refusal)
			} else if err != nil || result.Added != 1 {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
}

func TestAnImportNamesTheHiddenSheetsThatItDoesNotRead(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	app.Enrol(campaign, "一小,1班,1,张三\n")
	book := excelize.NewFile()
	for name, day := range map[string]string{"Sheet1": "2026-12-01", "旧记录": "2026-11-30"} {
		_, err := book.NewSheet(name)
		app.Must(err)
		app.Must(book.SetSheetRow(name, "A1", &[]string{"school", "student_no", "time", "score"}))
		app.Must(book.SetSheetRow(name, "A2", &[]string{"一小", "1", day, "10"}))
	}
	app.Must(book.SetSheetVisible("旧记录", false))
	file, err := book.WriteToBuffer()
	app.Must(err)
	result, err := app.CheckinFiles.Import(app.Ctx, access.Operator(), campaign, file.Bytes(), "", nil)
	if err != nil || result.Added != 1 || strings.Join(result.Hidden, " ") != "旧记录" {
		t.Errorf("got %+v, %v", result, err)
	}
}
