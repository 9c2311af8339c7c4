package tasks_test

import (
	"strings"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/outcome/results"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

var quizDay = tasks.Slot{Date: "2026-12-10"}

// correctAndDie stores the corrected answer key without regrading, like a server that is killed right after the commit.
func (q quiz) correctAndDie(leavesRequest bool) {
	q.T.Helper()
	task, err := q.Tasks.Open(q.Ctx, access.Operator(), q.Latest(q.campaign), quizDay)
	q.Must(err)
	task.Questions[0].Right = "B"
	encoded, err := store.EncodeTask(task)
	q.Must(err)
	q.Must(q.Catalog.Write(q.Ctx, func(tx *store.Tx) error {
		locked, err := tx.LockCampaign(q.Ctx, q.campaign.ID)
		q.Must(err)
		q.Must(tx.SaveTask(q.Ctx, &locked, encoded))
		if leavesRequest {
			dueAt := q.Now().Add(30 * time.Second).UnixMilli()
			q.Must(tx.RequestRegrade(q.Ctx, model.RegradeRequest{CampaignID: locked.ID, Day: task.Day, DueAt: dueAt}))
		}
		return tx.Edited(q.Ctx, locked.ID, store.ContentEdit())
	}))
}

func (q quiz) expectMismarked(want string) {
	q.T.Helper()
	differences, err := q.Tasks.Verify(q.Ctx, q.campaign.ID)
	if got := strings.Join(differences, "\n"); err != nil || got != want {
		q.T.Fatalf("verify finds %q, %v; want %q", got, err, want)
	}
}

func (q quiz) expectLeader(student int, period string) {
	q.T.Helper()
	if rows := q.Board(q.campaign, rankings.Students, period).Rows; rows[0].ID != q.students[student].ID || rows[1].Score != 15 {
		q.T.Fatalf("the board has %+v", rows)
	}
}

const twoMismarked = "students whose marks of 2026-12-10 differ from the task's answers: 2"

func TestConfirmingFinishesAKilledRegradeAndAsksToLookAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := misKeyed(app)
		q.Change(q.campaign, campaigns.Form{"start": "2026-12-10", "end": "2026-12-10"})
		q.Clock.Advance(24 * time.Hour)
		q.Must(q.Results.Announce(q.Ctx, access.Operator(), q.campaign.ID, "2026-12-11"))
		q.correctAndDie(true)
		q.expectMismarked(twoMismarked + "; a running server is about to mark them again")

		q.Settle()
		view, err := q.Rankings.View(q.Ctx, q.Latest(q.campaign))
		q.Must(err)
		awards, err := q.Results.Awards(q.Ctx, q.Latest(q.campaign), view)
		q.Must(err)
		seen := results.Confirmation{Answer: confirm.To(awards.Digest()), Early: true}
		apptest.Refused(t, q.Results.Confirm(q.Ctx, access.Operator(), q.campaign.ID, seen), "preview_changed")
		q.Finalise(q.Latest(q.campaign))
		q.expectLeader(0, "overall")
		q.expectMismarked("")
	})
}

func TestVerifyFindsWrongMarksInFinalResultsAndReopeningRepairsThem(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := misKeyed(app)
		q.Clock.Set("2027-01-02T12:00:00+08:00")
		q.correctAndDie(false)
		q.Finalise(q.Latest(q.campaign))
		q.Must(q.Tasks.FinishRegrade(q.Ctx))
		q.expectMismarked(twoMismarked)

		q.Must(q.Results.Reopen(q.Ctx, access.Operator(), q.campaign.ID, "核对答案"))
		q.Must(q.Tasks.FinishRegrade(q.Ctx))
		q.expectCredits(20, 15)
		q.expectMismarked("")
		if pending, err := q.DB.RegradeRequests(q.Ctx); err != nil || len(pending) > 0 {
			t.Errorf("%+v are left, %v", pending, err)
		}
	})
}

func TestRemarkAllRepairsMarksThatNothingWaitsFor(t *testing.T) {
	t.Parallel()
	q := misKeyed(apptest.Open(t, apptest.Stores{}))
	q.correctAndDie(false)
	q.Must(q.Tasks.RegradeAll(q.Ctx, q.campaign.ID))
	q.expectCredits(20, 15)
}

func TestNothingThatOvertakesAKilledRegradeDropsIt(t *testing.T) {
	t.Parallel()
	for name, overtake := range map[string]func(*testing.T, *quiz){
		"a restore":   func(t *testing.T, q *quiz) { q.App = q.Restored(t) },
		"its removal": func(_ *testing.T, q *quiz) { q.Must(q.Tasks.Clear(q.Ctx, access.Operator(), q.campaign, quizDay)) },
		"another question in its place": func(_ *testing.T, q *quiz) {
			q.Must(q.load(strings.Replace(keyed("B", ""), "潮汐因何而起", "哪个挂在天上", 1), true))
		},
		"a later start": func(_ *testing.T, q *quiz) {
			q.Change(q.campaign, campaigns.Form{"start": "2026-12-11"})
			q.Clock.Advance(time.Minute)
			q.Must(q.Tasks.FinishRegrade(q.Ctx))
			q.Change(q.campaign, campaigns.Form{"start": "2026-12-01"})
		},
		"a freeze": func(_ *testing.T, q *quiz) {
			q.Change(q.campaign, campaigns.Form{"publishing": "frozen"})
			q.Settle()
		},
		"a freeze after midnight": func(_ *testing.T, q *quiz) {
			q.Clock.Advance(12 * time.Hour)
			q.Change(q.campaign, campaigns.Form{"publishing": "frozen"})
			q.Settle()
		},
		"the midnight of daily boards": func(_ *testing.T, q *quiz) {
			q.Change(q.campaign, campaigns.Form{"publishing": "daily"})
			q.Clock.Advance(12 * time.Hour)
			q.Settle()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := misKeyed(apptest.Open(t, apptest.Stores{}))
			q.Clock.Advance(time.Minute)
			q.correctAndDie(true)
			q.Clock.Advance(time.Second)
			overtake(t, &q)
			q.Clock.Advance(time.Minute)
			q.Must(q.Tasks.FinishRegrade(q.Ctx))
			q.expectCredits(20, 15)
			q.expectLeader(0, "2026-12-10")
		})
	}
}

func TestAQuestionThatReturnsWithAnotherAnswerIsACorrection(t *testing.T) {
	t.Parallel()
	q := misKeyed(apptest.Open(t, apptest.Stores{}))
	q.Must(q.Tasks.Clear(q.Ctx, access.Operator(), q.campaign, quizDay))
	q.expectEffect(keyed("B", ""), tasks.Effect{Attempts: 2, Gain: 1, Lose: 1})
	q.Must(q.load(keyed("B", ""), true))
	q.expectCredits(20, 15)
}
