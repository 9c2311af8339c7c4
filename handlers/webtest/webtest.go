// Package webtest visits the real site over HTTP, as a browser without JavaScript would.
package webtest

import (
	"bytes"
	"crypto/rand"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/labstack/echo/v4"

	"daka/handlers"
	"daka/jobs"
	"daka/services"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
	"daka/views"
)

// Password is that of every account that these helpers create.
const Password = "correct horse battery"

// Site is a running site. No job runs by itself: call Settle.
type Site struct {
	*apptest.App
	Echo *echo.Echo
	URL  string
	t    *testing.T
}

// Serve serves an installation on loopback.
func Serve(t *testing.T, app *apptest.App) *Site {
	t.Helper()
	s := &Site{App: app, t: t}
	s.buildHandlers()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.Echo.ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *Site) buildHandlers() {
	s.t.Helper()
	scheduler, err := jobs.New(s.App.App)
	testenv.Must(s.t, err)
	s.t.Cleanup(func() { testenv.Must(s.t, scheduler.Stop()) })
	s.Echo, err = handlers.New(s.App.App, scheduler, handlers.Config{})
	testenv.Must(s.t, err)
}

// Restart reopens the site on a changed Config, at the same address. Visitors stay signed in.
func (s *Site) Restart(change func(*services.Config)) {
	s.t.Helper()
	s.Reopen(change)
	s.Must(s.Backups.PrepareFolder(s.Ctx))
	s.Settle()
	s.buildHandlers()
}

// Case runs a subtest on this site, whose visitors report to it meanwhile. Cases share the installation, so they can't be parallel.
func (s *Site) Case(name string, test func(t *testing.T)) {
	parent := s.t
	parent.Helper()
	parent.Run(name, func(t *testing.T) {
		s.t, s.T = t, t
		defer func() { s.t, s.T = parent, parent }()
		test(t)
	})
}

// Visitor is one browser, which prefers English.
type Visitor struct {
	*http.Client
	Header http.Header // sent with every request
	site   *Site
}

// Visitor returns a browser without cookies.
func (s *Site) Visitor() *Visitor {
	jar, _ := cookiejar.New(nil)
	return &Visitor{Client: &http.Client{Jar: jar}, Header: http.Header{"Accept-Language": {"en"}}, site: s}
}

// Student returns a browser in which the students are signed in.
func (s *Site) Student(students ...model.Student) *Visitor {
	s.t.Helper()
	visitor := s.Visitor()
	for _, student := range students {
		visitor.Post("/signin", "code", s.Code(student)).Is(http.StatusOK)
	}
	return visitor
}

// Administrator returns a browser in which admin@example.com is signed in.
func (s *Site) Administrator() *Visitor {
	s.t.Helper()
	token, err := s.Accounts.RecoveryToken(s.Ctx, access.Operator(), "admin@example.com")
	s.Must(err)
	visitor := s.Visitor()
	visitor.Post("/admin/link/"+token, "password", Password).Is(http.StatusOK)
	return visitor
}

// Staying returns the same browser, but one that doesn't follow redirects.
func (v *Visitor) Staying() *Visitor {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Visitor{Client: &http.Client{Jar: v.Jar, CheckRedirect: stay}, Header: v.Header, site: v.site}
}

// With returns the same browser, sending one more header.
func (v *Visitor) With(name, value string) *Visitor {
	header := v.Header.Clone()
	header.Set(name, value)
	return &Visitor{Client: v.Client, Header: header, site: v.site}
}

// Get fetches a path.
func (v *Visitor) Get(path string) *Reply {
	v.site.t.Helper()
	return v.Send(http.MethodGet, path, "", nil)
}

// Post sends a form, given as name, value, name, value. It adds a new token, as a page would, unless the fields name one.
func (v *Visitor) Post(path string, fields ...string) *Reply {
	v.site.t.Helper()
	return v.Send(http.MethodPost, path, echo.MIMEApplicationForm, []byte(formOf(fields).Encode()))
}

// Upload is Post for a form with a file in one field.
func (v *Visitor) Upload(path, fileField string, file []byte, fields ...string) *Reply {
	t := v.site.t
	t.Helper()
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name, values := range formOf(fields) {
		for _, value := range values {
			testenv.Must(t, parts.WriteField(name, value))
		}
	}
	part, err := parts.CreateFormFile(fileField, "upload")
	testenv.Must(t, err)
	_, err = part.Write(file)
	testenv.Must(t, err)
	testenv.Must(t, parts.Close())
	return v.Send(http.MethodPost, path, parts.FormDataContentType(), body.Bytes())
}

func formOf(fields []string) url.Values {
	form := url.Values{}
	for i := 0; i+1 < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	if !form.Has(views.TokenField) {
		form.Set(views.TokenField, rand.Text())
	}
	return form
}

// unbroken matches the markup of views.Printed, which would hide a name from a test that looks for it.
var unbroken = regexp.MustCompile(`<span class="unbroken">([^<]*)</span>`)

// Send makes any request. It fails the test on a 500, and on a page with a missing message or a form without its token.
func (v *Visitor) Send(method, path, contentType string, body []byte) *Reply {
	t := v.site.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, v.site.URL+path, bytes.NewReader(body))
	testenv.Must(t, err)
	maps.Copy(request.Header, v.Header)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := v.Do(request)
	testenv.Must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	testenv.Must(t, err)
	content = unbroken.ReplaceAll(content, []byte("$1"))
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(content))
	testenv.Must(t, err)
	reply := &Reply{
		Status: response.StatusCode, Header: response.Header, Address: response.Request.URL.RequestURI(), Body: string(content),
		Document: document, visitor: v,
	}
	if reply.Status == http.StatusInternalServerError || strings.Contains(reply.Body, "⁇") || strings.Contains(reply.Body, "no value&gt;") {
		t.Fatalf("%s %s: status %d, or a broken message, in: %s", method, path, reply.Status, reply.Text("body"))
	}
	if missing := FormsWithoutToken(document); missing != nil {
		t.Errorf("%s has forms without one views.Once: %q", path, missing)
	}
	return reply
}

// FormsWithoutToken lists where those forms post that would be carried out twice if they were sent twice.
func FormsWithoutToken(page *goquery.Document) (actions []string) {
	for _, form := range page.Find(`form[method="post"]`).EachIter() {
		if form.Find(`[name="`+views.TokenField+`"]`).Length() != 1 {
			actions = append(actions, form.AttrOr("action", ""))
		}
	}
	return actions
}
