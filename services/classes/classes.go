// Package classes serves teachers: their classes, students and slips.
package classes

import (
	"time"

	"daka/services/campaigns"
	"daka/services/secret"
	"daka/services/store"
)

// Service serves teachers: their classes, students and slips.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Now     func() time.Time
}
