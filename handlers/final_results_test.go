package handlers_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// plausibleValues fills a form's empty fields, so that it gets past its own checks and reaches the one for final results.
var plausibleValues = map[string]string{
	"reason": "a", "credits": "5", "day": "2026-12-09", "from": "2026-12-01", "to": "2026-12-10", "name": "新同学", "class": "2班",
	"enrolment": "30", "district": "西区", "new_name": "新区", "q": "张", "pasted": "school,class,student_no,name\n一小,1班,A9,新同学",
}

// finalWalk follows every link and sends every form of a campaign's staff pages, and undoes what each form changes.
type finalWalk struct {
	t       *testing.T
	admin   *webtest.Visitor
	tables  *webtest.Tables
	refusal string // what a page says when final results refuse a request
	seen    map[string]bool
	sent    int
}

func TestNoStaffPageOffersWhatFinalResultsRefuse(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.QueueMail()
	campaign := app.Campaign(campaigns.Form{"end": "2026-12-12", "joining": "link"})
	students := app.Enrol(campaign, "一小,1班,A1,张三\n一小,1班,A2,张四\n一小,2班,A3,王五\n二小,1班,A4,赵六")
	app.District(campaign, students[0].SchoolID, "东区")
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
		joined := model.Student{CampaignID: campaign.ID, SchoolID: students[0].SchoolID, Class: "2班", Name: "报名生", JoinedAt: 1}
		joined.EncryptedCode = []byte{1}
		return tx.AddStudents(app.Ctx, []model.Student{joined})
	}))
	tier := map[string]string{"title": "一等奖", "board": "students", "measure": "rank", "bound": "1"}
	app.Must(app.Results.AddTier(app.Ctx, access.Operator(), campaign.ID, tier))
	app.History(campaign, "一小,A1,2026-12-10 08:00,10")
	app.Clock.Set("2026-12-13T12:00:00+08:00")
	admin := webtest.Serve(t, app).Administrator()
	earlier := admin.Get(webtest.AdminPath + "/students/1")
	app.Finalise(campaign)
	app.Settle()

	refused := earlier.Submit("#adjust", "day", "2026-12-09", "credits", "5", "reason", "a").Is(http.StatusConflict)
	w := &finalWalk{t: t, admin: admin, tables: webtest.NewTables(t, app), refusal: refused.Text("[role=alert]"), seen: map[string]bool{}}
	if w.refusal == "" || refused.Text("#corrections [data-final]") == "" {
		t.Fatalf("the student's page doesn't say why corrections are gone: %s", refused.Text("main"))
	}
	w.tables.Keep()
	w.explore(admin.Get(webtest.AdminPath))
	// Pages that nothing links to any more can still be bookmarked.
	parameters := strings.NewReplacer(":slug", "read", ":day", "2026-12-10", ":page", "credits")
	for _, route := range siteOn(t, app).Routes() {
		address := regexp.MustCompile(`:\w+`).ReplaceAllString(parameters.Replace(route.Path), "1")
		if route.Method == http.MethodGet && strings.HasPrefix(address, webtest.AdminPath) {
			w.explore(admin.Get(address))
			if strings.HasSuffix(address, "/merge") {
				w.explore(admin.Get(address + "?into=2"))
			}
		}
	}
	if w.sent < 20 {
		t.Errorf("the walk sent only %d forms", w.sent)
	}
}

var idsInPath = regexp.MustCompile(`\d+`)

// isNew reports whether a request is one of the campaign's, and the first of its kind.
func (w *finalWalk) isNew(method, address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Path, webtest.AdminPath) || parsed.Query().Has("lang") {
		return false
	}
	kind := fmt.Sprint(method, " ", idsInPath.ReplaceAllString(parsed.Path, "N"), slices.Sorted(maps.Keys(parsed.Query())))
	seen := w.seen[kind]
	w.seen[kind] = true
	return !seen
}

func (w *finalWalk) explore(page *webtest.Reply) {
	for i, form := range page.Find("form").EachIter() {
		action := cmp.Or(form.AttrOr("action", ""), page.Address)
		if form.AttrOr("method", "get") == "get" {
			query := url.Values{}
			for fields := typedFields(form); len(fields) > 0; fields = fields[2:] {
				query.Set(fields[0], fields[1])
			}
			w.follow(page, action+"?"+query.Encode())
		} else if w.isNew(http.MethodPost+" from "+idsInPath.ReplaceAllString(strings.Split(page.Address, "?")[0], "N"), action) {
			form.SetAttr("data-walk", fmt.Sprint(i))
			reply := page.Submit(fmt.Sprintf(`[data-walk="%d"]`, i), typedFields(form)...)
			w.sent++
			w.check(page, "the form for "+action, reply)
			if len(w.tables.Undo()) == 0 || reply.Address == action { // a preview, which has forms of its own
				w.explore(reply)
			}
		}
	}
	for _, link := range page.Find("a[href]").EachIter() {
		w.follow(page, link.AttrOr("href", ""))
	}
}

func (w *finalWalk) follow(page *webtest.Reply, address string) {
	if w.isNew(http.MethodGet, address) {
		reply := w.admin.Get(address)
		w.check(page, "the way to "+address, reply)
		w.explore(reply)
	}
}

func (w *finalWalk) check(page *webtest.Reply, offer string, reply *webtest.Reply) {
	if reply.Status >= http.StatusBadRequest && strings.Contains(reply.Text("body"), w.refusal) {
		w.t.Errorf("%s offers %s, which final results refuse", page.Address, offer)
	}
}

// typedFields returns names and values for the fields that a person would fill in.
func typedFields(form *goquery.Selection) (fields []string) {
	for _, field := range form.Find("input[name]:not([type=hidden]), textarea[name], select[name]").EachIter() {
		name := field.AttrOr("name", "")
		switch {
		case field.Is("select"):
			fields = append(fields, name, field.Find("option").Last().AttrOr("value", ""))
		case field.Is("[type=checkbox], [type=radio], [type=file]"):
		case plausibleValues[name] != "":
			fields = append(fields, name, plausibleValues[name])
		}
	}
	return fields
}
