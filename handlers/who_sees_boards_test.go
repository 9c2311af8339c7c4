package handlers_test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

var audienceFields = map[rankings.Kind]string{
	rankings.Students: "student_boards", rankings.Classes: "class_boards", rankings.Schools: "school_boards",
	rankings.PerStudent: "per_student_boards", rankings.Participation: "participation_boards", rankings.Districts: "district_boards",
}

func everyBoard(audience model.Audience) campaigns.Form {
	form := campaigns.Form{}
	for _, kind := range rankings.Kinds() {
		form[audienceFields[kind]] = string(audience)
	}
	return form
}

// rivalCity has one child, whose school is in 东区, and two rival schools. Two of them can have the same totals, and the same
// figures for the child, their class and their school, and yet differ in every rank.
type rivalCity struct {
	*webtest.Site
	campaign *model.Campaign
	child    model.Student
	readers  map[string]*webtest.Visitor
	routes   []string
	token    string // of the child's certificate, once the results are final
}

func newRivalCity(t *testing.T, rivalsAhead bool) *rivalCity {
	app := apptest.Open(t, apptest.Stores{})
	c := &rivalCity{Site: webtest.Serve(t, app), campaign: app.Campaign(campaigns.Form{
		"start": "2026-12-09", "end": "2026-12-10", "missed_day": "keep", "min_enrolment": "10", "divisions": "低年级=1-3",
	})}
	var roster, history string
	classes := []string{"一小,一年级1班", "一小,一年级2班", "二小,一年级1班", "三小,一年级1班"}
	checkins, credits := []int{4, 4, 3, 3}, []int{20, 10, 10, 10}
	if rivalsAhead {
		checkins, credits = []int{4, 4, 5, 1}, []int{20, 30, 90, 10}
	}
	for i, class := range classes {
		roster += webtest.RosterRows(class, 10*i+1, 10)
		school, _, _ := strings.Cut(class, ",")
		for seat := range checkins[i] {
			history += fmt.Sprintf("%s,%d,2026-12-09 08:00,%d\n", school, 10*i+seat+1, credits[i])
		}
	}
	students := app.Enrol(c.campaign, roster)
	app.District(c.campaign, students[0].SchoolID, "东区")
	app.District(c.campaign, students[20].SchoolID, "西区")
	app.History(c.campaign, history)
	c.child = app.Consenting(students[0])
	key, err := app.Partners.CreateKey(app.Ctx, access.Operator(), c.campaign.ID, "Invented app")
	app.Must(err)
	c.readers = map[string]*webtest.Visitor{
		"a stranger": c.Visitor(), "a partner": c.Visitor().With("Authorization", "Bearer "+key), "the family": c.Student(c.child),
	}
	for _, route := range siteOn(t, app).Routes() {
		if route.Method == http.MethodGet && !strings.HasPrefix(route.Path, "/admin") && !strings.HasPrefix(route.Path, "/static") {
			c.routes = append(c.routes, route.Path)
		}
	}
	app.Settle()
	return c
}

// finish gives an award on every board to all who scored, and makes the results final.
func (c *rivalCity) finish() {
	c.Clock.Advance(24 * time.Hour)
	c.Settle()
	for _, kind := range rankings.Kinds() {
		tier := map[string]string{"title": "金奖", "board": string(kind), "measure": "score", "bound": "1"}
		c.Must(c.Results.AddTier(c.Ctx, access.Operator(), c.campaign.ID, tier))
	}
	c.Finalise(c.campaign)
	c.Settle()
	own, err := c.Results.OwnCertificates(c.Ctx, c.Latest(c.campaign), c.child)
	c.Must(err)
	c.token = own[0].Token
}

// addresses fills a route's parameters with each value that could lead to a rank.
func (c *rivalCity) addresses(route string) []string {
	values := map[string][]string{
		":slug": {"read"}, ":period": {"overall", "2026-12-09"}, ":day": {"2026-12-09"}, ":file": {"candidates.txt"},
	}
	for _, kind := range rankings.Kinds() {
		values[":board"] = append(values[":board"], string(kind))
	}
	addresses := []string{route}
	for segment := range strings.SplitSeq(route, "/") {
		if !strings.HasPrefix(segment, ":") {
			continue
		}
		choices, known := values[segment]
		if !known {
			choices = []string{"1"}
		}
		var filled []string
		for _, address := range addresses {
			for _, value := range choices {
				filled = append(filled, strings.Replace(address, segment, value, 1))
			}
		}
		addresses = filled
	}
	return addresses
}

// everyOption suits all routes, since each ignores the options that it doesn't know.
const everyOption = "?tabs=1&certificate=1&url=/c/read/boards/students/overall"

