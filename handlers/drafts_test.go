package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/views"
)

const secretTitle = "尚未公布的活动"

// draftRoutes is a draft whose first day has passed, so that only the gate stands between a request and a check-in.
type draftRoutes struct {
	webtest.Fixture
	params *strings.Replacer
	routes [][2]string // the method and path of each public route that names a campaign
}

func newDraftRoutes(t *testing.T) draftRoutes {
	d := draftRoutes{Fixture: webtest.NewFixture(t, campaigns.Form{"draft": "on", "title": secretTitle, "joining": "link"})}
	cover := []byte(webtest.ValidFile("picture"))
	d.Administrator().Upload("/admin/campaigns/read/front", "cover", cover, "title", secretTitle, "accent", "112233").Is(http.StatusOK)
	reward := webtest.OfferReward(d.App, d.Campaign, rewards.Form{})
	d.params = strings.NewReplacer(":board", "schools", ":period", "overall", ":day", "2026-12-09", ":school", views.ID(d.Zhang.SchoolID),
		":tag", d.Latest(d.Campaign).Branding.Cover, ":reward", views.ID(reward), ":", "x")
	for _, route := range siteOn(t, d.App).Routes() {
		if strings.Contains(route.Path, ":slug") && !strings.HasPrefix(route.Path, "/admin") {
			d.routes = append(d.routes, [2]string{route.Method, route.Path})
		}
	}
	d.routes = append(d.routes, [2]string{http.MethodGet, "/oembed?url=/c/:slug/boards/schools/overall"})
	d.Settle()
	return d
}

func (d draftRoutes) send(visitor *webtest.Visitor, route [2]string, slug string) *webtest.Reply {
	address := d.params.Replace(strings.ReplaceAll(route[1], ":slug", slug))
	if route[0] == http.MethodPost {
		return visitor.Staying().Post(address, "consent", "on", "student", views.ID(d.Zhang.ID))
	}
	return visitor.Staying().Send(route[0], address, "", nil)
}

func TestToAStrangerADraftIsLikeNoCampaignOnEveryRoute(t *testing.T) {
	t.Parallel()
	d := newDraftRoutes(t)
	other := d.Enrol(d.App.Campaign(campaigns.Form{"slug": "open"}), "别处小学,1班,1,赵六")[0]
	teacher, signedOut := d.Staff("teacher@example.com", d.Zhang.SchoolID, d.Zhang.Class), d.Staff("left@example.com", d.Zhang.SchoolID)
	signedOut.Get("/c/read").Is(http.StatusOK)
	signedOut.Post("/admin/signout")
	strangers := map[string]*webtest.Visitor{
		"a reader": d.Visitor(), "another family": d.Student(other), "other staff": d.Staff("other@example.com", other.SchoolID),
		"staff who signed out": signedOut, "a wrong key": d.Visitor().With("Authorization", "Bearer wrong"),
	}
	shown := map[string]bool{}
	for _, route := range d.routes {
		// The teacher goes first, and so fills the server's cache.
		own := d.send(teacher, route, "read").HasHeader("Cache-Control", "private, no-store")
		if route[0] == http.MethodGet && own.Status == http.StatusOK {
			shown[route[1]] = true
		}
		for who, stranger := range strangers {
			draft, none := d.send(stranger, route, "read"), d.send(stranger, route, "none")
			draft.Hides(secretTitle).HasHeader("Cache-Control", "private, no-store")
			if draft.Status != http.StatusNotFound || len(draft.Body) != len(none.Body) {
				t.Errorf("%s got %d from %s: %.200s", who, draft.Status, route, draft.Text("main"))
			}
		}
	}
	for _, route := range []string{
		"/c/:slug", "/c/:slug/pictures/:tag", "/c/:slug/boards/:board/:period/picture.svg", "/embed/:slug/:board/:period",
		"/api/v1/campaigns/:slug/boards/:board/:period", "/oembed?url=/c/:slug/boards/schools/overall",
	} {
		if !shown[route] {
			t.Errorf("the draft's teacher didn't see %s", route)
		}
	}
	for _, route := range siteOn(t, d.App).Routes() {
		if route.Method == http.MethodGet && !strings.Contains(route.Path, ":") {
			for _, stranger := range strangers {
				stranger.Get(route.Path).Hides(secretTitle, "/c/read")
			}
		}
	}
}

