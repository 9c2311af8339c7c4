package site_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/testkit/apptest"
	"daka/views"
)

const (
	thirdPage = "/c/read/bulletin/2026-12-03"
	thirdJSON = "/api/v1/campaigns/read/bulletin/2026-12-03"
	thirdDesk = webtest.AdminPath + "/bulletins?period=2026-12-03"
)

var thirdInEveryForm = []string{thirdPage, thirdPage + "/picture.svg", "/embed/read/bulletin/2026-12-03", thirdJSON}

// newsroom is bulletinCity with an editor and a webhook endpoint.
type newsroom struct {
	*webtest.Site
	t        *testing.T
	campaign *model.Campaign
	editor   *webtest.Visitor
	hook     int64
}

func newNewsroom(t *testing.T, app *apptest.App, settings campaigns.Form) newsroom {
	site, campaign := bulletinCity(t, app, settings)
	site.Restart(func(c *services.Config) { c.BulletinTexts = views.StoryTexts })
	hook, err := site.Webhooks.Register(site.Ctx, access.Operator(), campaign.ID, "https://partner.example", outbox.BulletinPublished)
	site.Must(err)
	n := newsroom{Site: site, t: t, campaign: campaign, hook: hook}
	n.editor = site.WithCampaignRole("editor@example.com", model.RoleAssignment{CampaignID: campaign.ID, Role: model.Editor})
	n.runJobs()
	return n
}

func editedNewsroom(t *testing.T) newsroom {
	return newNewsroom(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"bulletins": "editor"})
}

func (n newsroom) runJobs() {
	n.t.Helper()
	n.Settle()
	n.Must(n.Bulletins.PublishDue(n.Ctx))
}

// addToThird imports a check-in on 3 December for one student of 望江小学, where 18 to 20 have none.
func (n newsroom) addToThird(number int) {
	n.t.Helper()
	n.Clock.Advance(time.Second)
	n.History(n.Latest(n.campaign), fmt.Sprintf("望江小学,%d,2026-12-03 19:00,10\n", number))
	n.runJobs()
}

func (n newsroom) wantStudents(query string, want int) {
	n.t.Helper()
	var got struct{ Students int }
	if n.Must(json.Unmarshal([]byte(n.Visitor().Get(thirdJSON+query).Is(http.StatusOK).Body), &got)); got.Students != want {
		n.t.Errorf("the bulletin%s has %d students, want %d", query, got.Students, want)
	}
}

func (n newsroom) wantEvents(want ...string) {
	n.t.Helper()
	deliveries, err := n.DB.Deliveries(n.Ctx, n.hook, 1)
	if n.Must(err); len(deliveries.Items) != len(want) {
		n.t.Fatalf("%d events were queued, want %d", len(deliveries.Items), len(want))
	}
	for i, delivery := range deliveries.Items {
		if !strings.Contains(delivery.Payload, want[i]) {
			n.t.Errorf("%s lacks %s", delivery.Payload, want[i])
		}
	}
}

func (n newsroom) wantStored(period string, want int) {
	n.t.Helper()
	states, err := n.DB.Bulletins(n.Ctx, n.campaign.ID)
	if n.Must(err); states[period].Editions != want {
		n.t.Errorf("%s has %d stored editions, want %d", period, states[period].Editions, want)
	}
}

func (n newsroom) publish(words ...string) *webtest.Reply {
	n.t.Helper()
	return n.editor.Get(thirdDesk).Submit("#proof", words...)
}

