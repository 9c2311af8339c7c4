package handlers_test

import (
	"cmp"
	"crypto/rand"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/labstack/echo/v4"

	"daka/handlers"
	"daka/handlers/webtest"
	"daka/jobs"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/school/schools"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/views"
)

// routeWalk uses every route rightly. It calls the handlers without a socket, so it also sends what Go's own client and server would stop.
type routeWalk struct {
	*apptest.App
	t       *testing.T
	site    *echo.Echo
	tables  *webtest.Tables
	known   map[string]string // path parameters, alone or after their segment, and the fields that pages showed
	cookies map[string]string
	key     string
	// roleCookie replaces the administrator's on the routes that the role may use.
	mayUse     func(route string) bool
	roleCookie string
}

// walk hands each line of validRequests to try, whose changes it undoes, and then sends it to move on.
func (r *routeWalk) walk(try func(valid draftRequest)) {
	untried := map[string]bool{}
	for _, route := range r.site.Routes() {
		if route.Method != http.MethodHead {
			untried[route.Method+" "+route.Path] = true
		}
	}
	for line := range strings.Lines(validRequests) {
		line, keep := strings.CutPrefix(strings.TrimSpace(line), "+")
		if instant, ok := strings.CutPrefix(line, "AT "); ok {
			r.Clock.Set(instant)
			r.settle()
		} else if line != "" {
			valid := r.parse(line)
			delete(untried, valid.method+" "+valid.route)
			try(valid)
			r.tables.Undo()
			r.succeed(valid, keep)
		}
	}
	if len(untried) > 0 {
		r.t.Errorf("add these routes to validRequests: %v", untried)
	}
}

func newRouteWalk(t *testing.T, app *apptest.App) *routeWalk {
	app.QueueMail()
	campaign := app.Campaign(campaigns.Form{
		"end": "2026-12-12", "joining": "link", "sign_up": "on", "make_ups": "1", "missed_day": "keep", "reading_cap": "60",
	})
	student := app.Enrol(campaign, "一小,1班,A1,张三\n二小,1班,A2,李四")[0]
	app.Enrol(app.Campaign(campaigns.Form{"slug": "other"}), "别处小学,1班,1,王五")
	school, err := access.Operator().School(app.Ctx, app.DB.Queries, access.Teacher, campaign.ID, student.SchoolID)
	app.Must(err)
	joined := model.Student{CampaignID: campaign.ID, SchoolID: school.ID, Class: "2班", Name: "赵六", EncryptedCode: []byte{1}, JoinedAt: 1}
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
		colleague, err := tx.SaveStaff(app.Ctx, "colleague@example.com", "none", true)
		app.Must(err)
		app.Must(tx.AddGrant(app.Ctx, colleague.ID, model.Grant{SchoolID: school.ID, Class: "1班"}))
		teacher, err := tx.SaveStaff(app.Ctx, "class@example.com", "none", false)
		app.Must(err)
		app.Must(tx.AddGrant(app.Ctx, teacher.ID, model.Grant{SchoolID: school.ID, Class: "1班"}))
		editor, err := tx.SaveStaff(app.Ctx, "writer@example.com", "none", false)
		app.Must(err)
		app.Must(tx.AssignRole(app.Ctx, model.RoleAssignment{StaffID: editor.ID, CampaignID: campaign.ID, Role: model.Editor}))
		for _, class := range []string{"2班", "9班"} {
			_, err = tx.AddJoinRequest(app.Ctx, model.JoinRequest{
				CampaignID: campaign.ID, SchoolID: school.ID, Class: class, Name: "新生" + class, Digits: "4826", AskedAt: app.Now().UnixMilli(),
			})
			app.Must(err)
		}
		_, err = tx.AddAdmission(app.Ctx, model.Admission{ChildID: student.ChildID, Digits: "7351"})
		app.Must(err)
		return tx.AddStudents(app.Ctx, []model.Student{joined})
	}))
	webtest.AddGuardedAdministrator(app)
	link, err := app.Accounts.RecoveryToken(app.Ctx, access.Operator(), "admin@example.com")
	app.Must(err)
	run := &routeWalk{App: app, t: t, cookies: map[string]string{}, known: map[string]string{
		":division": "0", ":step": "checkin",
		":slug": "read", ":board": "students", ":period": "overall", ":day": "2026-12-10", ":table": "days", ":file": "order.txt",
		"static/:name": "site.css", "accent/:name": "112233.css", "joined/:student": "4", "staff/:person": "2",
		"team/:person": "3", ":accent": "112233", ":picture": "tree", ":stage": "12", ":guide": "office",
		"settings/:page": "divisions",
		"link/:token":    link,
		":school/:token": schools.JoinToken(app.Keys, school), ":code": app.Code(student), "code": app.Code(student),
	}}
	classLink, err := app.JoinRequests.ClassLink(app.Ctx, access.Operator(), campaign.ID, school.ID, student.Class)
	app.Must(err)
	run.known[":class/:token"] = classLink.Token
	run.key, err = app.Partners.CreateKey(app.Ctx, access.Operator(), campaign.ID, "Invented app")
	app.Must(err)
	teacherLink, err := app.Accounts.TeacherLinkOf(app.Ctx, access.Operator(), campaign.ID, school.ID)
	app.Must(err)
	run.known[":secret"] = teacherLink.Token
	run.site = siteOn(t, app)
	app.Settle()
	run.tables = webtest.NewTables(t, app)
	return run
}

