// Package tasks keeps each day's task, and scores attempts at it.
package tasks

import (
	"time"

	"daka/services/ledger"
	"daka/services/store"
)

// Service keeps each day's task, and scores attempts at it.
type Service struct {
	DB    *store.DB
	Queue *ledger.Queue
	Now   func() time.Time
}
