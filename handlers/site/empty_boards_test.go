package site_test

import (
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestAnEmptyBoardGivesItsReason(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings campaigns.Form
		reasons  map[string]string // by board
	}{
		"live": {reasons: map[string]string{
			"students/day": "empty", "per-student/day": "empty", "students/2026-12-08": "empty_closed", "classes/2026-12-08": "empty_groups",
			"students/2026-12-20": "future", "classes/2026-12-10": "empty_until_midnight", "districts/day": "empty",
			"students/overall?district=西区": "empty_in", "schools/2026-12-09?district=西区": "empty_closed_in",
			"students/overall?division=高年级": "nobody_enrolled_in", "classes/overall?school=2": "too_small_class",
		}},
		"small schools": {settings: campaigns.Form{"min_enrolment": "20"}, reasons: map[string]string{
			"per-student/overall": "too_small_school", "participation/day": "too_small_school",
		}},
		"a day off": {settings: campaigns.Form{"excused": "2026-12-09"}, reasons: map[string]string{
			"participation/2026-12-09": "empty_excused",
		}},
		"daily": {settings: campaigns.Form{"publishing": "daily", "min_enrolment": "20"}, reasons: map[string]string{
			"students/2026-12-10": "empty_until_midnight", "students/2026-12-08": "empty_closed", "per-student/overall": "too_small_school",
		}},
		"frozen": {settings: campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-09T07:00"}, reasons: map[string]string{
			"students/overall": "empty_frozen", "students/2026-12-10": "empty_frozen", "students/2026-12-08": "empty_closed",
		}},
		"not started": {settings: campaigns.Form{"start": "2026-12-20"}, reasons: map[string]string{
			"students/overall": "not_started", "classes/day": "not_started",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
			site.Clock.Set("2026-12-08T12:00:00+08:00")
			campaign := site.Campaign(campaigns.Form{"missed_day": "keep", "min_enrolment": "1", "divisions": "低年级=1-3,高年级=4-6"})
			site.Enrol(campaign, webtest.RosterRows("一小,一年级1班", 1, 10)+webtest.RosterRows("二小,一年级1班", 11, 3))
			site.District(campaign, 1, "东区")
			site.District(campaign, 2, "西区")
			site.Change(campaign, c.settings)
			site.Clock.Set("2026-12-10T12:00:00+08:00")
			if c.settings["start"] == "" {
				site.History(site.Latest(campaign), "一小,1,2026-12-09 08:00,10\n")
			}
			site.Settle()
			for board, reason := range c.reasons {
				site.Visitor().Get("/c/read/boards/"+board).Says(".empty", "board."+reason)
			}
		})
	}
}