func (r *routeWalk) settle() {
	r.Settle()
	r.tables.Keep()
}

var routeAbbreviations = strings.NewReplacer("~", "/admin/campaigns/:slug", "^", "/c/:slug")

func (r *routeWalk) parse(line string) draftRequest {
	method, rest, _ := strings.Cut(line, " ")
	address, form, _ := strings.Cut(rest, " ")
	route, query, _ := strings.Cut(routeAbbreviations.Replace(address), "?")
	d := draftRequest{
		method: method, route: route, params: map[string]string{}, files: map[string]string{}, fileName: "file",
		header: map[string]string{"Accept-Language": "en", "Authorization": "Bearer " + r.key},
	}
	d.header["Cookie"] = cookieHeader(r.cookies)
	if r.roleCookie != "" && r.mayUse(method+" "+abbreviated(route)) {
		d.header["Cookie"] = r.roleCookie
	}
	r.known[":tag"] = r.Catalog.All()[1].Branding.Cover
	segments := strings.Split(route, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, ":") {
			d.params[segment] = cmp.Or(r.known[segments[i-1]+"/"+segment], r.known[segment], r.firstID(segment))
		}
	}
	if strings.Contains(d.route, "/picks") {
		d.params[":tier"] = r.firstID(":judged")
	}
	if strings.HasSuffix(d.route, "/:request/class") {
		d.params[":request"] = "2" // its class is unknown
	}
	if strings.HasPrefix(form, "{") {
		d.body, form = form, ""
	}
	d.query, d.form = r.values(query, nil), r.values(form, d.files)
	return d
}

// firstID is needed because the ids of rows that were undone aren't given out again.
func (r *routeWalk) firstID(param string) string {
	id, table := "1", map[string]string{
		":hook": "webhook_endpoints", ":delivery": "webhook_deliveries", ":reward": "rewards", ":claim": "claims", ":notice": "notices",
		":grant": "day_grants", ":question": "bank_questions",
		":asker": "teacher_requests",
		":tier":  "tiers", ":draw": "draws", ":link": "reader_links", ":ruling": "rulings",
		":pick": "picks", ":judged": "tiers WHERE measure = 'judges'",
	}[param]
	if table != "" {
		r.Must(r.tables.DB.QueryRowContext(r.Ctx, "SELECT coalesce(min(id), 1) FROM "+table).Scan(&id))
	}
	return id
}

func (r *routeWalk) values(encoded string, files map[string]string) map[string]string {
	parsed, err := url.ParseQuery(encoded)
	r.Must(err)
	values := map[string]string{}
	for name := range parsed {
		switch value := parsed.Get(name); {
		case value == "?":
			values[name] = r.known[name]
		case value == "#":
			values[name] = webtest.AuthenticatorCode(r.App)
		case strings.HasPrefix(value, "@"):
			files[name] = webtest.ValidFile(value[1:])
		default:
			values[name] = value
		}
	}
	return values
}

