package staff_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
)

const publishPage = "/admin/campaigns/read/publish"

func TestTheBrowserMakesDrafts(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	admin.Get("/admin/new-campaign").Submit("main form", "slug", "new", "title", "新", "start", "2027-01-01", "end", "2027-01-14").
		Says("#draft", "draft.heading")
	admin.Get("/admin/campaigns/read/copy").Submit("main form", "slug", "copy").Submit("main form").Says("#draft", "draft.heading").
		Shows(`a[href="/admin/campaigns/copy/rehearsal"]`)
	admin.Get("/admin/campaigns/copy/publish").Shows(`a[href="/admin/campaigns/copy/rehearsal"]`)
	for _, front := range []string{"/c/new", "/c/copy"} {
		admin.Get(front).Says("#draft", "draft.preview")
		f.Visitor().Get(front).Is(http.StatusNotFound)
	}
}

func TestTodayLeadsADraftThroughItsChecklistToPublishing(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"draft": "on", "excused": "2026-12-02,2026-12-25"})
	f.SetTask("2026-12-10", "What pulls the tide?")
	admin := f.Administrator()
	admin.Get("/c/read/rules").Says("#draft", "draft.preview")
	f.Staff("teacher@example.com", f.Zhang.SchoolID, f.Zhang.Class).Get("/admin/campaigns/read").
		Says("#draft", "draft.office_publishes").Hides(publishPage)

	today := admin.Get("/admin/campaigns/read").Says("#overdue", "draft.overdue")
	checklist := admin.Get(today.Link("#todo-publish a")).IsAt(publishPage)
	for _, page := range []*webtest.Reply{today, checklist} {
		page.Says("#todo-dates", "check_warning.dates", "Count", 8).Says("#todo-tasks", "check_warning.tasks", "Count", 20).
			Says("#todo-grades", "check_warning.grades", "Count", 2).
			Says("#todo-address", "check_warning.address").Says("#todo-backups", "check_warning.backups")
	}
	admin.Get(checklist.Link("#todo-grades a")).Is(http.StatusOK)

	for range 2 { // the second time from an old tab
		admin.Post(publishPage).Says(".notice", "done.campaign_published").Omits("draft.heading")
	}
	rules := f.Visitor().Get("/c/read/rules").Is(http.StatusOK).Omits("draft.preview")
	if caching := rules.Header.Get("Cache-Control"); !strings.HasPrefix(caching, "public") {
		t.Errorf("a published page is cached as %q", caching)
	}
}

func TestAnArchivedCampaignLeavesTheListsAndKeepsItsAddresses(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-10", "end": "2026-12-10"})
	phone, admin := f.CheckedIn(f.Zhang), f.Administrator()
	admin.Get(publishPage).Says("#archive", "lifecycle.archive_later").Says("#delete", "lifecycle.not_deletable")
	admin.Post("/admin/campaigns/read/archive").Is(http.StatusConflict).Says("main", "error.archive_running")
	f.Clock.Set("2026-12-11T09:00:00+08:00")
	f.Settle()
	f.Finalise(f.Campaign)
	certificates, err := f.Results.OwnCertificates(f.Ctx, f.Latest(f.Campaign), f.Zhang)
	f.Must(err)
	f.App.Campaign(campaigns.Form{"slug": "spring", "title": "春", "start": "2027-03-01", "end": "2027-03-31"})
	f.Visitor().Get("/").Shows("main", f.Campaign.Title)

	archived := admin.Get(publishPage).Submit("#archive form").Says(".notice", "done.campaign_archived")
	f.Visitor().Get("/").Hides(f.Campaign.Title)
	admin.Get("/admin").IsAt("/admin/campaigns/spring")
	if list := admin.Get("/admin/campaigns").Shows("#archived", f.Campaign.Title); list.Find("main > .list li").Length() != 1 {
		t.Errorf("the list holds %s", list.Text("main > .list"))
	}
	certificate := "/c/read/certificates/" + certificates[0].Token
	for _, address := range []string{"/c/read", "/c/read/results", "/embed/read/schools/overall", certificate} {
		f.Visitor().Get(address).Is(http.StatusOK)
	}
	phone.Get(webtest.MePath + "/certificate").Is(http.StatusOK)

	archived.Submit("#archive form").Says(".notice", "done.campaign_unarchived")
	f.Visitor().Get("/").Shows("main", f.Campaign.Title)
}

func TestDeletingTakesTheTypedSlugAndSparesALaterCampaignOfThatName(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"draft": "on"})
	admin := f.Administrator()
	oldTab := admin.Get(publishPage)
	refused := admin.Get(publishPage).Submit("#delete form", "delete_slug", "reed").Says("main", "error.purge_unconfirmed")
	for range 2 {
		refused.Submit("#delete form", "delete_slug", "read").IsAt("/admin/campaigns").Says(".notice", "done.campaign_deleted")
	}
	admin.Get("/admin/audit").Says("main", "action.campaign_delete")
	later := f.App.Campaign(nil)
	oldTab.Submit("#delete form", "delete_slug", "read").Is(http.StatusNotFound)
	f.Must(f.Campaigns.Publish(f.Ctx, access.Operator(), later.ID))
}
