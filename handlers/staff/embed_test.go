package staff_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
)

const embedBuilderPath = "/admin/campaigns/read/embed"

func TestTheBuilderMakesSnippetsAndLimitsFraming(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	address := f.URL + "/embed/read/schools/week?lang=zh-CN&amp;rows=3&amp;theme=dark"
	builder := admin.Get(embedBuilderPath+"?board=schools&period=week&rows=3&theme=dark&language=zh-CN").
		Shows("#embed_plain", address).Shows("#embed_fitted", address, "/static/embed.js")
	admin.Get(embedBuilderPath+"?rows=0").Is(http.StatusBadRequest).Says("#embed_rows-error", "error.embed_rows").Hides("<iframe")
	f.Staff("head@example.com", f.Zhang.SchoolID).Get(embedBuilderPath + "?rows=0").Is(http.StatusForbidden)

	for _, bad := range []string{"a.example", "https://a.example/news", "https://a.example;", "*", "'self'", "http://a.example:70000"} {
		builder.Submit("#origins", "origins", bad).Is(http.StatusBadRequest).Shows("#embed_origins-error", bad)
	}
	tag := f.Visitor().Get(webtest.EmbedPath).Header.Get("Etag")
	wantAncestors := func(want string) {
		t.Helper()
		for _, reader := range []string{"", tag} {
			policy := f.Visitor().With("If-None-Match", reader).Get(webtest.EmbedPath).Header.Get("Content-Security-Policy")
			if !strings.HasSuffix(policy, "frame-ancestors "+want) {
				t.Errorf("the policy is %q, want the ancestors %q", policy, want)
			}
		}
	}
	builder.Submit("#origins", "origins", "HTTPS://A.example/\r\nhttps://*.b.example:8443, https://a.example").Shows("#embed_plain", address)
	f.Change(f.Campaign, campaigns.Form{"student_rows": "7"})
	wantAncestors("'self' https://a.example https://*.b.example:8443")
	admin.Get("/admin/audit").Shows("main", "https://a.example").Says("main", "action.embed_origins")
	admin.Get(builder.Address).Submit("#origins", "origins", "").Is(http.StatusOK)
	wantAncestors("*")
}