// walk returns what each reader gets from each route outside the back office, by reader and address.
func (c *rivalCity) walk(readers ...string) map[string]*webtest.Reply {
	replies := map[string]*webtest.Reply{}
	for _, name := range readers {
		reader := c.readers[name].Staying()
		for _, route := range c.routes {
			if name == "a partner" && !strings.HasPrefix(route, "/api/") {
				continue
			}
			for _, address := range c.addresses(route) {
				replies[name+" "+address] = reader.Get(address + everyOption)
			}
		}
		replies[name+" the child's rank"] = reader.Get("/api/v1/campaigns/read/students/rank?school=一小&student_no=1")
		replies[name+" a certificate's check"] = reader.Get("/c/read/certificates/" + c.token)
	}
	return replies
}

// told returns what a reply tells, without what is random in each installation.
func (c *rivalCity) told(reply *webtest.Reply) string {
	text := reply.Body
	if !strings.Contains(reply.Header.Get("Content-Type"), "json") {
		text = reply.Text("body")
	}
	return fmt.Sprint(reply.Status, " ", strings.NewReplacer(c.URL, "", c.Code(c.child), "").Replace(ownSecrets.ReplaceAllString(text, "")))
}

// ownSecrets matches a certificate's serial number and a class's link, which differ between installations.
var ownSecrets = regexp.MustCompile(`\w{4}-\w{4}-\w{4}|/class/\d+/\w+`)

// differences lists where readers can tell two cities apart.
func differences(a, b *rivalCity, readers ...string) map[string]string {
	differing, others := map[string]string{}, b.walk(readers...)
	for name, reply := range a.walk(readers...) {
		if one, other := a.told(reply), b.told(others[name]); one != other {
			differing[name] = one + "\n" + other
		}
	}
	return differing
}

// If nothing tells two cities apart whose ranks all differ, then nothing gives a rank, a gap or a rival's score away.
func TestNoRouteGivesAwayABoardThatIsNotPublic(t *testing.T) {
	t.Parallel()
	ahead, behind := newRivalCity(t, false), newRivalCity(t, true)
	all := slices.Sorted(maps.Keys(ahead.readers))
	compare := func(audience model.Audience, readers ...string) map[string]string {
		ahead.Change(ahead.campaign, everyBoard(audience))
		behind.Change(behind.campaign, everyBoard(audience))
		return differences(ahead, behind, readers...)
	}
	check := func(stage string, telling ...string) {
		differing := compare(model.BoardPublic, all...) // which also fills the caches
		for _, name := range telling {
			if differing[name] == "" {
				t.Errorf("%s, the walk sees no rank that %s gets", stage, name)
			}
		}
		for name, texts := range compare(model.BoardInSchool, "a stranger", "a partner") {
			t.Errorf("%s, %s tells of boards that are within the school:\n%s", stage, name, texts)
		}
		for name, texts := range compare(model.BoardOff, all...) {
			t.Errorf("%s, %s tells of boards that are off:\n%s", stage, name, texts)
		}
	}
	check("while it runs", "a stranger /c/read", "a stranger /c/read/schools/1", "a stranger /c/read/bulletin",
		"the family /c/read/me", "the family /api/v1/campaigns/read/me/rank", "a partner the child's rank")
	ahead.finish()
	behind.finish()
	check("with final results", "a stranger /c/read/results", "a stranger a certificate's check",
		"the family /c/read/me/certificate", "the family /c/read/me/keepsake.svg")
}

func TestNoStaffPageRanksAChildWhileTheStudentsBoardIsOff(t *testing.T) {
	t.Parallel()
	ahead, behind := newRivalCity(t, false), newRivalCity(t, true)
	for _, c := range []*rivalCity{ahead, behind} {
		c.finish()
		c.Administrator().Get(webtest.AdminPath+"/statistics/arrivals?day=2026-12-09").Says("thead", "th.statistics_arrival")
		c.Change(c.campaign, everyBoard(model.BoardOff))
		c.Administrator().Get(webtest.AdminPath+"/statistics/arrivals?day=2026-12-09").Shows("tbody", c.child.Name).Hides(`<th scope="row"`)
		c.readers["the teacher"] = c.Staff("teacher@example.com", 1, "一年级1班")
	}
	for _, page := range []string{
		"/classes", "/students", "/students/1", "/schools/1/class-days?class=一年级1班", "/results", "/results/certificates",
	} {
		read := func(c *rivalCity) string {
			return c.told(c.readers["the teacher"].Get(webtest.AdminPath + page).Is(http.StatusOK))
		}
		if one, other := read(ahead), read(behind); one != other {
			t.Errorf("%s tells where the child stands:\n%s\n%s", page, one, other)
		}
	}
}

