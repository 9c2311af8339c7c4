package staff_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/platform/paths"
)

func TestTheBankIsDealtAfterAPreviewAndKeepsRepeatedAnswersHidden(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-10", "end": "2026-12-12"})
	admin, to := f.Administrator(), paths.Staff(f.Campaign.Slug)
	add := func(prompt string) {
		admin.Post(to.NewQuestion(), "task_question_1", prompt, "task_options_1", "Mars\nVenus", "task_right_1", "A",
			"task_explanation_1", "It is rusty.").Is(http.StatusOK)
	}
	admin.Get(to.Questions()).Submit("#deal").Says("main", "error.deal_no_questions")
	add("Which is red?")
	admin.Get(to.Questions()).Submit("#deal", "deal_draw", "21").Is(http.StatusBadRequest)
	preview := admin.Get(to.Questions()).Submit("#deal", "deal_draw", "1").Says("main", "error.deal_short", "Count", 2)
	admin.Get(to.Questions()).Says("#dealt", "deal.none")
	preview.Submit("#deal").Says("#dealt", "deal.state", "Count", 3).Says("[data-short]", "error.deal_short", "Count", 2)
	admin.Get(to.Tasks()).Says("#days", "deal.from_bank", "Draw", 1, "Count", 1)
	admin.Get(to.Task("2026-12-11")).Says("#dealt", "deal.day", "Draw", 1, "Count", 1)

	f.Clock.Advance(24 * time.Hour)
	admin, child := f.Administrator(), f.Student(f.Consenting(f.Zhang))
	review := paths.WithQuery(paths.Campaign(f.Campaign.Slug).Task(), "day", "2026-12-10")
	child.Get(review).Says("[data-hidden]", "deal.hidden").Hides("Mars", "rusty")
	add("Which has two moons?")
	admin.Get(to.Questions()).Says("[data-stale]", "deal.stale_questions", "Count", 1)
	admin.Post(to.StopDealing()).Says("#dealt", "deal.none")
	child.Get(review).Shows("[data-right]", "Mars")
}
