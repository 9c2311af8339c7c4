// Package bulk makes a large write all or nothing, without holding check-ins up. Start at Service.Run.
//
// An import first stages its chunks, which changes nothing. One small transaction then commits it. From there on it can only
// finish: each chunk is applied and deleted in one short transaction, by the process that began the import or, if that dies,
// by the next caller of Finish.
package bulk

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"daka/services/core/ledger"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// ChunkRows is how many rows a chunk should hold.
const ChunkRows = 2000

// Service runs imports.
type Service struct {
	DB  *store.DB
	Now func() time.Time
}

// Job is one import.
type Job struct {
	CampaignID int64
	Chunks     iter.Seq[Chunk]
	// Commit runs in the transaction that commits the import, and may still refuse it.
	Commit   func(tx *store.Tx) error
	Progress ledger.Progress
}

// Run stages, commits and applies an import.
func (s *Service) Run(ctx context.Context, job Job) error {
	staged := store.Import{CampaignID: job.CampaignID}
	err := s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		staged.ID, err = tx.StartImport(ctx, job.CampaignID, s.Now().UnixMilli())
		return err
	})
	if err != nil {
		return err
	}
	total, err := s.stageAndCommit(ctx, &staged, job)
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		// If this fails too, the sweep job drops the chunks later.
		_ = s.DB.Write(ctx, func(tx *store.Tx) error { return tx.DropImport(ctx, staged.ID) })
		return err
	}
	return s.complete(ctx, staged, total, job.Progress)
}

// RunAfter is Run for a campaign that begin creates. The chunks share its transaction, so they must be small.
func (s *Service) RunAfter(
	ctx context.Context, begin func(*store.Tx) (campaignID int64, chunks []Chunk, err error), progress ledger.Progress,
) error {
	var staged store.Import
	var total int
	err := s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		var chunks []Chunk
		if staged.CampaignID, chunks, err = begin(tx); err != nil {
			return err
		}
		if staged.ID, err = tx.StartImport(ctx, staged.CampaignID, s.Now().UnixMilli()); err != nil {
			return err
		}
		for position, chunk := range chunks {
			body, err := chunk.encode()
			if err != nil {
				return fmt.Errorf("encoding a chunk: %w", err)
			}
			if err := tx.AddChunk(ctx, staged.ID, position, body); err != nil {
				return fmt.Errorf("staging a chunk: %w", err)
			}
			total += chunk.rows()
		}
		staged.CommittedAt = s.Now().UnixMilli()
		_, err = tx.CommitImport(ctx, staged.ID, staged.CommittedAt)
		return err
	})
	if err != nil {
		return err
	}
	return s.complete(context.WithoutCancel(ctx), staged, total, progress)
}

func (s *Service) complete(ctx context.Context, committed store.Import, total int, progress ledger.Progress) error {
	done := 0
	err := s.finish(ctx, committed, func(rows int) {
		done += rows
		progress.Report(done, total)
	})
	if err != nil {
		return fmt.Errorf("%w: %w", problem.New(problem.Unavailable, "import_unfinished"), err)
	}
	progress.Report(total, total)
	return nil
}

// stageAndCommit stores the job's chunks, commits the import, and returns its number of rows.
func (s *Service) stageAndCommit(ctx context.Context, staged *store.Import, job Job) (rows int, err error) {
	pacer := s.DB.Pacer()
	position := 0
	movesScores := false
	for chunk := range job.Chunks {
		body, err := chunk.encode()
		if err != nil {
			return 0, fmt.Errorf("encoding a chunk: %w", err)
		}
		err = pacer.Write(ctx, func(tx *store.Tx) error { return tx.AddChunk(ctx, staged.ID, position, body) })
		if err != nil {
			return 0, fmt.Errorf("staging a chunk: %w", err)
		}
		position++
		rows += chunk.rows()
		movesScores = movesScores || chunk.movesScores()
	}
	return rows, pacer.Write(ctx, func(tx *store.Tx) error {
		if err := job.Commit(tx); err != nil {
			return err
		}
		staged.CommittedAt = s.Now().UnixMilli()
		committed, err := tx.CommitImport(ctx, staged.ID, staged.CommittedAt)
		if err != nil {
			return fmt.Errorf("committing the import: %w", err)
		}
		if !committed {
			return errors.New("the import could not be committed")
		}
		if movesScores {
			// The boards hold still until the last chunk is written, and are then rebuilt.
			return tx.Edited(ctx, job.CampaignID, store.HistoryEdit())
		}
		return nil
	})
}

// Finish applies the remaining chunks of every committed import. Code that must not see half an import calls it first.
func (s *Service) Finish(ctx context.Context) error {
	return s.finishWhere(ctx, func(store.Import) bool { return true })
}

// FinishCampaign is Finish for the imports into one campaign.
func (s *Service) FinishCampaign(ctx context.Context, campaignID int64) error {
	return s.finishWhere(ctx, func(pending store.Import) bool { return pending.CampaignID == campaignID })
}

func (s *Service) finishWhere(ctx context.Context, wanted func(store.Import) bool) error {
	pending, err := s.DB.CommittedImports(ctx)
	if err != nil {
		return err
	}
	for _, committed := range pending {
		if !wanted(committed) {
			continue
		}
		if err := s.finish(ctx, committed, func(int) {}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) finish(ctx context.Context, committed store.Import, wrote func(rows int)) error {
	pacer := s.DB.Pacer()
	for ended := false; !ended; {
		var chunk Chunk
		err := pacer.Write(ctx, func(tx *store.Tx) error {
			body, err := tx.TakeChunk(ctx, committed.ID)
			if errors.Is(err, store.ErrNotFound) {
				ended = true
				// Outdate any roster counts that were cached while the chunks were being applied.
				if err := tx.Edited(ctx, committed.CampaignID, store.RosterEdit()); err != nil {
					return err
				}
				return tx.EndImport(ctx, committed.ID)
			}
			if err != nil {
				return err
			}
			if chunk, err = decode(body); err != nil {
				return fmt.Errorf("decoding a chunk: %w", err)
			}
			return chunk.apply(ctx, tx, committed, s.Now())
		})
		if err != nil {
			return err
		}
		wrote(chunk.rows())
	}
	return nil
}

// Read runs work on a view of the database in which no import is half written.
func (s *Service) Read(ctx context.Context, work func(q store.Queries) error) error {
	for whole := false; !whole; {
		if err := s.Finish(ctx); err != nil {
			return err
		}
		err := s.DB.Read(ctx, func(q store.Queries) error {
			pending, err := q.CommittedImports(ctx)
			if err != nil {
				return err
			}
			if len(pending) > 0 {
				return nil // an import was committed just now: finish it, and try again
			}
			whole = true
			return work(q)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// LockRoster must precede a change to a campaign's schools or classes, or a merge of students. It makes imports that were
// planned earlier plan again, and refuses while one is half applied.
func LockRoster(ctx context.Context, tx *store.Tx, campaignID int64) error {
	// This also locks the campaign.
	if err := tx.Edited(ctx, campaignID, store.SchoolsEdit()); err != nil {
		return err
	}
	pending, err := tx.CommittedImports(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(pending, func(i store.Import) bool { return i.CampaignID == campaignID }) {
		return problem.New(problem.Conflict, "schools_importing")
	}
	return nil
}
