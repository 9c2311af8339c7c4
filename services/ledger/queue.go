package ledger

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"daka/services/store"
)

const (
	maxBatch      = 512
	commitTimeout = 10 * time.Second
)

// Queue lets concurrent check-ins share one commit, and so one wait for the disk.
// It adds no delay: a batch is whatever arrived while the one before was being written.
type Queue struct {
	DB  *store.DB
	Now func() time.Time

	mutex    sync.Mutex
	waiting  []*request
	draining bool
}

type request struct {
	campaignID int64
	draft      Draft
	outcome    Outcome
	done       chan error
}

// Append returns once the draft's fate is on disk. If ctx ends first, it may still be stored.
func (q *Queue) Append(ctx context.Context, campaignID int64, draft Draft) (Outcome, error) {
	r := &request{campaignID: campaignID, draft: draft, done: make(chan error, 1)}
	q.mutex.Lock()
	q.waiting = append(q.waiting, r)
	if !q.draining {
		q.draining = true
		go q.drain(context.WithoutCancel(ctx))
	}
	q.mutex.Unlock()
	select {
	case err := <-r.done:
		return r.outcome, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (q *Queue) drain(ctx context.Context) {
	for batch := q.next(); len(batch) > 0; batch = q.next() {
		err := q.commit(ctx, batch)
		for _, r := range batch {
			r.done <- err
		}
	}
}

func (q *Queue) next() []*request {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	size := min(len(q.waiting), maxBatch)
	batch := q.waiting[:size:size]
	q.waiting, q.draining = q.waiting[size:], size > 0
	return batch
}

func (q *Queue) commit(ctx context.Context, batch []*request) error {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	byCampaign := map[int64][]*request{}
	for _, r := range batch {
		byCampaign[r.campaignID] = append(byCampaign[r.campaignID], r)
	}
	return q.DB.Write(ctx, func(tx *store.Tx) error {
		for _, campaignID := range slices.Sorted(maps.Keys(byCampaign)) {
			requests := byCampaign[campaignID]
			drafts := make([]Draft, len(requests))
			for i, r := range requests {
				drafts[i] = r.draft
			}
			outcomes, err := Append(ctx, tx, campaignID, q.Now(), drafts...)
			if err != nil {
				return err
			}
			for i, r := range requests {
				r.outcome = outcomes[i]
			}
		}
		return nil
	})
}
