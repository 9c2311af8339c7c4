package tasks_test

import (
	"errors"
	"testing"
	"time"

	"daka/services/activity/tasks"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

func (q quiz) preview(file string) confirm.Answer {
	q.T.Helper()
	preview, ok := errors.AsType[*tasks.Unconfirmed](q.load(file, false))
	if !ok {
		q.T.Fatalf("the correction needs no confirming")
	}
	return confirm.To(preview.Digest)
}

func TestTodaysAttemptsDoNotOutrunAConfirmation(t *testing.T) {
	t.Parallel()
	q := misKeyed(apptest.Open(t, apptest.Stores{}))
	answer := q.preview(keyed("B", ""))
	q.answer(2, "海风", "七")
	q.Must(q.confirmLoad(keyed("B", ""), answer))
	q.expectCredits(20, 15, 15)
}

func TestALossThatThePreviewDidNotShowIsShownFirst(t *testing.T) {
	t.Parallel()
	q := newQuiz(apptest.Open(t, apptest.Stores{}), nil)
	q.Must(q.load(keyed("A", ""), false))
	q.answer(0, "月亮", "七")
	answer := q.preview(keyed("B", ""))
	q.answer(1, "海风", "七")
	apptest.Refused(t, q.confirmLoad(keyed("B", ""), answer), "preview_changed")
	q.expectCredits(15, 20)
}

func TestAConfirmationHoldsForOneFileOnly(t *testing.T) {
	t.Parallel()
	q := misKeyed(apptest.Open(t, apptest.Stores{}))
	q.Clock.Advance(24 * time.Hour)
	answer := q.preview(keyed("B", ""))
	sameCounts := keyed("B", "") + "2026-12-10,,,一年有几季,A,,四,五\n"
	apptest.Refused(t, q.confirmLoad(sameCounts, answer), "preview_changed")
	q.Must(q.confirmLoad(keyed("B", ""), answer))
}
