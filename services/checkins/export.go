package checkins

import (
	"context"
	"slices"
	"time"

	"daka/services/access"
	"daka/services/ledger"
	"daka/services/scoring"
	"daka/services/sheet"
	"daka/services/store"
)

const exportBatch = 500

// Export writes every attempt that stands, in the form that Import reads of students who have a number.
func (s *Service) Export(
	ctx context.Context, actor access.Actor, campaign *store.Campaign, out sheet.Writer, progress ledger.Progress,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if err := s.DB.Audit(ctx, actor.Did(s.Now(), "export_checkins", campaign.ID, "")); err != nil {
		return err
	}
	return s.Imports.Snapshot(ctx, func(q store.Queries) error {
		ids, err := q.StudentIDs(ctx, campaign.ID)
		if err != nil {
			return err
		}
		out.Row("school", "class", "student_no", timeKey, scoreKey)
		done := 0
		for batch := range slices.Chunk(ids, exportBatch) {
			if err := writeAttempts(ctx, q, campaign.Zone, batch, out); err != nil {
				return err
			}
			done += len(batch)
			progress.Report(done, len(ids))
		}
		return nil
	})
}

func writeAttempts(ctx context.Context, q store.Queries, zone *time.Location, ids []int64, out sheet.Writer) error {
	students, err := q.StudentsByID(ctx, ids)
	if err != nil {
		return err
	}
	entries, err := entriesByStudent(ctx, q, ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		student, scored := students[id], store.Scored(entries[id])
		for _, entry := range entries[id] {
			if entry.Kind == scoring.Attempt && !entry.VoidedIn(scored) {
				madeAt := time.UnixMilli(entry.MadeAt).In(zone).Format(time.RFC3339)
				out.Row(student.School, student.Class, student.Number, madeAt, entry.Score)
			}
		}
	}
	return nil
}
