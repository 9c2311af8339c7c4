package rankings

import (
	"context"
	"sync"
	"time"

	"daka/services/platform/batch"
	"daka/services/storage/boardstore"
)

// lookups batches concurrent students' reads of one generation into shared round trips to the board store.
type lookups struct {
	boards     boardstore.Store
	head       boardstore.Head
	timeout    time.Duration
	allScores  *batch.Queue[int64, boardstore.StudentScores]
	neighbours sync.Map // neighbourhood to *batch.Queue
}

type neighbourhood struct{ slot, count int }

func newLookups(boards boardstore.Store, head boardstore.Head, timeout time.Duration) *lookups {
	allScores := batch.New(timeout, func(ctx context.Context, ids []int64) ([]boardstore.StudentScores, error) {
		return boards.StudentScores(ctx, head, ids...)
	})
	return &lookups{boards: boards, head: head, timeout: timeout, allScores: allScores}
}

func (l *lookups) around(ctx context.Context, member boardstore.Member, n neighbourhood) ([]boardstore.Member, error) {
	queue, known := l.neighbours.Load(n)
	if !known {
		load := func(ctx context.Context, of []boardstore.Member) ([][]boardstore.Member, error) {
			return boardstore.Neighbours(ctx, l.boards, l.head, n.slot, of, n.count)
		}
		queue, _ = l.neighbours.LoadOrStore(n, batch.New(l.timeout, load))
	}
	return queue.(*batch.Queue[boardstore.Member, []boardstore.Member]).Do(ctx, member)
}
