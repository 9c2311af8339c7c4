package tasks

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// inFlightWindow is how long after a correction an attempt that was marked by the old key may still be committed.
const inFlightWindow = 30 * time.Second

// mismarked lists the students with an attempt whose marks differ from the day's current answer key.
func mismarked(ctx context.Context, q store.Queries, campaignID int64, day civil.Day) (studentIDs []int64, err error) {
	tasks, err := readDay(ctx, q, campaignID, day)
	if err != nil {
		return nil, err
	}
	key := answerKeyOf(tasks)
	if len(key) == 0 {
		return nil, nil
	}
	err = eachLedger(ctx, q, campaignID, day, func(entries []model.Entry) {
		if len(key.regraded(entries)) > 0 {
			studentIDs = append(studentIDs, entries[0].StudentID)
		}
	})
	return studentIDs, err
}

// regrade replaces a day's wrongly marked attempts, and repeats until it finds none, since a merge may move one meanwhile. It then deletes
// the request if it was due. Final results stop the regrade, and the request stays until they are reopened.
func (s *Service) regrade(ctx context.Context, request model.RegradeRequest) error {
	due := request.DueAt <= s.Now().UnixMilli()
	pacer := s.DB.Pacer()
	for {
		studentIDs, err := mismarked(ctx, s.DB.Queries, request.CampaignID, request.Day)
		if err != nil {
			return fmt.Errorf("checking the marks of %s: %w", request.Day, err)
		}
		if len(studentIDs) == 0 {
			break
		}
		for ids := range slices.Chunk(studentIDs, studentsPerBatch) {
			final := false
			err := pacer.Write(ctx, func(tx *store.Tx) error {
				campaign, err := tx.LockCampaign(ctx, request.CampaignID) //nolint:forbidigo // a job, in many short transactions
				if err != nil {
					return fmt.Errorf("locking the campaign: %w", err)
				}
				final = campaign.Final()
				if final {
					return nil
				}
				return s.regradeStudents(ctx, tx, request, ids)
			})
			if err != nil {
				return fmt.Errorf("regrading %s: %w", request.Day, err)
			}
			if final {
				return nil
			}
		}
	}
	if !due {
		return nil
	}
	return pacer.Write(ctx, func(tx *store.Tx) error { return tx.EndRegrade(ctx, request) })
}

// regradeStudents regrades some students' attempts. The caller holds the campaign's lock.
func (s *Service) regradeStudents(ctx context.Context, tx *store.Tx, request model.RegradeRequest, studentIDs []int64) error {
	tasks, err := readDay(ctx, tx.Queries, request.CampaignID, request.Day)
	if err != nil {
		return err
	}
	if _, err := tx.LockStudents(ctx, studentIDs...); err != nil {
		return fmt.Errorf("locking the students: %w", err)
	}
	entries, err := tx.EntriesBetween(ctx, studentIDs, request.Day, request.Day)
	if err != nil {
		return fmt.Errorf("loading the day's entries: %w", err)
	}
	var drafts []ledger.Draft
	key := answerKeyOf(tasks)
	correctedAt := max(0, request.DueAt-inFlightWindow.Milliseconds())
	byStudent(entries, func(day []model.Entry) {
		for _, marked := range key.regraded(day) {
			marked.Source, marked.StaffID, marked.Arrival = model.FromRegrade, request.StaffID, 0
			void := model.Entry{
				Entry:     scoring.Entry{Day: request.Day, Kind: scoring.Void, Voids: marked.Seq},
				StudentID: marked.StudentID, MadeAt: s.Now().UnixMilli(), Source: model.FromRegrade, StaffID: request.StaffID,
			}
			// The void comes second, so that the day stays checked in.
			drafts = append(drafts, ledger.Draft{Entry: marked, DecidedAt: correctedAt}, ledger.Draft{Entry: void, DecidedAt: correctedAt})
		}
	})
	if len(drafts) == 0 {
		return nil
	}
	if _, err := ledger.Append(ctx, tx, request.CampaignID, s.Now(), drafts...); err != nil {
		return fmt.Errorf("appending the new marks: %w", err)
	}
	return tx.Edited(ctx, request.CampaignID, store.ContentEdit())
}

