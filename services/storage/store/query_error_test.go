package store_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestAnErrorNamesItsQueryButNoArgument(t *testing.T) {
	t.Parallel()
	const private = "张三丰"
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		expired, cancel := context.WithDeadline(app.Ctx, time.Unix(0, 0))
		defer cancel()
		_, missing := app.DB.StaffByEmail(app.Ctx, private)
		_, late := app.DB.StudentsByNumber(expired, 1, private)
		duplicate := app.DB.Write(app.Ctx, func(tx *store.Tx) error {
			tier := model.Tier{Title: private}
			app.Must(tx.AddTier(app.Ctx, campaign.ID, tier))
			return tx.AddTier(app.Ctx, campaign.ID, tier)
		})
		refused := app.DB.Write(app.Ctx, func(tx *store.Tx) error {
			return tx.AddSchools(app.Ctx, campaign.ID, []model.School{{Name: private}, {Name: private}})
		})
		for name, c := range map[string]struct {
			err, is error
			names   string
			outage  bool
		}{
			"no row":                {err: missing, is: store.ErrNotFound, names: "FROM staff WHERE email = $1"},
			"a duplicate":           {err: duplicate, is: store.ErrDuplicate, names: "INSERT INTO tiers"},
			"a violated constraint": {err: refused, names: "INSERT INTO schools"},
			"a timeout":             {err: late, is: context.DeadlineExceeded, names: "SELECT s.id", outage: true},
		} {
			t.Run(name, func(t *testing.T) {
				if c.err == nil || c.is != nil && !errors.Is(c.err, c.is) {
					t.Fatalf("got %v, want an error that wraps %v", c.err, c.is)
				}
				if text := c.err.Error(); !strings.Contains(text, c.names) || strings.Contains(text, private) {
					t.Errorf("got %q, want %q without the argument", text, c.names)
				}
				if got := store.IsOutage(c.err); got != c.outage {
					t.Errorf("IsOutage is %t, want %t", got, c.outage)
				}
			})
		}
	})
}

func TestAVisitorsErrorIsNotBlamedOnTheQuery(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		app.Campaign(nil)
		tables, err := app.DB.Tables(app.Ctx)
		app.Must(err)
		own := errors.New("the download was cancelled")
		campaigns := tables[slices.IndexFunc(tables, func(table store.Table) bool { return table.Name == "campaigns" })]
		err = app.DB.EachRow(app.Ctx, campaigns, func([]any) error { return own })
		if !errors.Is(err, own) || errors.Unwrap(err) != nil {
			t.Errorf("got %v, want the visitor's error unwrapped", err)
		}
	})
}
