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

// stragglers is how long after a correction an attempt that was marked by the old key could still be stored.
const stragglers = 30 * time.Second

// mismarked lists the students who have an attempt that the day's tasks would mark otherwise.
func mismarked(ctx context.Context, q store.Queries, campaignID int64, day civil.Day) (studentIDs []int64, err error) {
	tasks, err := readDay(ctx, q, campaignID, day)
	key := answerKeyOf(tasks)
	if err != nil || len(key) == 0 {
		return nil, err
	}
	err = eachLedger(ctx, q, campaignID, day, func(entries []model.Entry) {
		if len(key.remarked(entries)) > 0 {
			studentIDs = append(studentIDs, entries[0].StudentID)
		}
	})
	return studentIDs, err
}

// remark replaces a day's wrongly marked attempts until it finds none, since a merger may move one meanwhile.
// It ends the request if that was due. Final results stop it, and the request then waits for a reopening.
func (s *Service) remark(ctx context.Context, asked model.RegradeRequest) error {
	due, pacer := asked.DueAt <= s.Now().UnixMilli(), s.DB.Pacer()
	for {
		studentIDs, err := mismarked(ctx, s.DB.Queries, asked.CampaignID, asked.Day)
		if err != nil {
			return fmt.Errorf("checking the marks of %s: %w", asked.Day, err)
		}
		if len(studentIDs) == 0 {
			break
		}
		for ids := range slices.Chunk(studentIDs, studentsAtOnce) {
			final := false
			err := pacer.Write(ctx, func(tx *store.Tx) error {
				campaign, err := tx.LockCampaign(ctx, asked.CampaignID) //nolint:forbidigo // a job, in many short transactions
				if final = campaign.Final(); err != nil || final {
					return err
				}
				return s.remarkSome(ctx, tx, asked, ids)
			})
			if err != nil || final {
				return err
			}
		}
	}
	if !due {
		return nil
	}
	return pacer.Write(ctx, func(tx *store.Tx) error { return tx.EndRegrade(ctx, asked) })
}

// remarkSome runs under the campaign's lock.
func (s *Service) remarkSome(ctx context.Context, tx *store.Tx, asked model.RegradeRequest, studentIDs []int64) error {
	tasks, err := readDay(ctx, tx.Queries, asked.CampaignID, asked.Day)
	if err != nil {
		return err
	}
	if _, err := tx.LockStudents(ctx, studentIDs...); err != nil {
		return err
	}
	entries, err := tx.EntriesBetween(ctx, studentIDs, asked.Day, asked.Day)
	if err != nil {
		return err
	}
	var drafts []ledger.Draft
	key, correctedAt := answerKeyOf(tasks), max(0, asked.DueAt-stragglers.Milliseconds())
	byStudent(entries, func(day []model.Entry) {
		for _, marked := range key.remarked(day) {
			marked.Source, marked.StaffID, marked.Arrival = model.FromRegrade, asked.StaffID, 0
			void := model.Entry{
				Entry:     scoring.Entry{Day: asked.Day, Kind: scoring.Void, Voids: marked.Seq},
				StudentID: marked.StudentID, MadeAt: s.Now().UnixMilli(), Source: model.FromRegrade, StaffID: asked.StaffID,
			}
			// The void comes second, so that the day stays checked in.
			drafts = append(drafts, ledger.Draft{Entry: marked, DecidedAt: correctedAt}, ledger.Draft{Entry: void, DecidedAt: correctedAt})
		}
	})
	if len(drafts) == 0 {
		return nil
	}
	if _, err := ledger.Append(ctx, tx, asked.CampaignID, s.Now(), drafts...); err != nil {
		return err
	}
	return tx.Edited(ctx, asked.CampaignID, store.ContentEdit())
}

// remarkPending carries out some of the pending requests.
func (s *Service) remarkPending(ctx context.Context, wanted func(model.RegradeRequest) bool) error {
	pending, err := s.DB.RegradeRequests(ctx)
	if err != nil {
		return err
	}
	for _, asked := range pending {
		if !wanted(asked) {
			continue
		}
		if err := s.remark(ctx, asked); err != nil {
			return err
		}
	}
	return nil
}

// FinishRegrade goes over each corrected day once more, for the attempts that were on their way, and for a server that died.
func (s *Service) FinishRegrade(ctx context.Context) error {
	return s.remarkPending(ctx, func(asked model.RegradeRequest) bool { return asked.DueAt <= s.Now().UnixMilli() })
}

// CatchUp does a campaign's pending re-marking at once. Whatever fixes results for good calls it first.
func (s *Service) CatchUp(ctx context.Context, campaignID int64) error {
	return s.catchUpOn(ctx, campaignID, 0, math.MaxInt32)
}

// catchUpOn comes before a change to the tasks of some days, which may take away the question that a re-marking needs.
func (s *Service) catchUpOn(ctx context.Context, campaignID int64, first, last civil.Day) error {
	return s.remarkPending(ctx, func(asked model.RegradeRequest) bool {
		return asked.CampaignID == campaignID && first <= asked.Day && asked.Day <= last
	})
}

// RemarkAll checks the marks of every day, and mends them unless the results are final.
func (s *Service) RemarkAll(ctx context.Context, campaignID int64) error {
	err := s.DB.Write(ctx, func(tx *store.Tx) error { return tx.RequestRegradeOfAll(ctx, campaignID, 0, 0) })
	if err != nil {
		return err
	}
	return s.CatchUp(ctx, campaignID)
}

// AwaitsRegrade reports whether a pending re-marking has attempts left to change.
func AwaitsRegrade(ctx context.Context, q store.Queries, campaignID int64) (bool, error) {
	pending, err := q.RegradeRequests(ctx)
	if err != nil {
		return false, err
	}
	for _, asked := range pending {
		if asked.CampaignID != campaignID {
			continue
		}
		if studentIDs, err := mismarked(ctx, q, campaignID, asked.Day); err != nil || len(studentIDs) > 0 {
			return len(studentIDs) > 0, err
		}
	}
	return false, nil
}

// Verify returns a line for each day on which marks differ from its tasks' answers.
func (s *Service) Verify(ctx context.Context, campaignID int64) (differences []string, err error) {
	err = s.DB.Read(ctx, func(q store.Queries) error {
		days, err := q.TaskDays(ctx, campaignID)
		if err != nil {
			return err
		}
		pending, err := q.RegradeRequests(ctx)
		if err != nil {
			return err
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
			if slices.ContainsFunc(pending, func(asked model.RegradeRequest) bool { return asked.CampaignID == campaignID && asked.Day == day }) {
				line += "; a running server is about to mark them again"
			}
			differences = append(differences, line)
		}
		return nil
	})
	return differences, err
}