// regradePending runs the pending regrade requests that wanted selects.
func (s *Service) regradePending(ctx context.Context, wanted func(model.RegradeRequest) bool) error {
	pending, err := s.DB.RegradeRequests(ctx)
	if err != nil {
		return fmt.Errorf("loading the regrade requests: %w", err)
	}
	for _, request := range pending {
		if !wanted(request) {
			continue
		}
		if err := s.regrade(ctx, request); err != nil {
			return err
		}
	}
	return nil
}

// FinishRegrade regrades each corrected day once more when its request is due. This catches attempts that were in flight during the
// correction, and finishes the work of a server that died.
func (s *Service) FinishRegrade(ctx context.Context) error {
	return s.regradePending(ctx, func(request model.RegradeRequest) bool { return request.DueAt <= s.Now().UnixMilli() })
}

// CatchUp runs a campaign's pending regrades now. Call it before anything that makes results permanent.
func (s *Service) CatchUp(ctx context.Context, campaignID int64) error {
	return s.catchUpOn(ctx, campaignID, 0, math.MaxInt32)
}

// catchUpOn runs the pending regrades of some days. It must precede a change to their tasks, which may remove a question that a regrade
// needs.
func (s *Service) catchUpOn(ctx context.Context, campaignID int64, first, last civil.Day) error {
	return s.regradePending(ctx, func(request model.RegradeRequest) bool {
		return request.CampaignID == campaignID && first <= request.Day && request.Day <= last
	})
}

// RegradeAll checks the marks of every day, and corrects them unless the results are final.
func (s *Service) RegradeAll(ctx context.Context, campaignID int64) error {
	err := s.DB.Write(ctx, func(tx *store.Tx) error { return tx.RequestRegradeOfAll(ctx, campaignID, 0, 0) })
	if err != nil {
		return fmt.Errorf("requesting the regrade: %w", err)
	}
	return s.CatchUp(ctx, campaignID)
}

// AwaitsRegrade reports whether a pending regrade has attempts left to change.
func AwaitsRegrade(ctx context.Context, q store.Queries, campaignID int64) (bool, error) {
	pending, err := q.RegradeRequests(ctx)
	if err != nil {
		return false, fmt.Errorf("loading the regrade requests: %w", err)
	}
	for _, request := range pending {
		if request.CampaignID != campaignID {
			continue
		}
		studentIDs, err := mismarked(ctx, q, campaignID, request.Day)
		if err != nil {
			return false, fmt.Errorf("checking the marks of %s: %w", request.Day, err)
		}
		if len(studentIDs) > 0 {
			return true, nil
		}
	}
	return false, nil
}

// Verify returns a line for each day on which marks differ from its tasks' answers.
func (s *Service) Verify(ctx context.Context, campaignID int64) (differences []string, err error) {
	err = s.DB.Read(ctx, func(q store.Queries) error {
		days, err := q.TaskDays(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("listing the days with tasks: %w", err)
		}
		pending, err := q.RegradeRequests(ctx)
		if err != nil {
			return fmt.Errorf("loading the regrade requests: %w", err)
		}
		for _, day := range days {
			studentIDs, err := mismarked(ctx, q, campaignID, day)
			if err != nil {
				return fmt.Errorf("checking the marks of %s: %w", day, err)
			}
			if len(studentIDs) == 0 {
				continue
			}
			line := fmt.Sprintf("students whose marks of %s differ from the task's answers: %d", day, len(studentIDs))
			isForDay := func(request model.RegradeRequest) bool { return request.CampaignID == campaignID && request.Day == day }
			if slices.ContainsFunc(pending, isForDay) {
				line += "; a running server is about to mark them again"
			}
			differences = append(differences, line)
		}
		return nil
	})
	return differences, err
}