func TestAnEditorPublishesCorrectsAndWithdrawsABulletin(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		n := newNewsroom(t, app, campaigns.Form{"bulletins": "editor"})
		reader := n.Visitor()
		reader.Get(thirdJSON).Is(http.StatusNotFound)
		reader.Get("/c/read/bulletin").Says("main", "error.bulletin_not_yet")
		n.editor.Get(webtest.AdminPath).Says("#todo-bulletins", "waiting.bulletins", "Count", 10)
		n.wantEvents()

		n.publish("headline_en", "A <fine> day", "turnout_en", "Snow fell.\r\nWe read on.", "goal_en", "").
			Says("main", "done.bulletin_published")
		for _, path := range thirdInEveryForm {
			reader.Get(path).Is(http.StatusOK).Shows("body", "We read on.").Hides("<fine>").Omits("bulletin.goal")
		}
		reader.Get("/c/read/bulletin").Shows("h1", "A <fine> day")
		reader.Get(thirdPage+"?lang=zh-CN").Says("h1", "headline.milestone")
		reader = n.Visitor()
		n.publish().Says(".alert", "error.bulletin_unchanged")

		n.addToThird(18)
		n.wantStudents("", 52)
		n.editor.Get(webtest.AdminPath).Says("#todo-outdated_bulletins", "waiting.outdated_bulletins", "Count", 1)
		n.editor.Get(thirdDesk).Says("#changes", "correction.students", "From", 52, "To", 53).Submit("#changes form")
		n.runJobs()
		n.editor.Get(webtest.AdminPath).Omits("waiting.outdated_bulletins")
		n.addToThird(19)
		n.editor.Get(webtest.AdminPath).Says("#todo-outdated_bulletins", "waiting.outdated_bulletins")

		n.publish()
		n.runJobs()
		n.editor.Get(webtest.AdminPath).Omits("waiting.outdated_bulletins")
		reader.Get(thirdPage).Shows("h1", "A <fine> day").Hides("We read on.").Says("#edition", "correction.students", "From", 52, "To", 54)
		reader.Get(thirdPage+"?edition=1").Shows("#turnout", "We read on.").Says("#superseded", "edition.superseded", "Number", 2)
		n.wantStudents("?edition=1", 52)
		reader.Get(thirdPage + "?edition=3").Is(http.StatusNotFound)

		n.editor.Get(thirdDesk).Submit(".ask form").Says("#state", "desk.withdrawn")
		reader.Get(thirdPage+"?edition=1").Is(http.StatusNotFound).Says("main", "error.bulletin_withdrawn")
		reader.Get("/embed/read/bulletin/2026-12-03").Says("#board", "error.bulletin_withdrawn")
		n.publish()
		reader.Get(thirdPage).Says("#edition", "edition.replaces")
		reader.Get(thirdPage + "?edition=2").Is(http.StatusNotFound)
		n.wantEvents("We read on.")
	})
}

func TestWhatIsPublishedIsWhatTheEditorRead(t *testing.T) {
	t.Parallel()
	n := editedNewsroom(t)
	first, second := n.editor.Get(thirdDesk), n.editor.Get(thirdDesk)
	n.addToThird(18)
	first.Submit("#proof", "proof", "e30.e30").Is(http.StatusBadRequest)
	first.Submit("#proof")
	n.wantStudents("", 52)
	again := second.Submit("#proof", "headline_en", "Mine").Is(http.StatusConflict).Says(".alert", "error.bulletin_overtaken")
	n.wantStored("2026-12-03", 1)
	again.Submit("#proof")
	n.Visitor().Get(thirdPage).Shows("h1", "Mine").Says("#turnout", "bulletin.day", "Count", 53)
}

func TestEachAutomaticCorrectionIsAFixedEdition(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		n := newNewsroom(t, app, nil)
		n.wantEvents() // these days ended before the endpoint was added, as they do before an upgrade
		n.editor.Get(webtest.AdminPath).Omits("waiting.bulletins")
		n.addToThird(18)
		n.Clock.Advance(time.Second)
		n.History(n.Latest(n.campaign), "望江小学,19,2026-12-03 19:00,10\n")
		n.Settle()
		n.wantStudents("", 53) // until the job has stored the next edition
		n.runJobs()
		n.Visitor().Get(thirdPage).Says("#edition", "correction.students", "From", 53, "To", 54).Says("#edition", "edition.dated", "Number", 3)
		for edition := 1; edition <= 3; edition++ {
			n.wantStudents(fmt.Sprint("?edition=", edition), 51+edition)
		}

		n.Clock.Set("2026-12-11T00:02:00+08:00")
		n.runJobs()
		other := n.Another(t)
		other.Settle()
		n.Must(other.Bulletins.PublishDue(n.Ctx))
		n.wantStored("2026-12-03", 3)
		n.wantStored("2026-12-02", 1)
		n.wantEvents(`"period":"2026-12-10"`)
	})
}

