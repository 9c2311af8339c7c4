// Package partners serves other organisations' apps.
package partners

import (
	"sync"
	"time"

	"daka/services/boards/rankings"
	"daka/services/boards/statistics"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service serves other organisations' apps.
type Service struct {
	DB         *store.DB
	Keys       *secret.Keys
	Rankings   *rankings.Reader
	Statistics *statistics.Service
	Now        func() time.Time

	limiters sync.Map // a key's id and an allowance to their *rate.Limiter
}
