package tasks_test

import (
	"strconv"
	"sync"
	"testing"

	"daka/services/activity/tasks"
	"daka/services/testkit/apptest"
)

func TestSimultaneousAttemptsKeepToTheLimit(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		student := app.Enrol(campaign, "一小,一班,1,张三\n")[0]
		file := "date,question,A,B,answer,credits,attempts\n2026-12-10,Q,x,y,B,3,2\n"
		app.Must(quiz{App: app, campaign: campaign}.load(file, true))
		offer, err := app.Tasks.Show(app.Ctx, campaign, student, "")
		app.Must(err)
		if offer.Questions[0].Right != "" {
			t.Error("today's offer holds the right answer")
		}
		answers := func(number int) tasks.Answers {
			return tasks.Answers{"day": "2026-12-10", "version": offer.Version(), "attempt": strconv.Itoa(number), "answer_1": "A"}
		}
		t.Run("an attempt needs consent", func(t *testing.T) {
			_, err := app.Tasks.Attempt(app.Ctx, campaign, student, answers(1))
			apptest.Refused(t, err, "consent_first")
		})
		student = app.Consenting(student)

		nodes := []*apptest.App{app, app.Another(t)}
		app.Case(t, "of eight at once one counts, until the attempts are spent", func(t *testing.T) {
			for number := 1; number <= 3; number++ {
				var group sync.WaitGroup
				for i := range 8 {
					group.Go(func() {
						if _, err := nodes[i%2].Tasks.Attempt(app.Ctx, campaign, student, answers(number)); (err != nil) != (number == 3) {
							t.Errorf("attempt %d: error %v", number, err)
						}
					})
				}
				group.Wait()
				entries, err := app.DB.Entries(app.Ctx, student.ID)
				app.Must(err)
				if len(entries) != min(number, 2) || entries[0].Score != 10 {
					t.Fatalf("after attempt %d the ledger is %+v", number, entries)
				}
			}
		})
		app.Case(t, "an ended campaign takes none", func(t *testing.T) {
			_, err := app.Tasks.Attempt(app.Ctx, app.Change(campaign, map[string]string{"end": "2026-12-09"}), student, answers(1))
			apptest.Refused(t, err, "task_closed")
		})
		t.Run("a disqualified student makes none", func(t *testing.T) {
			student.Disqualified = true
			_, err := app.Tasks.Attempt(app.Ctx, campaign, student, answers(1))
			apptest.Refused(t, err, "disqualified")
		})
	})
}
