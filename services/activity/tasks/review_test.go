package tasks_test

import (
	"fmt"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

func TestTheReviewShowsTheAttemptThatCounts(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), nil)
	q.Must(q.load(keyed("B", ""), false))
	q.answer(0, "月亮", "七")
	q.answer(1, "海风", "七")
	if perfect, other := q.offer(0, ""), q.offer(1, ""); !perfect.Perfect || perfect.Left() != 0 || other.Left() != 1 {
		t.Errorf("%d attempts are offered after full marks, and %d after a mistake", perfect.Left(), other.Left())
	}
	again := tasks.Answers{"day": "2026-12-10", "version": q.offer(0, "").Version(), "attempt": "2", "answer_1": "A", "answer_2": "A"}
	_, err := q.Tasks.Attempt(q.Ctx, q.Latest(q.campaign), q.students[0], again)
	apptest.Refused(t, err, "task_full_marks")
	q.answer(1, "海风", "八")
	q.Clock.Advance(24 * time.Hour)
	chosen := map[string]string{}
	for _, given := range q.offer(1, "2026-12-10").Review {
		chosen[given.Prompt] += fmt.Sprint(given.Attempt, given.ChosenOptions())
	}
	if got := fmt.Sprint(chosen); got != "map[一周有几天:1 [七] 潮汐因何而起:1 [海风]]" {
		t.Errorf("the review has %s", got)
	}
}

func TestMistakesFollowTheirQuestionsWithAndWithoutTheIndex(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := misKeyed(app)
		q.Clock.Advance(24 * time.Hour)
		expect := func(student, unindexed int, want string) {
			t.Helper()
			mistakes, err := q.Tasks.Mistakes(q.Ctx, q.Latest(q.campaign), q.students[student])
			q.Must(err)
			waiting, err := q.DB.UnindexedTasks(q.Ctx)
			q.Must(err)
			got := ""
			for _, mistake := range mistakes {
				got += mistake.Prompt + mistake.Right
			}
			if got != want || len(waiting) != unindexed {
				t.Errorf("got %q with %d tasks to index, want %q with %d", got, len(waiting), want, unindexed)
			}
		}
		expect(0, 0, "潮汐因何而起A")
		q.correctAndDie(true)
		expect(1, 1, "潮汐因何而起B")
		q.Must(q.Tasks.IndexQuestions(q.Ctx))
		expect(1, 0, "潮汐因何而起B")
		expect(0, 0, "")
		q.App = q.Restored(t)
		expect(1, 1, "潮汐因何而起B")
		q.Must(q.Tasks.IndexQuestions(q.Ctx))
		q.Must(q.Tasks.Clear(q.Ctx, access.Operator(), q.Latest(q.campaign), quizDay))
		expect(1, 0, "")
	})
}
