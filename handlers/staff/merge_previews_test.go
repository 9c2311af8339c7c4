package staff_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/views"
)

const mergeForm = "form#confirm, #confirm form"

// mergers has the address of each kind of merger's preview, and the message that reports the merger.
var mergers = map[string]struct {
	address func(webtest.Fixture) string
	done    string
}{
	"records": {
		done: "done.records_merged",
		address: func(f webtest.Fixture) string {
			return webtest.StudentPath(f.Li) + "/merge?into=" + views.ID(f.Wang.ID)
		},
	},
	"classes": {
		done: "done.classes_merged",
		address: func(f webtest.Fixture) string {
			f.Enrol(f.Campaign, "一小,玫瑰班,1,钱七\n")
			return classMergePath(f)
		},
	},
	"schools": {
		done: "done.school_merged",
		address: func(f webtest.Fixture) string {
			return fmt.Sprintf("/admin/campaigns/read/schools/%d/merge?into=%d", f.Li.SchoolID, f.Wang.SchoolID)
		},
	},
}

func TestAMergerWithoutItsTokenIsPreviewedAgain(t *testing.T) {
	t.Parallel()
	for name, c := range mergers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, nil)
			f.Administrator().Get(c.address(f)).Submit(mergeForm, views.TokenField, "").
				Is(http.StatusBadRequest).Says(".alert", "error.form_without_token").
				Submit(mergeForm).Says(".notice", c.done)
		})
	}
}

func TestAfterFinalResultsAMergersPreviewSaysSoOnceAndLeadsBack(t *testing.T) {
	t.Parallel()
	for name, c := range mergers {
		for _, publishing := range []string{"live", "frozen"} {
			t.Run(name+" "+publishing, func(t *testing.T) {
				t.Parallel()
				f := webtest.NewFixture(t, nil)
				admin, address := f.Administrator(), c.address(f)
				oldTab := admin.Get(address)
				f.Change(f.Campaign, campaigns.Form{"publishing": publishing, "end": "2026-12-10"})
				f.Clock.Advance(13 * time.Hour)
				f.Finalise(f.Latest(f.Campaign))
				admin.Get(address).Is(http.StatusOK).Says("main", "results.not_editable").Says("main a", "people.back").
					Omits("error.results_final").Omits("error.frozen").Omits("mend.moves_frozen")
				oldTab.Submit(mergeForm).Is(http.StatusConflict).Says(".alert", "error.results_final").Says("main a", "people.back").
					Omits("results.not_editable")
			})
		}
	}
}
