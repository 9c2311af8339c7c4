package store

import (
	"path/filepath"
	"testing"

	"daka/services/domain/model"
	"daka/services/testkit/testenv"
)

func TestSearchesKeepNoPreparedStatements(t *testing.T) {
	t.Parallel()
	ctx, scope := t.Context(), model.Scope{CampaignID: 1}
	db, err := OpenSQLite(ctx, filepath.Join(t.TempDir(), "daka.db"))
	testenv.Must(t, err)
	defer db.Close()
	db.statements.Clear()
	_, err = db.SearchStudents(ctx, scope, []SearchWord{{Text: "a"}, {NumberHash: "b"}}, 1)
	testenv.Must(t, err)
	_, err = db.AuditLog(ctx, AuditFilter{Actor: "a"}, 1)
	testenv.Must(t, err)
	_, err = db.FindClaims(ctx, ClaimFilter{}, 1)
	testenv.Must(t, err)
	for query := range db.statements.Range {
		t.Errorf("kept %s", query)
	}
}
