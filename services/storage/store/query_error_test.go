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
	"daka/services/testkit/testenv"
)

func TestAnErrorNamesItsQueryButNoArgument(t *testing.T) {
	t.Parallel()
	const private = "张三丰"
	onBoth(t, func(t *testing.T, db *store.DB) {
		campaign := addCampaign(t, db)
		expired, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
		defer cancel()
		_, missing := db.StaffByLogin(t.Context(), private)
		_, late := db.StudentsByNumber(expired, 1, private)
		duplicate := db.Write(t.Context(), func(tx *store.Tx) error {
			tier := model.Tier{Title: private}
			testenv.Must(t, tx.AddTier(t.Context(), campaign.ID, tier))
			return tx.AddTier(t.Context(), campaign.ID, tier)
		})
		refused := db.Write(t.Context(), func(tx *store.Tx) error {
			return tx.AddSchools(t.Context(), campaign.ID, []model.School{{Name: private}, {Name: private}})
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
	onBoth(t, func(t *testing.T, db *store.DB) {
		addCampaign(t, db)
		tables, err := db.Tables(t.Context())
		testenv.Must(t, err)
		own := errors.New("the download was cancelled")
		campaigns := tables[slices.IndexFunc(tables, func(table store.Table) bool { return table.Name == "campaigns" })]
		err = db.EachRow(t.Context(), campaigns, func([]any) error { return own })
		if !errors.Is(err, own) || errors.Unwrap(err) != nil {
			t.Errorf("got %v, want the visitor's error unwrapped", err)
		}
	})
}
