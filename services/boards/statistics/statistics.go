// Package statistics counts check-ins for staff.
package statistics

import (
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/bulk"
	"daka/services/storage/store"
)

// Service counts check-ins for staff.
type Service struct {
	DB       *store.DB
	Rankings *rankings.Reader
	Imports  *bulk.Service
	Now      func() time.Time
}
