package handlers_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"daka/handlers/webtest"
	"daka/services/testkit/apptest"
)

func TestAVisitorWhoLeavesIsNeitherAFailureNorASuccess(t *testing.T) {
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	site.Campaign(nil)
	site.Settle()
	left, leave := context.WithCancel(t.Context())
	leave()
	for path, want := range map[string]int{
		"/privacy":                        499,
		"/api/v1/campaigns/other/me/rank": 499,
		"/c/read/results":                 http.StatusOK, // others may be waiting for this page
	} {
		site.Case(path, func(t *testing.T) {
			reply := httptest.NewRecorder()
			site.Echo.ServeHTTP(reply, httptest.NewRequestWithContext(left, http.MethodGet, path, nil))
			if reply.Code != want {
				t.Errorf("%s: got %d, want %d", path, reply.Code, want)
			}
		})
	}
}
