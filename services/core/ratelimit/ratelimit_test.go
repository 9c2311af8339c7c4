package ratelimit_test

import (
	"testing"
	"time"

	"daka/services/core/ratelimit"
	"daka/services/testkit/apptest"
)

func TestTheOverallLimitStopsClaimedAddressesButOneAddressCannotUseItUp(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		counter := ratelimit.Counter{DB: app.DB, Keys: app.Keys, Now: app.Now}
		limit := ratelimit.Limit{Name: "typos", Hits: 2, Overall: 6, Window: time.Minute}
		allowed := func(subject string, tries int) (count int) {
			for range tries {
				if err := counter.Hit(app.Ctx, limit, subject); err != nil {
					apptest.Refused(t, err, "too_many_tries")
					continue
				}
				count++
			}
			return count
		}
		got := [...]int{allowed("203.0.113.1", 10), allowed(ratelimit.UnknownAddress, 3), allowed("203.0.113.2", 2), allowed("203.0.113.3", 1)}
		if want := [...]int{2, 3, 1, 0}; got != want {
			t.Errorf("allowed %v hits, want %v", got, want)
		}
		app.Clock.Advance(time.Minute)
		app.Must(counter.Check(app.Ctx, limit, "203.0.113.3"))
	})
}
