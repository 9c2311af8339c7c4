package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// Record is one student's whole ledger, with an explanation of how it adds up to their score.
type Record struct {
	Student model.Student
	History scoring.History
	Today   civil.Day
	Days    []Day // the latest first
	Entries int   // the number of ledger entries, for LedgerState
	// Changes are the latest staff actions on the student that left no ledger entry.
	Changes    []model.AuditLine
	Admissions []model.Admission
	Schools    []model.School // the schools that the student can be moved to; only for administrators
}

// Day is one date of a record.
type Day struct {
	scoring.DayResult
	Scored bool // false outside the campaign's dates, where entries are kept but count for nothing
	Lines  []Line
}

// Line is one ledger entry, and its part in the day's score.
type Line struct {
	model.Entry
	Author string // the masked login of the staff member who made it, if the account still exists
	Voided bool
	Best   bool // the attempt that gives the day its score
	// Restorable marks a check-in that was voided on this record, and can be put back.
	Restorable bool
}

// Voidable reports whether the entry can still be voided.
func (l Line) Voidable() bool { return l.Kind != scoring.Void && !l.Voided }

// Record explains one student's score to any staff member whose scope includes the student.
func (s *Service) Record(ctx context.Context, actor access.Actor, campaign *model.Campaign, studentID int64) (Record, error) {
	now := s.Now()
	record := Record{Today: campaign.Today(now)}
	err := s.DB.Read(ctx, func(q store.Queries) (err error) {
		if record.Student, err = actor.Student(ctx, q, access.Teacher, campaign.ID, studentID); err != nil {
			return err
		}
		entries, err := q.Entries(ctx, studentID)
		if err != nil {
			return fmt.Errorf("reading the ledger: %w", err)
		}
		authors, err := q.EntryAuthors(ctx, studentID)
		if err != nil {
			return fmt.Errorf("reading the entries' authors: %w", err)
		}
		record.History = scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), campaign.LiveCutoff(now))
		record.Entries = len(entries)
		record.Days = explainDays(record.History, entries, authors)
		if record.Changes, err = staffChanges(ctx, q, studentID); err != nil {
			return fmt.Errorf("reading the audit log: %w", err)
		}
		if record.Admissions, err = q.AdmissionsOfChild(ctx, record.Student.ChildID); err != nil {
			return fmt.Errorf("listing the admissions: %w", err)
		}
		if !actor.Administrator {
			return nil
		}
		record.Schools, err = q.Schools(ctx, campaign.ID)
		return err
	})
	return record, err
}

// staffChanges returns the student's latest moves, merges and disqualifications from the audit log, newest first.
func staffChanges(ctx context.Context, q store.Queries, studentID int64) ([]model.AuditLine, error) {
	var changes []model.AuditLine
	for _, action := range []string{actionMove, actionDisqualify, actionReinstate, "record_merge"} {
		lines, err := q.AuditLog(ctx, store.AuditFilter{StudentID: studentID, Action: action}, 1)
		if err != nil {
			return nil, err
		}
		for _, line := range lines.Items {
			line.Actor = model.MaskedLogin(line.Actor)
			changes = append(changes, line)
		}
	}
	slices.SortFunc(changes, func(a, b model.AuditLine) int { return cmp.Compare(b.ID, a.ID) })
	return changes, nil
}

// explainDays lists every day that is scored or has entries, latest first.
func explainDays(history scoring.History, entries []model.Entry, authors map[int64]string) []Day {
	byDate := map[civil.Day][]model.Entry{}
	for _, result := range history.Days {
		byDate[result.Day] = nil
	}
	for _, entry := range entries {
		byDate[entry.Day] = append(byDate[entry.Day], entry)
	}
	days := make([]Day, 0, len(byDate))
	for date, held := range byDate {
		result, scored := history.On(date)
		days = append(days, explainDay(Day{DayResult: result, Scored: scored}, held, authors))
	}
	slices.SortFunc(days, func(a, b Day) int { return cmp.Compare(b.Day, a.Day) })
	return days
}

func explainDay(day Day, entries []model.Entry, authors map[int64]string) Day {
	voids := model.VoidEntries(entries)
	seekingBest := day.Scored
	for _, entry := range entries {
		line := Line{Entry: entry, Author: authors[entry.StaffID], Voided: entry.VoidedIn(voids)}
		line.Restorable = line.Voided && restorable(entry, entries)
		if seekingBest && line.Kind == scoring.Attempt && !line.Voided && line.Score == day.Best {
			line.Best, seekingBest = true, false
		}
		day.Lines = append(day.Lines, line)
	}
	return day
}
