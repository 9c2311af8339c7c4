package ledger

import (
	"context"
	"maps"
	"slices"
	"time"

	"daka/services/platform/batch"
	"daka/services/storage/store"
)

const commitTimeout = 10 * time.Second

// Queue lets concurrent check-ins share one commit, and so one wait for the disk. Check-ins that arrive during a commit form
// the next batch.
type Queue struct {
	db      *store.DB
	now     func() time.Time
	commits *batch.Queue[request, Outcome]
}

type request struct {
	campaignID int64
	draft      Draft
}

// NewQueue returns an empty queue.
func NewQueue(db *store.DB, now func() time.Time) *Queue {
	q := &Queue{db: db, now: now}
	q.commits = batch.New(commitTimeout, q.commit)
	return q
}

// Append returns once the draft is committed or refused. If ctx ends first, the draft may still be stored.
func (q *Queue) Append(ctx context.Context, campaignID int64, draft Draft) (Outcome, error) {
	return q.commits.Do(ctx, request{campaignID: campaignID, draft: draft})
}

func (q *Queue) commit(ctx context.Context, requests []request) ([]Outcome, error) {
	drafts := map[int64][]Draft{}
	for _, r := range requests {
		drafts[r.campaignID] = append(drafts[r.campaignID], r.draft)
	}
	byCampaign := map[int64][]Outcome{}
	err := q.db.Write(ctx, func(tx *store.Tx) (err error) {
		for _, id := range slices.Sorted(maps.Keys(drafts)) {
			if byCampaign[id], err = Append(ctx, tx, id, q.now(), drafts[id]...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(requests))
	for i, r := range requests {
		remaining := byCampaign[r.campaignID]
		outcomes[i] = remaining[0]
		byCampaign[r.campaignID] = remaining[1:]
	}
	return outcomes, nil
}
