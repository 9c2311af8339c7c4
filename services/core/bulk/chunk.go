package bulk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// Chunk is one part of an import. Applying it must never be refused, whatever has changed since it was planned. Students
// refer to their school by name, and a new school is added.
type Chunk struct {
	Added     []model.Student
	Listed    []int64 // stored students who are on their class's first imported list
	Changed   []model.Student
	Moves     bool // some changed student goes to another school
	Attempts  []model.Entry
	Districts map[string]string // by the name of the school
	Carried   []store.Cohort
	DayGrants DayGrants
}

func (c Chunk) rows() int {
	rows := len(c.Added) + len(c.Changed) + len(c.Attempts) + c.DayGrants.rows()
	for _, cohort := range c.Carried {
		rows += len(cohort.StudentIDs)
	}
	return rows
}

func (c Chunk) movesScores() bool {
	return c.Moves || len(c.Attempts) > 0 || len(c.Districts) > 0 || c.DayGrants.rows() > 0 && !c.DayGrants.Marked
}

func (c Chunk) apply(ctx context.Context, tx *store.Tx, of store.Import, now time.Time) error {
	campaignID := of.CampaignID
	if err := findSchools(ctx, tx, campaignID, c.Added, c.Changed); err != nil {
		return fmt.Errorf("finding the students' schools: %w", err)
	}
	for i := range c.Added {
		c.Added[i].AddedAt = now.UnixMilli()
	}
	if err := tx.AddStudents(ctx, c.Added); err != nil {
		return fmt.Errorf("adding students: %w", err)
	}
	if err := tx.MarkListed(ctx, c.Added); err != nil {
		return fmt.Errorf("noting the classes' lists: %w", err)
	}
	if err := tx.ListStudents(ctx, c.Listed, of.CommittedAt); err != nil {
		return fmt.Errorf("noting the listed students: %w", err)
	}
	for _, cohort := range c.Carried {
		if err := tx.CopyStudents(ctx, campaignID, cohort, now.UnixMilli()); err != nil {
			return fmt.Errorf("copying students from another campaign: %w", err)
		}
	}
	if err := updateStudents(ctx, tx, campaignID, c.Changed, now); err != nil {
		return fmt.Errorf("updating students: %w", err)
	}
	if err := setDistricts(ctx, tx, campaignID, c.Districts); err != nil {
		return fmt.Errorf("setting districts: %w", err)
	}
	if err := c.DayGrants.apply(ctx, tx, of, now); err != nil {
		return err
	}
	if len(c.Attempts) == 0 {
		return nil
	}
	// A student may have been merged into another since the import was planned.
	merged, err := tx.MergedStudents(ctx, convert(c.Attempts, func(e model.Entry) int64 { return e.StudentID })...)
	if err != nil {
		return err
	}
	drafts := make([]ledger.Draft, len(c.Attempts))
	for i, attempt := range c.Attempts {
		attempt.StudentID = cmp.Or(merged[attempt.StudentID].StudentID, attempt.StudentID)
		drafts[i] = ledger.Draft{Entry: attempt, DecidedAt: of.CommittedAt, Admit: func(day []model.Entry) ledger.Outcome {
			if slices.ContainsFunc(day, func(stored model.Entry) bool { return SameAttempt(stored, attempt) }) {
				return ledger.Already
			}
			return ledger.Accepted
		}}
	}
	_, err = ledger.AppendUnmarked(ctx, tx, campaignID, now, drafts)
	return err
}

// SameAttempt reports whether an imported attempt repeats one of the same student.
// Files give times in whole seconds.
func SameAttempt(stored, imported model.Entry) bool {
	return stored.Kind == scoring.Attempt && stored.Score == imported.Score &&
		stored.MadeAt/1000 == imported.MadeAt/1000
}

func findSchools(ctx context.Context, tx *store.Tx, campaignID int64, groups ...[]model.Student) error {
	ids := map[string]int64{}
	for _, students := range groups {
		for i, student := range students {
			id, known := ids[student.School]
			if !known {
				var err error
				if id, err = tx.EnsureSchool(ctx, campaignID, student.School); err != nil {
					return err
				}
				ids[student.School] = id
			}
			students[i].CampaignID, students[i].SchoolID = campaignID, id
		}
	}
	return nil
}

func updateStudents(ctx context.Context, tx *store.Tx, campaignID int64, students []model.Student, now time.Time) error {
	if len(students) == 0 {
		return nil
	}
	ids := make([]int64, len(students))
	for i, student := range students {
		ids[i] = student.ID
	}
	if err := tx.Edited(ctx, campaignID, store.ContentEdit()); err != nil {
		return err
	}
	if _, err := tx.LockStudents(ctx, ids...); err != nil {
		return err
	}
	for _, student := range students {
		if err := tx.ImportStudent(ctx, student); err != nil {
			return err
		}
	}
	return tx.Edited(ctx, campaignID, store.ScoresEdit(now.UnixMilli(), ids...))
}

func setDistricts(ctx context.Context, tx *store.Tx, campaignID int64, districts map[string]string) error {
	for name, district := range districts {
		id, err := tx.EnsureSchool(ctx, campaignID, name)
		if err != nil {
			return err
		}
		if err := tx.SaveSchool(ctx, model.School{ID: id, Name: name, District: district}); err != nil {
			return err
		}
	}
	if len(districts) == 0 {
		return nil
	}
	return tx.Edited(ctx, campaignID, store.ContentEdit())
}
