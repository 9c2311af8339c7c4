package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

func (p partnerSite) linkFor(reader string) string {
	p.T.Helper()
	var link struct{ URL string }
	reply := p.caller.Send(http.MethodPost, partnerRoot+"/reader-links", "application/json", []byte(`{"reader":"`+reader+`"}`))
	p.Must(json.Unmarshal([]byte(p.documented(http.MethodPost, reply).Is(http.StatusOK).Body), &link))
	return strings.TrimPrefix(link.URL, p.URL)
}

// linked returns the web view in which a reader has just linked some children.
func (p partnerSite) linked(reader, remind string, children ...model.Student) *webtest.Visitor {
	p.T.Helper()
	view := p.Visitor()
	view.Get(p.linkFor(reader))
	for _, child := range children {
		view.Post("/signin", "code", p.Code(p.Consenting(child))).Submit(`form[action="/link"]`, "remind", remind).Is(http.StatusOK)
	}
	return view
}

func (p partnerSite) wantReminders(want ...string) {
	p.T.Helper()
	var got []string
	for query := "?limit=1"; query != ""; {
		var page struct {
			Readers []string
			Next    string
		}
		p.Clock.Advance(time.Second) // which keeps within the rate limit
		p.Must(json.Unmarshal([]byte(p.get("/reminders"+query).Is(http.StatusOK).Hides("张三丰", "李四").Body), &page))
		if got, query = append(got, page.Readers...), ""; page.Next != "" {
			query = "?limit=1&after=" + page.Next
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		p.T.Fatalf("the reminders are for %v, want %v", got, want)
	}
}

func TestAReaderLinksOnceAndThenArrivesWithAllTheirChildren(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app)
		view := p.Visitor()
		first := view.Get(p.linkFor("reader-1")).Says("main", "warning.reader_new", "Name", "Invented app")
		asked := first.Submit("main form", "code", p.Code(p.Zhang)).Says("h1", "reader.question", "Name", "张三丰", "App", "Invented app")
		asked.Submit("main form").Submit(webtest.ConsentForm, "consent", "on")
		view.Get("/s/"+p.Code(p.Li)).Submit("main form").Says("h1", "reader.question", "Name", "李四").Submit("main form")

		p.Visitor().Get(p.linkFor("reader-1")).Shows("h1", "张三丰").Shows(".siblings", "李四").Submit(webtest.CheckInForm)
		p.WantEntries(p.Zhang, 1)
		p.Visitor().Get(p.linkFor("reader-2")).IsAt("/signin")
	})
}

func TestAReadersLinkWorksOnceWithinTwoMinutes(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	p.linked("reader-1", "", p.Zhang)
	used, late, revoked, view := p.linkFor("reader-1"), p.linkFor("reader-1"), "", p.Visitor()
	p.Clock.Advance(119 * time.Second)
	view.Send(http.MethodHead, used, "", nil)
	view.Get(used).IsAt(webtest.MePath)
	view.Get(used).IsAt(webtest.MePath) // the web view's back button
	p.Visitor().Get(used).Is(http.StatusNotFound).Says("main", "error.reader_link_gone")
	p.Clock.Advance(time.Second)
	p.Visitor().Get(late).Is(http.StatusNotFound)

	revoked = p.linkFor("reader-1")
	p.Must(p.Partners.RevokeKey(p.Ctx, access.Operator(), p.Campaign.ID, 1))
	p.Visitor().Get(revoked).Is(http.StatusNotFound)
}

func TestSomeoneElsesLinkTakesNoChildWhoIsMerelySignedIn(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	phone := p.CheckedIn(p.Zhang)
	phone.Get(p.linkFor("stranger"))
	phone.Post("/link", "child", fmt.Sprint(p.Zhang.ChildID)).Is(http.StatusConflict)
	p.Visitor().Get(p.linkFor("stranger")).IsAt("/signin")
}

func TestALinkEndsWhenRemovedOrWithANewCode(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app)
		view, home := p.linked("reader-1", "", p.Zhang), p.Student(p.Zhang)
		data := home.Get(webtest.MePath+"/data").Shows("#links", "Invented app").Says("#links", "reader.not_reminding")
		data.Submit(`#links form[action$="/remove"]`).Shows("main", "张三丰").Says("main", "done.reader_unlinked").Hides("Invented app")
		view.Get(p.linkFor("reader-1")).IsAt("/signin")
		view.Get(webtest.MePath).Hides("张三丰")

		p.linked("reader-2", "on", p.Li)
		p.Must(p.Classes.ReissueCode(p.Ctx, access.Operator(), p.Campaign.ID, p.Li.ID))
		p.Visitor().Get(p.linkFor("reader-2")).IsAt("/signin")
		p.wantReminders()
	})
}

