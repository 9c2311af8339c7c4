package store_test

import (
	"path/filepath"
	"testing"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
	"daka/services/testkit/testenv"
)

// onBoth runs a test on SQLite and on PostgreSQL. With apptest, Go would compile every service again for this package's tests.
func onBoth(t *testing.T, test func(*testing.T, *store.DB)) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		db, err := store.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "daka.db"))
		testenv.Must(t, err)
		t.Cleanup(func() { testenv.Must(t, db.Close()) })
		test(t, db)
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		db, err := store.OpenPostgres(t.Context(), testenv.PostgresURL(t))
		testenv.Must(t, err)
		t.Cleanup(func() { testenv.Must(t, db.Close()) })
		test(t, db)
	})
}

func addCampaign(t *testing.T, db *store.DB) (campaign model.Campaign) {
	t.Helper()
	testenv.Must(t, db.Write(t.Context(), func(tx *store.Tx) error {
		id, err := tx.CreateCampaign(t.Context(), model.Campaign{Slug: "read", Title: "每日阅读", Rules: scoring.Rules{Zone: time.UTC}})
		if err != nil {
			return err
		}
		campaign, err = tx.Campaign(t.Context(), id)
		return err
	}))
	return campaign
}

func addStudent(t *testing.T, db *store.DB, campaignID int64) (id int64) {
	t.Helper()
	student := model.Student{CampaignID: campaignID, Class: "1班", Name: "张三", EncryptedCode: []byte{1}}
	testenv.Must(t, db.Write(t.Context(), func(tx *store.Tx) (err error) {
		if student.SchoolID, err = tx.EnsureSchool(t.Context(), campaignID, "东湖小学"); err != nil {
			return err
		}
		return tx.AddStudents(t.Context(), []model.Student{student})
	}))
	stored, err := db.StudentByCode(t.Context(), student.EncryptedCode)
	testenv.Must(t, err)
	return stored.ID
}
