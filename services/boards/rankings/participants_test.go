package rankings_test

import (
	"testing"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/services/testkit/apptest"
)

func TestAnExcusedDayAndItsWeekKeepTheirParticipantsThroughAPurge(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		m := newTerm(app)
		m.campaign = m.Change(m.campaign, campaigns.Form{"excused": the30th})
		all := m.Enrol(m.campaign, list("一小", "一年级1班", 1, 2)+list("二小", "一年级1班", 3, 3)+list("三小", "一年级1班", 4, 4))
		m.credit(the30th, 10, all[0])
		appendEntry(app, m.campaign, all[3].ID, scoring.Entry{Day: m.campaign.First, Kind: scoring.Adjustment, Score: 5})
		typhoon := daygrants.Form{Day: the30th, SchoolName: "二小", Reason: "台风"}
		_, err := m.DayGrants.Grant(m.Ctx, access.Operator(), m.Latest(m.campaign), typhoon, confirm.Anything(), nil)
		m.Must(err)
		m.Clock.Set("2027-01-11T12:00:00+08:00")
		expect := func(stage string) {
			for span, count := range map[scoring.Span]int{scoring.Daily: 2, scoring.Weekly: 1} { // a week leaves the granted day out
				got, err := m.view().Participants(m.Ctx, span.Around(m.campaign.First))
				m.Must(err)
				if want := (rankings.Participants{Students: int64(count), Schools: count}); got != want {
					t.Errorf("%s, by %s: got %+v, want %+v", stage, span, got, want)
				}
			}
		}
		expect("open")
		m.Finalise(m.campaign)
		m.Must(m.Results.Purge(m.Ctx, access.Operator(), m.campaign.ID, m.campaign.Slug))
		m.Must(m.Results.FinishPurges(m.Ctx))
		expect("purged")
	})
}
