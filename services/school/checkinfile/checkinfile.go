// Package checkinfile imports check-ins from a spreadsheet, and exports the ledger to one.
package checkinfile

import (
	"time"

	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service imports and exports check-ins.
type Service struct {
	DB     *store.DB
	Keys   *secret.Keys
	Editor *campaigns.Editor
	Bulk   *bulk.Service
	Now    func() time.Time
}