func TestALinkFollowsAMergerAndACopyForItsOwnPartnerOnly(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app)
		p.linked("1001", "on", p.Zhang)
		p.Must(p.Records.Merge(p.Ctx, access.Operator(), p.Campaign.ID, p.Zhang.ID, p.Li.ID, confirm.Anything()))
		p.Copy(p.Campaign, nil)
		p.Clock.Set(webtest.January)
		keys := p.Administrator().Get("/admin/campaigns/next/keys").Shows("#partners", "Invented app", "每日阅读")
		callerOf := func(made *webtest.Reply) *webtest.Visitor {
			return p.Visitor().With("Authorization", "Bearer "+made.Is(http.StatusOK).Text("#new-key"))
		}
		namesake := callerOf(keys.Submit("#new-partner", "name", "Invented app").Says("#namesake", "partner.namesake"))
		same := callerOf(keys.Submit("#partners form").Hides(`id="namesake"`))
		keys.Submit("#partners form", "partner", "999").Is(http.StatusNotFound)
		arrive := func(caller *webtest.Visitor) *webtest.Reply {
			reply := caller.Send(http.MethodPost, "/api/v1/campaigns/next/reader-links", "application/json", []byte(`{"reader":"1001"}`))
			return p.Visitor().Get(regexp.MustCompile(`/r/[\w-]{26,}`).FindString(reply.Body))
		}

		arrive(namesake).Hides("李四").IsAt("/signin")
		asked := arrive(same)
		asked.IsAt("/c/next/consent")
		asked.Submit(webtest.ConsentForm, "consent", "on")
		same.Get("/api/v1/campaigns/next/reminders").Shows("body", `"1001"`)
		namesake.Get("/api/v1/campaigns/next/reminders").Shows("body", `"readers":[]`)
	})
}

func TestRemindersListThoseWhoAskedAndHaveAChildYetToCheckIn(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		p := newPartnerSite(t, app)
		mother := p.linked("mother", "on", p.Zhang, p.Li)
		p.linked("father", "on", p.Zhang)
		p.linked("uncle", "", p.Wang)
		p.wantReminders("father", "mother")
		p.CheckedIn(p.Zhang)
		p.wantReminders("mother")

		// The uncle's id isn't kept, so his reminders wait until he next comes from the app.
		p.Student(p.Wang).Get(webtest.MePath+"/data").Submit(`#links form[action$="/reminder"]`).Says("#links", "reader.reminder_waits")
		p.wantReminders("mother")
		p.Visitor().Get(p.linkFor("uncle"))
		mother.Get(webtest.MePath + "/data").Submit(`#links form[action$="/reminder"]`)
		p.wantReminders("uncle")

		p.Change(p.Campaign, campaigns.Form{"excused": "2026-12-11"})
		p.Clock.Advance(24 * time.Hour)
		p.wantReminders()
		p.Clock.Advance(24 * time.Hour)
		p.Must(p.Students.Delete(p.Ctx, p.Wang, true))
		p.wantReminders("father", "mother")
		p.Clock.Set(webtest.January)
		p.wantReminders()
	})
}

func TestAReadersIDIsNeverStoredReadablyAndSurvivesARestore(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	p.linked("reminded-reader", "on", p.Zhang).Get(webtest.MePath+"/data.json").Shows("body", "Invented app", "reminded-reader")
	p.linked("quiet-reader", "", p.Li).Get(webtest.MePath+"/data.json").Shows("body", "Invented app").Hides("quiet-reader")
	for table, rows := range webtest.NewTables(t, p.App).Kept {
		if strings.Contains(rows, "-reader") || strings.Contains(rows, fmt.Sprintf("%X", "-reader")) {
			t.Errorf("%s holds a reader's id", table)
		}
	}

	key := p.caller.Header.Get("Authorization")
	p.Site = webtest.Serve(t, p.Restored(t))
	p.caller = p.Visitor().With("Authorization", key)
	p.wantReminders("reminded-reader")
	p.Visitor().Get(p.linkFor("quiet-reader")).Shows("h1", "李四")
}
