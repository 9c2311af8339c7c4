package handlers_test

import (
	"cmp"
	"fmt"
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
	"daka/jobs"
	"daka/services/access"
	"daka/services/apptest"
	"daka/services/campaigns"
	"daka/services/schools"
	"daka/services/store"
)

// badInputRun calls the handlers without a socket, so it also sends what Go's own client and server would stop.
type badInputRun struct {
	*apptest.App
	t       *testing.T
	site    *echo.Echo
	tables  *keptTables
	known   map[string]string // path parameters, alone or after their segment, and the fields that pages showed
	cookies map[string]string
	key     string
	sent    int
}

func TestBadInputOnEveryRoute(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		t.Parallel()
		run, untried := newBadInputRun(t, app), map[string]bool{}
		for _, route := range run.site.Routes() {
			if route.Method != http.MethodHead {
				untried[route.Method+" "+route.Path] = true
			}
		}
		for line := range strings.Lines(validRequests) {
			line, keep := strings.CutPrefix(strings.TrimSpace(line), "+")
			if instant, ok := strings.CutPrefix(line, "AT "); ok {
				app.Clock.Set(instant)
				run.settle()
			} else if line != "" {
				valid := run.parse(line)
				delete(untried, valid.method+" "+valid.route)
				run.try(valid, keep)
			}
		}
		if len(untried) > 0 {
			t.Errorf("add these routes to validRequests: %v", untried)
		}
		t.Logf("%d requests", run.sent)
	})
}

func newBadInputRun(t *testing.T, app *apptest.App) *badInputRun {
	campaign := app.Campaign(campaigns.Form{"end": "2026-12-12", "joining": "link", "make_ups": "1", "missed_day": "keep"})
	student := app.Enrol(campaign, "一小,1班,A1,张三\n二小,1班,A2,李四")[0]
	app.Enrol(app.Campaign(campaigns.Form{"slug": "other"}), "别处小学,1班,1,王五")
	school, err := access.Operator().School(app.Ctx, app.DB.Queries, access.Teacher, campaign.ID, student.SchoolID)
	app.Must(err)
	joined := store.Student{CampaignID: campaign.ID, SchoolID: school.ID, Class: "2班", Name: "赵六", SealedCode: []byte{1}, JoinedAt: 1}
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
		colleague, err := tx.SaveStaff(app.Ctx, "colleague@example.com", "none", true)
		app.Must(err)
		app.Must(tx.AddGrant(app.Ctx, colleague.ID, store.Grant{SchoolID: school.ID, Class: "1班"}))
		return tx.AddStudents(app.Ctx, []store.Student{joined})
	}))
	link, err := app.Accounts.RecoveryToken(app.Ctx, access.Operator(), "admin@example.com")
	app.Must(err)
	run := &badInputRun{App: app, t: t, cookies: map[string]string{}, known: map[string]string{
		":slug": "read", ":board": "students", ":period": "overall", ":day": "2026-12-10", ":table": "days", ":file": "order.txt",
		"static/:name": "site.css", "accent/:name": "112233.css", "joined/:student": "4", "link/:token": link,
		":school/:token": schools.JoinToken(app.Keys, school), ":code": app.Code(student), "code": app.Code(student),
	}}
	run.key, err = app.Partners.CreateKey(app.Ctx, access.Operator(), campaign.ID, "Invented app")
	app.Must(err)
	scheduler, err := jobs.New(app.App)
	app.Must(err)
	t.Cleanup(func() { app.Must(scheduler.Stop()) })
	_, proxy, _ := net.ParseCIDR("192.0.2.0/24") // where httptest says that requests come from
	run.site, err = handlers.New(app.App, scheduler, handlers.Config{TrustedProxies: []*net.IPNet{proxy}})
	app.Must(err)
	app.Settle()
	run.tables = newKeptTables(t, app)
	return run
}

func (r *badInputRun) settle() {
	r.Settle()
	r.tables.keep()
}

var routeAbbreviations = strings.NewReplacer("~", "/admin/campaigns/:slug", "^", "/c/:slug")

func (r *badInputRun) parse(line string) draftRequest {
	method, rest, _ := strings.Cut(line, " ")
	address, form, _ := strings.Cut(rest, " ")
	route, query, _ := strings.Cut(routeAbbreviations.Replace(address), "?")
	d := draftRequest{
		method: method, route: route, params: map[string]string{}, files: map[string]string{}, fileName: "file",
		header: map[string]string{"Accept-Language": "en", "Authorization": "Bearer " + r.key},
	}
	for name, value := range r.cookies {
		d.header["Cookie"] += name + "=" + value + "; "
	}
	segments := strings.Split(route, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, ":") {
			d.params[segment] = cmp.Or(r.known[segments[i-1]+"/"+segment], r.known[segment], r.firstID(segment))
		}
	}
	if strings.HasPrefix(form, "{") {
		d.body, form = form, ""
	}
	d.query, d.form = r.values(query, nil), r.values(form, d.files)
	return d
}

