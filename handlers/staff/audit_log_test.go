package staff_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/views"
)

func TestAuditLogFiltersAndForgetsADeletedChild(t *testing.T) {
	t.Parallel()
	onFourthDay(t, campaigns.Form{}, func(_ *testing.T, f webtest.Fixture, admin *webtest.Visitor) {
		admin.Get(webtest.StudentPath(f.Zhang)).Submit("#adjust", "credits", "5", "reason", "张三丰朗诵").
			Submit("#move", "class", "新班", "reason", "张三丰转班")
		f.App.Campaign(campaigns.Form{"slug": "other"})
		justAfterMidnight := time.Date(2026, 12, 11, 0, 1, 0, 0, f.Campaign.Zone)
		f.Must(f.DB.Audit(f.Ctx, access.Actor{Login: "b@example.com"}.AuditEntry(justAfterMidnight, "unlabelled", 0, "")))

		corrections := webtest.Text("action.correct_move") + " " + webtest.Text("action.correct_credits")
		for query, want := range map[string]string{
			"campaign=other":                     webtest.Text("action.campaign_create"),
			"actor=b@example.com":                "unlabelled",
			"action=correct_move":                webtest.Text("action.correct_move"),
			"student=" + url.QueryEscape("三丰"):   corrections,
			"student=s7001&to=2026-12-10":        corrections,
			"student_id=" + views.ID(f.Zhang.ID): corrections,
			"from=2026-12-11&to=2026-12-11":      "unlabelled",
			"actor=b@example.com&to=2026-12-10":  "",
		} {
			f.Case(query, func(t *testing.T) {
				if got := admin.Get("/admin/audit?" + query).Is(http.StatusOK).Text("#log b"); got != want {
					t.Errorf("%s shows %q, want %q", query, got, want)
				}
			})
		}
		for _, query := range []string{"campaign=none", "from=soon", "from=2026-12-11&to=2026-12-10", "student_id=x"} {
			f.Case(query, func(_ *testing.T) {
				admin.Get("/admin/audit?" + query).Is(http.StatusBadRequest).Hides(`id="log"`)
			})
		}

		admin.Get("/admin/audit").
			Shows("#log", "2026-12-10 +5 "+webtest.Text("record.reason", "Reason", "张三丰朗诵")+" 2026-12-10 12:00:00 · admin@example.com")
		f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.DeleteStudent(f.Ctx, f.Zhang, 0) }))
		admin.Get("/admin/audit").
			Shows("#log", webtest.Text("action.correct_credits")+" "+webtest.Text("audit.deleted_student")+" 2026-12-10 +5").Hides("张三丰")

		for range model.PageSize {
			f.Must(f.DB.Audit(f.Ctx, access.Operator().AuditEntry(justAfterMidnight, "rebuild", f.Campaign.ID, "")))
		}
		next := admin.Get("/admin/audit").Omits("audit.deleted_student").Find("[rel=next]")
		admin.Get(next.AttrOr("href", "")).Says("#log", "audit.deleted_student")
	})
}
