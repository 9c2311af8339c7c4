package campaigns

import (
	"context"
	"time"

	"daka/services/store"
)

// NewCatalog is LoadCatalog on the system's clock.
//
// Deprecated: Use LoadCatalog.
func NewCatalog(ctx context.Context, db *store.DB) (*Catalog, error) {
	return LoadCatalog(ctx, db, time.Now)
}
