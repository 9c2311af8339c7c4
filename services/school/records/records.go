// Package records finds students, explains their scores, and corrects them.
package records

import (
	"time"

	"daka/services/core/campaigns"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service finds students, explains their scores, and corrects them.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Editor  *campaigns.Editor
	Now     func() time.Time
}
