package ledger

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"daka/services/store"
)

const scanBatch = 1000

// Progress hears how far a long task has come. It may be nil.
type Progress func(done, total int)

// Report calls p unless it is nil.
func (p Progress) Report(done, total int) {
	if p != nil {
		p(done, total)
	}
}

// Scan visits every ledger of a campaign in batches, by student id. It reads the next batch
// while visit works, and holds no transaction open of its own.
func Scan(ctx context.Context, db store.Queries, campaignID int64, progress Progress, visit func([]store.Ledger) error) error {
	ids, err := db.StudentIDs(ctx, campaignID)
	if err != nil {
		return err
	}
	batches := make(chan []store.Ledger, 1)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		for batch := range slices.Chunk(ids, scanBatch) {
			ledgers, err := db.Ledgers(ctx, batch)
			if err != nil {
				return err
			}
			select {
			case batches <- ledgers:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		done := 0
		for ledgers := range batches {
			if err := visit(ledgers); err != nil {
				return err
			}
			done += len(ledgers)
			progress.Report(done, len(ids))
		}
		return nil
	})
	return group.Wait()
}
