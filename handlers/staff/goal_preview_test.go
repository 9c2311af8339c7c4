package staff_test

import (
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
)

func TestThePreviewOfAnExcusedDaySaysWhatBecomesOfTheGoals(t *testing.T) {
	t.Parallel()
	amount := func(count int) string { return webtest.Text("goal_amount.checkins", "Count", count) }
	excuse := func(t *testing.T, settings campaigns.Form) *webtest.Reply {
		settings["start"], settings["end"] = "2026-12-01", "2026-12-30"
		form := webtest.NewFixture(t, settings).Administrator().Get(webtest.PathOfSetting("excused"))
		return form.Submit("main form", "excused_from_1", "2026-12-09")
	}
	excuse(t, campaigns.Form{"goal": "checkins"}).
		Says("main", "consequence.goals_lowered", "Now", amount(20), "Then", amount(19)).
		Says("main", "consequence.city_goal", "Now", amount(60), "Then", amount(57))
	excuse(t, campaigns.Form{"goal": "checkins", "goal_each": "15", "goal_city": "500"}).
		Says("main", "consequence.goals_stay", "Now", amount(15)).Says("main", "consequence.city_goal_stays", "Now", amount(500))
	excuse(t, campaigns.Form{"goal": "off"}).Omits("consequence.goals_lowered").Omits("consequence.goals_stay")
}