func TestEachBoardIsHiddenAloneAndNothingLinksToIt(t *testing.T) {
	t.Parallel()
	c := newRivalCity(t, true)
	c.finish()
	for _, kind := range rankings.Kinds() {
		c.Case(string(kind), func(*testing.T) {
			form := everyBoard(model.BoardPublic)
			form[audienceFields[kind]] = string(model.BoardOff)
			c.Change(c.campaign, form)
			for _, other := range rankings.Kinds() {
				status := http.StatusOK
				if other == kind {
					status = http.StatusNotFound
				}
				for _, address := range append(everywhere(string(other)+"/overall"), "/oembed?url=/embed/read/"+string(other)+"/day") {
					c.Visitor().Get(address).Is(status)
				}
			}
			for _, reply := range c.walk("the family") {
				if reply.Status == http.StatusOK {
					reply.Hides(`href="/c/read/boards/`+string(kind)+"/", `href="/embed/read/`+string(kind)+"/")
				}
			}
			c.Administrator().Get("/admin/campaigns/read/embed").Is(http.StatusOK).Hides(`value="` + string(kind) + `"`)
		})
	}
	c.Change(c.campaign, everyBoard(model.BoardOff))
	c.Administrator().Get("/admin/campaigns/read/embed").Is(http.StatusOK).Says("main", "embed.no_public_board")
}

func TestWithinTheSchoolPeopleSeeOnlyTheirOwnPart(t *testing.T) {
	t.Parallel()
	c := newRivalCity(t, true)
	c.finish()
	c.Change(c.campaign, everyBoard(model.BoardInSchool))
	family := c.readers["the family"]
	for _, reply := range c.walk("the family") {
		reply.Hides("二小", "三小", "西区")
	}
	for board, rank := range map[string]int{
		"students": 10, "classes": 2, "schools": 2, "per-student": 2, "participation": 2, "districts": 2,
	} {
		page := family.Get("/c/read/boards/"+board+"/overall?district=西区").Says("#own", "board.own", "Rank", rank)
		page.HasHeader("Cache-Control", "private, no-store")
		if board != "classes" {
			page.Hides("<table")
		}
	}
	family.Get(webtest.MePath+"/data").Says("main", "consent.board_withheld")
	family.Get("/api/v1/campaigns/read/me/rank").Shows("body", `"rank":10`)
	family.Get(webtest.MePath+"/certificate").Says("main", "certificate.winner_record", "Rank", 10)
	c.Visitor().Get("/c/read/certificates/"+c.token).Shows("main", "金奖").Says("main", "certificate.winner_record_unranked")
	c.readers["a partner"].Get("/api/v1/campaigns/read/students/rank?school=一小&student_no=1").
		Shows("body", `{"rank":null,"score":20,"total":0,"period":"overall","neighbours":[]}`)

	const standing = "/admin/campaigns/read/schools/1/class-board"
	teacher := c.Staff("teacher@example.com", 1, "一年级1班")
	c.Change(c.campaign, campaigns.Form{"class_boards": "off", "student_boards": "off", "school_boards": "off"})
	teacher.Get(standing).Says(`[data-board="participation"]`, "board.own", "Rank", 2).Shows(`[data-board="districts"]`, "东区").
		Hides("<table", "二小", `data-board="schools"`)
	teacher.Get("/admin/campaigns/read/results/certificates").Shows("main", "金奖").Omits("certificate.winner_record")
	teacher.Get("/admin/campaigns/read/results/winners").Shows("body", "students,金奖,10,20")
}

func TestADrawOnABoardThatIsNotPublicKeepsItsFilesForStaff(t *testing.T) {
	t.Parallel()
	c := newRivalCity(t, false)
	c.Clock.Advance(24 * time.Hour)
	c.Settle()
	const closing, file = "/admin/campaigns/read/results", "/results/draws/1/candidates.txt"
	admin := c.Administrator()
	admin.Get(closing).Submit("#announce", "appeal_until", "2026-12-11").Submit("#tier", "title", "金奖", "bound", "2").
		Submit(`#tiers form:has([value="lots"])`).Submit("#draw", "source", "虚构指数", "known_at", "2026-12-12T15:00")
	list := c.Visitor().Get("/c/read" + file).Is(http.StatusOK).Body
	c.Change(c.campaign, campaigns.Form{"school_boards": "off"})
	c.Visitor().Get("/c/read" + file).Is(http.StatusOK)

	c.Change(c.campaign, campaigns.Form{"student_boards": "school"})
	c.Visitor().Get("/c/read" + file).Is(http.StatusNotFound)
	c.Visitor().Get("/c/read/results").Says("#draws", "draw.unlisted").Hides(file, "金奖")
	if kept := admin.Get(admin.Get(closing).Link("#draws a")).Is(http.StatusOK).Body; kept != list {
		t.Errorf("staff get %q, want %q", kept, list)
	}
}