func TestManyAutomaticCorrectionsAreGathered(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
	var roster strings.Builder
	for number := 101; number <= 108; number++ {
		fmt.Fprintf(&roster, "望江小学,三年级1班,%d,新生%d\n", number, number)
	}
	n.Enrol(n.campaign, roster.String())
	for number := 101; number <= 108; number++ {
		n.addToThird(number)
	}
	n.wantStored("2026-12-03", 6)
	n.wantStudents("", 57)

	n.Clock.Set("2026-12-11T00:02:00+08:00")
	n.runJobs()
	n.wantStored("2026-12-03", 7)
	n.wantStudents("", 60)
	n.wantStudents("?edition=6", 57)
	n.wantStored("2026-12-08", 6) // only its totals have changed

	n.Clock.Set("2026-12-17T00:02:00+08:00")
	n.runJobs()
	n.wantStored("2026-12-08", 7)
}

func TestTiesAndFinalResultsMakeNoCorrection(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"end": "2026-12-16", "goal": "checkins"})
	for day := 11; day <= 17; day++ {
		n.Clock.Set(fmt.Sprintf("2026-12-%dT09:00:00+08:00", day))
		n.runJobs()
	}
	n.Finalise(n.campaign)
	n.runJobs()
	for _, period := range []string{"2026-12-04", "2026-W49", "2026-W51"} {
		n.wantStored(period, 1)
		n.Visitor().Get("/c/read/bulletin/" + period).Is(http.StatusOK).Omits("edition.heading")
	}
}

func TestAnEditorsWordsStopAutomaticCorrections(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
	n.publish("headline_en", "Ours")
	n.addToThird(18)
	n.Visitor().Get(thirdPage).Shows("h1", "Ours").Says("#edition", "correction.words")
	n.editor.Get(webtest.AdminPath).Says("#todo-outdated_bulletins", "waiting.outdated_bulletins", "Count", 1)
}

func TestAnEditorMayNameNoChildAndNoUnnamedGroup(t *testing.T) {
	t.Parallel()
	n := editedNewsroom(t)
	n.Enrol(n.campaign, "山村小学,一年级1班,1,林小满\n山村小学,一年级1班,2,Ann Lee\n青禾小学,六年级9班,99,周舟\n")
	n.runJobs()
	for text, key := range map[string]string{
		"表扬林 小满同学": "bulletin_names_child", "Well done, ann lee!": "bulletin_names_child", "林*满第一": "bulletin_names_child",
		"山村小学全勤": "bulletin_names_unnamed", "青禾小学六年级9班全勤": "bulletin_names_unnamed", " ": "required",
	} {
		n.publish("turnout_zh-CN", text).Is(http.StatusBadRequest).Says("#proof", "error."+key)
	}
	n.wantStored("2026-12-03", 0)
	n.publish("turnout_zh-CN", "Joann Leek 老师走访青禾小学").Is(http.StatusOK)
}

func TestWhatCeasesToBePublicLeavesEveryEditionAndItsEditorsWords(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		settings campaigns.Form
		gone     string
	}{
		"a hidden board":               {settings: campaigns.Form{"school_boards": "off"}, gone: "feat.top_schools"},
		"hidden classes":               {settings: campaigns.Form{"class_boards": "school"}, gone: "feat.top_classes"},
		"a board that only words rank": {settings: campaigns.Form{"student_boards": "off"}, gone: "headline.none"},
		"a school that is too small":   {settings: campaigns.Form{"min_named_school": "21"}, gone: "feat.keenest_schools"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := editedNewsroom(t)
			n.publish("headline_en", "青禾 tops everything", "schools_en", "First 青禾, then 望江 (everything)")
			oldTab := n.editor.Get(thirdDesk)
			n.Change(n.campaign, tc.settings)
			for _, path := range thirdInEveryForm {
				n.Visitor().Get(path).Is(http.StatusOK).Hides("everything").Omits(tc.gone).Shows("body", "standard")
			}
			oldTab.Submit("#proof", "headline_en", "Again").Says(".alert", "error.proof_outdated")
		})
	}
}

