package results_test

import (
	"fmt"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/outcome/results"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/testkit/apptest"
)

var operator = access.Operator()

// ended is a campaign of two days under the keep rule. Student 1 has 40 credits, 2 to 6 tie on 20,
// 7 has 10, and 8 never came. Odd numbers are at 一小.
type ended struct {
	*apptest.App
	id       int64
	students []model.Student
}

func newEnded(app *apptest.App) ended {
	campaign := app.Campaign(campaigns.Form{"start": "2026-12-01", "end": "2026-12-02", "missed_day": "keep", "min_enrolment": "1"})
	var roster, history strings.Builder
	for i, scores := range [][]int{{20, 20}, {10, 10}, {10, 10}, {10, 10}, {10, 10}, {20}, {10}, {}} {
		school := []string{"一小", "二小"}[i%2]
		fmt.Fprintf(&roster, "%s,%d班,%d,学生%c\n", school, i/4+1, i+1, []rune("甲乙丙丁戊己庚辛")[i])
		for day, score := range scores {
			fmt.Fprintf(&history, "%s,%d,2026-12-0%d 08:00,%d\n", school, i+1, day+1, score)
		}
	}
	students := app.Enrol(campaign, roster.String())
	app.History(campaign, history.String())
	return ended{app, campaign.ID, students}
}

func (e ended) campaign() *model.Campaign { return e.Latest(&model.Campaign{ID: e.id}) }

func (e ended) announce() { e.Must(e.Results.Announce(e.Ctx, operator, e.id, "2026-12-12")) }

func (e ended) awards() results.Awards {
	e.Settle()
	view, err := e.Rankings.View(e.Ctx, e.campaign())
	e.Must(err)
	awards, err := e.Results.Awards(e.Ctx, e.campaign(), view)
	e.Must(err)
	return awards
}

func (e ended) tier(title, board, measure, bound string, ties model.TiePolicy) {
	e.Must(e.Results.AddTier(e.Ctx, operator, e.id, map[string]string{"title": title, "board": board, "measure": measure, "bound": bound}))
	for _, cut := range e.awards().Cuts {
		if cut.Title == title && ties != model.TiesUndecided {
			e.Must(e.Results.DecideTies(e.Ctx, operator, e.id, cut.ID, string(ties)))
		}
	}
}

func (e ended) confirm() error {
	return e.Results.Confirm(e.Ctx, operator, e.id, results.Confirmation{Answer: confirm.To(e.awards().Digest()), Early: true})
}

func (e ended) winners(actor access.Actor) string {
	return e.CSV(func(out sheet.Writer) error { return e.Results.Export(e.Ctx, actor, e.campaign(), 0, false, out) })
}
