package store_test

import (
	"context"
	"errors"
	"testing"

	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/testenv"
)

func TestAFailedWriteLeavesNothing(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, db *store.DB) {
		campaign := addCampaign(t, db)
		err := db.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.EnsureSchool(t.Context(), campaign.ID, "东湖小学")
			testenv.Must(t, err)
			_, err = tx.CreateCampaign(t.Context(), campaign)
			return err
		})
		if !errors.Is(err, store.ErrDuplicate) {
			t.Errorf("got %v, want ErrDuplicate", err)
		}
		if schools, err := db.Schools(t.Context(), campaign.ID); err != nil || len(schools) > 0 {
			t.Errorf("got %v, %v", schools, err)
		}
	})
}

func TestATransactionWhoseContextEndsSaysSo(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, db *store.DB) {
		for when, failsAtCommit := range map[string]bool{"in a query": false, "at the commit": true} {
			for name, transact := range map[string]func(context.Context, func(store.Queries) error) error{
				"a snapshot": db.Read,
				"a write": func(ctx context.Context, work func(store.Queries) error) error {
					return db.Write(ctx, func(tx *store.Tx) error { return work(tx.Queries) })
				},
			} {
				t.Run(name+" "+when, func(t *testing.T) {
					ctx, cancel := context.WithCancel(t.Context())
					err := transact(ctx, func(q store.Queries) (err error) {
						cancel()
						testenv.Eventually(t, "the transaction is rolled back", func() bool {
							_, err = q.Campaigns(t.Context())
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
	onBoth(t, func(t *testing.T, db *store.DB) {
		campaign := addCampaign(t, db)
		testenv.Must(t, db.Read(t.Context(), func(q store.Queries) error {
			before, err := q.Headcount(t.Context(), model.Scope{CampaignID: campaign.ID})
			testenv.Must(t, err)
			addStudent(t, db, campaign.ID)
			after, err := q.Headcount(t.Context(), model.Scope{CampaignID: campaign.ID})
			if after != before {
				t.Errorf("the snapshot went from %d students to %d", before.Enrolled, after.Enrolled)
			}
			return err
		}))
		if now, err := db.Headcount(t.Context(), model.Scope{CampaignID: campaign.ID}); err != nil || now.Enrolled != 1 {
			t.Errorf("outside the snapshot there are %d students, %v", now.Enrolled, err)
		}
	})
}