func TestTwoEditionsDoNotShowWhichClassMoved(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
	child := n.Roster(n.campaign)[20] // of 望江小学
	n.Clock.Advance(time.Second)
	n.Must(n.Records.Delete(n.Ctx, access.Operator(), n.campaign.ID, child.ID))
	n.runJobs()
	reader := n.Visitor()
	before := reader.Get(thirdPage + "?edition=1").Text("#classes")
	now := reader.Get(thirdPage).Says("#edition", "correction.students").Omits("correction.class_honours").Text("#classes")
	if now != before {
		t.Errorf("before midnight, the classes went from %q to %q", before, now)
	}
	n.Clock.Set("2026-12-11T00:02:00+08:00")
	n.runJobs()
	reader.Get(thirdPage).Says("#edition", "correction.class_honours").Shows("#classes", "三年级1班")
	for _, path := range []string{thirdPage, thirdPage + "/picture.svg", thirdJSON} {
		reader.Get(path + "?edition=1").Is(http.StatusOK).Hides("三年级")
	}
}

func TestAFreezeNeverSaysThatNobodyCheckedIn(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]campaigns.Form{
		"frozen": {"publishing": "frozen", "frozen_at": "2026-12-10T12:00:01"}, "daily": {"publishing": "daily"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
			n.Change(n.campaign, settings)
			n.Clock.Advance(time.Minute)
			n.History(n.Latest(n.campaign), "望江小学,1,2026-12-09 19:00,10\n")
			n.runJobs()
			reader := n.Visitor()
			reader.Get("/c/read/bulletin/2026-12-09").Is(http.StatusNotFound).Says("main", "error.bulletin_held")
			reader.Get("/c/read/bulletin").Says(".kicker", "bulletin.title_day", "Number", 8)
			n.Change(n.campaign, campaigns.Form{"publishing": "live", "frozen_at": ""})
			n.runJobs()
			reader.Get("/c/read/bulletin").Says("#turnout", "bulletin.day", "Count", 1)
		})
	}
}

func TestABackdatedFreezeHidesOnlyTheEditionsThatShowMore(t *testing.T) {
	t.Parallel()
	n := editedNewsroom(t)
	n.Clock.Advance(2 * time.Minute)
	n.runJobs()
	n.publish()
	n.addToThird(18)
	n.publish()
	n.Change(n.campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-10T12:01"})
	n.runJobs()
	n.wantStudents("", 52)
	n.Visitor().Get(thirdJSON + "?edition=2").Is(http.StatusNotFound)
	n.Change(n.campaign, campaigns.Form{"publishing": "live", "frozen_at": ""})
	n.runJobs()
	n.wantStudents("", 53)
}

func TestEveryFormOfABulletinKeepsTheNoteOnWhoIsNotCompared(t *testing.T) {
	t.Parallel()
	n := editedNewsroom(t)
	n.publish("schools_en", "青禾小学 was keenest.").Says("#bulletin_text", "bulletin.note", "Count", 10)
	for _, path := range thirdInEveryForm {
		n.Visitor().Get(path).Shows("body", "aren't compared") // a picture breaks the note into lines
	}
	n.wantEvents("aren't compared")
}

func TestEditionsOutlastARestoreAndAPurge(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"end": "2026-12-10"})
	n.addToThird(18)
	n.Clock.Set("2026-12-11T09:00:00+08:00")
	n.Finalise(n.campaign)
	n.Must(n.Results.Purge(n.Ctx, access.Operator(), n.campaign.ID, "read"))
	n.Must(n.Results.FinishPurges(n.Ctx))
	n.Site = webtest.Serve(t, n.Restored(t))
	n.runJobs()
	n.wantStudents("", 53)
	n.wantStudents("?edition=1", 52)
}

func TestAPurgeWaitsForAnEditorsCorrection(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"end": "2026-12-10"})
	n.publish("headline_en", "Ours")
	n.addToThird(18)
	n.Clock.Set("2026-12-11T09:00:00+08:00")
	n.Finalise(n.campaign)
	purge := func() *webtest.Reply {
		return n.Administrator().Get(webtest.AdminPath+"/results").Submit("#purge-form", "purge", "read")
	}
	purge().Says("main", "error.purge_outdated_bulletins", "Count", 1)
	n.Administrator().Get(thirdDesk).Submit("#changes form")
	purge().Is(http.StatusOK).Hides(`id="purge-form"`)
}

