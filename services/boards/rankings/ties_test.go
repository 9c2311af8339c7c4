package rankings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestATieShowsOtherChildrenEachDayAndTheSameAllDay(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const schools, size, days = 5, 20, 12
		campaign := app.Campaign(campaigns.Form{"missed_day": "keep", "student_rows": "25"})
		var roster strings.Builder
		for i := range schools * size {
			fmt.Fprintf(&roster, "第%d小学,1班,%d,学生%c\n", i/size+1, i+1, '一'+rune(i))
		}
		students := app.Enrol(campaign, roster.String())
		shown := func(period string) (ids []int64) {
			for _, row := range app.Board(campaign, rankings.Students, period).Rows {
				ids = append(ids, row.ID)
			}
			return ids
		}
		for _, student := range students[1:] {
			score(app, campaign, student, 10)
		}
		morning := shown("overall")
		score(app, campaign, students[0], 10)
		app.Clock.Advance(11 * time.Hour)
		evening := slices.DeleteFunc(shown("overall"), func(id int64) bool { return id == students[0].ID })
		if !slices.Equal(evening, morning[:len(evening)]) || slices.Equal(shown("overall"), shown("week")) {
			t.Errorf("the morning showed %v, the evening %v, and the week %v", morning, evening, shown("week"))
		}
		tie, _ := app.Board(campaign, rankings.Students, "day").Overflow()
		if tie != (rankings.Tie{Rank: 1, Score: 10, Count: 100, Schools: 5}) {
			t.Errorf("the tie is %+v", tie)
		}

		seen := map[string]map[int64]bool{"overall": {}, "2026-12-10": {}}
		for range days {
			app.Clock.Advance(24 * time.Hour)
			for period := range seen {
				for _, id := range shown(period) {
					seen[period][id] = true
				}
			}
		}
		for period, ids := range seen {
			if len(ids) < 90 {
				t.Errorf("in %d days, %s showed only %d of 100", days, period, len(ids))
			}
		}
	})
}
