// Package audit reads the log of what staff did.
package audit

import (
	"time"

	"daka/services/store"
)

// Service reads the log of what staff did.
type Service struct {
	DB  *store.DB
	Now func() time.Time
}
