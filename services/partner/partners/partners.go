// Package partners implements the API for other organisations' apps: their keys, batches of check-ins, and ranks.
// Every call starts at Admit, which checks the key.
package partners

import (
	"sync"
	"time"

	"daka/services/boards/rankings"
	"daka/services/boards/statistics"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service manages partners' keys and answers their calls.
type Service struct {
	DB         *store.DB
	Keys       *secret.Keys
	Rankings   *rankings.Reader
	Statistics *statistics.Service
	Now        func() time.Time

	limiters sync.Map // limiterKey to *rate.Limiter
}
