// Package statistics gives staff check-in counts by day and by school, and each day's order of arrival. Start at
// Service.Report.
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
	Bulk     *bulk.Service
	Now      func() time.Time
}
