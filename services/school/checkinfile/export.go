package checkinfile

import (
	"context"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
)

const exportBatch = 500

// Export writes every attempt that isn't voided, with the school, class and number of its student.
func (s *Service) Export(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, out sheet.Writer, progress ledger.Progress,
) error {
	const basicColumns = 5
	return s.ExportAllColumns(ctx, actor, campaign, firstColumns{Writer: out, count: basicColumns}, progress)
}

// firstColumns is a sheet.Writer that keeps only the first count cells of each row.
type firstColumns struct {
	sheet.Writer
	count int
}

func (w firstColumns) Row(cells ...any) { w.Writer.Row(cells[:w.count]...) }

// ExportAllColumns is Export with four more columns: the student's name and ID, by which Import can find any student, the attempt's
// source, and whether it counts.
func (s *Service) ExportAllColumns(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, out sheet.Writer, progress ledger.Progress,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_checkins", campaign.ID, "")); err != nil {
		return err
	}
	return s.Bulk.Read(ctx, func(q store.Queries) error {
		ids, err := q.StudentIDs(ctx, campaign.ID)
		if err != nil {
			return err
		}
		out.Row("school", "class", "student_no", timeKey, scoreKey, nameKey, recordKey, "source", "counts")
		done := 0
		for batch := range slices.Chunk(ids, exportBatch) {
			if err := writeAttempts(ctx, q, campaign, batch, out); err != nil {
				return err
			}
			done += len(batch)
			progress.Report(done, len(ids))
		}
		return nil
	})
}

func writeAttempts(ctx context.Context, q store.Queries, campaign *model.Campaign, ids []int64, out sheet.Writer) error {
	students, err := q.StudentsByID(ctx, ids)
	if err != nil {
		return err
	}
	ledgers, err := q.Entries(ctx, ids...)
	if err != nil {
		return err
	}
	entries := model.EntriesByStudent(ledgers)
	for _, id := range ids {
		student, voids := students[id], model.VoidEntries(entries[id])
		attempts := slices.DeleteFunc(entries[id], func(e model.Entry) bool { return e.Kind != scoring.Attempt || e.VoidedIn(voids) })
		best := map[civil.Day]model.Entry{}
		for _, entry := range attempts {
			if held, has := best[entry.Day]; !has || entry.Score > held.Score {
				best[entry.Day] = entry
			}
		}
		for _, entry := range attempts {
			counts := "no"
			if best[entry.Day].Seq == entry.Seq && campaign.Includes(entry.Day) && !student.Disqualified {
				counts = "yes"
			}
			madeAt := time.UnixMilli(entry.MadeAt).In(campaign.Zone).Format(time.RFC3339)
			out.Row(student.School, student.Class, student.Number, madeAt, entry.Score, student.Name, id, entry.Source.Name(), counts)
		}
	}
	return nil
}
