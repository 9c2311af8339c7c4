// Package launch brings schools and their staff in from spreadsheets, and says how far each school has come.
package launch

import (
	"time"

	"daka/services/accounts"
	"daka/services/campaigns"
	"daka/services/imports"
	"daka/services/store"
)

// Service launches campaigns.
type Service struct {
	DB       *store.DB
	Accounts *accounts.Service
	Catalog  *campaigns.Catalog
	Imports  *imports.Service
	Editor   *campaigns.Editor
	Now      func() time.Time
}
