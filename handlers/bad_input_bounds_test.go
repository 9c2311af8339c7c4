package handlers_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
)

func TestInventedAddressesNeedNoDatabase(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Settle()
	visit := func(visitor string, n int) {
		for pattern, want := range map[string]int{
			"/c/read/boards/students/overall?n=%d":                 http.StatusOK,
			"/api/v1/campaigns/read/boards/schools/overall?n=%d":   http.StatusOK,
			"/embed/read/students/overall?accent=%06d":             http.StatusOK,
			"/c/read?lang=x%d":                                     http.StatusOK,
			"/c/read/boards/students/overall?district=%d":          http.StatusNotFound,
			"/c/read/boards/students/%d":                           http.StatusNotFound,
			"/c/read/schools/99%d":                                 http.StatusNotFound,
			"/c/read/results/draws/1/%d":                           http.StatusNotFound,
			"/c/invented-%d":                                       http.StatusNotFound,
			"/oembed?url=/c/invented-%d/boards/students/overall":   http.StatusNotFound,
			"/api/v1/campaigns/invented-%d/boards/schools/overall": http.StatusNotFound,
			"/invented-%d.txt":                                     http.StatusNotFound,
		} {
			request := httptest.NewRequestWithContext(f.Ctx, http.MethodGet, fmt.Sprintf(pattern, n), http.NoBody)
			request.Host = fmt.Sprintf("host-%d.example", n)
			request.Header.Set("Accept-Language", fmt.Sprintf("en-x-%d", n))
			reply := httptest.NewRecorder()
			if f.Echo.ServeHTTP(reply, request); reply.Code != want {
				t.Errorf("%s: %s gave %d, want %d", visitor, request.URL, reply.Code, want)
			}
		}
	}
	visit("with the database", 1)
	visit("with the database", 2)
	f.Must(f.DB.Close())
	for n := 3; n < 20; n++ {
		visit("without it", n)
	}
}

func TestACampaignOfAnotherProcessIsFoundAfterInventedOnes(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	for n := range 10 {
		f.Visitor().Get(fmt.Sprintf("/c/invented-%d", n)).Is(http.StatusNotFound)
	}
	f.Settle()
	f.Another(t).Campaign(campaigns.Form{"slug": "new"})
	f.Visitor().Get("/c/new/rules").Is(http.StatusOK)
}

func TestStalledUploadsCrowdNoOtherOut(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	site, err := url.Parse(f.URL + "/admin")
	f.Must(err)
	admin := f.Administrator()
	upload := func(body io.Reader) int {
		request := httptest.NewRequestWithContext(f.Ctx, http.MethodPost, "/admin/campaigns/read/roster", body)
		request.Header.Set("Content-Type", "multipart/form-data; boundary=b")
		request.ContentLength = 50 << 20
		for _, cookie := range admin.Jar.Cookies(site) {
			request.AddCookie(cookie)
		}
		reply := httptest.NewRecorder()
		f.Echo.ServeHTTP(reply, request)
		return reply.Code
	}
	var stalled []*io.PipeWriter
	var uploads sync.WaitGroup
	for range 3 {
		body, sender := io.Pipe()
		uploads.Go(func() { upload(body); body.Close() })
		_, err := sender.Write([]byte("-")) // which returns once the server is reading
		f.Must(err)
		stalled = append(stalled, sender)
	}
	if status := upload(strings.NewReader("-")); status != http.StatusBadRequest {
		t.Errorf("a fourth upload, cut off, got %d", status)
	}
	admin.Post("/admin/campaigns/read/roster", "pasted", "school,class,name\n一小,1班,新同学").Is(http.StatusOK)
	for _, sender := range stalled {
		sender.Close()
	}
	uploads.Wait()
}
