package classes

import (
	"context"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Batch is the children of one class that a teacher ticked.
type Batch struct {
	SchoolID int64
	Class    string
	Day      string // the day that the teacher's page showed, so that a stale page can't credit another day
	Students []int64
}

// RecordCheckins checks a batch in for today, all or none, and returns how many hadn't checked in already. The campaign's daily hours don't
// apply, because a teacher hears of these check-ins at school.
func (s *Service) RecordCheckins(ctx context.Context, actor access.Actor, campaign *model.Campaign, batch Batch) (recorded int, err error) {
	if _, _, err := s.inClass(ctx, actor, campaign.ID, batch.SchoolID, &batch.Class); err != nil {
		return 0, err
	}
	now := s.Now()
	switch today := campaign.Today(now); {
	case !campaign.Includes(today):
		return 0, problem.New(problem.Conflict, "class_not_running")
	case batch.Day != today.String():
		return 0, problem.New(problem.Conflict, "class_stale_day")
	case len(batch.Students) == 0:
		return 0, problem.New(problem.Invalid, "class_none_ticked")
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		students, err := lockBatch(ctx, tx, batch)
		if err != nil {
			return err
		}
		recorded, err = checkIn(ctx, tx, actor, campaign, students, now)
		return err
	})
	return recorded, err
}

// lockBatch locks and returns a batch's students. It refuses the batch if any has left the class or is disqualified.
func lockBatch(ctx context.Context, tx *store.Tx, batch Batch) ([]model.Student, error) {
	ids := slices.Compact(slices.Sorted(slices.Values(batch.Students)))
	if _, err := tx.LockStudents(ctx, ids...); err != nil {
		return nil, err
	}
	found, err := tx.StudentsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	students := make([]model.Student, len(ids))
	for i, id := range ids {
		students[i] = found[id]
		switch {
		case students[i].SchoolID != batch.SchoolID || students[i].Class != batch.Class:
			return nil, problem.New(problem.Conflict, "class_student_left")
		case students[i].Disqualified:
			return nil, problem.New(problem.Conflict, "class_student_disqualified", "Name", students[i].Name)
		}
	}
	return students, nil
}

func checkIn(
	ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, students []model.Student, now time.Time,
) (recorded int, err error) {
	today := campaign.Today(now)
	drafts := make([]ledger.Draft, len(students))
	for i, student := range students {
		drafts[i] = ledger.Draft{Entry: ledger.Attempt(student.ID, today, campaign.BaseCredits, now, model.FromTeacher)}
		drafts[i].StaffID, drafts[i].Admit = actor.ID, ledger.UnlessFaked(ledger.Once)
	}
	outcomes, err := ledger.Append(ctx, tx, campaign.ID, now, drafts...)
	if err != nil {
		return 0, err
	}
	for i, outcome := range outcomes {
		if outcome == ledger.DayVoided {
			return 0, problem.New(problem.Conflict, "class_day_voided", "Name", students[i].Name)
		}
		if outcome != ledger.Accepted {
			continue
		}
		if err := tx.Audit(ctx, actor.StudentAuditEntry(now, "class_record_checkin", students[i], today.String())); err != nil {
			return 0, err
		}
		recorded++
	}
	return recorded, nil
}

// UndoCheckin voids the check-in that a teacher recorded for a student today. The day is the one that the teacher's page showed.
func (s *Service) UndoCheckin(ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64, day string) error {
	now := s.Now()
	today := campaign.Today(now)
	edit := campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: "class_undo_checkin"}
	return s.editStudent(ctx, edit, id, func(tx *campaigns.EditTx, student model.Student) error {
		if day != today.String() {
			return problem.New(problem.Conflict, "class_untick_stale")
		}
		if _, err := tx.LockStudents(ctx, id); err != nil {
			return err
		}
		entries, err := tx.EntriesBetween(ctx, []int64{id}, today, today)
		if err != nil {
			return err
		}
		var voids []ledger.Draft
		for _, entry := range entries {
			if entry.Kind == scoring.Attempt && entry.Source == model.FromTeacher && !entry.VoidedIn(model.ScoringEntries(entries)) {
				voids = append(voids, ledger.Draft{Entry: model.Entry{
					Entry:     scoring.Entry{Day: today, Kind: scoring.Void, Voids: entry.Seq},
					StudentID: student.ID, MadeAt: now.UnixMilli(), Source: model.FromTeacher, StaffID: actor.ID,
				}})
			}
		}
		if len(voids) == 0 {
			return problem.New(problem.Conflict, "class_nothing_to_untick")
		}
		_, err = ledger.Append(ctx, tx.Tx, campaign.ID, now, voids...)
		return err
	})
}
