package web_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

func TestARevocationElsewhereEndsWritesAtOnceAndReadsWithinASecond(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f, other := webtest.FixtureOn(t, app, nil), app.Another(t)
		watch := func() { f.Must(f.Students.WatchSignIns(f.Ctx)) }
		for _, revocation := range []struct {
			student model.Student
			revoke  func(model.Student) error
			then    func()
		}{
			{f.Zhang, func(s model.Student) error { return other.Students.SignOutEverywhere(f.Ctx, s) }, watch},
			{f.Li, func(s model.Student) error { return other.Students.Delete(f.Ctx, s, true) }, watch},
			// The job may hang, or the database be away.
			{f.Wang, func(s model.Student) error { return other.Students.SignOutEverywhere(f.Ctx, s) }, func() { f.Clock.Advance(time.Second) }},
		} {
			f.Clock.Advance(time.Minute)
			phone := f.Student(f.Consenting(revocation.student))
			phone.Get(webtest.RankPath).Is(http.StatusOK)
			watch()
			f.Must(revocation.revoke(revocation.student))
			phone.Get(webtest.RankPath).Is(http.StatusOK) // which shows that it asks SQL nothing
			phone.Post(webtest.CheckInPath)
			f.WantEntries(revocation.student, 0)
			revocation.then()
			phone.Get(webtest.RankPath).Is(http.StatusUnauthorized)
			watch()
			phone.Get(webtest.RankPath).Is(http.StatusUnauthorized)
		}
	})
}
