package site_test

import (
	"fmt"
	"io"
	"testing"

	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
	"daka/views"
	"daka/views/site"
)

// BenchmarkTodayPage renders the page that follows every check-in, on a campaign's tenth day.
func BenchmarkTodayPage(b *testing.B) {
	app := apptest.Open(b, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"reading_cap": "60"})
	student := app.Consenting(app.Enrol(campaign, "一小,1班,1,张三\n一小,1班,2,李四\n")[0])
	for day := 1; day <= 10; day++ {
		app.History(campaign, fmt.Sprintf("一小,1,2026-12-%02d 10:00,10\n", day))
	}
	app.Settle()
	campaign = app.Latest(campaign)
	progress, err := app.Students.Today(app.Ctx, campaign, student)
	app.Must(err)
	page := views.Page{Locale: views.Chinese, Address: "/c/read/me", Campaign: campaign, Parts: views.NewParts()}
	b.ReportAllocs()
	for b.Loop() {
		app.Must(site.TodayPage(page, site.Me{Student: student, Progress: progress}).Render(app.Ctx, io.Discard))
	}
}
