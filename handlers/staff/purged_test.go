package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

func TestAfterAPurgeNoFigureSaysThatNobodyTookPart(t *testing.T) {
	t.Parallel()
	city := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), nil)
	key, err := city.Partners.CreateKey(city.Ctx, access.Operator(), city.Campaign.ID, "App")
	city.Must(err)
	city.Clock.Set("2026-12-11T12:00:00+08:00")
	city.Finalise(city.Campaign)
	admin := city.Administrator()
	form := admin.Get(webtest.AdminPath+"/results").Says("#copy-first", "closing.copy_first")
	admin.Get(form.Link("#copy-first a")).Is(http.StatusOK)
	form.Submit("#purge-form", "purge", "read").Is(http.StatusOK)
	city.Must(city.Results.FinishPurges(city.Ctx))
	city.Settle()

	page := admin.Get(webtest.AdminPath+"/statistics").Is(http.StatusOK).Says("#purged", "error.records_purged").Hides("一小")
	if offered := page.Find(`#exports form, #exports [value=students]`).Length(); offered != 1 {
		t.Errorf("the page offers %d exports, want only the kept boards", offered)
	}
	for _, path := range []string{
		"/statistics/export/days", "/statistics/export/participation", "/statistics/export/runs", "/statistics/export/not-started",
		"/statistics/arrivals", "/statistics/export/arrivals", "/statistics/export/checkins", "/roster/export", "/claims/export",
		"/statistics/export/board?board=students&period=overall", "/launch", "/launch/export", "/review/export",
	} {
		admin.Get(webtest.AdminPath+path).Is(http.StatusConflict).Says("main", "error.records_purged")
	}
	city.Visitor().With("Authorization", "Bearer "+key).Get("/api/v1/campaigns/read/daily-counts").Is(http.StatusConflict)
	for board, row := range map[string]string{"schools": "1,一小,190", "districts": "1,东区,", "classes": "1,一小,一年级1班,10"} {
		admin.Get(webtest.AdminPath+"/statistics/export/board?format=csv&period=overall&board="+board).Shows("body", row)
	}
}
