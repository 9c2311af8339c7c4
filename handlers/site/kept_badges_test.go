package site_test

import (
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
)

func TestNoSettingTakesAnEarnedBadgeOrTheBooksAway(t *testing.T) {
	t.Parallel()
	off := campaigns.Form{"reading_cap": "0"}
	for name, c := range map[string]struct {
		change campaigns.Form
		edited bool // whether staff save the badges after the change
	}{
		"reading is turned off":        {change: off},
		"and the badges are saved":     {change: off, edited: true},
		"the cap is lowered":           {change: campaigns.Form{"reading_cap": "5"}},
		"the campaign is made shorter": {change: campaigns.Form{"start": "2026-12-10", "end": "2026-12-11"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, campaigns.Form{"reading_cap": "240"})
			phone := f.Student(f.Consenting(f.Zhang))
			phone.Post(webtest.CheckInPath, "book", "小王子", "minutes", "200")
			f.Change(f.Campaign, c.change)
			f.Change(f.Latest(f.Campaign), campaigns.Form{"title": "Another change"})
			if c.edited {
				f.Administrator().Get("/admin/campaigns/read/badges").Submit("#badges", "badge_name_1", "起步").Says(".notice", "done.saved")
			}
			album := phone.Get(webtest.MePath+"/badges").Says("[data-earned]", "motif.book").Says("[data-earned]", "motif.fish")
			if strings.Contains(album.Text("#badges"), webtest.Text("motif.pagoda")) {
				t.Error("the album shows a badge that is no longer offered")
			}
			phone.Get(webtest.MePath+"/books").Shows("#shelf", "小王子")
		})
	}
}
