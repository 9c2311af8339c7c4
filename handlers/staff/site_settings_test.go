package staff_test

import (
	"bytes"
	"html"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/testkit/apptest"
)

func TestSiteSettingsReachCachedPages(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site := webtest.Serve(t, app)
		site.Campaign(nil)
		reader, admin := site.Visitor(), site.Administrator()
		reader.Get("/c/read/rules").Says(".strip", "site.name")

		var logo bytes.Buffer
		site.Must(png.Encode(&logo, image.NewGray(image.Rect(0, 0, 8, 8))))
		admin.Upload("/admin/site", "site_logo", []byte(`<svg onload="alert(1)"/>`)).
			Is(http.StatusBadRequest).Says("#site_logo-error", "error.not_a_picture")
		var strip bytes.Buffer
		site.Must(png.Encode(&strip, image.NewGray(image.Rect(0, 0, 30_001, 1))))
		admin.Upload("/admin/site", "site_logo", strip.Bytes()).
			Is(http.StatusBadRequest).Says("#site_logo-error", "error.picture_dimensions", "Height", 1, "Max", 52)
		admin.Upload("/admin/site", "site_logo", logo.Bytes()).Submit("#site", "site_name", "<b>晚报</b>", "site_contact", "desk@example.com",
			"site_icp", "某ICP备00000000号", "site_police", "某公网安备00000000000000号", "site_privacy", "Kept for 90 days.")

		page := reader.Get("/c/read/rules").Hides("<b>晚报").Shows("footer", "desk@example.com", "某ICP备", "某公网安备")
		reader.Get(page.Find(".strip img").AttrOr("src", "/none")).IsPicture(8, 8)
		reader.Get("/privacy").Shows("main", "Kept for 90 days.")
		admin.Get("/admin/site").Submit("#site", "site_remove_logo", "on")
		reader.Get("/logo").Is(http.StatusNotFound)
	})
}

func TestVerificationFilesAreServedAsPlainText(t *testing.T) {
	t.Parallel()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	reader, form := site.Visitor(), site.Administrator().Get("/admin/site")
	form.Submit("#root-file", "root_file_name", "../x.txt").Is(http.StatusBadRequest).Says("#root_file_name-error", "error.bad_root_file")
	listed := form.Submit("#root-file", "root_file_name", "MP_verify_a1.html", "root_file_content", "<script>a1</script>\r\n")

	file := reader.Get("/MP_verify_a1.html")
	if file.Body != "<script>a1</script>" || file.Header.Get("Content-Type") != "text/plain; charset=UTF-8" {
		t.Errorf("got %q as %s", file.Body, file.Header.Get("Content-Type"))
	}
	listed.Submit(`form[action$="/delete"]`)
	reader.Get("/MP_verify_a1.html").Is(http.StatusNotFound)
}

func TestALogoThatIsTooLargeOrCutShortIsRefusedOnItsForm(t *testing.T) {
	t.Parallel()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	admin, logo := site.Administrator(), []byte(webtest.ValidFile("picture"))
	admin.Upload("/admin/site", "site_logo", logo[:len(logo)-20]).Is(http.StatusBadRequest).Says("#site_logo-error", "error.damaged_picture")

	request := httptest.NewRequestWithContext(site.Ctx, http.MethodPost, site.URL+"/admin/site?lang=en", http.NoBody)
	request.ContentLength = 30 << 20
	request.AddCookie(admin.Jar.Cookies(request.URL)[0])
	reply := httptest.NewRecorder()
	site.Echo.ServeHTTP(reply, request)
	page := html.UnescapeString(reply.Body.String())
	if reply.Code != http.StatusRequestEntityTooLarge || !strings.Contains(page, webtest.Text("error.picture_too_large")) {
		t.Errorf("a huge logo got %d: %s", reply.Code, reply.Body)
	}
}

func TestTheSitesNameNoticesAndFilingReachEveryReader(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin, reader := f.Administrator(), f.Visitor()
	admin.Get("/admin/site").Submit("#site", "site_name", "晚报", "site_police", "某公网安备 １１０１０５０２００００００号",
		"site_privacy", "保存九十天。", "site_privacy_english", "Kept for 90 days.").Shows("title", "晚报")
	for _, path := range []string{"/", webtest.BoardPath, webtest.EmbedPath, "/signin", "/no-such-page"} {
		reader.Get(path).Shows("title", "晚报")
	}
	reader.Get("/oembed?url="+webtest.BoardPath).Shows("body", `"provider_name":"晚报"`)
	if got := reader.Get("/").Link(`a[href*="mps"]`); !strings.HasSuffix(got, "code=11010502000000") {
		t.Errorf("the filing number links to %s", got)
	}

	reader.Get("/privacy").Shows("main", "Kept for 90 days.").Hides("九十天", `id="back"`)
	family := f.Student(f.Zhang).With("Accept-Language", "zh-CN")
	family.Get(family.Get("/privacy").Shows("main", "九十天").Hides("90 days").Link("#back")).Says("h1", "consent.title")
}