func TestADraftPublishesNoBulletin(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	n := newsroom{Site: webtest.Serve(t, app), t: t, campaign: app.Campaign(campaigns.Form{"draft": "on"})}
	n.runJobs()
	n.wantStored("2026-12-03", 0)
	n.Administrator().Get(thirdDesk).Says("main", "error.bulletin_not_yet")
}

func TestOnlyACampaignMadeInTheBrowserStartsWithAnEditor(t *testing.T) {
	t.Parallel()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	site.Administrator().Get(paths.AdminNewCampaign).
		Submit("main form", "title", "晨读", "slug", "dawn", "start", "2027-01-01", "end", "2027-01-31")
	made, err := site.Catalog.BySlug(site.Ctx, "dawn")
	site.Must(err)
	if copied := site.Copy(made, nil); made.Bulletins != model.BulletinsByEditor || copied.Bulletins != model.BulletinsAutomatic {
		t.Errorf("the browser's has %q, and the command's copy %q", made.Bulletins, copied.Bulletins)
	}
}

func TestAnAutomaticBulletinIsFixedFromItsFirstReading(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const tenth = "/c/read/bulletin/2026-12-10"
		n := newNewsroom(t, app, nil)
		late := func(number int) {
			n.History(n.Latest(n.campaign), fmt.Sprintf("望江小学,%d,2026-12-10 23:59,10\n", number))
			n.Settle()
		}
		n.Clock.Set("2026-12-11T00:00:10+08:00")
		late(1)
		reader := n.Visitor()
		reader.Get(tenth).Is(http.StatusNotFound).Says("main", "error.bulletin_not_yet")
		reader.Get("/c/read/bulletin").Says(".kicker", "bulletin.title_day", "Number", 9)
		late(2)
		reader.Get(tenth).Is(http.StatusNotFound)

		n.Clock.Set("2026-12-11T00:01:00+08:00") // the job has yet to run
		reader.Get(tenth).Says("#turnout", "bulletin.day", "Count", 2)
		late(3)
		reader.Get(tenth).Says("#turnout", "bulletin.day", "Count", 2)
		n.runJobs()
		reader.Get(tenth).Says("#edition", "correction.students", "From", 2, "To", 3)
		n.wantEvents(`"students":2,`)
	})
}

func TestABackdatedFreezePutsNothingInAnEditionsPlace(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
	late := func(now string, number int) {
		n.Clock.Set(now)
		n.History(n.Latest(n.campaign), fmt.Sprintf("望江小学,%d,2026-12-10 12:00,10\n", number))
		n.runJobs()
	}
	late("2026-12-10T13:00:00+08:00", 1)
	late("2026-12-11T00:05:00+08:00", 2)
	n.Change(n.campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-11T00:02"})
	n.runJobs()
	n.Visitor().Get("/c/read/bulletin/2026-12-10").Is(http.StatusNotFound).Says("main", "error.bulletin_held")
	n.Change(n.campaign, campaigns.Form{"publishing": "live", "frozen_at": ""})
	n.runJobs()
	n.Visitor().Get("/c/read/bulletin/2026-12-10?edition=1").Says("#turnout", "bulletin.day", "Count", 2)
}

func TestEventsThatARestoreRepeatsKeepTheirIDs(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
	days, err := n.Webhooks.Register(n.Ctx, access.Operator(), n.campaign.ID, "https://days.example", outbox.DayClosed)
	n.Must(err)
	restored := n.Restored(t)
	n.Clock.Set("2026-12-12T00:02:00+08:00")
	idsOf := func(app *apptest.App) map[string]bool {
		app.Settle()
		app.Must(app.Bulletins.PublishDue(app.Ctx))
		app.Must(app.Webhooks.CloseDays(app.Ctx))
		ids := map[string]bool{}
		for _, hook := range []int64{n.hook, days} {
			deliveries, err := app.DB.Deliveries(app.Ctx, hook, 1)
			app.Must(err)
			for _, delivery := range deliveries.Items {
				ids[delivery.MessageID] = true
			}
		}
		return ids
	}
	if first, again := idsOf(n.App), idsOf(restored); len(first) != 4 || !maps.Equal(first, again) {
		t.Errorf("the events were %v, and after the restore %v", first, again)
	}
}
