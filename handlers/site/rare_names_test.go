package site_test

import (
	"net/http"
	"net/url"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestANameStoredWithAPrivateCodeIsOneChild(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"joining": "link"})
		f.Zhang.Name = "刘\uE863" // as an earlier release stored it
		f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.PlaceStudent(f.Ctx, f.Zhang) }))
		before, admin := len(f.Roster(f.Campaign)), f.Administrator()
		for _, name := range []string{"刘䶮", "刘\uE863"} {
			f.Visitor().Post(f.JoinPath(f.Zhang.SchoolID), "name", name, "class", f.Zhang.Class).Is(http.StatusBadRequest).
				Says("#child_name-error", "error.join_name_taken")
			admin.Get(webtest.AdminPath+"/students?q="+url.QueryEscape(name)).Shows("main", f.Zhang.Class)
		}
		f.Enrol(f.Campaign, "一小,"+f.Zhang.Class+",,刘䶮\n")
		if after := len(f.Roster(f.Campaign)); after != before {
			t.Errorf("%d students became %d", before, after)
		}
	})
}