func (r *routeWalk) send(d draftRequest) *httptest.ResponseRecorder {
	segments := strings.Split(d.route, "/")
	for i, segment := range segments {
		if value, ok := d.params[segment]; ok {
			segments[i] = url.PathEscape(value)
		}
	}
	if _, named := d.form[views.TokenField]; !named {
		d.form = withValue(d.form, rand.Text(), views.TokenField) // each sending is a new form, as from a page just opened
	}
	contentType, body := d.content()
	address := strings.Join(segments, "/") + "?" + encodedValues(d.query)
	request := httptest.NewRequestWithContext(r.Ctx, d.method, address, strings.NewReader(body))
	request.Header.Set("Content-Type", contentType)
	for name, value := range d.header {
		request.Header.Set(name, value)
	}
	request.Host, request.ContentLength = cmp.Or(d.header["Host"], request.Host), cmp.Or(d.length, request.ContentLength)
	if strings.HasPrefix(d.route, "/api/") {
		r.Clock.Advance(time.Second) // which keeps within the rate limit
	}
	reply := httptest.NewRecorder()
	cmp.Or(d.server, r.site).ServeHTTP(reply, request)
	return reply
}

var leadToSignIn = []string{"/admin/signout", "/admin/forgot", "/r/:token", "/wechat/back", "/wechat/signin", "/admin/signin/wechat"}

func (d draftRequest) refusedBy(reply *httptest.ResponseRecorder) bool {
	return reply.Code >= http.StatusBadRequest ||
		path.Base(reply.Header().Get("Location")) == "signin" && !slices.Contains(leadToSignIn, d.route)
}

func (r *routeWalk) succeed(valid draftRequest, keep bool) {
	reply := r.send(valid)
	page := r.read(reply)
	if valid.refusedBy(reply) {
		text := strings.Join(strings.Fields(page.Find(".error, .problems, [role=alert], h1").Text()), " ")
		r.t.Errorf("%s %s isn't valid: %d %.300s", valid.method, valid.route, reply.Code, text)
	}
	if missing := webtest.FormsWithoutToken(page); missing != nil {
		r.t.Errorf("%s %s has forms without one views.Once: %q", valid.method, valid.route, missing)
	}
	r.learn(page)
	if !keep {
		r.tables.Undo()
		return
	}
	r.takeCookies(r.cookies, reply)
	r.settle()
}

func (r *routeWalk) read(reply *httptest.ResponseRecorder) *goquery.Document {
	page, err := goquery.NewDocumentFromReader(strings.NewReader(reply.Body.String()))
	r.Must(err)
	return page
}

func (r *routeWalk) takeCookies(jar map[string]string, reply *httptest.ResponseRecorder) {
	for _, line := range reply.Header().Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		r.Must(err)
		jar[cookie.Name] = cookie.Value
	}
}

func cookieHeader(jar map[string]string) (header string) {
	for name, value := range jar {
		header += name + "=" + value + "; "
	}
	return header
}

var addressWithToken = regexp.MustCompile(`/(certificates|r)/([\w-]{26,})`)

func (r *routeWalk) learn(page *goquery.Document) {
	for _, field := range page.Find("input[type=hidden], #approve-ticked input").EachIter() {
		r.known[field.AttrOr("name", "")] = field.AttrOr("value", "")
	}
	markup, _ := page.Html()
	if match := addressWithToken.FindStringSubmatch(markup); match != nil {
		r.known[match[1]+"/:token"] = match[2]
	}
}

func siteOn(t *testing.T, app *apptest.App) *echo.Echo {
	scheduler, err := jobs.New(app.App)
	app.Must(err)
	t.Cleanup(func() { app.Must(scheduler.Stop()) })
	_, proxy, _ := net.ParseCIDR("192.0.2.0/24") // where httptest says that requests come from
	site, err := handlers.New(app.App, scheduler, handlers.Config{TrustedProxies: []*net.IPNet{proxy}})
	app.Must(err)
	return site
}
