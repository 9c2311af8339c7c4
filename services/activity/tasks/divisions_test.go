package tasks_test

import (
	"strings"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

const (
	twoDivisions = "低年级=1-3,高年级=4-6"
	byDivision   = "日期,组别,任务说明,题目,答案\n2026-12-10,,大家\n2026-12-10,低年级,低\n2026-12-10,高年级,高,鲸是鱼,对\n"
)

// expectTexts compares what grades 1 to 6 read today.
func (q quiz) expectTexts(want string) {
	q.T.Helper()
	var texts []string
	for grade := 1; grade <= 6; grade++ {
		offer, err := q.Tasks.Show(q.Ctx, q.Latest(q.campaign), model.Student{Grade: grade}, "")
		q.Must(err)
		texts = append(texts, offer.Text)
	}
	if got := strings.Join(texts, " "); got != want {
		q.T.Fatalf("with %v the grades read %q, want %q", q.Latest(q.campaign).Divisions, got, want)
	}
}

func TestTasksStayWithTheirDivisionHoweverItIsRedrawn(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := newQuiz(app, campaigns.Form{"divisions": twoDivisions})
		q.Must(q.load(byDivision, false))
		for _, c := range []struct{ name, divisions, texts string }{
			{name: "a new one between them", divisions: "低年级=1-2,中年级=3-4,高年级=5-6", texts: "低 低 大家 大家 高 高"},
			{name: "a moved boundary", divisions: "低年级=1-4,高年级=5-6", texts: "低 低 低 低 高 高"},
			{name: "swapped", divisions: "高年级=1-2,低年级=6", texts: "高 高 大家 大家 大家 低"},
			{name: "one replaced", divisions: "低年级=1-3,中年级=4-5", texts: "低 低 低 大家 大家 大家"},
			{name: "all removed", divisions: "", texts: "大家 大家 大家 大家 大家 大家"},
			{name: "brought back", divisions: twoDivisions, texts: "低 低 低 高 高 高"},
			{name: "one renamed", divisions: "低年级=1-3,高段=4-6", texts: "低 低 低 高 高 高"},
			{name: "only the renamed one left", divisions: "高段=6", texts: "大家 大家 大家 大家 大家 高"},
			{name: "the other in its grade", divisions: "低年级=6", texts: "大家 大家 大家 大家 大家 低"},
		} {
			app.Case(t, c.name, func(*testing.T) {
				q.Change(q.campaign, campaigns.Form{"divisions": c.divisions})
				q.expectTexts(c.texts)
			})
		}
	})
}

func TestAnswersStayWithTheirTaskWhenDivisionsAreRedrawn(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), campaigns.Form{"divisions": twoDivisions})
	q.Must(q.load(byDivision, false))
	q.answer(2, "×")
	q.Change(q.campaign, campaigns.Form{"divisions": "低年级=1-3,中年级=4-6,高年级=7-9"})

	// The new division begins with the grade that the old one did, and asks the same with another key.
	q.Must(q.load("日期,组别,任务说明,题目,答案\n2026-12-10,中年级,中,鲸是鱼,错\n", false))
	q.expectTexts("低 低 低 中 中 中")
	q.expectCredits(0, 0, 10)
	q.expectEffect(strings.Replace(byDivision, "对", "错", 1), tasks.Effect{Attempts: 1, Gain: 1})

	q.Clock.Advance(24 * time.Hour)
	if past := q.offer(2, quizDay.Date); past.Text != "高" || len(past.Review) != 1 || past.Review[0].Chosen != "B" {
		t.Errorf("the child looks back on %+v", past)
	}
}

func TestAFileForADivisionThatEndedMeanwhileIsRefused(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), campaigns.Form{"divisions": twoDivisions})
	q.Change(q.campaign, campaigns.Form{"divisions": "低年级=1-3"})
	_, err := q.Tasks.ImportFile(q.Ctx, access.Operator(), q.campaign, tasks.File{Content: []byte(byDivision)})
	apptest.Refused(t, err, "task_overtaken")
}
