package rewards_test

import (
	"testing"

	"daka/services/activity/rewards"
	"daka/services/testkit/apptest"
)

func TestRewardsCanBeEditedAfterFinalResultsAndKeepTheRevision(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newShop(app, 1)
		app.Clock.Set("2027-01-02T12:00:00+08:00")
		app.Finalise(s.campaign)
		s.campaign = app.Latest(s.campaign)

		id := s.offer(nil)
		s.Must(s.edit(id, rewards.Form{"stock": "5"}))
		s.wantLeft(id, 5)
		s.Must(s.Rewards.SetWithdrawn(s.Ctx, operator, s.campaign, id, true))
		apptest.Refused(t, s.try(s.students[0], id, "0"), "reward_withdrawn")
		if got := app.Latest(s.campaign).Revision; got != s.campaign.Revision {
			t.Errorf("the revision went from %d to %d", s.campaign.Revision, got)
		}
	})
}
