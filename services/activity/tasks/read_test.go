package tasks_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/testkit/apptest"
)

func TestImportReplacesOnlyTheDaysThatItFillsIn(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		for _, file := range []string{
			"Date,Text,Question,Option A,Option B,Answer\n2026-12-01,old,Q,x,y,A\n2026-12-02,kept,R,p,q,A\n",
			"十二月任务\n日期,任务说明,题目,选项A,选项B,正确答案,答题次数\n2026/12/1,新,一,甲,乙,ｂ,3.0\n2026年12月1日,,二,丙,丁,A,\n2026-12-02,,,,,,\n",
		} {
			app.Must(quiz{App: app, campaign: campaign}.load(file, true))
		}
		got, err := app.DB.Tasks(app.Ctx, campaign.ID, campaign.First, campaign.Last)
		app.Must(err)
		for i := range got[0].Questions {
			got[0].Questions[i].ID = ""
		}
		want := model.Task{Day: campaign.First, Text: "新", Credits: 2, Attempts: 3, Questions: []model.Question{
			{Prompt: "一", Options: []string{"甲", "乙"}, Right: "B"}, {Prompt: "二", Options: []string{"丙", "丁"}, Right: "A"},
		}}
		if len(got) != 2 || !reflect.DeepEqual(got[0], want) || got[1].Text != "kept" {
			t.Errorf("the tasks are %+v", got)
		}
	})
}

func TestImportReportsEveryFaultAndKeepsNothing(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	file, want := "text,date,link,question,A,B,C,answer,attempts\nfine,2026-12-01\n", ""
	for i, row := range [][2]string{
		{"other,2026-12-01", "task_cell_differs"},
		{"t,12/2/2026", "task_cell_date"},
		{"t,2027-01-01", "task_no_day"},
		{"t,", "cell_empty"},
		{",2026-12-02,ftp://example.com", "task_link"},
		{",2026-12-03,,Q,x,,z,A", "cell_empty"},
		{",2026-12-04,,Q,x,,,A", "task_option_count"},
		{",2026-12-05,,Q,x,y,,C", "task_right"},
		{",2026-12-06,,Q,x,x,,A", "task_option_twice"},
		{",2026-12-07,,Q,x,y,,A,0", "task_cell_number"},
		{",2026-12-08,,Q,2026-01-02 00:00:00,y,,A", "cell_became_date"},
		{strings.Repeat("长", 3001) + ",2026-12-09", "cell_too_long"},
		{"说明文阅读,2026-12-10", "task_like_note"},
	} {
		file, want = file+row[0]+"\n", want+fmt.Sprintln(i+3, row[1])
	}
	got := ""
	for _, fault := range problem.All(quiz{App: app, campaign: campaign}.load(file, true)) {
		got += fmt.Sprintln(fault.Row, fault.Key)
	}
	kept, err := app.DB.Tasks(app.Ctx, campaign.ID, campaign.First, campaign.Last)
	app.Must(err)
	if got != want || len(kept) > 0 {
		t.Errorf("kept %v, and reported\n%swant\n%s", kept, got, want)
	}
}
