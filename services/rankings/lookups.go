package rankings

import (
	"context"
	"sync"
	"time"

	"daka/services/batch"
	"daka/services/board"
)

// lookups lets concurrent students share their trips to one generation.
type lookups struct {
	boards     board.Store
	head       board.Head
	timeout    time.Duration
	standings  *batch.Queue[int64, board.Standing]
	neighbours sync.Map // neighbourhood to *batch.Queue
}

type neighbourhood struct{ slot, count int }

func newLookups(boards board.Store, head board.Head, timeout time.Duration) *lookups {
	standings := batch.New(timeout, func(ctx context.Context, ids []int64) ([]board.Standing, error) {
		return boards.Standings(ctx, head, ids...)
	})
	return &lookups{boards: boards, head: head, timeout: timeout, standings: standings}
}

func (l *lookups) around(ctx context.Context, member board.Member, n neighbourhood) ([]board.Member, error) {
	queue, known := l.neighbours.Load(n)
	if !known {
		queue, _ = l.neighbours.LoadOrStore(n, batch.New(l.timeout, func(ctx context.Context, of []board.Member) ([][]board.Member, error) {
			return board.Neighbours(ctx, l.boards, l.head, n.slot, of, n.count)
		}))
	}
	return queue.(*batch.Queue[board.Member, []board.Member]).Do(ctx, member)
}
