// Package statistics counts check-ins for staff.
package statistics

import (
	"time"

	"daka/services/imports"
	"daka/services/rankings"
	"daka/services/store"
)

// Service counts check-ins for staff.
type Service struct {
	DB       *store.DB
	Rankings *rankings.Reader
	Imports  *imports.Service
	Now      func() time.Time
}
