package handlers_test

import (
	"bytes"
	"image"
	"image/png"
	"mime/multipart"
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/apptest"
)

func postLogo(site *webtest.Site, admin *webtest.Visitor, logo []byte) *webtest.Reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("site_logo", "logo.png")
	site.Must(err)
	_, err = file.Write(logo)
	site.Must(err)
	site.Must(form.Close())
	return admin.Send(http.MethodPost, "/admin/site", form.FormDataContentType(), body.Bytes())
}

func TestSiteSettingsReachCachedPages(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site := webtest.Serve(t, app)
		site.Campaign(nil)
		reader, admin := site.Visitor(), site.Administrator()
		reader.Get("/c/read/rules").Shows(".strip", "Daka")

		var logo bytes.Buffer
		site.Must(png.Encode(&logo, image.NewGray(image.Rect(0, 0, 8, 8))))
		postLogo(site, admin, []byte(`<svg onload="alert(1)"/>`)).Is(http.StatusBadRequest).Shows("#site_logo-error", "PNG or JPEG")
		postLogo(site, admin, logo.Bytes()).Submit("#site", "site_name", "<b>晚报</b>", "site_contact", "desk@example.com",
			"site_icp", "某ICP备00000000号", "site_police", "某公网安备00000000000000号", "site_privacy", "Kept for 90 days.")

		page := reader.Get("/c/read/rules").Hides("<b>晚报").Shows("footer", "desk@example.com", "某ICP备", "某公网安备")
		if sent := reader.Get(page.Find(".strip img").AttrOr("src", "/none")); sent.Body != logo.String() {
			t.Errorf("the logo came back as %d, %s", sent.Status, sent.Header.Get("Content-Type"))
		}
		reader.Get("/privacy").Shows("main", "Kept for 90 days.")
		admin.Get("/admin/site").Submit("#site", "site_remove_logo", "on")
		reader.Get("/logo").Is(http.StatusNotFound)
	})
}

func TestVerificationFilesAreServedAsPlainText(t *testing.T) {
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	reader, form := site.Visitor(), site.Administrator().Get("/admin/site")
	form.Submit("#root-file", "root_file_name", "../x.txt").Is(http.StatusBadRequest).Shows("#root_file_name-error", ".txt")
	listed := form.Submit("#root-file", "root_file_name", "MP_verify_a1.html", "root_file_content", "<script>a1</script>\r\n")

	file := reader.Get("/MP_verify_a1.html")
	if file.Body != "<script>a1</script>" || file.Header.Get("Content-Type") != "text/plain; charset=UTF-8" {
		t.Errorf("got %q as %s", file.Body, file.Header.Get("Content-Type"))
	}
	listed.Submit(`form[action$="/delete"]`)
	reader.Get("/MP_verify_a1.html").Is(http.StatusNotFound)
}
