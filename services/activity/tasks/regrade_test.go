package tasks_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func keyed(answer, struck string) string {
	return "date,credits,draw,question,answer,struck,A,B\n2026-12-10,5,2,潮汐因何而起," + answer + "," + struck + ",海风,月亮\n" +
		"2026-12-10,,,一周有几天,A,,七,八\n"
}

// misKeyed has one child who knew better than the key, and one who agreed with it.
func misKeyed(app *apptest.App) quiz {
	q := newQuiz(app, nil)
	q.Must(q.load(keyed("A", ""), false))
	q.answer(0, "月亮", "七")
	q.answer(1, "海风", "七")
	q.expectCredits(15, 20)
	return q
}

func (q quiz) expectEffect(file string, want tasks.Effect) {
	q.T.Helper()
	if refusal, ok := errors.AsType[*tasks.Unconfirmed](q.load(file, false)); !ok || refusal.Effect != want {
		q.T.Fatalf("got %+v, want %+v", refusal, want)
	}
}

func TestACorrectedKeyIsPreviewedAndThenMarksAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q := misKeyed(app)
		q.Clock.Advance(time.Minute)
		app.Case(t, "the preview changes nothing", func(*testing.T) {
			q.expectEffect(keyed("B", ""), tasks.Effect{Attempts: 2, Gain: 1, Lose: 1})
			q.expectCredits(15, 20)
		})
		q.Must(q.load(keyed("B", ""), true))
		q.expectCredits(20, 15)
		q.Clock.Advance(time.Minute)
		q.Must(q.Tasks.FinishRegrade(q.Ctx))

		t.Run("the ledger keeps the first mark", func(t *testing.T) {
			entries, err := q.DB.Entries(q.Ctx, q.students[0].ID)
			if err != nil || len(entries) != 3 || entries[0].Score != 15 || entries[1].Arrival != 0 {
				t.Errorf("the ledger has %+v, %v", entries, err)
			}
		})
		app.Case(t, "the child sees the new mark, and whoever lost full marks may try again", func(t *testing.T) {
			if offer := q.offer(0, ""); q.offer(1, "").Left() != 1 || !offer.Perfect ||
				offer.Made[0] != (tasks.MadeAttempt{Score: 20, RightAnswers: 2, Regraded: true}) {
				t.Errorf("the child sees %+v", offer.Made)
			}
		})
		app.Case(t, "the board follows", func(t *testing.T) {
			if rows := q.Board(q.campaign, rankings.Students, "day").Rows; rows[0].ID != q.students[0].ID || rows[1].Score != 15 {
				t.Errorf("the board has %+v", rows)
			}
		})
		t.Run("the shares of right answers follow", func(t *testing.T) {
			shares, err := q.Tasks.Shares(q.Ctx, access.Operator(), q.campaign, tasks.Slot{Date: "2026-12-10"})
			if err != nil || shares[0].Answers != 2 || shares[0].Correct != 1 || shares[1].Correct != 2 {
				t.Errorf("got the shares %+v, %v", shares, err)
			}
		})
		app.Case(t, "the key can be changed back", func(*testing.T) {
			q.Must(q.load(keyed("A", ""), true))
			q.expectCredits(15, 20)
		})
	})
}

func TestAStruckQuestionCountsForEveryoneBeforeAndAfter(t *testing.T) {
	t.Parallel()
	q := misKeyed(apptest.Open(t, apptest.Stores{}))
	q.Case(t, "struck", func(t *testing.T) {
		q.expectEffect(keyed("A", "是"), tasks.Effect{Attempts: 1, Gain: 1})
		q.Must(q.load(keyed("A", "是"), true))
		if asked := q.offer(2, "").Questions; len(asked) != 1 {
			t.Errorf("a later child is asked %+v", asked)
		}
		q.answer(2, "七")
		q.expectCredits(20, 20, 20)
	})
	q.Case(t, "brought back", func(*testing.T) {
		q.Must(q.load(keyed("A", ""), true))
		q.expectCredits(15, 20, 20) // who never saw it loses nothing
	})
}

func TestAnAttemptThatAnotherServerMarkedByTheOldKeyIsCaughtUp(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		q, late := newQuiz(app, nil), app.Another(t)
		q.Must(q.load(keyed("A", ""), false))
		offer, err := late.Tasks.Show(q.Ctx, late.Latest(q.campaign), q.students[0], "")
		q.Must(errors.Join(err, q.load(keyed("B", ""), false)))
		answers := tasks.Answers{"day": "2026-12-10", "version": offer.Version(), "attempt": "1"}
		for i, question := range offer.Questions {
			answers[tasks.AnswerField(i)] = tasks.Letter(max(slices.Index(question.Options, "月亮"), slices.Index(question.Options, "七")))
		}
		_, err = late.Tasks.Attempt(q.Ctx, q.campaign, q.students[0], answers)
		q.Must(err)
		q.expectCredits(15)
		q.Clock.Advance(time.Minute)
		q.Must(late.Tasks.FinishRegrade(q.Ctx))
		q.expectCredits(20)
	})
}

func TestMarkingAgainWithAFreezeAMergerAVoidARestoreAndFinalResults(t *testing.T) {
	t.Parallel()
	q := misKeyed(apptest.Open(t, apptest.Stores{}))
	q.answer(2, "月亮", "七")
	q.Must(q.DB.Write(q.Ctx, func(tx *store.Tx) error {
		void := model.Entry{Entry: scoring.Entry{Day: q.campaign.Today(q.Now()), Kind: scoring.Void}, StudentID: q.students[2].ID}
		_, err := ledger.Append(q.Ctx, tx, q.campaign.ID, q.Now(), ledger.Draft{Entry: void})
		return err
	}))
	q.Must(q.Records.Merge(q.Ctx, access.Operator(), q.campaign.ID, q.students[0].ID, q.students[3].ID, confirm.Anything()))
	q.students[0] = q.students[3]
	q.Clock.Advance(time.Minute)
	q.Change(q.campaign, campaigns.Form{"publishing": "frozen"})
	q.App = q.Restored(t)
	q.Clock.Advance(time.Minute)

	q.Case(t, "it follows the merger and the void", func(*testing.T) {
		q.Must(q.load(keyed("B", ""), true))
		q.expectCredits(20, 15, 0)
	})
	q.Case(t, "the frozen board stays", func(t *testing.T) {
		if rows := q.Board(q.campaign, rankings.Students, "day").Rows; rows[0].ID != q.students[1].ID || rows[0].Score != 20 {
			t.Errorf("the frozen board has %+v", rows)
		}
	})
	q.Case(t, "final results refuse it", func(t *testing.T) {
		q.Clock.Set("2027-01-02T12:00:00+08:00")
		q.Finalise(q.Change(q.campaign, campaigns.Form{"publishing": "live", "frozen_at": ""}))
		apptest.Refused(t, q.load(keyed("A", ""), true), "results_final")
	})
}
