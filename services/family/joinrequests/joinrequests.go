// Package joinrequests lets a family in without a slip. The family asks, and gets four digits to send to the teacher. Approving the
// request admits that one phone: see model.Admission.
package joinrequests

import (
	"time"

	"daka/services/core/campaigns"
	"daka/services/core/ratelimit"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service takes families' requests, and staff's answers to them.
type Service struct {
	DB         *store.DB
	Keys       *secret.Keys
	Catalog    *campaigns.Catalog
	Editor     *campaigns.Editor
	RateLimits ratelimit.Counter
	Now        func() time.Time
}
