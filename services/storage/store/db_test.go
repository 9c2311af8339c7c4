package store_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func TestAFailedWriteLeavesNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		err := app.DB.Write(app.Ctx, func(tx *store.Tx) error {
			_, err := tx.EnsureSchool(app.Ctx, campaign.ID, "东湖小学")
			app.Must(err)
			_, err = tx.CreateCampaign(app.Ctx, *campaign)
			return err
		})
		if !errors.Is(err, store.ErrDuplicate) {
			t.Errorf("got %v, want ErrDuplicate", err)
		}
		if schools, err := app.DB.Schools(app.Ctx, campaign.ID); err != nil || len(schools) > 0 {
			t.Errorf("got %v, %v", schools, err)
		}
	})
}

func TestATransactionWhoseContextEndsSaysSo(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		for when, failsAtCommit := range map[string]bool{"in a query": false, "at the commit": true} {
			for name, transact := range map[string]func(context.Context, func(store.Queries) error) error{
				"a snapshot": app.DB.Read,
				"a write": func(ctx context.Context, work func(store.Queries) error) error {
					return app.DB.Write(ctx, func(tx *store.Tx) error { return work(tx.Queries) })
				},
			} {
				t.Run(name+" "+when, func(t *testing.T) {
					ctx, cancel := context.WithCancel(app.Ctx)
					err := transact(ctx, func(q store.Queries) (err error) {
						cancel()
						testenv.Eventually(t, "the transaction is rolled back", func() bool {
							_, err = q.Installation(app.Ctx)
							return err != nil
						})
						if failsAtCommit {
							return nil
						}
						return err
					})
					if !errors.Is(err, context.Canceled) {
						t.Errorf("got %v, want it cancelled", err)
					}
				})
			}
		}
	})
}

func TestASnapshotIgnoresLaterWrites(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		app.Must(app.DB.Read(app.Ctx, func(q store.Queries) error {
			before, err := q.Headcount(app.Ctx, model.Scope{CampaignID: campaign.ID})
			app.Must(err)
			app.Enrol(campaign, "东湖小学,1,001,张三\n")
			after, err := q.Headcount(app.Ctx, model.Scope{CampaignID: campaign.ID})
			if after != before {
				t.Errorf("the snapshot went from %d students to %d", before.Enrolled, after.Enrolled)
			}
			return err
		}))
	})
}

func TestADeletedChildLeavesNoTraceInSQLitesFiles(t *testing.T) {
	t.Parallel()
	const name = "欧阳子墨"
	app := apptest.Open(t, apptest.Stores{})
	student := app.Enrol(app.Campaign(nil), "东湖小学,1,001,"+name+"\n")[0]
	stored := func() (found bool) {
		files, err := filepath.Glob(filepath.Join(app.Config.DataDir, "daka.db*"))
		app.Must(err)
		for _, file := range files {
			content, err := os.ReadFile(file)
			app.Must(err)
			found = found || bytes.Contains(content, []byte(name))
		}
		return found
	}
	if !stored() {
		t.Fatal("the name isn't there to begin with")
	}
	app.Must(app.Students.Delete(app.Ctx, student, true))
	testenv.Eventually(t, "the name is gone", func() bool {
		app.Must(app.DB.TruncateWAL(app.Ctx))
		return !stored()
	})
}
