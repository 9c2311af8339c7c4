// Package onboarding brings schools and their staff in from spreadsheets, and says how far each school has come.
package onboarding

import (
	"time"

	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// Service launches campaigns.
type Service struct {
	DB       *store.DB
	Accounts *accounts.Service
	Catalog  *campaigns.Catalog
	Imports  *bulk.Service
	Editor   *campaigns.Editor
	Now      func() time.Time
}
