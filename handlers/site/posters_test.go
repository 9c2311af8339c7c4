package site_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"daka/services/testkit/apptest"
	"daka/views"
)

func TestOneVisitorsHostNeverReachesAnothersPicture(t *testing.T) {
	t.Parallel()
	site, _ := bulletinCity(t, apptest.Open(t, apptest.Stores{}), nil)
	wantCode := func(host, origin string) {
		t.Helper()
		var code strings.Builder
		site.Must(views.QRCode(origin+"/c/read", "").Render(site.Ctx, &code))
		_, modules, _ := strings.Cut(code.String(), "<path")
		for _, path := range []string{"/c/read/bulletin/2026-12-03/picture.svg", "/c/read/boards/schools/overall/picture.svg"} {
			request, err := http.NewRequestWithContext(site.Ctx, http.MethodGet, site.URL+path, nil)
			site.Must(err)
			request.Host = host
			reply, err := site.Visitor().Do(request)
			site.Must(err)
			picture, err := io.ReadAll(reply.Body)
			site.Must(err)
			site.Must(reply.Body.Close())
			if !strings.Contains(string(picture), modules) {
				t.Errorf("%s at %s has no code of %s", path, host, origin)
			}
		}
	}
	wantCode("other.example", "http://other.example")
	wantCode("daka.example", "http://daka.example")
}
