package site_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
	"daka/views"
)

// bulletinCity has four schools of one class of 20, and says how many of each checked in from 1 December on.
func bulletinCity(t *testing.T, app *apptest.App, settings campaigns.Form) (*webtest.Site, *model.Campaign) {
	campaign := app.Campaign(settings)
	var roster, history strings.Builder
	for _, school := range []struct {
		name    string
		turnout []int
	}{{"青禾小学", []int{18, 19, 20, 20}}, {"望江小学", []int{10, 10, 17, 20}}, {"云栖小学", []int{9, 9, 9, 0}}, {"落后小学", []int{1, 1, 6, 1}}} {
		for number := 1; number <= 20; number++ {
			fmt.Fprintf(&roster, "%s,三年级1班,%d,欧阳%d\n", school.name, number, number)
			for day, count := range school.turnout {
				if number <= count {
					fmt.Fprintf(&history, "%s,%d,2026-12-0%d 19:00,10\n", school.name, number, day+1)
				}
			}
		}
	}
	app.Consenting(app.Enrol(campaign, roster.String())[0])
	app.History(campaign, history.String())
	app.Settle()
	return webtest.Serve(t, app), campaign
}

const thirdDay = `每日阅读: day 3
Check-ins reach 100

On 3 Dec, 52 students from 4 schools checked in. That is 13 more students than the day before. ` +
	`It was the busiest day of the campaign so far.
The campaign passed 100 check-ins, and now has 129.

The city's goal
The goal is 500 check-ins, and the city has made 129. That is 25% of the way.

Schools
青禾小学 earned the most credits: 200. Next came 望江小学 with 170.
青禾小学 had the highest participation, at 100%. Next came 望江小学 at 85%.
The most improved was 望江小学, whose participation rose by 35 points.

Classes
三年级1班 at 青禾小学 led the classes, with 10 credits per student. Next came 三年级1班 at 望江小学 with 8.5.
The most improved was 三年级1班 at 望江小学, whose participation rose by 35 points.
Every student in 三年级1班 at 青禾小学 checked in.

Schools and classes aren't compared if they are too small for the boards, have fewer than 10 students, ` +
	`or go unnamed on the boards to protect children. Participation is check-ins as a share of all that enrolled students could have made.`

func TestBulletinTellsOneStoryInEveryForm(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site, campaign := bulletinCity(t, app, campaigns.Form{"goal": "checkins", "goal_city": "500", "end": "2026-12-10"})
		admin := site.Administrator()
		check := func() {
			reader := site.Visitor()
			var story struct{ Text string }
			site.Must(json.Unmarshal([]byte(reader.Get("/api/v1/campaigns/read/bulletin/2026-12-03").Body), &story))
			reader.Get("/c/read/bulletin/2026-12-03").Is(http.StatusOK).Hides("<textarea")
			desk := admin.Get(webtest.AdminPath + "/bulletins?period=2026-12-03")
			if copied := desk.Find("#bulletin_text").Text(); story.Text != thirdDay || copied != thirdDay {
				t.Errorf("the JSON says\n%s\nand the page\n%s", story.Text, copied)
			}
			for _, path := range []string{
				"/c/read/bulletin/2026-12-03", "/embed/read/bulletin/2026-12-03", "/c/read/bulletin/2026-12-03/picture.svg",
			} {
				reader.Get(path+"?lang=zh-CN").Is(http.StatusOK).Says("body", "feat.improved_schools", "Who", "望江小学").Hides("落后小学", "云栖小学", "欧")
			}
		}
		check()
		site.Clock.Set("2026-12-11T09:00:00+08:00")
		site.Finalise(campaign)
		site.Must(site.Results.Purge(site.Ctx, access.Operator(), campaign.ID, "read"))
		site.Must(site.Results.FinishPurges(site.Ctx))
		check()
	})
}

func TestBulletinSaysOnlyWhatIsTrueOfTiesFallsRestDaysAndWeeks(t *testing.T) {
	t.Parallel()
	site, _ := bulletinCity(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"excused": "2026-12-02,2026-12-06"})
	reader := site.Visitor()
	reader.Get("/c/read/bulletin/2026-12-01").Omits("bulletin.before_day").Omits("feat.improved_schools").
		Omits("feat.improved_schools_shared").Omits("feat.improved_classes").Omits("feat.improved_classes_shared").Omits("headline.record").
		Omits("bulletin.record").Omits("bulletin.total")
	reader.Get("/c/read/bulletin/2026-12-02").Says("#turnout", "bulletin.day_off", "Count", 39).
		Omits("bulletin.before_day").Omits("feat.keenest_schools").Omits("feat.keenest_schools_shared")
	reader.Get("/c/read/bulletin/2026-12-03").
		Says("#turnout", "bulletin.more", "Count", 14, "Before", webtest.Text("bulletin.before_on", "Days", "1 Dec"))
	reader.Get("/c/read/bulletin/2026-12-04").Says("#turnout", "bulletin.fewer", "Count", 11).
		Says("#schools", "feat.top_schools_shared", "Score", "200")
	reader.Get("/c/read/bulletin/2026-12-05").Says("h1", "headline.none").Hides("小学").Omits("bulletin.fewer")
	reader.Get("/c/read/bulletin/2026-12-06").Says("#turnout", "bulletin.rested")
	reader.Get("/c/read/bulletin/week").
		Says("#turnout", "bulletin.week", "Days", "1 Dec – 6 Dec", "Count", 55, "Schools", webtest.Text("bulletin.school_count", "Count", 4),
			"Checkins", webtest.Text("bulletin.checkin_count", "Count", 170))
	reader.Get("/c/read/bulletin").Says(".kicker", "bulletin.title_day", "Number", 9)
	for _, name := range []string{"2026-12-10", "2026-W50", "2026-11-30", "2026-12", "overall", "soon"} {
		reader.Get("/c/read/bulletin/" + name).Is(http.StatusNotFound)
	}
	reader.Get("/embed/read/bulletin/2026-12-10").Is(http.StatusOK).Says("#board", "error.bulletin_not_yet")
}

