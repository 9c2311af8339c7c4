package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
)

func TestCreatingACampaign(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	administrator := f.Administrator()
	form := administrator.Get("/admin/new-campaign")
	if fields := form.Find("main form .field").Length(); fields > 8 {
		t.Errorf("the form has %d fields", fields)
	}
	form.Submit("main form", "slug", "read", "title", "晨跑", "start", "2027-03-01", "end", "2027-03-31").
		Is(http.StatusBadRequest).Says("#slug-error", "error.slug_taken").
		Submit("main form", "slug", "run", "next_year", "on").Says("#people_from-error", "error.next_year_needs_people").
		Submit("main form", "people_from", "gone").Says("#people_from-error", "error.source_gone").
		Submit("main form", "next_year", "").Is(http.StatusOK).Says("main", "done.created")
	administrator.Get("/admin/campaigns/run/settings").Submit("main form", "end", "2027-04-30").Says("main", "done.saved")
	administrator.Get("/c/run/rules").Shows("body", "晨跑").Says("body", "rules.window", "First", "1 Mar 2027", "Last", "30 Apr 2027")
}

func TestAnEmptyAddressIsProposed(t *testing.T) {
	t.Parallel()
	admin := webtest.NewFixture(t, nil).Administrator()
	create := func(fields ...string) *webtest.Reply {
		typed := []string{"kind", "quiz", "title", "消防问答", "start", "2027-03-01", "end", "2027-03-31"}
		return admin.Get("/admin/new-campaign").Submit("main form", append(typed, fields...)...)
	}
	create().IsAt("/admin/campaigns/quiz-2027")
	create().IsAt("/admin/campaigns/quiz-2027-2")
	create("people_from", "read").Shows("#new-campaign", "/c/quiz-2027-3").Submit("main form").IsAt("/admin/campaigns/quiz-2027-3")
	create("people_from", "quiz-2027-2", "start", "2028-03-01", "end", "2028-03-31").Submit("main form").IsAt("/admin/campaigns/quiz-2028")
}

func TestAQuizThatTakesAReadingCampaignsPeopleAsksForNoBook(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"reading_cap": "60", "goal": "minutes"})
	form := f.Administrator().Get("/admin/campaigns/read/copy")
	form.Submit("main form").Says("#new-campaign", "campaign_kind.reading").Says("#notes", "copy.same_kind")
	form.Submit("main form", "kind", "quiz", "slug", "fire").Says("#notes", "copy.other_kind").Omits("copy.same_kind").
		Submit("main form", "step", "edit").Submit("main form").Submit("main form").IsAt("/admin/campaigns/fire")
	f.Administrator().Get("/c/fire/rules").Says("main", "checking_in.task_detail").Omits("reading.private")
}

func TestAnAdministratorCopiesACampaignAfterAPreview(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	form := f.Administrator().Get("/admin/campaigns/read/copy")
	form.Submit("main form", "slug", "read").Is(http.StatusBadRequest).Says("#slug-error", "error.slug_taken")
	preview := form.Submit("main form", "next_year", "on").
		Shows("#carried", webtest.Text("section.schools")+" 2", webtest.Text("section.students")+" 3").Shows("#notes", "一小 向日葵班")
	if len(f.Catalog.All()) != 1 {
		t.Error("the preview made the copy")
	}
	for range 2 {
		preview.Submit("main form").IsAt("/admin/campaigns/read-2")
	}
}
