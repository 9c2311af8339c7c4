// Package records lets staff work on one student's record: find it (search.go), see how its score came about (record.go),
// correct it (correct.go, move.go), merge it with a duplicate (merge.go) or delete it (delete.go).
package records

import (
	"strings"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service finds, corrects, merges and deletes students' records.
type Service struct {
	DB     *store.DB
	Keys   *secret.Keys
	Editor *campaigns.Editor
	Now    func() time.Time
}

// place names a student's school and class for the audit log.
func place(student model.Student) string {
	return strings.TrimSpace(student.School + " " + student.Class)
}