func TestNoFamilyOrPartnerWritesToADraftOnAnyRoute(t *testing.T) {
	t.Parallel()
	d := newDraftRoutes(t)
	key, err := d.Partners.CreateKey(d.Ctx, access.Operator(), d.Campaign.ID, "Invented app")
	d.Must(err)
	family, partner := d.Student(d.Consenting(d.Zhang)), d.Visitor().With("Authorization", "Bearer "+key)
	teacherAndParent := d.Staff("teacher@example.com", d.Zhang.SchoolID, d.Zhang.Class)
	teacherAndParent.Post("/signin", "code", d.Code(d.Zhang))
	tables := webtest.NewTables(t, d.App)
	for _, route := range d.routes {
		for who, visitor := range map[string]*webtest.Visitor{"the family": family, "the partner": partner, "the teacher": teacherAndParent} {
			reply := d.send(visitor, route, "read")
			if reply.Status < http.StatusBadRequest && (who != "the teacher" || route[0] == http.MethodPost) {
				t.Errorf("%s got %d from %s", who, reply.Status, route)
			}
			if changed := tables.Undo(); len(changed) > 0 {
				t.Errorf("%s changed %v through %s", who, changed, route)
			}
		}
	}
	teacherAndParent.Get(webtest.MePath).Says("#opens-later", "opening.late")
	if reply := partner.Get("/api/v1/campaigns/read/reminders").Is(http.StatusConflict); !strings.Contains(reply.Body, `"campaign_draft"`) {
		t.Errorf("the partner was told %s", reply.Body)
	}
}

func TestADraftIsHiddenFromStaffWhoLoseTheirRole(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"draft": "on"})
	editor := f.WithCampaignRole("editor@example.com", model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Editor})
	editor.Get("/c/read").Says("#draft", "draft.preview")
	f.Administrator().Get("/admin/campaigns/read/team").Submit(`form[action$="/remove"]`).Is(http.StatusOK)
	editor.Get("/c/read").Is(http.StatusNotFound)
}

// column returns the first column of a query's rows.
func column(t *testing.T, tables *webtest.Tables, query string) (values []string) {
	t.Helper()
	rows, err := tables.DB.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return values
}

// A new table fails this test until it goes with its campaign, or is listed as one that holds nothing of any.
func TestEveryTableGoesWithItsCampaignOrBelongsToTheSite(t *testing.T) {
	t.Parallel()
	const (
		ofTheSite = `'installation', 'goose_db_version', 'site_settings', 'root_files', 'backup_folders', 'restore_notes', 'revocations',
			'staff', 'partners', 'throttles', 'used_tickets', 'form_receipts'`
		deletedByHand = `'campaigns', 'children', 'changes', 'audit_log', 'links', 'mails'` // in store/campaign_deletion.go
	)
	tables := webtest.NewTables(t, apptest.Open(t, apptest.Stores{}))
	const reached = `
		WITH RECURSIVE reached (name) AS (
			SELECT name FROM sqlite_master WHERE name IN (ROOTS) UNION
			SELECT m.name FROM reached, sqlite_master m, pragma_foreign_key_list(m.name) k
			WHERE m.type = 'table' AND k."table" = reached.name AND k.on_delete = 'CASCADE')
		SELECT name FROM sqlite_master m WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN reached`
	if left := column(t, tables, strings.Replace(reached, "ROOTS", ofTheSite+", "+deletedByHand, 1)); left != nil {
		t.Errorf("nothing deletes %v with its campaign", left)
	}
	const ofACampaign = ` AND EXISTS (SELECT 1 FROM pragma_table_info(m.name) WHERE name IN ('campaign_id', 'school_id', 'class_id'))`
	if left := column(t, tables, strings.Replace(reached, "ROOTS", deletedByHand, 1)+ofACampaign); left != nil {
		t.Errorf("%v would keep rows of a deleted campaign", left)
	}
}

func TestNoTableKeepsARowOfADeletedCampaign(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		run := newRouteWalk(t, app)
		// The walk uses every route, and so has filled most tables by the time of the purge.
		beforePurge, _, _ := strings.Cut(validRequests, "POST ~/results/purge")
		for line := range strings.Lines(beforePurge) {
			line, keep := strings.CutPrefix(strings.TrimSpace(line), "+")
			if instant, ok := strings.CutPrefix(line, "AT "); ok {
				run.Clock.Set(instant)
				run.settle()
			} else if line != "" {
				run.succeed(run.parse(line), keep)
			}
		}
		_, err := run.tables.DB.ExecContext(app.Ctx, `UPDATE campaigns SET draft = TRUE`)
		app.Must(err)
		app.Must(app.Catalog.Reload(app.Ctx))
		for _, campaign := range app.Catalog.All() {
			if finished, err := app.Campaigns.Delete(app.Ctx, access.Operator(), campaign.ID, campaign.Slug); !finished {
				t.Fatalf("deleting %s: %v %v", campaign.Slug, err, app.Campaigns.FinishDeletions(app.Ctx))
			}
		}
		app.Settle()
		described, err := app.DB.Tables(app.Ctx)
		app.Must(err)
		for _, table := range append(described, store.Table{Name: "seals"}, store.Table{Name: "sealings"}, store.Table{Name: "held_classes"}) {
			query := "SELECT count(*) FROM " + table.Name
			switch table.Name {
			case "installation", "site_settings", "root_files", "backup_folders", "restore_notes", "revocations", "staff", "partners",
				"throttles", "used_tickets", "form_receipts", "second_factors", "recovery_codes", "roster_uploads":
				continue
			case "audit_log", "links", "mails":
				query += " WHERE campaign_id <> 0"
			}
			if count := column(t, run.tables, query)[0]; count != "0" {
				t.Errorf("%s keeps %s rows", table.Name, count)
			}
		}
	})
}
