package onboarding_test

import (
	"testing"

	"daka/services/activity/notices"
	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

func TestANoticeFollowsOnlyADistrictThatAFileRenames(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ rows, want string }{
		"renamed":                   {rows: "一小,新区\n二小,新区\n", want: "新区"},
		"renamed with a new school": {rows: "一小,新区\n二小,新区\n四小,新区\n", want: "新区"},
		"split":                     {rows: "一小,新区\n", want: "东区"},
		"merged into another":       {rows: "一小,西区\n二小,西区\n", want: "东区"},
		"merged under a new name":   {rows: "一小,新区\n二小,新区\n三小,新区\n", want: "东区"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(apptest.Open(t, apptest.Stores{}))
			load := func(rows string) {
				file := "school,district\n" + rows
				f.Must(f.apply(0, file, f.plan(0, file).Digest()))
			}
			load("一小,东区\n二小,东区\n三小,西区\n")
			form := notices.Form{"wording": "停课", "audience": "families", "from": "2026-12-10", "to": "2026-12-10", "district": "东区"}
			f.Must(f.Notices.Add(f.Ctx, access.Operator(), f.campaign.ID, form))
			load(tc.rows)
			notice, err := f.DB.Notice(f.Ctx, f.campaign.ID, 1)
			if f.Must(err); notice.District != tc.want {
				t.Errorf("the notice is for %s, want %s", notice.District, tc.want)
			}
		})
	}
}
