// Package schools manages a campaign's schools: their names and districts (edit.go, districts.go), their enrolment for the per-student
// board (enrolment.go), their join links (join.go), and merging two of them (merge.go).
package schools

import (
	"time"

	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service manages the schools of a campaign.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Bulk    *bulk.Service
	Editor  *campaigns.Editor
	Now     func() time.Time
}
