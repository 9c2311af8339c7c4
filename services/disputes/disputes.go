// Package disputes finds students, explains their scores, and corrects them.
package disputes

import (
	"time"

	"daka/services/campaigns"
	"daka/services/secret"
	"daka/services/store"
)

// Service finds students, explains their scores, and corrects them.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Editor  *campaigns.Editor
	Now     func() time.Time
}
