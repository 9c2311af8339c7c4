// Package schools manages the schools of a campaign.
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
	Imports *bulk.Service
	Editor  *campaigns.Editor
	Now     func() time.Time
}
