// Package onboarding imports schools with their coordinators, and a school's teachers, from spreadsheets (import.go). It also reports
// how far each school is with its setup (progress.go).
package onboarding

import (
	"time"

	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// Service imports schools and staff, and reports on their progress.
type Service struct {
	DB       *store.DB
	Accounts *accounts.Service
	Bulk     *bulk.Service
	Editor   *campaigns.Editor
	Now      func() time.Time
}