func TestBulletinsAndPicturesObeyClassBoardsAndNameNoStudent(t *testing.T) {
	t.Parallel()
	site, campaign := bulletinCity(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"missed_day": "keep"})
	reader := site.Visitor()
	reader.Get(webtest.BoardPath).Shows("table", "欧*1")
	reader.Get(webtest.BoardPath+"/picture.svg").Shows("svg", webtest.Unnamed+" 青禾小学").Hides("欧", "三年级")
	reader.Get("/c/read/boards/classes/overall/picture.svg").Shows("svg", "三年级1班")
	site.Change(campaign, campaigns.Form{"class_boards": "school"})
	for _, path := range []string{
		"/c/read/bulletin/2026-12-03", "/api/v1/campaigns/read/bulletin/2026-12-03", "/c/read/bulletin/2026-12-03/picture.svg",
	} {
		reader.Get(path).Is(http.StatusOK).Hides("三年级").Omits("feat.perfect_classes_day").Omits("feat.perfect_classes_week")
	}
	reader.Get("/c/read/boards/classes/overall/picture.svg").Is(http.StatusNotFound)
}

func TestAFreezeHoldsBulletinsAndTheirEventsBackUntilItEnds(t *testing.T) {
	t.Parallel()
	site, campaign := bulletinCity(t, apptest.Open(t, apptest.Stores{}), nil)
	site.Restart(func(c *services.Config) { c.BulletinTexts = views.StoryTexts })
	hook, err := site.Webhooks.Register(site.Ctx, access.Operator(), campaign.ID, "https://partner.example", outbox.BulletinPublished)
	site.Must(err)
	sent := func(want ...string) {
		t.Helper()
		site.Settle()
		site.Must(site.Bulletins.PublishDue(site.Ctx))
		deliveries, err := site.DB.Deliveries(site.Ctx, hook, 1)
		if site.Must(err); len(deliveries.Items) != len(want) {
			t.Fatalf("%d events were sent, want %d", len(deliveries.Items), len(want))
		}
		for i, delivery := range deliveries.Items {
			if !strings.Contains(delivery.Payload, want[i]) {
				t.Errorf("%s lacks %s", delivery.Payload, want[i])
			}
		}
	}
	site.Change(campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-11T12:00"})
	site.Clock.Set("2026-12-14T08:00:00+08:00")
	title := func(locale *views.Locale, day int) string {
		return locale.T("bulletin.title_day", "Campaign", campaign.Title, "Number", day)
	}
	tenth, english := title(views.Chinese, 10), views.English
	sent(tenth)
	sent(tenth)
	site.Visitor().Get("/c/read/bulletin/2026-12-11").Is(http.StatusNotFound)
	site.Visitor().Get("/c/read/bulletin").Says(".kicker", "bulletin.title_day", "Number", 10)
	site.Change(campaign, campaigns.Form{"publishing": "daily", "frozen_at": ""})
	sent(`"period":"2026-W50"`, title(english, 13), title(english, 12), title(english, 11), title(english, 10))
}

func TestTheBulletinDeskLinksToEachPublicBoardsPicture(t *testing.T) {
	t.Parallel()
	site, _ := bulletinCity(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"student_boards": "off"})
	admin := site.Administrator()
	desk := admin.Get(webtest.AdminPath+"/bulletins").Says("#board-pictures", "board.schools").Hides("/boards/students/")
	for _, link := range desk.Find("#board-pictures a").EachIter() {
		admin.Get(link.AttrOr("href", "")).Is(http.StatusOK).Says("h1", "picture.title")
	}
}

func TestACorrectionOfCreditsIsNeitherASchoolNorACheckin(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site, campaign := bulletinCity(t, app, campaigns.Form{"excused": "2026-12-02"})
		students := site.Enrol(campaign, "旁观小学,三年级1班,1,司马一\n")
		admin := site.Administrator()
		for _, day := range []string{"2026-12-01", "2026-12-02"} {
			admin.Post(webtest.StudentPath(students[len(students)-1])+"/adjust", "day", day, "credits", "5", "reason", "a").Is(http.StatusOK)
		}
		site.Settle()
		type turnout struct{ Students, Schools, Checkins int }
		for period, want := range map[string]turnout{
			"2026-12-01": {Students: 38, Schools: 4, Checkins: 38},
			"2026-12-02": {Students: 39, Schools: 4, Checkins: 39},
			"2026-W49":   {Students: 55, Schools: 4, Checkins: 170},
		} {
			var got turnout
			if site.Must(json.Unmarshal([]byte(site.Visitor().Get("/api/v1/campaigns/read/bulletin/"+period).Body), &got)); got != want {
				t.Errorf("%s has %+v, want %+v", period, got, want)
			}
		}
	})
}
