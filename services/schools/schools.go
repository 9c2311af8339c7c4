// Package schools manages the schools of a campaign.
package schools

import (
	"time"

	"daka/services/campaigns"
	"daka/services/imports"
	"daka/services/secret"
	"daka/services/store"
)

// Service manages the schools of a campaign.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Imports *imports.Service
	Editor  *campaigns.Editor
	Now     func() time.Time
}