// firstID is needed because the ids of rows that were undone aren't given out again.
func (r *badInputRun) firstID(param string) string {
	id, table := "1", map[string]string{
		":hook": "webhook_endpoints", ":delivery": "webhook_deliveries", ":reward": "rewards", ":claim": "claims",
		":tier": "tiers", ":draw": "draws",
	}[param]
	if table != "" {
		r.Must(r.tables.db.QueryRowContext(r.Ctx, "SELECT coalesce(min(id), 1) FROM "+table).Scan(&id))
	}
	return id
}

func (r *badInputRun) values(encoded string, files map[string]string) map[string]string {
	parsed, err := url.ParseQuery(encoded)
	r.Must(err)
	values := map[string]string{}
	for name := range parsed {
		switch value := parsed.Get(name); {
		case value == "?":
			values[name] = r.known[name]
		case strings.HasPrefix(value, "@"):
			files[name] = validFile(value[1:])
		default:
			values[name] = value
		}
	}
	return values
}

func (r *badInputRun) send(d draftRequest) *httptest.ResponseRecorder {
	segments := strings.Split(d.route, "/")
	for i, segment := range segments {
		if value, ok := d.params[segment]; ok {
			segments[i] = url.PathEscape(value)
		}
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
	r.site.ServeHTTP(reply, request)
	r.sent++
	return reply
}

func (d draftRequest) refusedBy(reply *httptest.ResponseRecorder) bool {
	return reply.Code >= http.StatusBadRequest || path.Base(reply.Header().Get("Location")) == "signin" && d.route != "/admin/signout"
}

// try sends every variant of a valid request, each to the same rows, and then the request itself.
func (r *badInputRun) try(valid draftRequest, keep bool) {
	for _, variant := range valid.variants() {
		reply := r.send(variant)
		if fault := r.faultOf(variant, reply); fault != "" {
			r.t.Errorf("%s %s with %s: %s (%d)", valid.method, valid.route, variant.flaw, fault, reply.Code)
		}
	}
	r.tables.undo()
	reply := r.send(valid)
	page, err := goquery.NewDocumentFromReader(strings.NewReader(reply.Body.String()))
	r.Must(err)
	if valid.refusedBy(reply) {
		text := strings.Join(strings.Fields(page.Find(".error, .problems, [role=alert], h1").Text()), " ")
		r.t.Errorf("%s %s isn't valid: %d %.300s", valid.method, valid.route, reply.Code, text)
	}
	r.learn(page)
	if !keep {
		r.tables.undo()
		return
	}
	for _, line := range reply.Header().Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		r.Must(err)
		r.cookies[cookie.Name] = cookie.Value
	}
	r.settle()
}

var certificateAddress = regexp.MustCompile(`/certificates/([A-Z2-7]{26})`)

func (r *badInputRun) learn(page *goquery.Document) {
	for _, field := range page.Find("input[type=hidden]").EachIter() {
		r.known[field.AttrOr("name", "")] = field.AttrOr("value", "")
	}
	markup, _ := page.Html()
	if match := certificateAddress.FindStringSubmatch(markup); match != nil {
		r.known["certificates/:token"] = match[1]
	}
}

func (r *badInputRun) faultOf(variant draftRequest, reply *httptest.ResponseRecorder) string {
	var stored []string
	// The reads that write are exports, which are audited.
	if variant.method == http.MethodPost || strings.HasPrefix(variant.route, "/s/") || auditedRead.MatchString(variant.route) {
		stored = r.tables.undo()
	}
	body := reply.Body.String()
	stored = slices.DeleteFunc(stored, func(table string) bool {
		// An upload waits, encrypted, while its page asks for the encoding or the columns.
		return table == "throttles" || table == "roster_uploads" && strings.Contains(body, `name="ticket"`)
	})
	switch refused := variant.refusedBy(reply); {
	case reply.Code >= http.StatusInternalServerError:
		return "the server failed"
	case strings.Contains(body, "⁇") || strings.Contains(body, "no value&gt;"):
		return "a message is broken"
	case variant.mustFail && !refused:
		return "it was accepted"
	case refused && len(stored) > 0:
		return fmt.Sprint("it was refused, but changed ", stored)
	default:
		return ""
	}
}

var auditedRead = regexp.MustCompile(`/export|/slips|/winners|/certificates$`)
