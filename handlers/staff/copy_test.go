package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
)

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
