package ledger

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

const (
	scanBatch = 1000
	readAhead = 3 // batches, so that reading goes on while a visit waits for a store
)

// Progress is a callback for how far a long task has come. It may be nil.
type Progress func(done, total int)

// Report calls p unless it is nil.
func (p Progress) Report(done, total int) {
	if p != nil {
		p(done, total)
	}
}

// Scan visits every ledger of a campaign in batches, by student id. It reads the next batches
// while visit works, and holds no transaction open of its own.
func Scan(ctx context.Context, db store.Queries, campaignID int64, progress Progress, visit func([]model.Ledger) error) error {
	return ScanWith(ctx, db, campaignID, progress, db.Ledgers, visit)
}

// ScanWith is Scan with a custom read function for each batch of students. Two reads may run at once.
func ScanWith[Batch any](
	ctx context.Context, db store.Queries, campaignID int64, progress Progress,
	read func(ctx context.Context, studentIDs []int64) (Batch, error), visit func(Batch) error,
) error {
	ids, err := db.StudentIDs(ctx, campaignID)
	if err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(ids, scanBatch))
	// Read in two lanes, since reading takes twice as long as all that a rebuild does with the rows. A transaction allows only
	// one.
	lanes := make([]chan Batch, 2)
	if db.InTransaction() {
		lanes = lanes[:1]
	}
	group, ctx := errgroup.WithContext(ctx)
	for lane := range lanes {
		lanes[lane] = make(chan Batch, readAhead)
		group.Go(func() error {
			for index := lane; index < len(batches); index += len(lanes) {
				batch, err := read(ctx, batches[index])
				if err != nil {
					return err
				}
				select {
				case lanes[lane] <- batch:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		done := 0
		for index := range batches {
			select {
			case batch := <-lanes[index%len(lanes)]:
				if err := visit(batch); err != nil {
					return err
				}
				done += len(batches[index])
				progress.Report(done, len(ids))
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}
