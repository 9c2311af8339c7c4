// Package publisher holds the settings of the whole site.
package publisher

import (
	"time"

	"daka/services/store"
)

// Service holds the settings of the whole site.
type Service struct {
	DB  *store.DB
	Now func() time.Time
}
