package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/storage/store"
	"daka/views"
)

func TestAFamilyWhoseReplyWasLostGetsTheCodeAndKeepsTheirOtherChild(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	path := f.JoinPath(f.Zhang.SchoolID)
	fields := []string{"name", "赵六", "class", "一班", views.TokenField, "a token"}
	code := f.Visitor().Post(path, fields...).Text(".own-code")

	phone := f.Student(f.Consenting(f.Li))
	phone.Post(path, fields...).Is(http.StatusOK).Shows(".own-code", code).Says(".notice", "done.joined")
	phone.Get("/c/read/consent").Shows(".siblings", "李四", "赵六")

	f.Visitor().Post(path, "name", "赵六", "class", "一班", views.TokenField, "a stranger's").Is(http.StatusBadRequest).Hides(code)
	f.Visitor().Post(path, append(fields[:5:5], "")...).Is(http.StatusBadRequest).Hides(code)
}

func TestReloadingAResetLinkShowsItAgainAndNeverVoidsIt(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Staff("teacher@example.com", f.Zhang.SchoolID, "向日葵班")
	admin := f.Administrator()
	people := admin.Get("/admin/people?q=teacher")
	const reset = `form[action$="/reset"]`
	link := people.Submit(reset).Text("#link")
	people.Submit(reset).Shows("#link", link)

	f.Clock.Advance(25 * time.Hour)
	f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.Sweep(f.Ctx, f.Now()) }))
	people.Submit(reset).Is(http.StatusConflict).Says("main", "error.form_done_before").Hides(link)
	f.Visitor().Get(strings.TrimPrefix(link, f.URL)).Shows("main", "teacher@example.com")
}

func TestAKeptReplyIsForItsSenderOnlyAndUnreadableInTheDatabase(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin, fields := f.Administrator(), []string{"name", "Invented app", views.TokenField, "a token"}
	const keys = "/admin/campaigns/read/keys"
	key := admin.Post(keys, fields...).Text("#new-key")
	if again := admin.Post(keys, fields...).Text("#new-key"); key == "" || again != key {
		t.Fatalf("got the keys %q and %q", key, again)
	}
	if stored := webtest.NewTables(t, f.App).Kept["form_receipts"]; stored == "" ||
		strings.Contains(stored, fmt.Sprintf("%X", "Content-Type")) {
		t.Errorf("the receipt is %q", stored)
	}
	f.Staff("head@example.com", f.Zhang.SchoolID).Post(keys, fields...).Is(http.StatusForbidden).Hides(key)
	admin.Post("/admin/signout")
	admin.Post(keys, fields...).Hides(key).IsAt("/admin/signin")
}

func TestARefusedFormCanBeSentAgainAndAChangedOneIsNew(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	form := f.Visitor().Get(f.JoinPath(f.Zhang.SchoolID))
	form.Submit("main form", "name", "李四", "class", "向日葵班").Is(http.StatusBadRequest)
	f.Must(f.Students.Delete(f.Ctx, f.Li, true))
	form.Submit("main form", "name", "李四", "class", "向日葵班").Shows("h1", "李四")
	form.Submit("main form", "name", "李五", "class", "向日葵班").Shows("h1", "李五")
}

func TestAnotherColleaguesHandOverIsStillAWarning(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.ClaimFreeReward(f.App, f.Campaign, f.Zhang)
	const handOver = `form[action*="/hand-over"]`
	mine, theirs := f.Administrator().Get(webtest.AdminClaimsPath), f.Staff("head@example.com", f.Zhang.SchoolID).Get(webtest.AdminClaimsPath)
	mine.Submit(handOver)
	mine.Submit(handOver).Is(http.StatusOK).Says(".notice", "done.claim_handed_over")
	theirs.Submit(handOver).Is(http.StatusConflict).Says(".alert", "error.claim_handed_over_twice")
}
